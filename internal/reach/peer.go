package reach

import (
	"net/netip"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/internal/reach/addrset"
)

// Peer is one element of an entry's from or to list.
type Peer struct {
	// Anywhere marks the peer of an empty list: all pods and all addresses.
	Anywhere bool
	// Pods is nil for an ipBlock.
	Pods *PodSet
	// Addresses are surely admitted. PossibleAddresses covers them.
	Addresses, PossibleAddresses addrset.Set
}

func (e *Engine) peersAt(namespace string, peers []networkingv1.NetworkPolicyPeer, at place) []Peer {
	if len(peers) == 0 {
		return []Peer{e.peerAt(namespace, networkingv1.NetworkPolicyPeer{}, at)}
	}
	compiled := make([]Peer, len(peers))
	for i, peer := range peers {
		compiled[i] = e.peerAt(namespace, peer, at.index(i))
	}
	return compiled
}

func (e *Engine) peerAt(namespace string, peer networkingv1.NetworkPolicyPeer, at place) (compiled Peer) {
	block, pods, namespaces := at.field("ipBlock"), at.field("podSelector"), at.field("namespaceSelector")
	if peer.IPBlock != nil {
		compiled.Addresses, compiled.PossibleAddresses = addressesAt(peer.IPBlock, block)
		return compiled
	}
	if peer.PodSelector == nil && peer.NamespaceSelector == nil {
		if !block.unknown() && !pods.unknown() && !namespaces.unknown() {
			return Peer{Anywhere: true, Pods: e.allPods, Addresses: addrset.All(), PossibleAddresses: addrset.All()}
		}
		// What is unknown may be absent, and the provider reads an empty peer as any.
		return Peer{Pods: e.podSet("", Selector{}, Selector{Partial: true}), PossibleAddresses: addrset.All()}
	}
	if peer.NamespaceSelector != nil || namespaces.unknown() {
		namespace = ""
	}
	return Peer{Pods: e.podSet(namespace, selectorAt(peer.NamespaceSelector, namespaces), selectorAt(peer.PodSelector, pods))}
}

// addressesAt takes a CIDR that it cannot read as unknown.
func addressesAt(block *networkingv1.IPBlock, at place) (sure, possible addrset.Set) {
	possible, known := addrset.All(), false
	if prefix, err := netip.ParsePrefix(block.CIDR); err == nil {
		possible, known = addrset.OfPrefix(prefix), !at.field("except").unknown()
	}
	for _, except := range block.Except {
		if prefix, err := netip.ParsePrefix(except); err == nil {
			possible = possible.Subtract(addrset.OfPrefix(prefix))
		} else {
			known = false
		}
	}
	if known {
		sure = possible
	}
	return sure, possible
}

// Admits says whether any of the entry's peers holds any of a workload's pods.
func (e *Entry) Admits(w *Workload) (verdict Verdict) {
	for _, pod := range w.Pods {
		verdict = max(verdict, e.admits(end{pod: pod}))
	}
	return verdict
}

func (e *Entry) admits(far end) (verdict Verdict) {
	for _, peer := range e.Peers {
		switch {
		case far.pod != nil && peer.Pods != nil:
			verdict = max(verdict, peer.Pods.holds(far.pod))
		case far.pod != nil:
		case peer.Addresses.Contains(far.address):
			return Yes
		case peer.PossibleAddresses.Contains(far.address):
			verdict = Maybe
		}
	}
	return verdict
}
