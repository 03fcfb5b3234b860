package labelset

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// values is what one label may be. The zero value allows nothing.
type values struct {
	// absent allows the label to be missing.
	absent bool
	// allBut turns listed from the values allowed into the values refused.
	allBut bool
	listed []string
}

var anything = values{absent: true, allBut: true}

func valuesOf(requirement metav1.LabelSelectorRequirement) values {
	listed := slices.Compact(slices.Sorted(slices.Values(requirement.Values)))
	switch requirement.Operator {
	case metav1.LabelSelectorOpIn:
		return values{listed: listed}
	case metav1.LabelSelectorOpNotIn:
		return values{absent: true, allBut: true, listed: listed}
	case metav1.LabelSelectorOpExists:
		return values{allBut: true}
	case metav1.LabelSelectorOpDoesNotExist:
		return values{absent: true}
	}
	return values{}
}

func (v values) has(value string) bool {
	_, listed := slices.BinarySearch(v.listed, value)
	return listed != v.allBut
}

func (v values) isEmpty() bool { return !v.absent && !v.allBut && len(v.listed) == 0 }

func (v values) not() values { return values{absent: !v.absent, allBut: !v.allBut, listed: v.listed} }

func (v values) and(other values) values {
	both := values{absent: v.absent && other.absent, allBut: v.allBut && other.allBut}
	both.listed = slices.DeleteFunc(slices.Concat(v.listed, other.listed), func(value string) bool {
		return (v.has(value) && other.has(value)) == both.allBut
	})
	slices.Sort(both.listed)
	both.listed = slices.Compact(both.listed)
	return both
}

func (v values) or(other values) values { return v.not().and(other.not()).not() }

// overlaps is !v.and(other).isEmpty(), without building the result.
func (v values) overlaps(other values) bool {
	switch {
	case v.absent && other.absent, v.allBut && other.allBut:
		return true
	case v.allBut:
		return slices.ContainsFunc(other.listed, v.has)
	default:
		return slices.ContainsFunc(v.listed, other.has)
	}
}

// classes splits v into the parts that no set tells apart by this key. Each is one value, the label's
// absence, or all the values that nothing names.
func (v values) classes(key string, sets []Set) []values {
	named := slices.Clone(v.listed)
	for _, s := range sets {
		named = append(named, s.at(key).listed...)
	}
	slices.Sort(named)
	named = slices.Compact(named)
	classes := []values{{absent: true}, {allBut: true, listed: named}}
	for _, value := range named {
		classes = append(classes, values{listed: []string{value}})
	}
	return slices.DeleteFunc(classes, func(class values) bool { return !class.overlaps(v) })
}
