package reach

import (
	"cmp"
	"slices"

	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

// Explanation is a verdict and its reasons.
type Explanation struct {
	From, To Endpoint
	Ports    portset.Set
	// Verdict says whether all of Ports are allowed, and for a range, with every address of it.
	Verdict Verdict
	// Access is what the pair has on any port.
	Access Access
	// Egress is the source's side, and Ingress the destination's.
	Egress, Ingress Side
}

// Side is the part that one end plays in a verdict.
type Side struct {
	Direction Direction
	// Workload is nil for an address, which has no policies: the side is then Allowed.
	Workload *Workload
	Verdict  Verdict
	// Access is what this side alone lets through, on any port.
	Access Access
	// Policies are those that govern the side, or may. With none, it is open.
	Policies []*Policy
	// Grants are the entries that allow, or may allow, any of the ports asked about.
	Grants []Grant
	// Misses are the entries that admit the far end, but on none of those ports.
	Misses []Grant
	// Doubts says what an Unknown verdict hangs on.
	Doubts []string
}

// Grant is an entry that admits the far end of a connection.
type Grant struct {
	Entry *Entry
	// Access is all that the entry allows the pair, with names resolved.
	Access Access
}

// Explain says whether one endpoint may open some ports to another, and why. For a Connection c, the
// entries behind it are the Grants of Explain(c.From, c.To, c.Ports).
func (e *Engine) Explain(from, to Endpoint, ports portset.Set) Explanation {
	x := Explanation{From: from, To: to, Ports: ports, Access: e.Access(from, to)}
	x.Verdict = x.Access.Verdict(ports)
	x.Egress, x.Ingress = explainSide(Egress, from.Workload, to, ports), explainSide(Ingress, to.Workload, from, ports)
	return x
}

// Grants gives those of the source's side and then those of the destination's.
func (x Explanation) Grants() []Grant { return slices.Concat(x.Egress.Grants, x.Ingress.Grants) }

func explainSide(d Direction, w *Workload, far Endpoint, ports portset.Set) Side {
	if w == nil {
		return Side{Direction: d, Verdict: Allowed, Access: fullAccess}
	}
	side := Side{Direction: d, Workload: w, Access: w.sideFor(d, far), Policies: w.Policies(d)}
	side.Verdict = side.Access.Verdict(ports)
	for _, g := range w.grants(d, far) {
		if g.Access.Possible.Overlaps(ports) {
			side.Grants = append(side.Grants, g)
		} else {
			side.Misses = append(side.Misses, g)
		}
	}
	if side.Verdict == Unknown {
		side.Doubts = side.doubts(far, ports.Subtract(side.Access.Sure))
	}
	return side
}

func (w *Workload) grants(d Direction, far Endpoint) (grants []Grant) {
	index := map[*Entry]int{}
	for _, pod := range w.Pods {
		for _, other := range w.farEnds(d, far) {
			for entry, holds := range pod.entriesFor(d, other) {
				i, seen := index[entry]
				if !seen {
					i, index[entry], grants = len(grants), len(grants), append(grants, Grant{Entry: entry})
				}
				grants[i].Access = grants[i].Access.or(entry.Ports.at(pod.destination(d, other)).when(holds))
			}
		}
	}
	slices.SortFunc(grants, func(a, b Grant) int {
		return cmp.Or(comparePolicies(a.Entry.Policy, b.Entry.Policy), cmp.Compare(a.Entry.Index, b.Entry.Index))
	})
	return grants
}
