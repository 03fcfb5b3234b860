package importer

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/gocode"
	"github.com/paddock-cdk/paddock/internal/labelset"
)

// peer is one end of a connection.
type peer struct {
	kind peerKind
	// namespace is for podsInNamespace, and namespaces for podsAcross.
	namespace  string
	namespaces metav1.LabelSelector
	pods       metav1.LabelSelector
	blocks     []networkingv1.IPBlock

	// code is the peer in Go. Peers that differ only in spelling have the same.
	code string
	// members holds the labels of a pod peer's pods, with those of their namespaces.
	members labelset.Set
}

type peerKind int

const (
	podsInNamespace peerKind = iota
	podsAcross
	addresses
	anywhere
)

var everything metav1.LabelSelector

var anywherePeer = peer{kind: anywhere, code: gocode.Peers("", nil)}

func podsOf(namespace string, pods metav1.LabelSelector) peer {
	pods = tidy(pods)
	return peer{
		namespace: namespace, pods: pods, code: gocode.Pods(namespace, pods),
		members: labelset.Of(pods).And(labelset.OfNamespaces(namedNamespace(namespace))),
	}
}

func namedNamespace(name string) metav1.LabelSelector {
	return metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: name}}
}

// peersOf splits the peers of an entry in a namespace's policy. Its addresses stay together as one.
func peersOf(namespace string, listed []networkingv1.NetworkPolicyPeer) (peers []peer) {
	if len(listed) == 0 {
		return []peer{anywherePeer}
	}
	var blocks []networkingv1.IPBlock
	for _, one := range listed {
		pods := tidy(*cmp.Or(one.PodSelector, &metav1.LabelSelector{}))
		namespaces := tidy(*cmp.Or(one.NamespaceSelector, new(namedNamespace(namespace))))
		switch name, ok := gocode.NamespaceName(namespaces); {
		case one.IPBlock != nil:
			blocks = append(blocks, *one.IPBlock)
		case ok && isNamespaceName(name):
			peers = append(peers, podsOf(name, pods))
		default:
			across := peer{kind: podsAcross, namespaces: namespaces, pods: pods, members: labelset.Of(pods).And(labelset.OfNamespaces(namespaces))}
			if across.code = gocode.Peer(namespace, across.policyPeers()[0]); ok {
				across.code = "kube.Select(" + gocode.Selector(namespaces) + ", " + gocode.Selector(pods) + ")"
			}
			peers = append(peers, across)
		}
	}
	if blocks != nil {
		peers = append(peers, peer{kind: addresses, blocks: blocks, code: addressCode(blocks)})
	}
	return peers
}

// policyPeers gives the peer as a policy of any namespace would hold it.
func (p peer) policyPeers() (peers []networkingv1.NetworkPolicyPeer) {
	switch p.kind {
	case podsInNamespace:
		return []networkingv1.NetworkPolicyPeer{{NamespaceSelector: new(namedNamespace(p.namespace)), PodSelector: &p.pods}}
	case podsAcross:
		return []networkingv1.NetworkPolicyPeer{{NamespaceSelector: &p.namespaces, PodSelector: &p.pods}}
	}
	for _, block := range p.blocks {
		peers = append(peers, networkingv1.NetworkPolicyPeer{IPBlock: &block})
	}
	return peers
}

// covers reports whether p surely holds all of other.
func (p peer) covers(other peer) bool {
	return p.kind == anywhere || p.code == other.code || p.isPods() && other.isPods() && p.members.Covers(other.members)
}

func (p peer) isPods() bool { return p.kind == podsInNamespace || p.kind == podsAcross }

func selectsAll(selector metav1.LabelSelector) bool {
	return len(selector.MatchLabels)+len(selector.MatchExpressions) == 0
}

// tidy gives one spelling of a selector, so that the two halves of a connection find each other.
func tidy(selector metav1.LabelSelector) metav1.LabelSelector {
	tidied := metav1.LabelSelector{MatchLabels: merged(selector.MatchLabels)}
	for _, e := range selector.MatchExpressions {
		e.Values = slices.Compact(slices.Sorted(slices.Values(e.Values)))
		if _, taken := tidied.MatchLabels[e.Key]; !taken && e.Operator == metav1.LabelSelectorOpIn && len(e.Values) == 1 {
			tidied.MatchLabels[e.Key] = e.Values[0]
		} else {
			tidied.MatchExpressions = append(tidied.MatchExpressions, e)
		}
	}
	slices.SortStableFunc(tidied.MatchExpressions, func(a, b metav1.LabelSelectorRequirement) int {
		return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Operator, b.Operator))
	})
	return tidied
}
