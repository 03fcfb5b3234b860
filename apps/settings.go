// Package apps holds the example stacks that main.go synthesizes.
package apps

import "github.com/paddock-cdk/paddock/constructs/kube"

// Settings is what the examples leave to whoever deploys them.
type Settings struct {
	// Cluster is where to deploy. Shop needs its APIServerAddresses.
	Cluster kube.Cluster
	// AllowDestroy lifts the guard on the namespaces and claims, for cdktf destroy.
	AllowDestroy bool
}
