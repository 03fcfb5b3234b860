package importer

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/paddock-cdk/paddock/internal/gocode"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

func numbered(protocol corev1.Protocol, number int32) networkingv1.NetworkPolicyPort {
	return networkingv1.NetworkPolicyPort{Protocol: &protocol, Port: new(intstr.FromInt32(number))}
}

// eachPort gives the ports of an entry one by one, or one nil for all traffic.
func eachPort(ports []networkingv1.NetworkPolicyPort) []*networkingv1.NetworkPolicyPort {
	each := make([]*networkingv1.NetworkPolicyPort, max(len(ports), 1))
	for i := range ports {
		each[i] = &ports[i]
	}
	return each
}

// coversPort reports whether a list surely allows a port. Nil is all traffic on either hand, which is
// more than every port: most plugins then let ICMP through as well.
func coversPort(ports []networkingv1.NetworkPolicyPort, port *networkingv1.NetworkPolicyPort) bool {
	if ports == nil || port == nil {
		return ports == nil
	}
	var numbers portset.Set
	for _, listed := range ports {
		if gocode.Port(listed) == gocode.Port(*port) {
			return true
		}
		if !isNamed(listed) {
			numbers = numbers.Union(span(listed))
		}
	}
	return numbers.Covers(span(*port))
}

// span gives the numbers that a port may stand for. A name may stand for any.
func span(port networkingv1.NetworkPolicyPort) portset.Set {
	var protocol corev1.Protocol
	if port.Protocol != nil {
		protocol = *port.Protocol
	}
	switch {
	case port.Port == nil || isNamed(port):
		return portset.Of(protocol, 1, portset.Max)
	case port.EndPort != nil:
		return portset.Of(protocol, port.Port.IntVal, *port.EndPort)
	}
	return portset.One(protocol, port.Port.IntVal)
}

// samePorts reports whether two lists hold the same entries, in any order.
func samePorts(a, b []networkingv1.NetworkPolicyPort) bool {
	spelt := func(ports []networkingv1.NetworkPolicyPort) (all []string) {
		for _, port := range ports {
			all = append(all, gocode.Port(port))
		}
		slices.Sort(all)
		return slices.Compact(all)
	}
	return slices.Equal(spelt(a), spelt(b))
}
