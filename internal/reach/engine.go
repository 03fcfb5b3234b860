package reach

import (
	"cmp"
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// Engine answers for one cluster. Nothing that it hands out may be changed.
type Engine struct {
	Cluster *load.Cluster

	workloads  []*Workload
	policies   []*Policy
	namespaces map[string]*Namespace
	// namelessNamespace says that a labelled namespace has an unknown name, and so may be any that is not declared.
	namelessNamespace bool

	sets     []*PodSet
	setByKey map[string]*PodSet
	allPods  *PodSet
	// openIngress holds the pods that may accept everything.
	openIngress []*Pod
}

// New compiles and indexes a cluster.
func New(cluster *load.Cluster) *Engine {
	e := &Engine{Cluster: cluster, namespaces: map[string]*Namespace{}, setByKey: map[string]*PodSet{}}
	e.allPods = e.podSet("", Selector{}, Selector{})
	e.gatherNamespaces()

	e.policies = e.assumeBaselines()
	for _, object := range cluster.Objects {
		if policy, ok := object.Value.(*networkingv1.NetworkPolicy); ok {
			e.policies = append(e.policies, e.compile(object, policy))
		}
	}
	for _, opaque := range cluster.Opaque {
		e.policies = append(e.policies, e.compileOpaque(opaque))
	}
	for i, p := range e.policies {
		p.order = i
	}
	slices.SortFunc(e.policies, func(a, b *Policy) int {
		if a.Namespace != b.Namespace {
			return strings.Compare(a.Namespace, b.Namespace)
		}
		return cmp.Or(strings.Compare(a.Name, b.Name), comparePolicies(a, b))
	})
	for i, p := range e.policies {
		p.order = i
		e.mention(p.Namespace)
		p.attach()
	}

	e.workloads = e.gatherWorkloads()
	slices.SortFunc(e.workloads, func(a, b *Workload) int { return strings.Compare(a.id, b.id) })
	for i, w := range e.workloads {
		w.order = i
	}
	e.index()
	return e
}

// FromObjects builds an engine from pointers to objects of k8s.io/api, such as those of a live cluster.
func FromObjects(objects ...tfblock.Object) *Engine { return New(load.Objects(objects...).Clusters[0]) }

// Workloads gives the cluster's workloads, sorted by their String.
func (e *Engine) Workloads() []*Workload { return e.workloads }

// Policies gives the cluster's policies, sorted by namespace and name.
func (e *Engine) Policies() []*Policy { return e.policies }

// Find gives the workloads called "name", "namespace/name" or either with "[Kind]", in order. The name
// of an ExistingWorkload finds those that it gave way to, if no workload has that name itself.
func (e *Engine) Find(text string) []*Workload {
	namespace, name, inNamespace := strings.Cut(text, "/")
	if !inNamespace {
		name = text
	}
	var found, aliased []*Workload
	for _, w := range e.workloads {
		switch {
		case inNamespace && readable(w.Namespace) != namespace:
		case name == w.Name || strings.EqualFold(name, w.Name+"["+w.Kind+"]"):
			found = append(found, w)
		case slices.Contains(w.Aliases, strings.TrimSuffix(name, "["+KindExisting+"]")):
			aliased = append(aliased, w)
		}
	}
	if len(found) == 0 {
		return aliased
	}
	return found
}
