package reach

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/record"
)

// workloadKey names a workload, whether the input holds it or only what it owns.
type workloadKey struct{ namespace, name, kind string }

// gatherer folds the objects that make pods into workloads.
type gatherer struct {
	// selectedKeys holds the pod labels that any policy asks about.
	selectedKeys map[string]bool
	templates    map[workloadKey]template
	byKey        map[workloadKey]*Workload
	workloads    []*Workload
}

func (e *Engine) gatherWorkloads() []*Workload {
	g := gatherer{selectedKeys: map[string]bool{}, templates: map[workloadKey]template{}, byKey: map[workloadKey]*Workload{}}
	for _, set := range e.sets {
		for _, r := range set.Pods.Requirements {
			g.selectedKeys[r.Key] = true
		}
	}
	var keys []workloadKey
	for _, object := range e.Cluster.Objects {
		if t, ok := templateOf(object); ok {
			keys = append(keys, g.register(t))
		}
	}
	// Owners come first, so that a workload's first pod is its template.
	for _, owned := range []bool{false, true} {
		for _, key := range keys {
			if root := g.rootOf(key); owned == (root != key) {
				g.fold(g.templates[key], root, owned)
			}
		}
	}
	g.addExisting(e.Cluster.Record.ExistingWorkloads, e.Cluster.Sources)
	return g.workloads
}

// register gives a template a key of its own, though its name be unknown or generated.
func (g *gatherer) register(t template) workloadKey {
	value := t.object.Value
	name := place{gaps: t.object.Gaps}.field("metadata.name").text(value.GetName())
	switch {
	case name == "":
		name = value.GetGenerateName() + "*"
	case name == unknownText && t.object.Resource != nil:
		name = "(" + t.object.Resource.Address + ")"
	}
	key := workloadKey{namespaceOf(t.object), readable(name), t.object.Kind}
	for n := 2; g.templates[key].object != nil; n++ {
		key.name = readable(name) + "#" + strconv.Itoa(n)
	}
	g.templates[key] = t
	return key
}

// rootOf follows controllers for as long as the input holds them. Only a pod takes the name of an owner
// that is absent: a Deployment that an operator owns is better known by its own.
func (g *gatherer) rootOf(start workloadKey) workloadKey {
	const deepest = 4 // Owners that form a circle end here.
	key := start
	for range deepest {
		owner := metav1.GetControllerOfNoCopy(g.templates[key].object.Value)
		if owner == nil || owner.Kind == "Node" || !slices.Contains([]string{"Pod", "ReplicaSet", "Job"}, key.kind) {
			return key
		}
		above := workloadKey{key.namespace, owner.Name, cmp.Or(owner.Kind, "Pod")}
		if g.templates[above].object == nil {
			if key.kind == "Pod" {
				return above
			}
			return key
		}
		key = above
	}
	return start
}

func (g *gatherer) workload(key workloadKey) *Workload {
	w := g.byKey[key]
	if w == nil {
		w = &Workload{Namespace: key.namespace, Name: key.name, Kind: key.kind, id: readable(key.namespace) + "/" + key.name + "[" + key.kind + "]"}
		g.byKey[key] = w
		g.workloads = append(g.workloads, w)
	}
	return w
}

func (g *gatherer) fold(t template, root workloadKey, owned bool) {
	w := g.workload(root)
	if w.Object == nil {
		w.Object, w.Source, w.selector = t.object, t.object.Source, t.selector
	}
	if owned {
		w.Owned = append(w.Owned, t.object)
		// A live pod may have gained labels. An old replica set or a finished pod says nothing of today.
		pod, isPod := t.object.Value.(*corev1.Pod)
		live := isPod && pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed
		if !live && len(w.Pods) > 0 {
			return
		}
	}
	g.addPods(w, t.pods(g.selectedKeys)...)
}

// addPods leaves out those that no policy can tell from one that the workload has.
func (g *gatherer) addPods(w *Workload, pods ...*Pod) {
	seen := func(pod *Pod) map[string]string {
		labels := maps.Clone(pod.Labels.Values)
		maps.DeleteFunc(labels, func(key, _ string) bool { return !g.selectedKeys[key] })
		return labels
	}
	for _, pod := range pods {
		if !slices.ContainsFunc(w.Pods, func(other *Pod) bool {
			return other.Labels.Partial == pod.Labels.Partial && slices.Equal(other.Ports, pod.Ports) && maps.Equal(seen(other), seen(pod))
		}) {
			pod.workload = w
			w.Pods = append(w.Pods, pod)
		}
	}
}

// addExisting adds each ExistingWorkload, unless its labels select workloads that the input holds.
func (g *gatherer) addExisting(existing []record.ExistingWorkload, sources map[string]record.Source) {
	held := map[string][]*Workload{}
	for _, w := range g.workloads {
		held[w.Namespace] = append(held[w.Namespace], w)
	}
	for _, declared := range existing {
		selector := &metav1.LabelSelector{MatchLabels: declared.Labels}
		compiled, givesWay := NewSelector(selector), false
		for _, w := range held[declared.Namespace] {
			if slices.ContainsFunc(w.Pods, func(pod *Pod) bool { return compiled.Matches(pod.Labels) == Yes }) {
				w.Aliases, givesWay = append(w.Aliases, declared.Name), true
			}
		}
		if givesWay {
			continue
		}
		w := g.workload(workloadKey{declared.Namespace, readable(declared.Name), KindExisting})
		w.Source, w.selector = sources[record.WorkloadKey(declared.Namespace, declared.Name)], selector
		pod := &Pod{Labels: Labels{Values: declared.Labels}}
		for _, port := range declared.Ports {
			pod.Ports = append(pod.Ports, ContainerPort{port.Name, cmp.Or(corev1.Protocol(port.Protocol), corev1.ProtocolTCP), port.Port, port.EndPort})
		}
		g.addPods(w, pod)
	}
}
