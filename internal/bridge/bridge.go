// Package bridge lets package kubetest read package kube's peers and ports, which have no exported
// fields, without adding to kube's API. Package kube sets the functions when it is initialized.
package bridge

import "github.com/paddock-cdk/paddock/internal/record"

// Traffic is a connection between kube peers, in the form of a stack's record.
type Traffic struct {
	// Connections has one entry for each of the destination's peers.
	Connections []record.Connection
	// Cluster is the name of the cluster that the peers are in, or nil if none of them is a construct.
	Cluster *string
}

// Question is a connection to resolve. App is a cdktf.App, From and To are kube.Peers, and Ports is a
// []kube.Port.
type Question struct {
	App, From, To, Ports any
	// Infer makes no ports mean the destination's own, as in a rule, instead of all.
	Infer bool
}

// Resolve checks the peers and ports of a question, and gives what they stand for.
var Resolve func(Question) (Traffic, error)
