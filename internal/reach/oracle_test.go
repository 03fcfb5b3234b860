package reach_test

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/paddock-cdk/paddock/internal/load"
)

// oracle is the slow, obvious evaluator: one packet at a time against every policy, as Kubernetes'
// documentation reads. It shares no code with the engine.
type oracle struct {
	namespaces map[string]map[string]string
	policies   []*networkingv1.NetworkPolicy
	pods       []host
}

// host is a pod, or else an address.
type host struct {
	name, namespace string
	pod             *corev1.PodTemplateSpec
	address         netip.Addr
}

type packet struct {
	protocol corev1.Protocol
	port     int32
}

func newOracle(cluster *load.Cluster) oracle {
	o := oracle{namespaces: map[string]map[string]string{}}
	for _, object := range cluster.Objects {
		switch value := object.Value.(type) {
		case *corev1.Namespace:
			o.namespaces[value.Name] = value.Labels
		case *networkingv1.NetworkPolicy:
			o.policies = append(o.policies, value)
		case *appsv1.Deployment:
			o.pods = append(o.pods, host{name: value.Name, namespace: value.Namespace, pod: &value.Spec.Template})
		}
	}
	return o
}

func (o oracle) allows(from, to host, p packet) bool {
	return o.sideAllows("Egress", from, to, to, p) && o.sideAllows("Ingress", to, from, to, p)
}

func (o oracle) sideAllows(direction networkingv1.PolicyType, own, far, destination host, p packet) bool {
	isolated := false
	for _, policy := range o.policies {
		if own.pod == nil || policy.Namespace != own.namespace || !selects(&policy.Spec.PodSelector, own.pod.Labels) {
			continue
		}
		types := policy.Spec.PolicyTypes
		if len(types) == 0 {
			if types = []networkingv1.PolicyType{"Ingress"}; len(policy.Spec.Egress) > 0 {
				types = append(types, "Egress")
			}
		}
		if !slices.Contains(types, direction) {
			continue
		}
		isolated = true
		for _, rule := range policy.Spec.Ingress {
			if direction == "Ingress" && o.anyPeer(policy.Namespace, rule.From, far) && anyPort(rule.Ports, destination, p) {
				return true
			}
		}
		for _, rule := range policy.Spec.Egress {
			if direction == "Egress" && o.anyPeer(policy.Namespace, rule.To, far) && anyPort(rule.Ports, destination, p) {
				return true
			}
		}
	}
	return !isolated
}

func (o oracle) anyPeer(namespace string, peers []networkingv1.NetworkPolicyPeer, far host) bool {
	holds := func(cidr string) bool { return netip.MustParsePrefix(cidr).Contains(far.address) }
	return len(peers) == 0 || slices.ContainsFunc(peers, func(peer networkingv1.NetworkPolicyPeer) bool {
		switch {
		case peer == networkingv1.NetworkPolicyPeer{}:
			return true
		case peer.IPBlock != nil:
			return far.pod == nil && holds(peer.IPBlock.CIDR) && !slices.ContainsFunc(peer.IPBlock.Except, holds)
		case far.pod == nil || peer.PodSelector != nil && !selects(peer.PodSelector, far.pod.Labels):
			return false
		case peer.NamespaceSelector == nil:
			return far.namespace == namespace
		}
		labels := map[string]string{corev1.LabelMetadataName: far.namespace}
		maps.Copy(labels, o.namespaces[far.namespace])
		return selects(peer.NamespaceSelector, labels)
	})
}

func anyPort(ports []networkingv1.NetworkPolicyPort, destination host, p packet) bool {
	return len(ports) == 0 || slices.ContainsFunc(ports, func(port networkingv1.NetworkPolicyPort) bool {
		switch {
		case *cmp.Or(port.Protocol, new(corev1.ProtocolTCP)) != p.protocol:
			return false
		case port.Port == nil:
			return true
		case port.Port.Type == intstr.Int:
			return port.Port.IntVal <= p.port && p.port <= *cmp.Or(port.EndPort, &port.Port.IntVal)
		case destination.pod == nil:
			return false
		}
		for _, container := range destination.pod.Spec.Containers {
			for _, declared := range container.Ports {
				if declared.Name == port.Port.StrVal {
					return declared.Protocol == p.protocol && declared.ContainerPort == p.port
				}
			}
		}
		return false
	})
}

func selects(selector *metav1.LabelSelector, labels map[string]string) bool {
	for key, want := range selector.MatchLabels {
		if value, ok := labels[key]; !ok || value != want {
			return false
		}
	}
	for _, r := range selector.MatchExpressions {
		value, has := labels[r.Key]
		in := has && slices.Contains(r.Values, value)
		if r.Operator == "In" && !in || r.Operator == "NotIn" && in || r.Operator == "Exists" && !has || r.Operator == "DoesNotExist" && has {
			return false
		}
	}
	return true
}
