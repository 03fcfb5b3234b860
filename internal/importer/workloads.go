package importer

import (
	"cmp"
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/labelset"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// workload is an ExistingWorkload to declare.
type workload struct {
	source   *reach.Workload
	id, name string
	// labels are those that all its pods have, and the first pod's value of each in differing.
	labels    map[string]string
	differing []string
	// peer selects its pods, by as few of the labels as will do.
	peer  peer
	ports []reach.ContainerPort
}

// readWorkloads leaves out, with a warning, what no ExistingWorkload can describe. No policy depends on it.
func (p *plan) readWorkloads(engine *reach.Engine) {
	for _, source := range engine.Workloads() {
		w := &workload{source: source, labels: source.Labels().Values, ports: listening(source.Ports())}
		w.labels = without(w.labels, func(key, value string) bool {
			return value == tfblock.UnknownText ||
				slices.ContainsFunc(source.Pods, func(pod *reach.Pod) bool { other, ok := pod.Labels.Values[key]; return !ok || other != value })
		})
		var found apicheck.Problems
		found.Selector(&metav1.LabelSelector{MatchLabels: w.labels})
		if len(w.labels) == 0 {
			found.Addf("its pods share no known label")
		}
		found.Within("namespace", func() { found.Name("Namespace", source.Namespace) })
		if len(found) == 0 {
			n := p.namespace(source.Namespace)
			n.workloads = append(n.workloads, w)
			continue
		}
		why, _, _ := strings.Cut(found[0], "; ")
		warning := diag.Diagnostic{Subject: source.String(), Summary: "it gets no ExistingWorkload: " + why}
		if source.Object != nil {
			warning.Position = source.Object.Position
		}
		p.warnings = append(p.warnings, warning)
	}
}

// listening keeps the ports that an ExistingWorkload can declare. A repeated name means its first port.
func listening(declared []reach.ContainerPort) (ports []reach.ContainerPort) {
	seen := names{}
	for _, port := range declared {
		var badName, badPort apicheck.Problems
		if badName.PortName(port.Name); len(badName) > 0 || seen[port.Name] {
			port.Name = ""
		}
		seen[port.Name] = true
		badPort.Protocol(port.Protocol)
		if badPort.PortRange(int(port.Port), int(cmp.Or(port.EndPort, port.Port))); len(badPort) == 0 && !slices.Contains(ports, port) {
			ports = append(ports, port)
		}
	}
	return ports
}

// describeWorkloads gives each workload its name and its selector.
func (p *plan) describeWorkloads() {
	asked := p.podSelectors()
	for _, n := range p.namespaces {
		uses, taken := map[string]int{}, names{}
		for _, w := range n.workloads {
			uses[w.source.Name]++
		}
		for _, w := range n.workloads {
			var found apicheck.Problems
			w.name = w.source.Name
			if found.Subdomain("name", w.name); len(found) > 0 {
				w.name = cmp.Or(shorten(slug(w.name)), "workload")
			}
			if uses[w.source.Name] > 1 {
				w.name = shorten(w.name) + "-" + cmp.Or(slug(w.source.Kind), "workload")
			}
			w.name = taken.take(w.name, "-")
			selectors := slices.Concat(asked[n.name], asked[""])
			w.settleDifferences(selectors)
			w.peer = podsOf(n.name, metav1.LabelSelector{MatchLabels: n.fewestLabels(w, selectors)})
		}
	}
}

// settleDifferences takes the first pod's value of a label that the workload's pods differ in, where
// policies would treat a pod without it as they treat none of them.
func (w *workload) settleDifferences(asked []peer) {
	for _, one := range asked {
		set := labelset.Of(one.pods)
		if slices.ContainsFunc(w.source.Pods, func(pod *reach.Pod) bool { return set.Has(pod.Labels.Values) == set.Has(w.labels) }) {
			continue
		}
		for _, key := range set.Keys() {
			value, ok := w.source.Labels().Values[key]
			if _, shared := w.labels[key]; ok && !shared && len(content.IsLabelValue(value)) == 0 && value != tfblock.UnknownText {
				w.labels[key], w.differing = value, append(w.differing, key)
			}
		}
	}
}

// podSelectors gives the peers that the policies select pods by, under their namespace or else under "".
func (p *plan) podSelectors() map[string][]peer {
	asked, seen := map[string][]peer{}, names{}
	for _, n := range p.namespaces {
		for _, pol := range n.policies {
			peers := []peer{podsOf(n.name, pol.spec.PodSelector)}
			for _, e := range slices.Concat(entriesOf(&pol.spec, ingress), entriesOf(&pol.spec, egress)) {
				peers = append(peers, peersOf(n.name, e.peers)...)
			}
			for _, one := range peers {
				if one.isPods() && !seen[one.code] {
					seen[one.code], asked[one.namespace] = true, append(asked[one.namespace], one)
				}
			}
		}
	}
	return asked
}

// fewestLabels prefers a policy's own selector, so that rules can name the workload. Whatever it gives,
// every policy treats a pod with those labels alone as it treats the workload.
func (n *namespace) fewestLabels(w *workload, asked []peer) map[string]string {
	var candidates []map[string]string
	sets := make([]labelset.Set, len(asked))
	relevant := names{}
	for i, one := range asked {
		sets[i] = labelset.Of(one.pods)
		for _, key := range sets[i].Keys() {
			relevant[key] = true
		}
		if one.namespace == n.name && len(one.pods.MatchExpressions) == 0 && sets[i].Has(w.labels) {
			candidates = append(candidates, one.pods.MatchLabels)
		}
	}
	own := w.source.Selector().MatchLabels
	candidates = append(candidates, own, without(w.labels, func(key, _ string) bool { return !relevant[key] && own[key] == "" }))
	var faithful []map[string]string
	for _, labels := range candidates {
		if len(labels) > 0 && holds(w.labels, labels) &&
			!slices.ContainsFunc(sets, func(s labelset.Set) bool { return s.Has(labels) != s.Has(w.labels) }) {
			faithful = append(faithful, labels)
		}
	}
	for _, labels := range faithful {
		if n.lookalike(w, labels) == nil {
			return labels
		}
	}
	if len(faithful) > 0 {
		// The other labels may tell it apart, but they change with each rollout.
		return faithful[len(faithful)-1]
	}
	return w.labels
}

// lookalike gives another workload that has some labels of w, or nil.
func (n *namespace) lookalike(w *workload, labels map[string]string) *workload {
	for _, other := range n.workloads {
		if other != w && holds(other.labels, labels) {
			return other
		}
	}
	return nil
}

func holds(labels, some map[string]string) bool {
	for key, value := range some {
		if own, ok := labels[key]; !ok || own != value {
			return false
		}
	}
	return true
}

// workloadFor gives the one workload of a namespace, which may be nil, that is exactly a peer.
func (n *namespace) workloadFor(one peer) (found *workload) {
	if n == nil {
		return nil
	}
	for _, w := range n.workloads {
		if w.peer.code == one.code {
			if found != nil {
				return nil
			}
			found = w
		}
	}
	return found
}

// policyPorts gives the ports that a rule opens when it leaves them to the workload.
func (w *workload) policyPorts() (ports []networkingv1.NetworkPolicyPort) {
	for _, declared := range w.ports {
		port := numbered(declared.Protocol, declared.Port)
		if declared.EndPort != 0 {
			port.EndPort = &declared.EndPort
		}
		ports = append(ports, port)
	}
	return ports
}
