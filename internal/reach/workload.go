package reach

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/record"
)

// KindExisting is the Kind of a workload that only a stack's record declares.
const KindExisting = "ExistingWorkload"

// Workload is pods that are listed under one name.
type Workload struct {
	// Namespace may be tfblock.UnknownText. A Name that is unknown is the Terraform address in brackets.
	Namespace, Name, Kind string
	// Object declares the workload. For an owner that the input lacks it is the first object that it
	// owns. It is nil for an ExistingWorkload and for the result of Engine.Pod.
	Object *load.Object
	// Owned holds the pods, replica sets and jobs that were folded into the workload.
	Owned []*load.Object
	// Aliases are the names of the ExistingWorkloads that gave way to this workload.
	Aliases []string
	// Source is the Go that declared the workload, or zero.
	Source record.Source
	// Pods is never empty. It has several only where policies can tell the workload's pods apart. The
	// workload then reaches, and is reached by, whatever any of them is.
	Pods []*Pod

	id string
	// order is the workload's index in Engine.Workloads.
	order    int
	selector *metav1.LabelSelector
	// isStandIn marks a pod of Difference.StandIns.
	isStandIn bool
}

// Pod is what policies see of a pod.
type Pod struct {
	Labels Labels
	Ports  []ContainerPort

	workload  *Workload
	namespace *Namespace
	// sets are those that may hold the pod.
	sets []membership
	// closed says, by Direction, whether any policy governs the pod.
	closed [2]Verdict
}

type membership struct {
	set   *PodSet
	holds Verdict
}

// String gives "namespace/name[Kind]".
func (w *Workload) String() string { return w.id }

// Labels gives the labels of the workload's first pod, which is its template if it has one.
func (w *Workload) Labels() Labels { return w.Pods[0].Labels }

// NamespaceLabels gives the labels of the workload's namespace.
func (w *Workload) NamespaceLabels() Labels { return w.Pods[0].namespace.Labels }

// Ports gives the ports that the workload's pods declare.
func (w *Workload) Ports() (ports []ContainerPort) {
	for _, pod := range w.Pods {
		for _, port := range pod.Ports {
			if !slices.Contains(ports, port) {
				ports = append(ports, port)
			}
		}
	}
	return ports
}

// Closed says whether policies govern a direction of all the workload's pods. If not, it is open.
func (w *Workload) Closed(d Direction) Verdict {
	verdict := Yes
	for _, pod := range w.Pods {
		verdict = min(verdict, pod.closed[d])
	}
	return verdict
}

// Policies gives those that govern a direction of the workload, or may, sorted.
func (w *Workload) Policies(d Direction) (policies []*Policy) {
	for _, pod := range w.Pods {
		for _, m := range pod.sets {
			policies = append(policies, m.set.sides[d].policies...)
		}
	}
	slices.SortStableFunc(policies, comparePolicies)
	return slices.Compact(policies)
}

func comparePolicies(a, b *Policy) int { return cmp.Compare(a.order, b.order) }

// Selector gives a selector that a rule could use for the workload: its own, or else the known labels
// that its pods share and no controller made. It is empty for pods with no such labels.
func (w *Workload) Selector() metav1.LabelSelector {
	if w.selector != nil {
		own := NewSelector(w.selector)
		generated := slices.ContainsFunc(own.Requirements, func(r metav1.LabelSelectorRequirement) bool { return generatedLabels[r.Key] })
		if !generated && !own.IsEverything() && own.Matches(w.Labels()) == Yes {
			return *w.selector
		}
	}
	shared := maps.Clone(w.Labels().Values)
	maps.DeleteFunc(shared, func(key, value string) bool {
		return value == unknownText || generatedLabels[key] ||
			slices.ContainsFunc(w.Pods, func(pod *Pod) bool { return pod.Labels.Values[key] != value })
	})
	return metav1.LabelSelector{MatchLabels: shared}
}

func inOrder(workloads []*Workload) []*Workload {
	slices.SortFunc(workloads, func(a, b *Workload) int { return cmp.Compare(a.order, b.order) })
	return slices.Compact(workloads)
}

// Pod gives a pod that the input does not hold, for Between and Explain. A namespace that the input does
// not hold has only its name for a label.
func (e *Engine) Pod(namespace string, labels map[string]string, ports ...ContainerPort) *Workload {
	return e.PodIn(e.Namespace(namespace), labels, ports...)
}

// PodIn is Pod in a namespace that need not exist either, such as one from NewNamespace.
func (e *Engine) PodIn(namespace *Namespace, labels map[string]string, ports ...ContainerPort) *Workload {
	w := &Workload{Namespace: namespace.Name, Kind: "Pod", id: podName(namespace.Name, labels), order: -1}
	_, w.Name, _ = strings.Cut(w.id, "/")
	pod := &Pod{Labels: Labels{Values: labels}, Ports: slices.Clone(ports), workload: w, namespace: namespace}
	for i := range pod.Ports {
		pod.Ports[i].Protocol = cmp.Or(pod.Ports[i].Protocol, "TCP")
	}
	for _, set := range e.sets {
		pod.join(set)
	}
	w.Pods = []*Pod{pod}
	return w
}

func podName(namespace string, labels map[string]string) string {
	return readable(namespace) + "/{" + NewSelector(&metav1.LabelSelector{MatchLabels: labels}).String() + "}"
}

// join notes that a set holds the pod, and reports false if it surely does not.
func (pod *Pod) join(set *PodSet) bool {
	holds := set.holds(pod)
	if holds == No {
		return false
	}
	pod.sets = append(pod.sets, membership{set, holds})
	for _, d := range Directions {
		pod.closed[d] = max(pod.closed[d], min(holds, set.sides[d].closes))
	}
	return true
}
