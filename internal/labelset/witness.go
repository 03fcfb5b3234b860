package labelset

import (
	"iter"
	"maps"
	"slices"
)

// Witnesses yields the label maps of s that are hardest to match: for any labels in s, it yields some
// that are in no set of avoid but those that hold these labels too. So if matching more of avoid can
// only allow more, what is allowed for every witness is allowed for all of s.
func (s Set) Witnesses(avoid []Set) iter.Seq[map[string]string] {
	return func(yield func(map[string]string) bool) {
		if s.IsEmpty() {
			return
		}
		var live []Set
		keys := s.Keys()
		for _, other := range avoid {
			if s.Overlaps(other) && !other.Covers(s) {
				live, keys = append(live, other), append(keys, other.Keys()...)
			}
		}
		slices.Sort(keys)
		s.choose(slices.Compact(keys), live, map[string]string{}, yield)
	}
}

// choice is one way to settle a key, with the indexes of the sets that may still match after it.
type choice struct {
	class     values
	survivors []int
}

func (c choice) atLeastAsHardAs(other choice) bool {
	return !slices.ContainsFunc(c.survivors, func(i int) bool {
		_, found := slices.BinarySearch(other.survivors, i)
		return !found
	})
}

// choose settles the keys one by one. live holds the sets that the labels so far have not escaped.
func (s Set) choose(keys []string, live []Set, labels map[string]string, yield func(map[string]string) bool) bool {
	if len(keys) == 0 {
		return yield(maps.Clone(labels))
	}
	key := keys[0]
	var hardest []choice
	for _, class := range s.at(key).classes(key, live) {
		c := choice{class: class}
		for i, other := range live {
			if other.at(key).overlaps(class) {
				c.survivors = append(c.survivors, i)
			}
		}
		if !slices.ContainsFunc(hardest, func(other choice) bool { return other.atLeastAsHardAs(c) }) {
			hardest = append(slices.DeleteFunc(hardest, c.atLeastAsHardAs), c)
		}
	}
	for _, c := range hardest {
		if !c.class.absent {
			labels[key] = c.class.example()
		}
		left := make([]Set, len(c.survivors))
		for i, survivor := range c.survivors {
			left[i] = live[survivor]
		}
		if !s.choose(keys[1:], left, labels, yield) {
			return false
		}
		delete(labels, key)
	}
	return true
}

func (v values) example() string {
	if !v.allBut {
		return v.listed[0]
	}
	value := "other"
	for !v.has(value) {
		value += "-x"
	}
	return value
}
