package kube

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/constructs/kube/internal/builder"
)

// bindPolicy writes a network policy that takes part in the stack's make-before-break order.
func bindPolicy(o *object, d draft) *resource {
	d.settings = append(d.settings, builder.Override{Path: "lifecycle.create_before_destroy", Value: true})
	r := bind(o, d)
	// Any policy closes the pods that it selects, so a Permissive namespace's allow-all goes in first.
	namespace := o.namespace
	if d.in != nil {
		namespace = d.in.namespace
	}
	if namespace.allowAll != nil {
		r.needs = append(r.needs, namespace.allowAll)
	}
	return r
}

// openersFirst does for a namespace with Replaces what the allow-all does for a Permissive one. Its live
// policies may leave some pods open, and a rule that keeps them so must exist before anything closes them.
func openersFirst(policies []*policy) []*policy {
	var first, rest []*policy
	openers := map[*Namespace][]*policy{}
	for _, p := range policies {
		if n := p.sides[0].namespace; p.isOpener() {
			first, openers[n] = append(first, p), append(openers[n], p)
		} else {
			rest = append(rest, p)
		}
	}
	for _, p := range rest {
		p.after = openers[p.sides[0].namespace]
	}
	return append(first, rest...)
}

// isOpener reports whether a policy lies in a namespace with Replaces, and allows everything in each of
// its directions, so that it closes nothing.
func (p *policy) isOpener() bool {
	n := p.sides[0].namespace
	if len(n.project.replaced) == 0 {
		return false
	}
	closing, open := map[networkingv1.PolicyType]bool{}, map[networkingv1.PolicyType]bool{}
	for _, s := range p.sides {
		closing[s.direction] = true
		if slices.ContainsFunc(s.entries, func(e entry) bool { return len(e.peers) == 0 && len(e.ports) == 0 }) {
			open[s.direction] = true
		}
	}
	return len(open) == len(closing) && slices.Contains(slices.Collect(maps.Values(n.project.replaced)), n)
}

// order places a policy that has just been written after its namespace's openers or, being one, before
// the policies that no rule wrote.
func (p *policy) order() {
	for _, opener := range p.after {
		p.resource.needs = append(p.resource.needs, opener.resource)
	}
	if !p.isOpener() {
		return
	}
	n := p.sides[0].namespace
	for _, r := range n.stack.resources {
		if r.kind == "NetworkPolicy" && !r.ofRules && r != n.allowAll && r.owner.namespace == n {
			r.needs = append(r.needs, p.resource)
		}
	}
}

// barrier is a terraform_data that depends on every policy, and changes whenever the set of them does.
// Terraform destroys a create_before_destroy resource only after it has updated whatever depended on
// it, so no old policy goes until every new one exists.
func (s *stack) barrier() map[string]any {
	addresses, identities := []string{}, []string{}
	for _, r := range s.resources {
		if r.kind == "NetworkPolicy" {
			addresses = append(addresses, r.address())
			identities = append(identities, r.address()+" "+r.importID)
		}
	}
	slices.Sort(addresses)
	slices.Sort(identities)
	return map[string]any{
		"depends_on": addresses,
		"input":      fmt.Sprintf("%x", sha256.Sum256([]byte(toJSON(identities)))),
	}
}
