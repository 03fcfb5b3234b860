package reach

import (
	"net/netip"
	"slices"

	"go4.org/netipx"

	"github.com/paddock-cdk/paddock/internal/reach/addrset"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

var bothFamilies = addrset.All().Ranges()

// cuts appends the addresses at which a side of the workload may begin to answer differently.
func (w *Workload) cuts(d Direction, cuts []netip.Addr) []netip.Addr {
	for _, pod := range w.Pods {
		for _, m := range pod.sets {
			for _, entry := range m.set.sides[d].addressed {
				for _, peer := range entry.Peers {
					for _, r := range append(peer.Addresses.Ranges(), peer.PossibleAddresses.Ranges()...) {
						cuts = append(cuts, r.From(), r.To().Next())
					}
				}
			}
		}
	}
	return cuts
}

// split cuts sorted ranges into pieces, each of which starts at a cut or where a range does.
func split(ranges []netipx.IPRange, cuts []netip.Addr) (pieces []netipx.IPRange) {
	if len(cuts) == 0 {
		return ranges
	}
	slices.SortFunc(cuts, netip.Addr.Compare)
	for _, r := range ranges {
		first := r.From()
		for _, cut := range cuts {
			if first.Less(cut) && r.Contains(cut) {
				pieces = append(pieces, netipx.IPRangeFrom(first, cut.Prev()))
				first = cut
			}
		}
		pieces = append(pieces, netipx.IPRangeFrom(first, r.To()))
	}
	return pieces
}

// stretch is addresses that have the same ports in one class of a listing.
type stretch struct {
	addresses netipx.IPRange
	class     int
	ports     portset.Set
}

// stretches asks for each piece's ports by class, and joins neighbours that have the same. The result is
// in the order of first addresses.
func stretches(pieces []netipx.IPRange, classes func(netip.Addr) []portset.Set) (all []stretch) {
	latest := map[int]int{}
	for _, piece := range pieces {
		for class, ports := range classes(piece.From()) {
			if ports.IsEmpty() {
				continue
			}
			if i, ok := latest[class]; ok && all[i].addresses.To().Next() == piece.From() && all[i].ports.Equal(ports) {
				all[i].addresses = netipx.IPRangeFrom(all[i].addresses.From(), piece.To())
				continue
			}
			latest[class] = len(all)
			all = append(all, stretch{piece, class, ports})
		}
	}
	return all
}

// addressConnections gives the connections of one side of the workload with addresses within some ranges.
func (w *Workload) addressConnections(d Direction, within []netipx.IPRange) (connections []Connection) {
	cuts := w.cuts(d, nil)
	if len(cuts) == 0 && w.Closed(d) == Yes {
		return nil
	}
	for _, s := range stretches(split(within, cuts), func(address netip.Addr) []portset.Set {
		access := w.withAddress(d, address)
		return []portset.Set{access.Sure, access.Unknown()}
	}) {
		from, to := ends(d, Endpoint{Workload: w}, Endpoint{Addresses: s.addresses})
		connections = append(connections, Connection{from, to, s.ports, listedVerdicts[s.class]})
	}
	return connections
}

// ends gives the source and the destination of a connection through a side of own.
func ends[T any](d Direction, own, far T) (from, to T) {
	if d == Ingress {
		return far, own
	}
	return own, far
}
