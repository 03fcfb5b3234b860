package importer

import (
	"fmt"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/importer/equivalence"
)

// verify refuses a plan whose policies would allow more or less than the source's.
func (p *plan) verify() error {
	var source []*networkingv1.NetworkPolicy
	for _, n := range p.namespaces {
		for _, pol := range n.policies {
			source = append(source, pol.object.Value.(*networkingv1.NetworkPolicy))
		}
	}
	difference, err := equivalence.Compare(source, p.synthesized())
	switch {
	case err != nil:
		return diag.Diagnostic{Summary: "the result cannot be checked: " + err.Error(), Fix: "use --keep"}
	case difference != nil:
		return diag.Diagnostic{
			Summary: fmt.Sprintf("the code would not allow what the source allows: it %s", difference),
			Fix:     "this is a fault in paddock import, so please report it, and try --keep",
		}
	}
	return nil
}

// synthesized gives the policies that package kube writes for the plan. It reads only what goes into
// the Go file, and knows nothing of how that was derived.
func (p *plan) synthesized() (policies []*networkingv1.NetworkPolicy) {
	add := func(namespace string, spec networkingv1.NetworkPolicySpec) {
		meta := metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprint("policy-", len(policies))}
		policies = append(policies, &networkingv1.NetworkPolicy{ObjectMeta: meta, Spec: spec})
	}
	allow := func(d direction, ends, others []peer, ports []networkingv1.NetworkPolicyPort) {
		e := entry{ports: ports}
		for _, other := range others {
			e.peers = append(e.peers, other.policyPeers()...)
		}
		for _, end := range ends {
			if p.writes(end, d) {
				spec := networkingv1.NetworkPolicySpec{PodSelector: end.pods, PolicyTypes: []direction{d}}
				addEntry(&spec, d, e)
				add(end.namespace, spec)
			}
		}
	}
	connect := func(from, to []peer, ports []networkingv1.NetworkPolicyPort, only direction) {
		if only != ingress {
			allow(egress, from, to, ports)
		}
		if only != egress {
			allow(ingress, to, from, ports)
		}
	}
	for _, n := range p.namespaces {
		for _, d := range directions {
			if n.closed[d] {
				add(n.name, networkingv1.NetworkPolicySpec{PolicyTypes: []direction{d}})
			}
		}
		if n.dns != nil {
			connect([]peer{podsOf(n.name, everything)}, n.dns.to, n.dns.ports, "")
		}
		for _, r := range n.rules {
			to, ports := r.to, r.ports
			if r.target != nil {
				to = []peer{r.target.peer}
			}
			if r.inferred {
				ports = r.target.policyPorts()
			}
			connect(r.from, to, ports, r.only)
		}
		for _, kept := range n.kept {
			add(n.name, kept.spec)
		}
	}
	return policies
}
