package guardrail

import (
	"net/netip"
	"slices"

	"go4.org/netipx"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/addrset"
	"github.com/paddock-cdk/paddock/internal/record"
	"github.com/paddock-cdk/paddock/internal/selectors"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// traffic is a compiled record.Connection.
type traffic struct {
	// peers is by the direction in which their own policies see the traffic: Egress is the source.
	peers [2]peers
	ports reach.Ports
}

// peers is a compiled record.Peers.
type peers struct {
	pods []podPeer
	// possible covers sure.
	sure, possible addrset.Set
}

type podPeer struct{ namespaces, pods reach.Selector }

func compile(connections []record.Connection) []traffic {
	all := make([]traffic, len(connections))
	for i, c := range connections {
		all[i].peers[reach.Egress], all[i].peers[reach.Ingress] = compilePeers(c.From), compilePeers(c.To)
		all[i].ports = reach.NewPorts(c.Ports)
	}
	return all
}

func compilePeers(given record.Peers) (p peers) {
	if given.Anywhere {
		return peers{[]podPeer{{}}, addrset.All(), addrset.All()}
	}
	for _, peer := range given.Peers {
		if peer.IPBlock != nil {
			p.addBlock(*peer.IPBlock)
		} else {
			p.pods = append(p.pods, podPeer{reach.NewSelector(peer.NamespaceSelector), reach.NewSelector(peer.PodSelector)})
		}
	}
	for _, cidr := range slices.Concat(given.CIDRLists...) {
		p.addBlock(networkingv1.IPBlock{CIDR: cidr})
	}
	return p
}

// addBlock takes a CIDR that it cannot read as unknown.
func (p *peers) addBlock(block networkingv1.IPBlock) {
	set, known := addrset.All(), false
	if prefix, err := netip.ParsePrefix(block.CIDR); err == nil {
		set, known = addrset.OfPrefix(prefix), true
	}
	for _, except := range block.Except {
		if prefix, err := netip.ParsePrefix(except); err == nil {
			set = set.Subtract(addrset.OfPrefix(prefix))
		} else {
			known = false
		}
	}
	if p.possible = p.possible.Union(set); known {
		p.sure = p.sure.Union(set)
	}
}

func (p peers) holdsPod(namespace, pod reach.Labels) (verdict reach.Verdict) {
	for _, peer := range p.pods {
		verdict = max(verdict, min(peer.namespaces.Matches(namespace), peer.pods.Matches(pod)))
	}
	return verdict
}

func (p peers) holdsAddress(address netip.Addr) reach.Verdict {
	switch {
	case p.sure.Contains(address):
		return reach.Yes
	case p.possible.Contains(address):
		return reach.Maybe
	}
	return reach.No
}

// addressPieces cuts all addresses into ranges that no peer of a side tells apart.
func addressPieces(all []traffic, d reach.Direction) (pieces []netipx.IPRange) {
	var cuts []netip.Addr
	for _, t := range all {
		for _, r := range append(t.peers[d].sure.Ranges(), t.peers[d].possible.Ranges()...) {
			cuts = append(cuts, r.From(), r.To().Next())
		}
	}
	slices.SortFunc(cuts, netip.Addr.Compare)
	for _, family := range addrset.All().Ranges() {
		first := family.From()
		for _, cut := range cuts {
			if first.Less(cut) && family.Contains(cut) {
				pieces, first = append(pieces, netipx.IPRangeFrom(first, cut.Prev())), cut
			}
		}
		pieces = append(pieces, netipx.IPRangeFrom(first, family.To()))
	}
	return pieces
}

// normal gives a selector to make examples from. A value that is unknown becomes one that no other
// selector lists, which the engine then finds may or may not match.
func normal(s reach.Selector) selectors.Selector {
	s.Requirements = slices.Clone(s.Requirements)
	for i, r := range s.Requirements {
		if at := slices.Index(r.Values, tfblock.UnknownText); at >= 0 {
			s.Requirements[i].Values = slices.Replace(slices.Clone(r.Values), at, at+1, selectors.AnyValue)
		}
	}
	return selectors.Of(new(s.LabelSelector()))
}
