// Package randompolicy makes sets of network policies for tests. They draw on so few labels, ports and
// addresses that they overlap often, and that a test can try every pod that they tell apart.
package randompolicy

import (
	"fmt"
	"math/rand/v2"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Set gives up to most policies in the namespaces a and kube-system. Pods have the labels app and tier,
// namespaces the label team, each with the values x and y.
func Set(r *rand.Rand, most int) (policies []*networkingv1.NetworkPolicy) {
	for i := range 1 + r.IntN(most) {
		policies = append(policies, Policy(r, fmt.Sprint("p", i)))
	}
	return policies
}

// Policy gives one policy of a Set.
func Policy(r *rand.Rand, name string) *networkingv1.NetworkPolicy {
	policy := &networkingv1.NetworkPolicy{
		TypeMeta:   metav1.TypeMeta{APIVersion: "networking.k8s.io/v1", Kind: "NetworkPolicy"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: pick(r, "a", "a", "kube-system")},
	}
	spec := &policy.Spec
	spec.PodSelector = *selector(r, "app", "tier")
	spec.PolicyTypes = pick[[]networkingv1.PolicyType](r, nil, []networkingv1.PolicyType{"Ingress"},
		[]networkingv1.PolicyType{"Egress"}, []networkingv1.PolicyType{"Egress", "Ingress"})
	for range r.IntN(3) {
		spec.Ingress = append(spec.Ingress, networkingv1.NetworkPolicyIngressRule{From: peers(r), Ports: ports(r)})
	}
	for range r.IntN(3) {
		spec.Egress = append(spec.Egress, networkingv1.NetworkPolicyEgressRule{To: peers(r), Ports: ports(r)})
	}
	return policy
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func selector(r *rand.Rand, keys ...string) *metav1.LabelSelector {
	s := &metav1.LabelSelector{}
	for range pick(r, 0, 1, 1, 1, 2) {
		e := metav1.LabelSelectorRequirement{Key: pick(r, keys...)}
		switch e.Operator = pick[metav1.LabelSelectorOperator](r, "", "", "", "In", "NotIn", "Exists", "DoesNotExist"); e.Operator {
		case "":
			s.MatchLabels = map[string]string{e.Key: pick(r, "x", "y")}
			continue
		case "In", "NotIn":
			e.Values = pick(r, []string{"x"}, []string{"y"}, []string{"y", "x"})
		}
		s.MatchExpressions = append(s.MatchExpressions, e)
	}
	return s
}

func peers(r *rand.Rand) (list []networkingv1.NetworkPolicyPeer) {
	for range pick(r, 0, 1, 1, 2) {
		peer := networkingv1.NetworkPolicyPeer{PodSelector: selector(r, "app", "tier")}
		switch r.IntN(6) {
		case 0:
			peer = networkingv1.NetworkPolicyPeer{IPBlock: pick(r,
				&networkingv1.IPBlock{CIDR: "192.0.2.0/24"}, &networkingv1.IPBlock{CIDR: "192.0.2.130/25"}, &networkingv1.IPBlock{CIDR: "::/0"},
				&networkingv1.IPBlock{CIDR: "0.0.0.0/0", Except: []string{"192.0.2.0/25"}})}
		case 1:
			peer.NamespaceSelector = selector(r, "team")
		case 2:
			peer.NamespaceSelector = &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: pick(r, "a", "kube-system", "c")}}
			peer.PodSelector = pick(r, peer.PodSelector, nil)
		}
		list = append(list, peer)
	}
	return list
}

func ports(r *rand.Rand) (list []networkingv1.NetworkPolicyPort) {
	udp := new(corev1.ProtocolUDP)
	for range pick(r, 0, 1, 1, 2) {
		list = append(list, pick(r,
			networkingv1.NetworkPolicyPort{Port: new(intstr.FromInt32(80))},
			networkingv1.NetworkPolicyPort{Port: new(intstr.FromInt32(80)), EndPort: new(int32(81))},
			networkingv1.NetworkPolicyPort{Port: new(intstr.FromInt32(53)), Protocol: udp},
			networkingv1.NetworkPolicyPort{Port: new(intstr.FromString("http"))},
			networkingv1.NetworkPolicyPort{Protocol: udp},
			networkingv1.NetworkPolicyPort{},
		))
	}
	return list
}
