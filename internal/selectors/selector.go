// Package selectors reasons about label selectors themselves, apart from any pod: whether one can
// match at all, whether one implies another, and what the plainest labels that it matches are.
package selectors

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// AnyValue is the value that Examples gives a label that need only exist. No real label has it.
const AnyValue = "*"

// Selector is a label selector in normal form. The zero value matches everything.
type Selector struct {
	// terms are sorted by key, one to a key.
	terms []term
}

// term is all that a selector asks of one key.
type term struct {
	key string
	// absent says whether the label may be missing.
	absent bool
	// values are the sorted values that the label may have, or with negated those that it may not.
	values  []string
	negated bool
}

// Of gives the normal form. Nil matches everything, and an unknown operator nothing.
func Of(selector *metav1.LabelSelector) (s Selector) {
	if selector == nil {
		return s
	}
	for key, value := range selector.MatchLabels {
		s.add(term{key: key, values: []string{value}})
	}
	for _, e := range selector.MatchExpressions {
		t := term{key: e.Key}
		switch values := slices.Compact(slices.Sorted(slices.Values(e.Values))); e.Operator {
		case metav1.LabelSelectorOpIn:
			t.values = values
		case metav1.LabelSelectorOpNotIn:
			t.values, t.negated, t.absent = values, true, true
		case metav1.LabelSelectorOpExists:
			t.negated = true
		case metav1.LabelSelectorOpDoesNotExist:
			t.absent = true
		}
		s.add(t)
	}
	return s
}

// OfLabels matches what has all the labels.
func OfLabels(labels map[string]string) Selector {
	return Of(&metav1.LabelSelector{MatchLabels: labels})
}

func (s Selector) find(key string) (int, bool) {
	return slices.BinarySearchFunc(s.terms, key, func(t term, key string) int { return strings.Compare(t.key, key) })
}

func (s *Selector) add(t term) {
	if i, found := s.find(t.key); found {
		s.terms[i] = s.terms[i].and(t)
	} else {
		s.terms = slices.Insert(s.terms, i, t)
	}
}

func (t term) allows(value string) bool { return slices.Contains(t.values, value) != t.negated }

func (t term) and(other term) term {
	both := term{key: t.key, absent: t.absent && other.absent, negated: t.negated && other.negated}
	for _, value := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.values, other.values)))) {
		if both.negated || t.allows(value) && other.allows(value) {
			both.values = append(both.values, value)
		}
	}
	return both
}

func (t term) not() term { return term{t.key, !t.absent, t.values, !t.negated} }

// meets reports whether some value, or the label's absence, satisfies both terms.
func (t term) meets(other term) bool {
	if t.negated {
		t, other = other, t
	}
	return t.absent && other.absent || t.negated || slices.ContainsFunc(t.values, other.allows)
}

// And matches what both selectors match.
func (s Selector) And(other Selector) Selector {
	s.terms = slices.Clone(s.terms)
	for _, t := range other.terms {
		s.add(t)
	}
	return s
}

// IsEmpty reports whether the selector asks for nothing.
func (s Selector) IsEmpty() bool { return len(s.terms) == 0 }

// Possible reports whether any labels match.
func (s Selector) Possible() bool {
	return !slices.ContainsFunc(s.terms, func(t term) bool { return !t.meets(t) })
}

// Overlaps reports whether any labels match both selectors.
func (s Selector) Overlaps(other Selector) bool {
	for _, t := range other.terms {
		if i, found := s.find(t.key); found && !s.terms[i].meets(t) {
			return false
		}
	}
	return s.Possible() && other.Possible()
}

// Implies reports whether other matches all that s does. It expects s to be possible.
func (s Selector) Implies(other Selector) bool {
	for _, t := range other.terms {
		own := term{absent: true, negated: true}
		if i, found := s.find(t.key); found {
			own = s.terms[i]
		}
		if own.meets(t.not()) {
			return false
		}
	}
	return true
}

// Matches reports whether the selector matches some labels.
func (s Selector) Matches(labels map[string]string) bool {
	for _, t := range s.terms {
		if value, has := labels[t.key]; has && !t.allows(value) || !has && !t.absent {
			return false
		}
	}
	return true
}

// Values gives the values of which a label must have one, or nil if the selector does not list them.
func (s Selector) Values(key string) []string {
	if i, found := s.find(key); found && !s.terms[i].negated && !s.terms[i].absent {
		return s.terms[i].values
	}
	return nil
}

// Keys gives the keys that the selector asks about, in order.
func (s Selector) Keys() []string {
	keys := make([]string, len(s.terms))
	for i, t := range s.terms {
		keys[i] = t.key
	}
	return keys
}

// Escapes gives a selector for each way of failing s by having a label, or a value, that s rules out.
// Examples never tries those, since it adds nothing that is not asked for.
func (s Selector) Escapes() (escapes []Selector) {
	for _, t := range s.terms {
		if escape := t.not(); t.absent || t.negated && len(t.values) > 0 {
			escape.absent = false
			escapes = append(escapes, Selector{[]term{escape}})
		}
	}
	return escapes
}

// Examples gives the smallest sets of labels that match, one for each choice of listed values. It
// reports false, and gives none, if there are more than limit.
func (s Selector) Examples(limit int) (examples []map[string]string, ok bool) {
	if !s.Possible() {
		return nil, true
	}
	examples = []map[string]string{{}}
	for _, t := range s.terms {
		values := t.values
		switch {
		case t.absent:
			continue
		case t.negated:
			values = []string{AnyValue}
		}
		if len(examples)*len(values) > limit {
			return nil, false
		}
		var longer []map[string]string
		for _, example := range examples {
			for _, value := range values {
				longer = append(longer, maps.Clone(example))
				longer[len(longer)-1][t.key] = value
			}
		}
		examples = longer
	}
	return examples, true
}

// String gives the selector as kubectl takes it. Selectors that mean the same give the same text.
func (s Selector) String() string {
	var parts []string
	for _, t := range s.terms {
		if t.negated && !t.absent {
			parts = append(parts, t.key)
		}
		switch list := " (" + strings.Join(t.values, ",") + ")"; {
		case t.negated && len(t.values) == 0:
		case t.negated && len(t.values) == 1:
			parts = append(parts, t.key+"!="+t.values[0])
		case t.negated:
			parts = append(parts, t.key+" notin"+list)
		case t.absent:
			parts = append(parts, "!"+t.key)
		case len(t.values) == 1:
			parts = append(parts, t.key+"="+t.values[0])
		default:
			parts = append(parts, t.key+" in"+list)
		}
	}
	return strings.Join(parts, ",")
}
