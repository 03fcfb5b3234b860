package kube

import (
	"net/netip"
	"slices"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/internal/addresses"
	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

// CIDR is a block of addresses outside the cluster, less any exceptions, each strictly inside it. Pods
// are not matched by address: whether a network plugin would match them is undefined.
func CIDR(cidr string, except ...string) Peer {
	block := networkingv1.IPBlock{CIDR: cidr, Except: slices.Clone(except)}
	return peerFunc(func(p *apicheck.Problems) []endpoint {
		if tftext.IsListToken(cidr) {
			p.Addf("CIDR was given a list; use kube.CIDRList")
		}
		p.IPBlock(&block)
		return []endpoint{{kind: addressBlocks, blocks: []networkingv1.IPBlock{block}, label: addressLabel(cidr)}}
	})
}

// Addresses is single addresses ("192.0.2.5"), ranges ("192.0.2.5-192.0.2.9") and CIDRs, in either
// family. A range becomes the fewest CIDRs that cover it exactly. A token must hold one address or CIDR.
func Addresses(specs ...string) Peer {
	specs = slices.Clone(specs)
	return peerFunc(func(p *apicheck.Problems) []endpoint {
		if len(specs) == 0 {
			p.Addf("the list of addresses is empty; give at least one, or kube.Anywhere() if you mean everything")
			return nil
		}
		e := endpoint{kind: addressBlocks, label: addressLabel(specs[0])}
		for _, spec := range specs {
			for _, cidr := range cidrsOf(p, spec) {
				e.blocks = append(e.blocks, networkingv1.IPBlock{CIDR: cidr})
			}
		}
		return []endpoint{e}
	})
}

func cidrsOf(p *apicheck.Problems, spec string) (cidrs []string) {
	switch {
	case tftext.IsListToken(spec):
		p.Addf("Addresses was given a list; use kube.CIDRList")
	case tftext.HasToken(spec):
		cidrs = append(cidrs, asCIDR(spec))
	default:
		span, err := addresses.Parse(spec)
		if err != nil {
			p.Addf("%v", err)
		}
		for _, prefix := range span.Prefixes() {
			cidrs = append(cidrs, prefix.String())
		}
	}
	return cidrs
}

// asCIDR has Terraform add /32 or /128 to a value that is a bare address.
func asCIDR(value string) string {
	// CDKTF's own functions, unlike written source, can be nested in another expression.
	holds := func(part string) any { return cdktf.Fn_Strcontains(new(tftext.Escape(value)), &part) }
	return value + *cdktf.Token_AsString(cdktf.Fn_Conditional(holds("/"), "", cdktf.Fn_Conditional(holds(":"), "/128", "/32")), nil)
}

// CIDRList is a list of CIDRs that Terraform supplies, such as a variable's ListValue. If the list turns
// out to be empty, the plan stops: an empty list in a policy would allow everything.
func CIDRList(cidrs *[]*string) Peer {
	return peerFunc(func(p *apicheck.Problems) []endpoint {
		if cidrs == nil || len(*cidrs) == 0 || slices.Contains(*cidrs, nil) {
			p.Addf("the list of CIDRs is empty or holds nil; give at least one, or kube.Anywhere() if you mean everything")
			return nil
		}
		e := endpoint{kind: addressBlocks, label: "addresses"}
		for _, cidr := range *cidrs {
			p.CIDR(*cidr)
			e.blocks = append(e.blocks, networkingv1.IPBlock{CIDR: *cidr})
		}
		return []endpoint{e}
	})
}

// Internet is the public addresses of both families. It leaves out private, shared, loopback, link-local
// (and so cloud metadata), multicast and reserved ones.
func Internet() Peer {
	return peerFunc(func(*apicheck.Problems) []endpoint {
		return []endpoint{{kind: addressBlocks, blocks: addresses.Internet(), label: "internet"}}
	})
}

func addressLabel(spec string) string {
	if prefix, err := netip.ParsePrefix(spec); err == nil && prefix.IsSingleIP() {
		spec = prefix.Addr().String()
	}
	if tftext.HasToken(spec) || slug(spec) == "" {
		return "addresses"
	}
	return slug(spec)
}

func isCIDRList(peer networkingv1.NetworkPolicyPeer) bool {
	return peer.IPBlock != nil && tftext.IsListToken(peer.IPBlock.CIDR)
}
