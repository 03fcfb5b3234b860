package kube

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/internal/apicheck"
)

// AddressPool is a MetalLB pool that LoadBalancer Services take their addresses from. As a peer it is all
// those addresses. Package onprem gives those of a cluster's description.
type AddressPool struct {
	// Name is the pool's name. It is required.
	Name string
	// Addresses are its CIDRs and ranges, in any form that Addresses takes.
	Addresses []string
}

func (pool AddressPool) isZero() bool { return pool.Name == "" && pool.Addresses == nil }

func (pool AddressPool) endpoints(p *apicheck.Problems) []endpoint {
	return named(slug("pool", pool.Name), Addresses(pool.Addresses...)).endpoints(p)
}

// takeAddress asks the load balancer for the Service's pool and address.
func (s *Service) takeAddress(object *corev1.Service, props ServiceProps) {
	if address := props.LoadBalancerAddress; address != "" {
		s.check(func(p *apicheck.Problems) { p.Address("LoadBalancerAddress", address) })
		s.reserve("the address " + address)
		object.Spec.LoadBalancerIP = address
	}
	if !props.Pool.isZero() {
		object.Annotations = merged(object.Annotations, map[string]string{"metallb.universe.tf/address-pool": props.Pool.Name})
	}
}
