package apicheck

import (
	"fmt"
	"net/netip"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/paddock-cdk/paddock/internal/tftext"
)

// PortNumber checks a port's number.
func (p *Problems) PortNumber(port int) {
	if port < 1 || port > 65535 {
		p.Addf("port %d is outside 1-65535", port)
	}
}

// PortRange checks both ends of a range of ports, and their order.
func (p *Problems) PortRange(first, last int) {
	if first == 0 && last == 65535 {
		p.Addf("port 0 is outside 1-65535; for every port, give the protocol alone, as AllPorts does")
		return
	}
	p.PortNumber(first)
	if last != first {
		p.PortNumber(last)
	}
	if last < first {
		p.Addf("port range %d-%d ends before it starts", first, last)
	}
}

// PortName checks a port's name.
func (p *Problems) PortName(name string) {
	p.text("port name", name, "use at most 15 lower-case letters, digits and single '-', with at least one letter", validation.IsValidPortName)
}

// Protocol checks a protocol, which may be left out.
func (p *Problems) Protocol(protocol corev1.Protocol) {
	OneOf(p, "protocol", protocol, corev1.ProtocolTCP, corev1.ProtocolUDP, corev1.ProtocolSCTP)
}

func (p *Problems) portOrName(port intstr.IntOrString) {
	if port.Type == intstr.Int {
		p.PortNumber(port.IntValue())
	} else {
		p.PortName(port.StrVal)
	}
}

// CIDR checks a CIDR. It also refuses host bits, which network plugins read in different ways.
func (p *Problems) CIDR(cidr string) (prefix netip.Prefix, ok bool) {
	if tftext.HasToken(cidr) {
		return prefix, false
	}
	prefix, err := netip.ParsePrefix(cidr)
	switch address, addressErr := netip.ParseAddr(cidr); {
	case addressErr == nil:
		p.Addf("%q is not a CIDR; for one address write %s", cidr, netip.PrefixFrom(address, address.BitLen()))
	case err != nil:
		p.Addf("%q is not a CIDR such as 192.0.2.0/24 or 2001:db8::/32", cidr)
	case prefix.Addr().Is4In6():
		p.Addf("%q is an IPv4 range in IPv6 form; write it as IPv4", cidr)
	case prefix != prefix.Masked():
		p.Addf("%q has host bits set; write %s for the network or %s for the address",
			cidr, prefix.Masked(), netip.PrefixFrom(prefix.Addr(), prefix.Addr().BitLen()))
	default:
		return prefix, true
	}
	return prefix, false
}

// IPBlock checks a CIDR and its exceptions.
func (p *Problems) IPBlock(block *networkingv1.IPBlock) {
	outer, outerOK := p.CIDR(block.CIDR)
	for _, except := range block.Except {
		if inner, ok := p.CIDR(except); ok && outerOK && (!outer.Contains(inner.Addr()) || inner.Bits() <= outer.Bits()) {
			p.Addf("exception %s is not strictly inside %s", inner, outer)
		}
	}
}

// NetworkPolicy checks a whole policy.
func (p *Problems) NetworkPolicy(spec *networkingv1.NetworkPolicySpec) {
	p.Within("podSelector", func() { p.Selector(&spec.PodSelector) })
	for i, rule := range spec.Ingress {
		p.policyRule(fmt.Sprintf("ingress[%d]", i), "from", rule.From, rule.Ports)
	}
	for i, rule := range spec.Egress {
		p.policyRule(fmt.Sprintf("egress[%d]", i), "to", rule.To, rule.Ports)
	}
	seen := map[string]bool{}
	for _, policyType := range spec.PolicyTypes {
		p.Required("a policy type", string(policyType))
		OneOf(p, "policy type", policyType, networkingv1.PolicyTypeIngress, networkingv1.PolicyTypeEgress)
		p.unique(seen, "policy type", string(policyType))
	}
}

func (p *Problems) policyRule(place, peersName string, peers []networkingv1.NetworkPolicyPeer, ports []networkingv1.NetworkPolicyPort) {
	for i, peer := range peers {
		p.Within(fmt.Sprintf("%s.%s[%d]", place, peersName, i), func() { p.policyPeer(peer) })
	}
	for i, port := range ports {
		p.Within(fmt.Sprintf("%s.ports[%d]", place, i), func() { p.policyPort(port) })
	}
}

func (p *Problems) policyPeer(peer networkingv1.NetworkPolicyPeer) {
	p.Selector(peer.PodSelector)
	p.Selector(peer.NamespaceSelector)
	switch selects := peer.PodSelector != nil || peer.NamespaceSelector != nil; {
	case peer.IPBlock == nil && !selects:
		p.Addf("the peer is empty; give it a podSelector, a namespaceSelector or an ipBlock")
	case peer.IPBlock != nil && selects:
		p.Addf("the peer has both an ipBlock and a selector; make them two peers")
	case peer.IPBlock != nil:
		p.IPBlock(peer.IPBlock)
	}
}

func (p *Problems) policyPort(port networkingv1.NetworkPolicyPort) {
	if port.Protocol != nil {
		p.Protocol(*port.Protocol)
	}
	switch {
	case port.EndPort != nil && (port.Port == nil || port.Port.Type != intstr.Int):
		p.Addf("endPort needs a numeric port")
	case port.EndPort != nil:
		p.PortRange(port.Port.IntValue(), int(*port.EndPort))
	case port.Port != nil:
		p.portOrName(*port.Port)
	}
}
