// Package tfblock converts between Kubernetes objects and the Kubernetes provider's resource blocks,
// both ways. The provider's schema (schema/, written by make generate) is paired with the Go types of
// k8s.io/api by name, and one table holds the names that do not pair.
package tfblock
