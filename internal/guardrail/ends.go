package guardrail

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/selectors"
)

// anyNamespace stands for the namespaces that nothing names.
const anyNamespace = selectors.AnyValue

// maxSupposed bounds the pods that one side of a question may add to the input's.
const maxSupposed = 20_000

// gatherer finds the ends of one side of a question.
type gatherer struct {
	*question
	side reach.Direction
	// own holds the pod peers that are asked about, and excepted those of the exceptions.
	own, excepted []shape
	seen          map[[4]string]bool
}

func (q *question) gather(side reach.Direction) {
	g := &gatherer{question: q, side: side, seen: map[[4]string]bool{}}
	for i, t := range q.traffic {
		for _, peer := range t.peers[side].pods {
			if s := (shape{normal(peer.namespaces), normal(peer.pods)}); i < q.asked {
				g.own = append(g.own, s)
			} else {
				g.excepted = append(g.excepted, s)
			}
		}
	}
	// The input's own come first, so that they are the ones that a message names.
	for _, w := range q.engine.Workloads() {
		g.add(&end{Endpoint: w.Endpoint(), real: w}, q.engine.Namespace(w.Namespace), w.Pods...)
	}
	g.addAddresses()
	names := slices.Collect(maps.Keys(q.namespaces))
	for _, s := range g.own {
		names = append(names, s.namespaces.Values(corev1.LabelMetadataName)...)
	}
	for _, s := range g.excepted {
		for _, escape := range s.namespaces.Escapes() {
			names = append(names, escape.Values(corev1.LabelMetadataName)...)
		}
	}
	slices.Sort(names)
	for _, name := range append(slices.Compact(names), anyNamespace) {
		g.addSupposed(name)
	}
}

func (g *gatherer) addAddresses() {
	for _, piece := range addressPieces(g.traffic, g.side) {
		e := &end{Endpoint: reach.Endpoint{Addresses: piece}}
		for _, t := range g.traffic {
			e.in = append(e.in, t.peers[g.side].holdsAddress(piece.From()))
		}
		if e.strictly = e.in; g.isAsked(e) {
			g.ends[g.side] = append(g.ends[g.side], e)
		}
	}
}

func (g *gatherer) isAsked(e *end) bool {
	return slices.ContainsFunc(e.in[:g.asked], func(v reach.Verdict) bool { return v != reach.No })
}

// add keeps an end whose pods are among those asked about, and reports whether it did.
func (g *gatherer) add(e *end, n *reach.Namespace, pods ...*reach.Pod) bool {
	known := g.about(n.Name)
	switch e.unlabelled = !known.labelled && n.Name != anyNamespace; {
	case known.held:
		e.inside = reach.Yes
	case g.nameless && n.Name != anyNamespace:
		e.inside = reach.Maybe
	}
	membership := func(namespace reach.Labels) []reach.Verdict {
		in := make([]reach.Verdict, len(g.traffic))
		for i, t := range g.traffic {
			// A workload is asked about if any of its pods is, and excepted only if all are.
			in[i] = t.peers[g.side].holdsPod(namespace, pods[0].Labels)
			for _, pod := range pods[1:] {
				if holds := t.peers[g.side].holdsPod(namespace, pod.Labels); holds != in[i] {
					in[i] = reach.Maybe
				}
			}
		}
		return in
	}
	if e.in = membership(n.Labels); !g.isAsked(e) {
		return false
	}
	if e.strictly = e.in; e.unlabelled {
		e.strictly = membership(reach.Labels{Values: n.Labels.Values, Partial: true})
	}
	g.ends[g.side] = append(g.ends[g.side], e)
	return true
}

// about never gives nil, and never writes: goroutines share the judge.
func (j *Judge) about(name string) *namespace {
	if n := j.namespaces[name]; n != nil {
		return n
	}
	return &namespace{}
}

// addSupposed adds the pods that a namespace may hold besides the input's. To pass, a pod must be one
// of those asked about, be let through by its own namespace's policies or escape them all, be admitted
// by the far end's, and escape the exceptions. Each of these may take labels.
func (g *gatherer) addSupposed(name string) {
	known, base := g.about(name), g.engine.Namespace(name)
	byName := selectors.OfLabels(map[string]string{corev1.LabelMetadataName: name})
	for _, own := range g.own {
		if name != anyNamespace && !base.Labels.Partial && !own.namespaces.Overlaps(byName) {
			continue
		}
		selected := known.selected[g.side]
		layers := [][]map[string]string{g.vacant(known, selected...), g.vacant(known, own.pods)}
		for _, s := range g.excepted {
			layers = append(layers, g.vacant(known, s.pods.Escapes()...))
		}
		if !slices.ContainsFunc(selected, selectors.Selector.IsEmpty) {
			for _, s := range selected {
				layers = append(layers, g.vacant(known, s.Escapes()...))
			}
		}
		for _, far := range slices.Concat([]shape{{}}, known.admitted[g.side], g.wide[g.side]) {
			for _, supposed := range g.labelsFor(known, byName.And(own.namespaces).And(far.namespaces)) {
				n := base
				if len(supposed) > 0 {
					n = reach.NewNamespace(name, supposed)
					g.addCopies(n, supposed, known, far.pods)
				}
				for _, pod := range g.combine(g.vacant(known, far.pods), layers...) {
					g.addPod(n, supposed, pod, nil)
				}
			}
		}
	}
}

// labelsFor gives the sets of labels that a namespace must be supposed to have for a selector to match.
func (g *gatherer) labelsFor(known *namespace, selector selectors.Selector) []map[string]string {
	if known.labelled || !selector.Possible() {
		return []map[string]string{nil}
	}
	examples := g.examples(selector)
	for _, s := range g.excepted {
		examples = g.combine(examples, g.vacant(&namespace{}, s.namespaces.Escapes()...))
	}
	for _, example := range examples {
		delete(example, corev1.LabelMetadataName)
	}
	return examples
}

// addCopies adds a namespace's workloads as they would be if it had the supposed labels.
func (g *gatherer) addCopies(n *reach.Namespace, supposed map[string]string, known *namespace, pods selectors.Selector) {
	for _, w := range known.workloads {
		if pods.Matches(w.Labels().Values) {
			g.addPod(n, supposed, w.Labels().Values, w)
		}
	}
}

func (g *gatherer) addPod(n *reach.Namespace, supposed, pod map[string]string, copyOf *reach.Workload) {
	e := &end{real: copyOf, supposed: labels.Set(supposed).String()}
	key, ports := [4]string{n.Name, e.supposed, labels.Set(pod).String()}, g.standIns
	if copyOf != nil {
		key[3], ports = copyOf.String(), copyOf.Ports()
	}
	if g.seen[key] {
		return
	}
	if len(g.ends[g.side]) >= len(g.engine.Workloads())+maxSupposed {
		g.overflow = true
		return
	}
	if g.seen[key] = true; g.add(e, n, &reach.Pod{Labels: reach.Labels{Values: pod}}) {
		e.Endpoint = g.engine.PodIn(n, pod, ports...).Endpoint()
	}
}
