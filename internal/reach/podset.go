package reach

import (
	"encoding/binary"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
)

// PodSet is the pods that a policy selects or a peer admits. An Engine has one for all that are written
// alike, so pointers compare.
type PodSet struct {
	// Namespace is set when the pods lie in one namespace, which is given by name or is the policy's own.
	// It may be tfblock.UnknownText.
	Namespace string
	// Namespaces is any further condition on their namespace.
	Namespaces Selector
	Pods       Selector

	// members are the pods of the input that may be in the set.
	members []*Pod
	// sides holds what the policies that select the set say, by Direction.
	sides [2]setSide
	// admitters are the sets whose ingress entries name this one.
	admitters []*PodSet
	// admitterPods counts their members.
	admitterPods int
	// beyondInput says that the set is more than a name for workloads of the input.
	beyondInput bool
	// region is made on first use: few sets are ever compared.
	region func() region
}

// setSide is one direction of the policies that select one set.
type setSide struct {
	policies []*Policy
	// peers are the sets that the entries name, and entries leads from each to those entries.
	peers   []*PodSet
	entries map[*PodSet][]*Entry
	// peerPods counts the members of peers.
	peerPods int
	// addressed holds the entries that may admit an address.
	addressed []*Entry
	// closes says whether any of the policies governs the direction.
	closes Verdict
}

// Matches says whether the set holds any of a workload's pods.
func (s *PodSet) Matches(w *Workload) (verdict Verdict) {
	for _, pod := range w.Pods {
		verdict = max(verdict, s.holds(pod))
	}
	return verdict
}

func (s *PodSet) holds(pod *Pod) Verdict { return s.Holds(pod.namespace, pod.Labels) }

// Holds says whether the set holds a pod with some labels in a namespace.
func (s *PodSet) Holds(namespace *Namespace, labels Labels) Verdict {
	verdict := Yes
	if s.Namespace != "" {
		if verdict = same(s.Namespace, namespace.Name); verdict == No {
			return No
		}
	}
	return min(verdict, s.Pods.Matches(labels), s.Namespaces.Matches(namespace.Labels))
}

// Workloads gives the workloads of the input that are in the set, or may be, in order.
func (s *PodSet) Workloads() []*Workload {
	workloads := make([]*Workload, len(s.members))
	for i, pod := range s.members {
		workloads[i] = pod.workload
	}
	return inOrder(workloads)
}

// IsKnown reports whether nothing in the set's definition is unknown.
func (s *PodSet) IsKnown() bool {
	return s.Namespace != unknownText && s.Namespaces.IsKnown() && s.Pods.IsKnown()
}

// String gives "kube-system/{k8s-app=kube-dns}", "shop/*", "{team=a}/*" or "*/*": the namespaces, a slash,
// and the pods.
func (s *PodSet) String() string {
	braced := func(selector Selector) string {
		if selector.IsEverything() {
			return "*"
		}
		return "{" + selector.String() + "}"
	}
	namespaces := readable(s.Namespace)
	if s.Namespace == "" || !s.Namespaces.IsEverything() {
		namespaces += braced(s.Namespaces)
	}
	return namespaces + "/" + braced(s.Pods)
}

// podSet gives the engine's one set for a definition.
func (e *Engine) podSet(namespace string, namespaces, pods Selector) *PodSet {
	// A namespace that is chosen by its name is written one way, however the policy wrote it.
	for i, r := range namespaces.Requirements {
		if namespace == "" && r.Key == corev1.LabelMetadataName && listsValues(r) && len(r.Values) == 1 && r.Values[0] != "" {
			namespace, namespaces.Requirements = r.Values[0], slices.Delete(namespaces.Requirements, i, i+1)
			break
		}
	}
	var buffer [256]byte
	key := pods.appendKey(namespaces.appendKey(appendText(buffer[:0], namespace)))
	set := e.setByKey[string(key)]
	if set == nil {
		set = &PodSet{Namespace: namespace, Namespaces: namespaces, Pods: pods}
		set.region = sync.OnceValue(func() region { return regionOf(set) })
		e.setByKey[string(key)] = set
		e.sets = append(e.sets, set)
	}
	return set
}

func appendText(key []byte, text string) []byte {
	return append(binary.AppendUvarint(key, uint64(len(text))), text...)
}
