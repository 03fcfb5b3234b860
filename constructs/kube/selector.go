package kube

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/apicheck"
)

// Selector is a label selector: Labels, In, NotIn, Exists, DoesNotExist, AllOf or Everything.
type Selector interface {
	// narrow adds the selector's conditions, and reports false if it has an empty part.
	narrow(*metav1.LabelSelector) bool
}

// Labels are Kubernetes labels. As a Selector they match what has all of them, and may not be empty.
type Labels map[string]string

func (l Labels) narrow(selector *metav1.LabelSelector) bool {
	for _, key := range sortedKeys(l) {
		if value, taken := selector.MatchLabels[key]; taken && value != l[key] {
			// Both must hold; to overwrite the first would widen the selector.
			In(key, l[key]).narrow(selector)
		} else {
			selector.MatchLabels = merged(selector.MatchLabels, Labels{key: l[key]})
		}
	}
	return len(l) > 0
}

type selectorFunc func(*metav1.LabelSelector) bool

func (f selectorFunc) narrow(selector *metav1.LabelSelector) bool { return f(selector) }

// In matches what has a label with one of the values.
func In(key string, values ...string) Selector {
	return requirement(key, metav1.LabelSelectorOpIn, values)
}

// NotIn matches what lacks a label, or has it with none of the values.
func NotIn(key string, values ...string) Selector {
	return requirement(key, metav1.LabelSelectorOpNotIn, values)
}

// Exists matches what has a label, with any value.
func Exists(key string) Selector { return requirement(key, metav1.LabelSelectorOpExists, nil) }

// DoesNotExist matches what lacks a label.
func DoesNotExist(key string) Selector {
	return requirement(key, metav1.LabelSelectorOpDoesNotExist, nil)
}

func requirement(key string, operator metav1.LabelSelectorOperator, values []string) Selector {
	values = slices.Compact(slices.Sorted(slices.Values(values)))
	return selectorFunc(func(selector *metav1.LabelSelector) bool {
		selector.MatchExpressions = append(selector.MatchExpressions, metav1.LabelSelectorRequirement{Key: key, Operator: operator, Values: values})
		return true
	})
}

// AllOf matches what all of its selectors match.
func AllOf(selectors ...Selector) Selector {
	selectors = slices.Clone(selectors)
	return selectorFunc(func(selector *metav1.LabelSelector) bool {
		return len(selectors) > 0 && !slices.ContainsFunc(selectors, func(s Selector) bool { return isNil(s) || !s.narrow(selector) })
	})
}

// Everything matches all namespaces, or all pods.
func Everything() Selector { return selectorFunc(func(*metav1.LabelSelector) bool { return true }) }

func selectorOf(p *apicheck.Problems, given Selector, instead string) (selector metav1.LabelSelector) {
	if isNil(given) || !given.narrow(&selector) {
		p.Addf("the labels or the selector are empty; give some, or use %s", instead)
	}
	p.Selector(&selector)
	return selector
}
