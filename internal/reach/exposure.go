package reach

import (
	"iter"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

// Exposure is what one side of a workload allows with pods that the input does not hold. Whether their
// own side allows it too is not known.
type Exposure struct {
	Workload  *Workload
	Direction Direction
	// Peer is the pods at the far end. For a side that is open, it is all pods.
	Peer  *PodSet
	Ports portset.Set
	// NamedPorts are egress ports that only the far pods can resolve, sorted.
	NamedPorts []NamedPort
	Verdict    Verdict
}

// Ends gives the source and the destination as text.
func (x Exposure) Ends() (from, to string) { return ends(x.Direction, x.Workload.id, x.Peer.String()) }

// PortsText gives the numbered ports and then the named ones.
func (x Exposure) PortsText() string {
	var parts []string
	if !x.Ports.IsEmpty() {
		parts = append(parts, x.Ports.String())
	}
	for _, named := range x.NamedPorts {
		parts = append(parts, named.String())
	}
	return strings.Join(parts, ", ")
}

// String gives "from -> to ports", with " (unknown)" after it if that is the verdict.
func (x Exposure) String() string {
	from, to := x.Ends()
	return from + " -> " + to + " " + x.PortsText() + unknownMark(x.Verdict)
}

// Entries gives the entries that make the exposure, and none for a side that is open.
func (x Exposure) Entries() (entries []*Entry) {
	for _, p := range x.Workload.Policies(x.Direction) {
		for _, entry := range p.Entries[x.Direction] {
			names := slices.ContainsFunc(entry.Peers, func(peer Peer) bool { return peer.Pods == x.Peer })
			if names && (x.Workload.portsOf(entry).Possible.Overlaps(x.Ports) || len(x.NamedPorts) > 0 && len(entry.Ports.Named) > 0) {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

// portsOf gives the numbers of an entry of the workload's own, with the far end not known.
func (w *Workload) portsOf(entry *Entry) Access {
	if entry.Direction == Ingress && !w.isStandIn {
		return entry.Ports.At(w)
	}
	return entry.Ports.Access
}

// Exposures streams the exposures of every workload in order.
func (e *Engine) Exposures() iter.Seq[Exposure] {
	return func(yield func(Exposure) bool) {
		for _, w := range e.workloads {
			if !yieldAll(e.ExposuresOf(w), yield) {
				return
			}
		}
	}
}

// ExposuresOf gives a workload's exposures, ingress first. A peer that only names workloads of the input
// is none, nor is one whose ports a wider peer has too.
func (e *Engine) ExposuresOf(w *Workload) (exposures []Exposure) {
	for _, d := range Directions {
		openings := e.openings(w, d, !w.isStandIn)
		for _, o := range openings {
			var wider portList
			for _, other := range openings {
				// Of two spellings of one set, the first stays.
				if other != o && other.peer.Covers(o.peer) && (other.name < o.name || !o.peer.Covers(other.peer)) {
					wider = wider.union(other.sure)
				}
			}
			for i, ports := range []portList{o.sure.subtract(wider), o.possible.subtract(o.sure.union(wider))} {
				if !ports.isEmpty() {
					exposures = append(exposures, Exposure{w, d, o.peer, ports.numbers, ports.names, listedVerdicts[i]})
				}
			}
		}
	}
	return exposures
}

// opening is what one side of a workload allows with one set of pods.
type opening struct {
	peer           *PodSet
	name           string
	sure, possible portList
}

// openings gives those of a side, sorted by name.
func (e *Engine) openings(w *Workload, d Direction, onlyBeyondInput bool) (all []*opening) {
	var byPeer map[*PodSet]*opening
	add := func(peer *PodSet, ports Ports, holds Verdict) {
		o := byPeer[peer]
		if o == nil {
			if o = (&opening{peer: peer, name: peer.String()}); byPeer == nil {
				byPeer = map[*PodSet]*opening{}
			}
			byPeer[peer], all = o, append(all, o)
		}
		o.possible = o.possible.union(portList{ports.Possible, ports.Named})
		if holds == Yes && peer.IsKnown() {
			known := slices.DeleteFunc(slices.Clone(ports.Named), func(n NamedPort) bool { return n.Protocol == unknownText })
			o.sure = o.sure.union(portList{ports.Sure, known})
		}
	}
	for _, pod := range w.Pods {
		if pod.closed[d] != Yes {
			add(e.allPods, Ports{Access: fullAccess}, pod.closed[d].not())
		}
		for _, own := range pod.sets {
			side := &own.set.sides[d]
			for _, peer := range side.peers {
				if onlyBeyondInput && !peer.beyondInput {
					continue
				}
				for _, entry := range side.entries[peer] {
					ports := entry.Ports
					if d == Ingress && !w.isStandIn {
						ports = Ports{Access: ports.at(pod)}
					}
					add(peer, ports, min(own.holds, entry.Policy.Governs[d]))
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *opening) int { return strings.Compare(a.name, b.name) })
	return all
}

// namesWorkloads reports whether the set is only a name for workloads of the input: it gives namespaces by
// name and pods by a label's value, and the input holds a workload for each of those names and values.
func (s *PodSet) namesWorkloads() bool {
	if !s.IsKnown() || len(s.members) == 0 {
		return false
	}
	inNamedNamespaces, byValue := s.Namespace != "", false
	allHeld := func(r metav1.LabelSelectorRequirement, labels func(*Pod) Labels) bool {
		return !slices.ContainsFunc(r.Values, func(value string) bool {
			return !slices.ContainsFunc(s.members, func(pod *Pod) bool { return labels(pod).Values[r.Key] == value && s.holds(pod) == Yes })
		})
	}
	for _, r := range s.Namespaces.Requirements {
		if r.Key == corev1.LabelMetadataName && listsValues(r) {
			inNamedNamespaces = inNamedNamespaces || allHeld(r, func(pod *Pod) Labels { return pod.namespace.Labels })
		}
	}
	for _, r := range s.Pods.Requirements {
		if listsValues(r) {
			if byValue = true; !allHeld(r, func(pod *Pod) Labels { return pod.Labels }) {
				return false
			}
		}
	}
	return inNamedNamespaces && byValue
}
