package bridge

import "github.com/paddock-cdk/paddock/internal/diag"

// Enter adds self, a construct of another package, to the tree below scope. Both are constructs.Constructs.
var Enter func(self, scope any, id string) Host

// Proxied is a kube.Peer of a virtual address and of the pods that it is translated to, which are
// kube.Peers too. ports maps the address's TCP ports to the pods'.
var Proxied func(label string, address, pods any, ports map[int]int) any

// Host is what package kube does for a construct of another package.
type Host interface {
	// Errorf reports a problem at the line that declared the construct. What follows "; " is the fix.
	Errorf(format string, args ...any)
	// CallErrorf is Errorf at the user's line that is now calling.
	CallErrorf(format string, args ...any)
	// Report adds problems that have a place of their own.
	Report(problems diag.List)
	// Notef tells the user something at synth that is no problem, if the cluster has a stack.
	Notef(cluster, format string, args ...any)
	// CheckPeer reports the problems of the kube.Peer in a prop, and whether there were none.
	CheckPeer(prop string, peer any) bool
	// ClusterOf names the cluster that a construct declared in scope would go to.
	ClusterOf(scope any) string
	// Describe says what a cluster's load balancer has. At synth, finish is given the cdktf.TerraformStacks
	// that go to the cluster or hold the construct, and what the cluster's Services ask of MetalLB.
	Describe(balancer LoadBalancer, finish func(stacks []any, requests []AddressRequest))
}

// LoadBalancer is one cluster's MetalLB.
type LoadBalancer struct {
	Cluster string
	// Pools gives the cluster's []kube.AddressPool, at synth.
	Pools func() any
	// Complete says that those are all its pools, and that none of their addresses is a token.
	Complete bool
	// IngressAddress is taken before any Service is created.
	IngressAddress string
}

// AddressRequest is one address that a Service needs. Pool and Address may be empty, or hold tokens.
type AddressRequest struct {
	Service, Pool, Address string
}
