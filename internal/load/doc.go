// Package load reads what users give to Paddock (Kubernetes YAML and JSON, synthesized Terraform
// JSON, plans and state) into one [Model]: clusters, each holding objects of k8s.io/api.
//
// [Paths] reads files, folders and standard input, [Bytes] reads from memory, and [Objects] wraps
// ready objects. Errors are a [diag.List] or a [diag.Diagnostic].
//
// Nothing is guessed. A value that cannot be read is one of an object's Gaps; an object that may or
// may not exist has a Doubt; one of which too little is known to give it a type is [Opaque].
// A Secret keeps its metadata and type, never its data, and a provider never its credentials.
package load
