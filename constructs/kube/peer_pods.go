package kube

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/apicheck"
)

// Pods is the pods of one namespace that have all the given labels.
func Pods(namespace string, labels Labels) Peer {
	return PodsMatching(namespace, Labels(merged(labels)))
}

// PodsMatching is the pods of one namespace that a selector matches.
func PodsMatching(namespace string, pods Selector) Peer {
	return peerFunc(func(p *apicheck.Problems) []endpoint {
		if namespace == "" {
			p.Addf("the namespace is empty; name it, or use kube.Select for several")
		} else {
			p.Within("namespace", func() { p.Name("Namespace", namespace) })
		}
		e := endpoint{kind: podsInNamespace, namespace: namespace, pods: selectorOf(p, pods, "kube.InNamespace for all of a namespace's pods")}
		if e.label = describeSelector(e.pods); e.label == "" {
			e.label = namespace
		}
		return []endpoint{e}
	})
}

// InNamespace is all the pods of one namespace.
func InNamespace(name string) Peer { return PodsMatching(name, Everything()) }

// Select is the pods that one selector matches, in the namespaces that another matches.
func Select(namespaces, pods Selector) Peer {
	return peerFunc(func(p *apicheck.Problems) []endpoint {
		const instead = "kube.Everything() to match all"
		e := endpoint{kind: podsAcross, namespaces: selectorOf(p, namespaces, instead), pods: selectorOf(p, pods, instead)}
		if e.label = strings.Trim(describeSelector(e.namespaces)+"-"+describeSelector(e.pods), "-"); e.label == "" {
			e.label = "all-pods"
		}
		return []endpoint{e}
	})
}

// AllPods is every pod in the cluster, and no address.
func AllPods() Peer { return Select(Everything(), Everything()) }

// describeSelector gives words for a name: the values that a selector asks for.
func describeSelector(selector metav1.LabelSelector) string {
	var words []string
	for _, key := range sortedKeys(selector.MatchLabels) {
		words = append(words, selector.MatchLabels[key])
	}
	for _, e := range selector.MatchExpressions {
		words = append(words, e.Key[strings.LastIndex(e.Key, "/")+1:], string(e.Operator))
		words = append(words, e.Values...)
	}
	return slug(words...)
}
