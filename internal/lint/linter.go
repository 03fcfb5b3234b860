package lint

import (
	"iter"
	"sync"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/internal/guardrail"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/record"
	"github.com/paddock-cdk/paddock/internal/selectors"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// linter checks one cluster.
type linter struct {
	model    *load.Model
	engine   *reach.Engine
	judge    func() *guardrail.Judge
	findings []*Finding

	namespaces map[string]*namespace
	// ruleEntries holds the entries that each PolicyRule wrote, by "namespace/name".
	ruleEntries map[string][]*reach.Entry
	members     map[*reach.PodSet][]*reach.Workload
	normal      map[*reach.PodSet]selectors.Selector
	exposed     map[*reach.Workload][]exposedPort
}

// namespace is what the input holds in one namespace.
type namespace struct {
	workloads []*reach.Workload
	policies  []*reach.Policy
	services  []*load.Object
	// recorded is what a Paddock stack says of it, or nil. The stack that creates it has the last word.
	recorded *record.Namespace
}

func newLinter(model *load.Model, cluster *load.Cluster) *linter {
	l := &linter{
		model: model, engine: reach.New(cluster), namespaces: map[string]*namespace{}, ruleEntries: map[string][]*reach.Entry{},
		members: map[*reach.PodSet][]*reach.Workload{}, normal: map[*reach.PodSet]selectors.Selector{},
	}
	l.judge = sync.OnceValue(func() *guardrail.Judge { return guardrail.NewJudge(l.engine) })
	for _, w := range l.engine.Workloads() {
		l.in(w.Namespace).workloads = append(l.in(w.Namespace).workloads, w)
	}
	for _, p := range l.engine.Policies() {
		l.in(p.Namespace).policies = append(l.in(p.Namespace).policies, p)
	}
	for entry := range l.entries() {
		if rule, ok := entry.Rule(); ok {
			l.ruleEntries[rule.String()] = append(l.ruleEntries[rule.String()], entry)
		}
	}
	for object, service := range objectsOf[corev1.Service](l) {
		l.in(service.Namespace).services = append(l.in(service.Namespace).services, object)
	}
	for _, recorded := range cluster.Record.Namespaces {
		if n := l.in(recorded.Name); n.recorded == nil || !recorded.Existing {
			n.recorded = &recorded
		}
	}
	l.exposed = l.exposedPorts()
	return l
}

// in never gives nil.
func (l *linter) in(name string) *namespace {
	if l.namespaces[name] == nil {
		l.namespaces[name] = &namespace{}
	}
	return l.namespaces[name]
}

// ownedElsewhere reports whether the namespace's owner has pods and policies that the input lacks.
func (n *namespace) ownedElsewhere() bool { return n.recorded != nil && n.recorded.Existing }

// mayHoldPods reports whether a workload with an unknown namespace might be the one that is looked for.
func (l *linter) mayHoldPods() bool { return len(l.in(tfblock.UnknownText).workloads) > 0 }

func objectsOf[T any](l *linter) iter.Seq2[*load.Object, *T] {
	return func(yield func(*load.Object, *T) bool) {
		for _, object := range l.engine.Cluster.Objects {
			if value, ok := any(object.Value).(*T); ok && !yield(object, value) {
				return
			}
		}
	}
}

// entries gives every entry that someone wrote, in a direction that its policy governs.
func (l *linter) entries() iter.Seq[*reach.Entry] {
	return func(yield func(*reach.Entry) bool) {
		for _, p := range l.engine.Policies() {
			for _, d := range reach.Directions {
				if p.Value == nil || p.Governs[d] == reach.No {
					continue
				}
				for _, entry := range p.Entries[d] {
					if !yield(entry) {
						return
					}
				}
			}
		}
	}
}

// written gives an entry's peers and ports as they were written, and whether all of them are known.
func written(entry *reach.Entry) (peers []networkingv1.NetworkPolicyPeer, ports []networkingv1.NetworkPolicyPort, known bool) {
	if len(entry.Policy.Object.Gaps) > 0 {
		if _, gap := entry.Policy.Object.GapAt("spec." + fieldOf(entry)); gap {
			return nil, nil, false
		}
	}
	spec := &entry.Policy.Value.Spec
	if entry.Direction == reach.Ingress {
		return spec.Ingress[entry.Index].From, spec.Ingress[entry.Index].Ports, true
	}
	return spec.Egress[entry.Index].To, spec.Egress[entry.Index].Ports, true
}

// workloads gives those that a set holds, or may.
func (l *linter) workloads(set *reach.PodSet) []*reach.Workload {
	if _, done := l.members[set]; !done {
		l.members[set] = set.Workloads()
	}
	return l.members[set]
}

// pods gives a set's pod selector, which must be known.
func (l *linter) pods(set *reach.PodSet) selectors.Selector {
	if _, done := l.normal[set]; !done {
		l.normal[set] = normal(set.Pods)
	}
	return l.normal[set]
}

func normal(s reach.Selector) selectors.Selector { return selectors.Of(new(s.LabelSelector())) }

func baselineOf(p *reach.Policy) string {
	if p.Value == nil {
		return ""
	}
	return p.Value.Annotations[record.BaselineAnnotation]
}

// byRule reports whether a PolicyRule wrote the entry. What a rule says, it says on purpose.
func byRule(entry *reach.Entry) bool {
	_, ok := entry.Rule()
	return ok
}

func isDerived(entry *reach.Entry) bool {
	rule, _ := entry.Rule()
	return rule.Derived()
}

func opposite(d reach.Direction) reach.Direction { return reach.Egress - d }
