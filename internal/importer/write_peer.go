package importer

import (
	"fmt"
	"strconv"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/gocode"
)

// addressCode is one kube.Addresses for the blocks without exceptions, and a kube.CIDR for each other.
func addressCode(blocks []networkingv1.IPBlock) string {
	var plain, parts []string
	for _, block := range blocks {
		if len(block.Except) > 0 || len(blocks) == 1 {
			parts = append(parts, gocode.Peer("", networkingv1.NetworkPolicyPeer{IPBlock: &block}))
		} else {
			plain = append(plain, block.CIDR)
		}
	}
	if plain != nil {
		parts = append(parts, wrap("kube.Addresses(", quoteAll(plain), ")"))
	}
	return anyOf(parts)
}

// peerCode is the peer's code, over several lines if it is long.
func peerCode(one peer) string {
	if len(one.code) <= listWidth || !one.isPods() {
		return one.code
	}
	namespace := strconv.Quote(one.namespace)
	switch {
	case one.kind == podsAcross:
		return wrap("kube.Select(", []string{selectorCode(one.namespaces), selectorCode(one.pods)}, ")")
	case selectsAll(one.pods):
		return one.code
	case len(one.pods.MatchExpressions) == 0:
		return "kube.Pods(" + namespace + ", " + selectorCode(one.pods) + ")"
	}
	return "kube.PodsMatching(" + namespace + ", " + selectorCode(one.pods) + ")"
}

func selectorCode(selector metav1.LabelSelector) string {
	var parts []string
	if len(selector.MatchLabels) > 0 {
		parts = append(parts, mapLiteral("kube.Labels", selector.MatchLabels))
	}
	for _, e := range selector.MatchExpressions {
		open := fmt.Sprintf("kube.%s(%q", e.Operator, e.Key)
		if len(e.Values) > 0 {
			open += ", "
		}
		parts = append(parts, wrap(open, quoteAll(e.Values), ")"))
	}
	switch len(parts) {
	case 0:
		return gocode.Selector(selector)
	case 1:
		return parts[0]
	}
	return wrap("kube.AllOf(", parts, ")")
}

func anyOf(peers []string) string {
	if len(peers) == 1 {
		return peers[0]
	}
	return wrap("kube.AnyOf(", peers, ")")
}
