package reach

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/load"
)

// Labels are those of a pod or a namespace.
type Labels struct {
	// Values may hold tfblock.UnknownText.
	Values map[string]string
	// Partial says that there may be other labels too.
	Partial bool
}

func labelsAt(values map[string]string, at place) Labels {
	return Labels{Values: values, Partial: at.unknown()}
}

func (l Labels) isKnown() bool {
	for _, value := range l.Values {
		if value == unknownText {
			return false
		}
	}
	return !l.Partial
}

// Selector is a label selector in one form: matchLabels are In requirements. The zero value matches all.
type Selector struct {
	// Requirements are sorted, as are their values. A value may be tfblock.UnknownText, which stands
	// for any number of values.
	Requirements []metav1.LabelSelectorRequirement
	// Partial says that there may be other requirements too.
	Partial bool
}

// NewSelector compiles a selector. Nil matches all.
func NewSelector(selector *metav1.LabelSelector) Selector { return selectorAt(selector, place{}) }

func selectorAt(selector *metav1.LabelSelector, at place) Selector {
	if selector == nil {
		return Selector{Partial: at.unknown()}
	}
	expressions := at.field("matchExpressions")
	s := Selector{Partial: at.field("matchLabels").unknown() || expressions.unknown()}
	for key, value := range selector.MatchLabels {
		s.add(key, metav1.LabelSelectorOpIn, []string{value})
	}
	for i, e := range selector.MatchExpressions {
		here := expressions.index(i)
		values := slices.Compact(slices.Sorted(slices.Values(e.Values)))
		if here.field("values").unknown() {
			values = []string{unknownText}
		}
		s.add(here.text(e.Key), e.Operator, values)
	}
	slices.SortFunc(s.Requirements, func(a, b metav1.LabelSelectorRequirement) int {
		return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Operator, b.Operator), slices.Compare(a.Values, b.Values))
	})
	return s
}

func (s *Selector) add(key string, operator metav1.LabelSelectorOperator, values []string) {
	switch operator {
	case metav1.LabelSelectorOpExists, metav1.LabelSelectorOpDoesNotExist:
		values = nil
	case metav1.LabelSelectorOpIn, metav1.LabelSelectorOpNotIn:
	default:
		key = unknownText
	}
	if key == unknownText {
		s.Partial = true
		return
	}
	s.Requirements = append(s.Requirements, metav1.LabelSelectorRequirement{Key: key, Operator: operator, Values: values})
}

// Matches says whether the selector matches labels.
func (s Selector) Matches(labels Labels) Verdict {
	verdict := Yes
	if s.Partial {
		verdict = Maybe
	}
	for i := 0; i < len(s.Requirements) && verdict != No; i++ {
		verdict = min(verdict, meets(&s.Requirements[i], labels))
	}
	return verdict
}

func meets(r *metav1.LabelSelectorRequirement, labels Labels) Verdict {
	value, present := labels.Values[r.Key]
	if !present && labels.Partial {
		return Maybe
	}
	verdict := truth(present)
	if present && (r.Operator == metav1.LabelSelectorOpIn || r.Operator == metav1.LabelSelectorOpNotIn) {
		verdict = No
		for _, listed := range r.Values {
			verdict = max(verdict, same(value, listed))
		}
	}
	if r.Operator == metav1.LabelSelectorOpNotIn || r.Operator == metav1.LabelSelectorOpDoesNotExist {
		return verdict.not()
	}
	return verdict
}

// IsEverything reports whether the selector surely matches all.
func (s Selector) IsEverything() bool { return len(s.Requirements) == 0 && !s.Partial }

// IsKnown reports whether no part of the selector is unknown.
func (s Selector) IsKnown() bool {
	return !s.Partial && !slices.ContainsFunc(s.Requirements, hasUnknownValue)
}

func hasUnknownValue(r metav1.LabelSelectorRequirement) bool {
	return slices.Contains(r.Values, unknownText)
}

// listsValues reports whether only the requirement's own values meet it.
func listsValues(r metav1.LabelSelectorRequirement) bool {
	return r.Operator == metav1.LabelSelectorOpIn && !hasUnknownValue(r)
}

// LabelSelector gives the selector's requirements in Kubernetes' form.
func (s Selector) LabelSelector() metav1.LabelSelector {
	var selector metav1.LabelSelector
	for _, r := range s.Requirements {
		if _, taken := selector.MatchLabels[r.Key]; taken || r.Operator != metav1.LabelSelectorOpIn || len(r.Values) != 1 {
			selector.MatchExpressions = append(selector.MatchExpressions, r)
			continue
		}
		if selector.MatchLabels == nil {
			selector.MatchLabels = map[string]string{}
		}
		selector.MatchLabels[r.Key] = r.Values[0]
	}
	return selector
}

// String gives the selector as kubectl's --selector takes it, with "(unknown)" for what is.
func (s Selector) String() string {
	parts := make([]string, 0, len(s.Requirements))
	for _, r := range s.Requirements {
		switch values := strings.Join(r.Values, ","); {
		case r.Operator == metav1.LabelSelectorOpExists:
			parts = append(parts, r.Key)
		case r.Operator == metav1.LabelSelectorOpDoesNotExist:
			parts = append(parts, "!"+r.Key)
		case len(r.Values) != 1:
			parts = append(parts, r.Key+" "+strings.ToLower(string(r.Operator))+" ("+values+")")
		case r.Operator == metav1.LabelSelectorOpIn:
			parts = append(parts, r.Key+"="+values)
		default:
			parts = append(parts, r.Key+"!="+values)
		}
	}
	if s.Partial {
		parts = append(parts, unknownText)
	}
	return readable(strings.Join(parts, ","))
}

func readable(text string) string {
	return strings.ReplaceAll(text, unknownText, load.Readable(unknownText))
}

// appendKey appends bytes that are equal only for equal selectors.
func (s Selector) appendKey(key []byte) []byte {
	for _, r := range s.Requirements {
		key = appendText(appendText(append(key, 'r'), r.Key), string(r.Operator))
		for _, value := range r.Values {
			key = appendText(append(key, 'v'), value)
		}
	}
	if s.Partial {
		key = append(key, '?')
	}
	return append(key, ';')
}
