// Package labelset reasons about label selectors for all labels at once: whether two overlap, what
// none of several matches, and which few label maps stand for all the others.
package labelset

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Set is the label maps that one selector matches. The zero value is all of them.
type Set struct{ keys map[string]values }

// Of gives what a selector matches.
func Of(selector metav1.LabelSelector) Set { return prefixed("", selector) }

// namespacePrefix sets the labels of a pod's namespace apart from its own. No label key has a space.
const namespacePrefix = "namespace "

// OfNamespaces gives the pods whose namespace a selector matches. Join it to a pod selector with And.
func OfNamespaces(selector metav1.LabelSelector) Set { return prefixed(namespacePrefix, selector) }

// Split divides a witness into the labels of a pod and those of its namespace.
func Split(witness map[string]string) (pod, namespace map[string]string) {
	pod, namespace = map[string]string{}, map[string]string{}
	for key, value := range witness {
		if bare, ok := strings.CutPrefix(key, namespacePrefix); ok {
			namespace[bare] = value
		} else {
			pod[key] = value
		}
	}
	return pod, namespace
}

func prefixed(prefix string, selector metav1.LabelSelector) Set {
	s := Set{keys: map[string]values{}}
	for key, value := range selector.MatchLabels {
		s.keys[prefix+key] = values{listed: []string{value}}
	}
	for _, requirement := range selector.MatchExpressions {
		key := prefix + requirement.Key
		s.keys[key] = s.at(key).and(valuesOf(requirement))
	}
	return s
}

func (s Set) at(key string) values {
	if v, ok := s.keys[key]; ok {
		return v
	}
	return anything
}

// with replaces the condition on one key.
func (s Set) with(key string, v values) Set {
	changed := Set{keys: make(map[string]values, len(s.keys)+1)}
	maps.Copy(changed.keys, s.keys)
	if changed.keys[key] = v; v.not().isEmpty() {
		delete(changed.keys, key)
	}
	return changed
}

// And gives what both sets hold.
func (s Set) And(other Set) Set {
	for key, v := range other.keys {
		s = s.with(key, s.at(key).and(v))
	}
	return s
}

// IsEmpty reports whether the selector contradicts itself.
func (s Set) IsEmpty() bool { return !s.Overlaps(Set{}) }

// Overlaps reports whether some labels are in both sets.
func (s Set) Overlaps(other Set) bool {
	for key, v := range s.keys {
		if !v.overlaps(other.at(key)) {
			return false
		}
	}
	for _, v := range other.keys {
		if v.isEmpty() {
			return false
		}
	}
	return true
}

// Covers reports whether s holds all of other.
func (s Set) Covers(other Set) bool {
	for key, v := range s.keys {
		if other.at(key).overlaps(v.not()) {
			return other.IsEmpty()
		}
	}
	return true
}

// Has reports whether the set holds one label map.
func (s Set) Has(labels map[string]string) bool {
	for key, v := range s.keys {
		if value, ok := labels[key]; ok && !v.has(value) || !ok && !v.absent {
			return false
		}
	}
	return true
}

// Keys gives the labels that the set depends on, sorted.
func (s Set) Keys() []string { return slices.Sorted(maps.Keys(s.keys)) }

// selectors gives selectors that together match a set that is not empty. There are several when a
// label may be absent or have certain values, for which Kubernetes has no operator.
func (s Set) selectors() []metav1.LabelSelector {
	var selector metav1.LabelSelector
	for _, key := range s.Keys() {
		v := s.keys[key]
		require := func(operator metav1.LabelSelectorOperator, listed ...string) {
			selector.MatchExpressions = append(selector.MatchExpressions, metav1.LabelSelectorRequirement{Key: key, Operator: operator, Values: listed})
		}
		switch {
		case v.allBut:
			if !v.absent {
				require(metav1.LabelSelectorOpExists)
			}
			if len(v.listed) > 0 {
				require(metav1.LabelSelectorOpNotIn, v.listed...)
			}
		case !v.absent:
			require(metav1.LabelSelectorOpIn, v.listed...)
		case len(v.listed) == 0:
			require(metav1.LabelSelectorOpDoesNotExist)
		default:
			return append(s.with(key, values{absent: true}).selectors(), s.with(key, values{listed: v.listed}).selectors()...)
		}
	}
	return []metav1.LabelSelector{selector}
}
