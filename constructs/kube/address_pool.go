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

	"github.com/paddock-cdk/paddock/internal/addresses"
	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

// The prefixes of MetalLB's annotations. Every release reads the first, with spec.loadBalancerIP. The
// 0.9 that Anthos has bundled knows neither the second nor the annotation loadBalancerIPs.
const metalLBPrefix, newerMetalLBPrefix = "metallb.universe.tf/", "metallb.io/"

// AddressPool is a MetalLB pool that LoadBalancer Services take their addresses from. As a peer it is all
// those addresses. Package onprem gives those of a cluster's description.
type AddressPool struct {
	// Name is the pool's name. It is required.
	Name string
	// Addresses are its CIDRs and ranges, in MetalLB's order and in any form that Addresses takes. Left
	// out, the pool is no peer, and only a description of the cluster can check its Services.
	Addresses []string
}

func (pool AddressPool) isZero() bool { return pool.Name == "" && pool.Addresses == nil }

func (pool AddressPool) endpoints(p *apicheck.Problems) []endpoint {
	peer := Addresses(pool.Addresses...)
	if len(pool.Addresses) == 1 && tftext.IsListToken(pool.Addresses[0]) {
		peer = CIDRList(jsii.Strings(pool.Addresses[0]))
	}
	return named(slug("pool", tftext.Redact(pool.Name)), peer).endpoints(p)
}

// spans gives the pool's addresses, or nil unless all are known at synth.
func (pool AddressPool) spans() (spans []netipx.IPRange) {
	for _, spec := range pool.Addresses {
		span, err := addresses.Parse(spec)
		if err != nil {
			return nil
		}
		spans = append(spans, span)
	}
	return spans
}

// addressRequest is one address that a Service needs from the load balancer.
type addressRequest struct {
	service *Service
	pool    AddressPool
	// address is empty when the load balancer chooses, a token, or else in its one spelling.
	address string
	// sharingKey lets Services whose ports differ have one address.
	sharingKey string
	// foreign marks a Service of another load balancer than the cluster's default.
	foreign bool
}

// takeAddress asks the load balancer for the Service's pool and address, and enters them in the ledger.
func (s *Service) takeAddress(object *corev1.Service, props ServiceProps) {
	if props.Type != ServiceTypeLoadBalancer {
		return
	}
	annotation := func(name string) string {
		return cmp.Or(props.Annotations[newerMetalLBPrefix+name], props.Annotations[metalLBPrefix+name])
	}
	pool := AddressPool{cmp.Or(props.Pool.Name, annotation("address-pool")), slices.Clone(props.Pool.Addresses)}
	fixed := strings.Split(annotation("loadBalancerIPs"), ",")
	sound := s.check(func(p *apicheck.Problems) {
		for i := range fixed {
			fixed[i] = oneSpelling(p, "the annotation loadBalancerIPs", strings.TrimSpace(fixed[i]))
		}
		if props.LoadBalancerAddress != "" {
			if fixed[0] != "" {
				p.Addf("LoadBalancerAddress and the annotation loadBalancerIPs are both set, which MetalLB refuses; keep one")
			}
			fixed = []string{oneSpelling(p, "LoadBalancerAddress", props.LoadBalancerAddress)}
			object.Spec.LoadBalancerIP = fixed[0]
		}
		if props.Pool.isZero() {
			return
		}
		p.Required("Pool.Name", props.Pool.Name)
		if len(pool.Addresses) > 0 {
			resolve(p, "Pool", pool)
		}
		if other := annotation("address-pool"); other != "" && other != pool.Name {
			p.Addf("Pool is %q and the annotation address-pool says %q; keep one", pool.Name, other)
		}
		object.Annotations = merged(object.Annotations, map[string]string{metalLBPrefix + "address-pool": pool.Name})
	})
	if !sound {
		return
	}
	// MetalLB gives a Service addresses of its own family only, which is IPv4 on most dual-stack clusters.
	if address, _ := netip.ParseAddr(object.Spec.LoadBalancerIP); address.Is6() || pool.spans() != nil && !slices.ContainsFunc(pool.spans(), isIPv4) {
		object.Spec.IPFamilies = []corev1.IPFamily{corev1.IPv6Protocol}
	}
	l := ledgersOf(s.project).of(s.cluster().Name)
	for _, address := range fixed {
		l.requests = append(l.requests, addressRequest{s, pool, address, annotation("allow-shared-ip"), props.LoadBalancerClass != "" && pool.isZero()})
	}
}

func isIPv4(span netipx.IPRange) bool { return span.From().Is4() }

// oneSpelling checks an address, and gives the form in which equal addresses are equal text.
func oneSpelling(p *apicheck.Problems, what, text string) string {
	if text == "" || tftext.HasToken(text) {
		return text
	}
	address, err := netip.ParseAddr(text)
	if err != nil || address.Zone() != "" {
		p.Addf("%s: %q is not an IP address; write one address, such as 192.0.2.5", what, text)
		return text
	}
	return address.Unmap().String()
}

// leavePoolAnnotation keeps plans empty once MetalLB has noted on the Service where its address is from.
func (s *Service) leavePoolAnnotation() {
	var ignored []any
	for _, prefix := range []string{metalLBPrefix, newerMetalLBPrefix} {
		ignored = append(ignored, `metadata[0].annotations["`+prefix+`ip-allocated-from-pool"]`)
	}
	binding := s.resource.binding()
	own := binding.Lifecycle()
	if own == nil {
		// Not an override, which would replace one of the user's.
		binding.SetLifecycle(&cdktf.TerraformResourceLifecycle{IgnoreChanges: ignored})
	} else if theirs, isList := own.IgnoreChanges.([]any); isList || own.IgnoreChanges == nil {
		binding.AddOverride(jsii.String("lifecycle.ignore_changes"), append(theirs, ignored...))
	}
}
