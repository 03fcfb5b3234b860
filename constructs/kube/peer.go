package kube

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/record"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

// Peer is one end of a connection.
//
// These lie in one namespace, and can receive a policy: a workload, an ExistingWorkload, a Service, a
// Namespace or NamespaceStack, an IngressClass, Pods, PodsMatching and InNamespace. These never receive
// one: Select, AllPods and Anywhere, and the addresses CIDR, Addresses, Internet, CIDRList, an
// AddressPool, Cluster.APIServer and Cluster.Nodes. AnyOf joins any of them, and WithPorts gives one ports.
type Peer interface {
	endpoints(*apicheck.Problems) []endpoint
}

// endpoint is a peer that AnyOf cannot split further.
type endpoint struct {
	kind endpointKind
	// label names the endpoint within the names of rules and policies.
	label string
	// declaredBy is the construct that the peer is, if it is one. It fixes the cluster.
	declaredBy *object

	// namespace is for podsInNamespace, and home is its construct when the peer is a construct.
	namespace string
	home      *Namespace
	// namespaces is for podsAcross.
	namespaces metav1.LabelSelector
	pods       metav1.LabelSelector
	// blocks is for addressBlocks. A list token stands in the CIDR of a block of its own.
	blocks []networkingv1.IPBlock

	// ports are those that the endpoint listens on, if known.
	ports []Port
	// translate turns the port that a client dials into the one that the pod sees.
	translate func(*apicheck.Problems, Port) Port
}

type endpointKind int

const (
	podsInNamespace endpointKind = iota
	podsAcross
	addressBlocks
	everything
)

// peerFunc is a peer that is no construct.
type peerFunc func(*apicheck.Problems) []endpoint

func (f peerFunc) endpoints(p *apicheck.Problems) []endpoint { return f(p) }

func badPeer(problem string) Peer {
	return peerFunc(func(p *apicheck.Problems) []endpoint {
		p.Addf("%s", problem)
		return nil
	})
}

// resolve gives the endpoints of the peer in a prop.
func resolve(p *apicheck.Problems, prop string, peer Peer) (found []endpoint) {
	if isNil(peer) {
		p.Addf("%s is missing; give a peer, or kube.Anywhere() if you mean everything", prop)
		return nil
	}
	if ours, ok := peer.(declared); ok && !constructed(ours) {
		p.Addf("%s is an empty %T; make it with its constructor", prop, peer)
		return nil
	}
	p.Within(prop, func() { found = peer.endpoints(p) })
	return found
}

// constructed is false for a zero value, and for a user's struct that embeds a nil pointer to one.
func constructed(construct declared) (ok bool) {
	defer func() { _ = recover() }()
	return construct.base().project != nil
}

// Anywhere is every pod and every address.
func Anywhere() Peer {
	return peerFunc(func(*apicheck.Problems) []endpoint { return []endpoint{{kind: everything, label: "anywhere"}} })
}

// AnyOf is all of its peers. A rule treats each on its own: each gets its side, on its own ports.
func AnyOf(peers ...Peer) Peer {
	peers = slices.Clone(peers)
	return peerFunc(func(p *apicheck.Problems) (all []endpoint) {
		if len(peers) == 0 {
			p.Addf("AnyOf has no peers; give at least one, or kube.Anywhere() if you mean everything")
		}
		for _, peer := range peers {
			all = append(all, resolve(p, "a peer of AnyOf", peer)...)
		}
		return all
	})
}

// WithPorts is a peer together with the ports that it listens on. A rule to it that gives no ports opens
// these, as it does a workload's.
func WithPorts(peer Peer, ports ...Port) Peer {
	ports = slices.Clone(ports)
	return peerFunc(func(p *apicheck.Problems) []endpoint {
		if len(ports) == 0 {
			p.Addf("WithPorts has no ports; give at least one")
			return nil
		}
		checkPorts(p, ports)
		all := resolve(p, "the peer of WithPorts", peer)
		for i := range all {
			all[i].ports = all[i].open(p, ports)
		}
		return all
	})
}

func named(label string, peer Peer) Peer {
	return peerFunc(func(p *apicheck.Problems) []endpoint {
		all := peer.endpoints(p)
		for i := range all {
			all[i].label = label
		}
		return all
	})
}

// open gives the ports that a rule opens at the endpoint: those asked for, by number where the number is
// known, or else the endpoint's own.
func (e *endpoint) open(p *apicheck.Problems, asked []Port) []Port {
	if asked == nil {
		if len(e.ports) == 0 {
			p.Addf("%s declares no ports, so there are none to infer; give Ports, with kube.AllPorts() if you mean all", e.label)
		}
		return e.ports
	}
	ports := slices.Clone(asked)
	for i, port := range ports {
		switch {
		case e.translate != nil:
			ports[i] = e.translate(p, port)
		case port.form == byName:
			ports[i] = e.lookUp(p, port)
		}
	}
	return ports
}

func (e *endpoint) lookUp(p *apicheck.Problems, port Port) Port {
	var names []string
	for _, own := range e.ports {
		if own.name == port.name && own.protocol == port.protocol {
			return own
		}
		if own.name != "" {
			names = append(names, NamedPort(own.name, own.protocol).String())
		}
	}
	switch {
	case e.kind == addressBlocks:
		p.Addf("the named port %s means nothing at an address; give its number", port)
	case len(names) > 0:
		p.Addf("%s has no port %s; it has %s", e.label, port, list(names))
	}
	return port
}

// policyPeers gives endpoints as the peers of a policy in a namespace. Nil is everything.
func policyPeers(ends []endpoint, namespace string) []networkingv1.NetworkPolicyPeer {
	var peers []networkingv1.NetworkPolicyPeer
	for _, e := range ends {
		var peer networkingv1.NetworkPolicyPeer
		switch e.kind {
		case everything:
			return nil
		case addressBlocks:
			for _, block := range e.blocks {
				peers = append(peers, networkingv1.NetworkPolicyPeer{IPBlock: &block})
			}
			continue
		case podsAcross:
			peer.NamespaceSelector = &e.namespaces
		case podsInNamespace:
			if e.namespace != namespace {
				peer.NamespaceSelector = &metav1.LabelSelector{MatchLabels: Labels{corev1.LabelMetadataName: e.namespace}}
			}
		}
		// Both selectors go in one peer: as two, either alone would let a pod in.
		if peer.NamespaceSelector == nil || e.pods.Size() > 0 {
			peer.PodSelector = &e.pods
		}
		peers = append(peers, peer)
	}
	return peers
}

// recordPeers gives endpoints in the form that a stack's record holds.
func recordPeers(ends []endpoint) record.Peers {
	all := policyPeers(ends, "")
	peers := record.Peers{Anywhere: all == nil && len(ends) > 0}
	for _, peer := range all {
		if isCIDRList(peer) {
			peers.CIDRLists = append(peers.CIDRLists, []string{peer.IPBlock.CIDR})
		} else {
			peers.Peers = append(peers.Peers, peer)
		}
	}
	return peers
}

func literal(p *apicheck.Problems, what, value string) {
	if tftext.HasToken(value) {
		p.Addf("%s holds a token; it must be literal", what)
	}
}
