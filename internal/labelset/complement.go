package labelset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// complementSteps bounds the search, which can take time exponential in the number of keys.
const complementSteps = 20_000

// Complement gives selectors that together match exactly what none of the sets holds. It reports
// false if it finds no way to do so with at most limit selectors.
func Complement(sets []Set, limit int) ([]metav1.LabelSelector, bool) {
	steps := complementSteps
	pieces, ok := complement(slices.DeleteFunc(slices.Clone(sets), Set.IsEmpty), limit, &steps)
	var selectors []metav1.LabelSelector
	for _, piece := range pieces {
		selectors = append(selectors, piece.selectors()...)
	}
	slices.SortStableFunc(selectors, func(a, b metav1.LabelSelector) int {
		return cmp.Compare(len(a.MatchExpressions), len(b.MatchExpressions))
	})
	return selectors, ok && len(selectors) <= limit
}

// complement splits on one key, and joins again the classes of its values that leave the same piece.
func complement(sets []Set, limit int, steps *int) (pieces []Set, ok bool) {
	if len(sets) == 0 {
		return []Set{{}}, true
	}
	if slices.ContainsFunc(sets, func(s Set) bool { return len(s.keys) == 0 }) {
		return nil, true
	}
	if *steps--; *steps < 0 {
		return nil, false
	}
	key := mostTelling(sets)
	index := map[string]int{}
	for _, class := range anything.classes(key, sets) {
		var left []Set
		for _, s := range sets {
			if s.at(key).overlaps(class) {
				left = append(left, s.with(key, anything))
			}
		}
		below, ok := complement(left, limit, steps)
		if !ok {
			return nil, false
		}
		for _, piece := range below {
			id := fmt.Sprintf("%#v", piece.with(key, anything).keys)
			i, seen := index[id]
			switch {
			case seen:
				pieces[i] = pieces[i].with(key, pieces[i].at(key).or(class))
			case slices.ContainsFunc(sets, piece.Overlaps):
				index[id], pieces = len(pieces), append(pieces, piece.with(key, class))
			default:
				// No set reaches into the piece, whatever this key is.
				index[id], pieces = len(pieces), append(pieces, piece)
			}
		}
	}
	pieces = withoutCovered(pieces)
	return pieces, len(pieces) <= limit
}

// mostTelling gives the key that the most sets use, and among those the one with the most values.
func mostTelling(sets []Set) string {
	uses, named := map[string]int{}, map[string]map[string]bool{}
	for _, s := range sets {
		for key, v := range s.keys {
			if uses[key]++; named[key] == nil {
				named[key] = map[string]bool{}
			}
			for _, value := range v.listed {
				named[key][value] = true
			}
		}
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(uses)), func(a, b string) int {
		return cmp.Or(cmp.Compare(uses[a], uses[b]), cmp.Compare(len(named[a]), len(named[b])))
	})
}

func withoutCovered(pieces []Set) (kept []Set) {
	for _, piece := range pieces {
		if !slices.ContainsFunc(kept, func(other Set) bool { return other.Covers(piece) }) {
			kept = append(slices.DeleteFunc(kept, piece.Covers), piece)
		}
	}
	return kept
}
