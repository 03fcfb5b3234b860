package kube_test

import (
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

func TestNetworkPolicyStatesItsTypes(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		kube.NewNetworkPolicy(closedStack(app, "shop"), "p", kube.NetworkPolicyProps{
			GenerateName: "open-", Spec: networkingv1.NetworkPolicySpec{Ingress: []networkingv1.NetworkPolicyIngressRule{{}}},
		})
	})
	expectEqual(t, "policies", map[string]string{"shop/open-": "pods(all) from anywhere on all ports"}, out.rules())
	expectEqual[any](t, "metadata", map[string]any{"generate_name": "open-", "namespace": "shop"},
		out.block("shop", "kubernetes_network_policy_v1.shop_p")["metadata"])
}

func TestFaultyNetworkPolicies(t *testing.T) {
	allowing := func(rule networkingv1.NetworkPolicyIngressRule) kube.NetworkPolicyProps {
		return kube.NetworkPolicyProps{Spec: networkingv1.NetworkPolicySpec{Ingress: []networkingv1.NetworkPolicyIngressRule{rule}}}
	}
	from := func(peers ...networkingv1.NetworkPolicyPeer) kube.NetworkPolicyProps {
		return allowing(networkingv1.NetworkPolicyIngressRule{From: peers})
	}
	sound := from().Spec
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		shop, id := closedStack(app, "shop"), "p"
		for message, props := range map[string]kube.NetworkPolicyProps{
			"there are no rules and no PolicyTypes; state the directions to close":                            {},
			"GenerateName is set along with Name or Adopt; leave one out":                                     {Name: "a", GenerateName: "a-", Spec: sound},
			`GenerateName "a." is not valid; use lower-case letters, digits, '-' and '.', as in "allow-"`:     {GenerateName: "a.", Spec: sound},
			"a rule's list of peers or ports is empty, which allows any; leave it nil if you mean that":       from([]networkingv1.NetworkPolicyPeer{}...),
			"ingress[0].from[0]: the peer is empty; give it a podSelector, a namespaceSelector or an ipBlock": from(networkingv1.NetworkPolicyPeer{}),
			"ingress[0].from[0]: the peer has both an ipBlock and a selector; make them two peers": from(networkingv1.NetworkPolicyPeer{
				IPBlock: &networkingv1.IPBlock{CIDR: "192.0.2.0/24"}, PodSelector: &metav1.LabelSelector{},
			}),
			`ingress[0].from[0]: In on "a" has no values`: from(networkingv1.NetworkPolicyPeer{
				PodSelector: &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "a", Operator: "In"}}},
			}),
			"ingress[0].ports[0]: endPort needs a numeric port": allowing(networkingv1.NetworkPolicyIngressRule{
				Ports: []networkingv1.NetworkPolicyPort{{Port: new(intstr.FromString("http")), EndPort: new(int32(90))}},
			}),
		} {
			id += "p"
			want("shop/" + id + ": " + message)
			kube.NewNetworkPolicy(shop, id, props)
		}
	})
}
