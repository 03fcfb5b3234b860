package kube

import (
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/record"
)

// DNS says where a namespace's pods may look up names. The zero value is kube-dns or CoreDNS in
// kube-system, on UDP and TCP 53.
type DNS struct {
	set, off bool
	resolver Peer
	ports    []Port
}

func kubeDNS() Peer { return Pods("kube-system", Labels{"k8s-app": "kube-dns"}) }

// NodeLocalDNS allows kube-dns and a NodeLocal DNSCache at 169.254.20.10. The cache runs on the host
// network and mostly answers on kube-dns's Service address too, so pass that and any other it has.
func NodeLocalDNS(addresses ...string) DNS {
	return DNSAt(AnyOf(kubeDNS(), Addresses(append([]string{"169.254.20.10"}, addresses...)...)))
}

// OpenShiftDNS allows OpenShift's resolver, which listens on 5353 in openshift-dns.
func OpenShiftDNS() DNS { return DNSAt(InNamespace("openshift-dns"), UDP(5353), TCP(5353)) }

// DNSAt allows any peer as the resolver. With no ports, UDP and TCP 53.
func DNSAt(resolver Peer, ports ...Port) DNS { return DNS{set: true, resolver: resolver, ports: ports} }

// NoDNS allows no lookups.
func NoDNS() DNS { return DNS{set: true, off: true} }

func (dns DNS) check(p *apicheck.Problems, n *Namespace) {
	if len(dns.ports) == 0 {
		p.Addf("the list of ports is empty; leave it out for UDP and TCP 53")
		return
	}
	checkPorts(p, dns.ports)
	for _, e := range n.resolveHere(p, "the resolver", dns.resolver) {
		e.open(p, dns.ports)
	}
}

// allowDNS writes the policy that lets a closed namespace's pods look up names, if it needs one.
func (n *Namespace) allowDNS(dns DNS) *resource {
	if dns.off {
		return nil
	}
	if !dns.set {
		dns.resolver = kubeDNS()
	}
	if dns.ports == nil {
		dns.ports = []Port{UDP(53), TCP(53)}
	}
	if !n.check(func(p *apicheck.Problems) { p.Within("DNS", func() { dns.check(p, n) }) }) {
		return nil
	}
	// The rule writes the resolver's side, should the app declare the resolver's namespace as closed.
	r := n.addRule(&rule{name: "paddock-dns", derived: true, baseline: true}, PolicyRuleProps{
		From: n, To: dns.resolver, Ports: dns.ports, Only: SideIngress, Description: record.DerivedFromDNS + n.name,
	})
	if r == nil || !n.isolation.closes(egress) {
		return nil
	}
	spec := networkingv1.NetworkPolicySpec{PolicyTypes: []networkingv1.PolicyType{egress}}
	for _, e := range r.egressEntries(n.name) {
		spec.Egress = append(spec.Egress, networkingv1.NetworkPolicyEgressRule{To: e.peers, Ports: e.ports})
	}
	return n.baselinePolicy(record.BaselineDNS, record.BaselineDNS, spec)
}
