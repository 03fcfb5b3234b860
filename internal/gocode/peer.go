// Package gocode writes Kubernetes' peers, selectors and ports as the Go expressions of package kube that
// mean the same. Every string in its results is a quoted Go literal.
package gocode

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Peers gives the peers of an entry, in a policy of the given namespace, as one kube.Peer. As in a
// policy, no peers is kube.Anywhere().
func Peers(namespace string, peers []networkingv1.NetworkPolicyPeer) string {
	parts := make([]string, len(peers))
	for i, peer := range peers {
		parts[i] = Peer(namespace, peer)
	}
	if len(parts) == 0 {
		return "kube.Anywhere()"
	}
	return joined("kube.AnyOf", parts)
}

// Peer gives one peer of a policy in the given namespace.
func Peer(namespace string, peer networkingv1.NetworkPolicyPeer) string {
	if block := peer.IPBlock; block != nil {
		return call("kube.CIDR", quoted(block.CIDR, block.Except...)...)
	}
	if peer.PodSelector == nil && peer.NamespaceSelector == nil {
		// The provider reads an empty block as any peer.
		return "kube.Anywhere()"
	}
	var pods metav1.LabelSelector
	if peer.PodSelector != nil {
		pods = *peer.PodSelector
	}
	if peer.NamespaceSelector == nil {
		return Pods(namespace, pods)
	}
	if name, ok := NamespaceName(*peer.NamespaceSelector); ok {
		return Pods(name, pods)
	}
	if isEmpty(*peer.NamespaceSelector) && isEmpty(pods) {
		return "kube.AllPods()"
	}
	return call("kube.Select", Selector(*peer.NamespaceSelector), Selector(pods))
}

// Pods gives the pods of one namespace that a selector matches.
func Pods(namespace string, pods metav1.LabelSelector) string {
	switch name := strconv.Quote(namespace); {
	case isEmpty(pods):
		return call("kube.InNamespace", name)
	case len(pods.MatchExpressions) == 0:
		return call("kube.Pods", name, Labels(pods.MatchLabels))
	default:
		return call("kube.PodsMatching", name, Selector(pods))
	}
}

// NamespaceName gives the namespace that a selector picks by its name and by nothing else.
func NamespaceName(selector metav1.LabelSelector) (string, bool) {
	if len(selector.MatchLabels)+len(selector.MatchExpressions) != 1 {
		return "", false
	}
	for _, e := range selector.MatchExpressions {
		if e.Key == corev1.LabelMetadataName && e.Operator == metav1.LabelSelectorOpIn && len(e.Values) == 1 {
			return e.Values[0], e.Values[0] != ""
		}
	}
	name := selector.MatchLabels[corev1.LabelMetadataName]
	return name, name != ""
}

// Selector gives a kube.Selector.
func Selector(selector metav1.LabelSelector) string {
	var parts []string
	if len(selector.MatchLabels) > 0 {
		parts = append(parts, Labels(selector.MatchLabels))
	}
	for _, e := range selector.MatchExpressions {
		parts = append(parts, requirement(e))
	}
	if len(parts) == 0 {
		return "kube.Everything()"
	}
	return joined("kube.AllOf", parts)
}

func requirement(e metav1.LabelSelectorRequirement) string {
	switch e.Operator {
	case metav1.LabelSelectorOpIn, metav1.LabelSelectorOpNotIn:
		return call("kube."+string(e.Operator), quoted(e.Key, e.Values...)...)
	case metav1.LabelSelectorOpExists, metav1.LabelSelectorOpDoesNotExist:
		return call("kube."+string(e.Operator), strconv.Quote(e.Key))
	}
	// No such operator: the text must not become code, and In with no values is an error at synth.
	return call("kube.In", strconv.Quote(e.Key))
}

// Labels gives a kube.Labels, sorted by key.
func Labels(labels map[string]string) string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		pairs = append(pairs, strconv.Quote(key)+": "+strconv.Quote(labels[key]))
	}
	return "kube.Labels{" + strings.Join(pairs, ", ") + "}"
}

func isEmpty(selector metav1.LabelSelector) bool {
	return len(selector.MatchLabels)+len(selector.MatchExpressions) == 0
}

func call(function string, arguments ...string) string {
	return function + "(" + strings.Join(arguments, ", ") + ")"
}

// joined leaves out the joining function when there is one part.
func joined(function string, parts []string) string {
	if len(parts) == 1 {
		return parts[0]
	}
	return call(function, parts...)
}

func quoted(first string, rest ...string) []string {
	literals := []string{strconv.Quote(first)}
	for _, text := range rest {
		literals = append(literals, strconv.Quote(text))
	}
	return literals
}
