package kube

import (
	"slices"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/internal/tfblock"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

// bindPeers is bindPolicy for a policy made from peers, which may hold a CIDRList. Each list becomes a
// dynamic block, and a precondition stops the plan if it is empty.
func bindPeers(o *object, d draft) *resource {
	spec := &d.object.(*networkingv1.NetworkPolicy).Spec
	if slices.ContainsFunc(spec.Ingress, func(r networkingv1.NetworkPolicyIngressRule) bool { return slices.ContainsFunc(r.From, isCIDRList) }) {
		d.overrides = append(d.overrides, "spec.ingress")
	}
	if slices.ContainsFunc(spec.Egress, func(r networkingv1.NetworkPolicyEgressRule) bool { return slices.ContainsFunc(r.To, isCIDRList) }) {
		d.overrides = append(d.overrides, "spec.egress")
	}
	if d.overrides == nil {
		return bindPolicy(o, d)
	}
	var preconditions []any
	d.adjust = func(block tfblock.Block) {
		for _, side := range [][2]string{{"ingress", "from"}, {"egress", "to"}} {
			for _, entry := range block.Child("spec").Children(side[0]) {
				for _, cidrs := range makeDynamic(entry, side[1]) {
					preconditions = append(preconditions, map[string]any{
						"condition":     "${length(" + cidrs + ") > 0}",
						"error_message": "A CIDRList in the policy " + d.object.GetName() + " is empty, which would allow everything. Give it a CIDR, or remove the rule.",
					})
				}
			}
		}
	}
	r := bindPolicy(o, d)
	r.binding().AddOverride(jsii.String("lifecycle.precondition"), preconditions)
	return r
}

// makeDynamic turns an entry's list peers into dynamic blocks, and gives a token for each list.
func makeDynamic(entry tfblock.Block, name string) (lists []string) {
	var dynamic []tfblock.Block
	static := slices.DeleteFunc(entry.Children(name), func(peer tfblock.Block) bool {
		ipBlock, _ := peer["ip_block"].(tfblock.Block)
		cidr, _ := ipBlock["cidr"].(string)
		if !tftext.IsListToken(cidr) {
			return false
		}
		cidrs := *cdktf.Token_AsString(cdktf.Token_AsAny([]string{cidr}), nil)
		lists = append(lists, cidrs)
		dynamic = append(dynamic, tfblock.Block{name: tfblock.Block{
			"for_each": cidrs,
			"content":  tfblock.Block{"ip_block": tfblock.Block{"cidr": expression("${" + name + ".value}")}},
		}})
		return true
	})
	if delete(entry, name); len(static) > 0 {
		entry[name] = static
	}
	if dynamic != nil {
		entry["dynamic"] = dynamic
	}
	return lists
}
