// Package kube declares Kubernetes namespaces, workloads and network rules as CDKTF constructs.
//
// Start with [NewNamespaceStack], or with [NewNamespace] in a stack of your own. A namespace is closed
// in both directions unless its [Isolation] says otherwise. Declare what runs there with
// [NewDeployment] and its kin, or with [NewExistingWorkload] for pods that something else installs.
// Open one connection at a time with [NewPolicyRule], between any two values of [Peer]. End with
// [Synth], which reports every mistake at once with its file and line.
//
// Every constructor is NewX(scope, id, XProps). Props are plain Go values whose zero value is the safe
// choice. Strings may hold CDKTF tokens, except names and the labels that select pods. Constructors
// neither panic on bad props nor return errors: problems gather in the app.
//
// Ids become Kubernetes names, so write them as "web-to-db", not "WebToDB".
//
// CDKTF runs in a Node process that serves one call at a time, so build an app from one goroutine.
package kube
