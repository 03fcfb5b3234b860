package reach

import (
	"iter"
	"slices"

	"go4.org/netipx"

	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

// Endpoint is a workload, or else a range of addresses.
type Endpoint struct {
	Workload  *Workload
	Addresses netipx.IPRange
}

// Endpoint gives the workload as one end of a connection.
func (w *Workload) Endpoint() Endpoint { return Endpoint{Workload: w} }

// String gives "namespace/name[Kind]" or "first-last".
func (e Endpoint) String() string {
	if e.Workload != nil {
		return e.Workload.id
	}
	return e.Addresses.String()
}

// Connection is ports that one endpoint may open to another. A pair has one for the ports that are
// Allowed, and one for those that are Unknown.
type Connection struct {
	From, To Endpoint
	Ports    portset.Set
	Verdict  Verdict
}

// String gives "from -> to ports", with " (unknown)" after it if that is the verdict.
func (c Connection) String() string {
	return c.From.String() + " -> " + c.To.String() + " " + c.Ports.String() + unknownMark(c.Verdict)
}

func unknownMark(verdict Verdict) string {
	if verdict == Unknown {
		return " (unknown)"
	}
	return ""
}

// Connections streams every connection: for each workload in order those to workloads and then those to
// addresses, and last those from addresses, by destination.
func (e *Engine) Connections() iter.Seq[Connection] {
	return e.ConnectionsAmong(Everything, Everything)
}

// Group is some of a cluster's endpoints.
type Group struct {
	// Has reports whether a workload is in the group. Nil is none.
	Has func(*Workload) bool
	// Addresses are sorted and apart.
	Addresses []netipx.IPRange
}

// Everything is all workloads and all addresses.
var Everything = Group{Has: func(*Workload) bool { return true }, Addresses: bothFamilies}

// ConnectionsAmong is Connections from one group to another. Ranges are cut down to the groups' own.
func (e *Engine) ConnectionsAmong(from, to Group) iter.Seq[Connection] {
	sources, destinations := e.members(from), e.members(to)
	return func(yield func(Connection) bool) {
		var candidates []*Workload
		for _, source := range sources {
			// A few destinations are quicker to try than to look for.
			if candidates = candidates[:0]; len(destinations) <= 8 {
				candidates = append(candidates, destinations...)
			} else {
				candidates = e.destinations(source, candidates)
			}
			for _, destination := range candidates {
				if destination != source && to.Has(destination) && !yieldPair(source, destination, yield) {
					return
				}
			}
			if !yieldAll(source.addressConnections(Egress, to.Addresses), yield) {
				return
			}
		}
		for _, destination := range destinations {
			if !yieldAll(destination.addressConnections(Ingress, from.Addresses), yield) {
				return
			}
		}
	}
}

func (e *Engine) members(group Group) []*Workload {
	return slices.DeleteFunc(slices.Clone(e.workloads), func(w *Workload) bool { return group.Has == nil || !group.Has(w) })
}

func yieldPair(from, to *Workload, yield func(Connection) bool) bool {
	access := between(from, to)
	for _, verdict := range listedVerdicts {
		if ports := access.listed(verdict); !ports.IsEmpty() && !yield(Connection{from.Endpoint(), to.Endpoint(), ports, verdict}) {
			return false
		}
	}
	return true
}

func yieldAll[T any](items []T, yield func(T) bool) bool {
	for _, item := range items {
		if !yield(item) {
			return false
		}
	}
	return true
}

// Between gives the connections from one endpoint to another, and none if all is denied. A range of
// addresses is cut where the answer changes. Two ranges have none: no policy lies between them.
func (e *Engine) Between(from, to Endpoint) (connections []Connection) {
	switch {
	case from.Workload != nil && to.Workload != nil:
		yieldPair(from.Workload, to.Workload, func(c Connection) bool {
			connections = append(connections, c)
			return true
		})
	case from.Workload != nil:
		connections = from.Workload.addressConnections(Egress, []netipx.IPRange{to.Addresses})
	case to.Workload != nil:
		connections = to.Workload.addressConnections(Ingress, []netipx.IPRange{from.Addresses})
	}
	return connections
}

// Access gives the ports that one endpoint may open to another. For a range of addresses, they are those
// that every address of it has.
func (e *Engine) Access(from, to Endpoint) Access {
	switch {
	case from.Workload != nil && to.Workload != nil:
		return between(from.Workload, to.Workload)
	case from.Workload != nil:
		return from.Workload.sideFor(Egress, to)
	case to.Workload != nil:
		return to.Workload.sideFor(Ingress, from)
	}
	return fullAccess
}

// sideFor gives what one side of the workload lets through to or from an endpoint.
func (w *Workload) sideFor(d Direction, far Endpoint) (access Access) {
	if far.Workload == nil {
		access = fullAccess
		for _, piece := range w.farEnds(d, far) {
			access = access.and(w.withAddress(d, piece.address))
		}
		return access
	}
	for _, pod := range w.Pods {
		for _, other := range far.Workload.Pods {
			access = access.or(pod.side(d, end{pod: other}))
		}
	}
	return access
}

// farEnds gives an endpoint's pods, or an address for each piece that the side may tell apart.
func (w *Workload) farEnds(d Direction, far Endpoint) (all []end) {
	if far.Workload != nil {
		for _, pod := range far.Workload.Pods {
			all = append(all, end{pod: pod})
		}
		return all
	}
	for _, piece := range split([]netipx.IPRange{far.Addresses}, w.cuts(d, nil)) {
		all = append(all, end{address: piece.From()})
	}
	return all
}
