package kube

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"go4.org/netipx"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/record"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

// letIn opens the Service's pods to From, and sets what that implies in spec. The function that it gives
// finishes the Service's resource.
func (s *Service) letIn(spec *corev1.ServiceSpec, props ServiceProps) func(*resource) {
	var clients []endpoint
	if props.From == nil || s.backend == nil || !s.check(func(p *apicheck.Problems) { clients = s.resolveHere(p, "From", props.From) }) {
		return func(*resource) {}
	}
	var blocks []networkingv1.IPBlock
	var inside []endpoint
	for _, e := range clients {
		if blocks = append(blocks, e.blocks...); e.kind != addressBlocks {
			inside = append(inside, e)
		}
	}
	if slices.ContainsFunc(inside, func(e endpoint) bool { return e.kind == everything }) {
		blocks = nil
	}
	from := props.From
	if props.outside() {
		policy := corev1.ServiceExternalTrafficPolicyCluster
		if len(blocks) > 0 {
			policy = corev1.ServiceExternalTrafficPolicyLocal
		}
		spec.ExternalTrafficPolicy = cmp.Or(props.ExternalTrafficPolicy, policy)
		if len(blocks) > 0 && spec.ExternalTrafficPolicy == corev1.ServiceExternalTrafficPolicyCluster {
			if props.Type == ServiceTypeNodePort {
				s.errorf("with ExternalTrafficPolicy Cluster nothing sees a client's address, so From cannot hold; leave the policy out, or use kube.Anywhere()")
			}
			from = AnyOf(s.cluster().Nodes(), peerFunc(func(*apicheck.Problems) []endpoint { return inside }))
		}
	}
	if len(s.ports) > 0 {
		s.addRule(&rule{name: s.name + "-clients", derived: true}, PolicyRuleProps{From: from, To: s, Description: record.DerivedFromService + s.name})
	}
	if props.Type != ServiceTypeLoadBalancer {
		return func(*resource) {}
	}
	// Where a policy enforces the exceptions, the outer blocks do: clouds allow only so many ranges.
	isolation := s.namespace.isolation
	enforced := isolation.closes(ingress) && isolation != IsolationPermissive && spec.ExternalTrafficPolicy == corev1.ServiceExternalTrafficPolicyLocal
	ranges, lists := sourceRanges(blocks, enforced)
	if lists == nil {
		spec.LoadBalancerSourceRanges = ranges
		return func(*resource) {}
	}
	return func(r *resource) { restrictToLists(r, ranges, lists) }
}

// sourceRanges gives blocks as a load balancer takes them, with no exceptions, and apart from them the
// tokens of lists. No ranges at all is every address.
func sourceRanges(blocks []networkingv1.IPBlock, enforced bool) (ranges, lists []string) {
	for _, block := range blocks {
		outer, err := netip.ParsePrefix(block.CIDR)
		switch {
		case tftext.IsListToken(block.CIDR):
			lists = append(lists, block.CIDR)
		case err == nil && outer.Bits() == 0 && enforced:
			return nil, nil
		case err != nil || enforced:
			ranges = append(ranges, block.CIDR)
		default:
			var exact netipx.IPSetBuilder
			exact.AddPrefix(outer)
			for _, except := range block.Except {
				if hole, err := netip.ParsePrefix(except); err == nil {
					exact.RemovePrefix(hole)
				}
			}
			set, _ := exact.IPSet() // Only invalid prefixes fail it.
			for _, prefix := range set.Prefixes() {
				ranges = append(ranges, prefix.String())
			}
		}
	}
	return ranges, lists
}

// restrictToLists has Terraform join the source ranges, and stop if there are none.
func restrictToLists(r *resource, ranges, lists []string) {
	for i, cidr := range ranges {
		ranges[i] = tftext.Expression(cidr)
	}
	parts := []string{"[" + strings.Join(ranges, ", ") + "]"}
	for _, cidrs := range lists {
		parts = append(parts, "tolist("+*cdktf.Token_AsString(cdktf.Token_AsAny([]string{cidrs}), nil)+")")
	}
	all := "concat(" + strings.Join(parts, ", ") + ")"
	r.binding().AddOverride(jsii.String("spec.load_balancer_source_ranges"), "${"+all+"}")
	r.binding().AddOverride(jsii.String("lifecycle.precondition"), []any{map[string]any{
		"condition":     "${length(" + all + ") > 0}",
		"error_message": "The CIDRList of the Service " + r.importID + " is empty, which would let everyone in. Give it a CIDR.",
	}})
}
