package guardrail

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/selectors"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// Judge answers for one cluster. Goroutines may share it.
type Judge struct {
	engine *reach.Engine
	// namespaces holds those of the input, and those that its policies name.
	namespaces map[string]*namespace
	// wide holds, by the direction in which their own policies see it, the peers that lie in no one namespace.
	wide [2][]shape
	// nameless says that something lies in a namespace whose name is unknown, and so may lie in any.
	nameless bool
	// portNames holds the names that policies give ports by.
	portNames []reach.NamedPort
}

// namespace is what the input says of one namespace.
type namespace struct {
	// held says that the input declares the namespace, or has a workload or a policy in it.
	held bool
	// labelled says that the input gives its labels.
	labelled  bool
	workloads []*reach.Workload
	// admitted holds the peers that name the namespace, and selected what its own policies select. Both
	// are by the direction in which its pods see the traffic.
	admitted [2][]shape
	selected [2][]selectors.Selector
}

// shape is a set of pods to make examples of.
type shape struct{ namespaces, pods selectors.Selector }

// NewJudge prepares to judge a cluster.
func NewJudge(engine *reach.Engine) *Judge {
	j := &Judge{engine: engine, namespaces: map[string]*namespace{}}
	for _, n := range engine.Namespaces() {
		j.nameless = j.nameless || n.Name == tfblock.UnknownText
		*j.namespace(n.Name) = namespace{held: true, labelled: n.Object != nil}
	}
	for _, recorded := range engine.Cluster.Record.Namespaces {
		j.namespace(recorded.Name).labelled = true
	}
	for _, w := range engine.Workloads() {
		n := j.namespace(w.Namespace)
		n.workloads = append(n.workloads, w)
	}
	type use struct {
		set      *reach.PodSet
		d        reach.Direction
		selected bool
	}
	seen := map[use]bool{}
	first := func(u use) bool {
		defer func() { seen[u] = true }()
		return !seen[u]
	}
	for _, p := range engine.Policies() {
		for _, d := range reach.Directions {
			if p.Governs[d] == reach.No {
				continue
			}
			if n := j.namespace(p.Namespace); first(use{p.Selects, d, true}) {
				n.selected[d] = append(n.selected[d], normal(p.Selects.Pods))
			}
			for _, entry := range p.Entries[d] {
				j.portNames = withNames(j.portNames, entry.Ports.Named)
				for _, peer := range entry.Peers {
					if peer.Pods != nil && first(use{peer.Pods, d, false}) {
						j.admit(peer.Pods, opposite(d))
					}
				}
			}
		}
	}
	return j
}

func (j *Judge) namespace(name string) *namespace {
	if j.namespaces[name] == nil {
		j.namespaces[name] = &namespace{}
	}
	return j.namespaces[name]
}

func (j *Judge) admit(set *reach.PodSet, d reach.Direction) {
	s := shape{normal(set.Namespaces), normal(set.Pods)}
	names := s.namespaces.Values(corev1.LabelMetadataName)
	if set.Namespace != "" {
		names = []string{set.Namespace}
	}
	if len(names) == 0 || slices.Contains(names, tfblock.UnknownText) || slices.Contains(names, anyNamespace) {
		j.wide[d] = append(j.wide[d], s)
		return
	}
	for _, name := range names {
		j.namespace(name).admitted[d] = append(j.namespace(name).admitted[d], s)
	}
}

func opposite(d reach.Direction) reach.Direction { return reach.Egress - d }

func withNames(all, more []reach.NamedPort) []reach.NamedPort {
	for _, named := range more {
		if !slices.Contains(all, named) {
			all = append(all, named)
		}
	}
	return all
}
