package reach

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// region is a PodSet as geometry: for each label that it asks about, the values that it accepts.
// That lets sets be compared for all pods that could exist, however their selectors are spelt.
type region map[axis]values

type axis struct {
	ofNamespace bool
	key         string
}

// values are those listed, or with allBut set, all but those.
type values struct {
	listed []string
	allBut bool
}

// absent is the value of a label that is not there.
const absent = "\x00absent"

func (v values) not() values { return values{v.listed, !v.allBut} }

func (v values) isEmpty() bool { return !v.allBut && len(v.listed) == 0 }

func (v values) and(other values) values {
	if v.allBut && other.allBut {
		return values{slices.Concat(v.listed, other.listed), true}
	}
	if v.allBut {
		v, other = other, v
	}
	var kept []string
	for _, value := range v.listed {
		if slices.Contains(other.listed, value) != other.allBut {
			kept = append(kept, value)
		}
	}
	return values{listed: kept}
}

func (r region) on(a axis) values {
	if v, ok := r[a]; ok {
		return v
	}
	return values{allBut: true}
}

func (r region) narrow(a axis, to values) { r[a] = r.on(a).and(to) }

// regionOf leaves out what is unknown, so the region holds all that the set possibly does.
func regionOf(set *PodSet) region {
	name := axis{true, corev1.LabelMetadataName}
	r := region{name: {[]string{absent}, true}}
	if set.Namespace != "" && set.Namespace != unknownText {
		r[name] = values{listed: []string{set.Namespace}}
	}
	for i, selector := range []Selector{set.Pods, set.Namespaces} {
		for _, q := range selector.Requirements {
			if hasUnknownValue(q) {
				continue
			}
			accepted := values{q.Values, q.Operator == metav1.LabelSelectorOpNotIn}
			if q.Operator == metav1.LabelSelectorOpExists || q.Operator == metav1.LabelSelectorOpDoesNotExist {
				accepted = values{[]string{absent}, q.Operator == metav1.LabelSelectorOpExists}
			}
			r.narrow(axis{i == 1, q.Key}, accepted)
		}
	}
	return r
}

func (r region) isEmpty() bool {
	for _, v := range r {
		if v.isEmpty() {
			return true
		}
	}
	return false
}

func (r region) overlaps(other region) bool {
	for a, v := range other {
		if r.on(a).and(v).isEmpty() {
			return false
		}
	}
	return true
}

func (r region) covers(other region) bool {
	for a, v := range r {
		if !other.on(a).and(v.not()).isEmpty() {
			return false
		}
	}
	return true
}

// coveredBy reports whether every pod of r is in one of some regions.
func (r region) coveredBy(others []region) bool {
	others = slices.DeleteFunc(slices.Clone(others), func(other region) bool { return !r.overlaps(other) })
	if len(others) == 0 {
		return false
	}
	if slices.ContainsFunc(others, func(other region) bool { return other.covers(r) }) {
		return true
	}
	// What lies outside the first falls into one piece for each of its axes, for the rest to cover.
	inside := maps.Clone(r)
	for a, v := range others[0] {
		outside := maps.Clone(inside)
		if outside.narrow(a, v.not()); !outside[a].isEmpty() && !outside.coveredBy(others[1:]) {
			return false
		}
		inside.narrow(a, v)
	}
	return true
}

// Covers reports whether s surely holds every pod that other could ever hold, whatever pods and
// namespaces there are.
func (s *PodSet) Covers(other *PodSet) bool {
	if s.Namespace != "" && other.Namespace != "" && s.Namespace != other.Namespace || !s.IsKnown() {
		return false
	}
	return s.region().covers(other.region())
}
