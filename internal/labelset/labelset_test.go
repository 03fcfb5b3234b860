package labelset

import (
	"math/rand/v2"
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// world is every label map that the random selectors can tell apart.
var world = func() []map[string]string {
	all := []map[string]string{{}}
	for _, key := range []string{"a", "b", "c"} {
		for _, base := range all {
			for _, value := range []string{"x", "other", "", "unnamed"} {
				all = append(all, labels.Merge(base, labels.Set{key: value}))
			}
		}
	}
	return all
}()

func randomSelector(r *rand.Rand) (selector metav1.LabelSelector) {
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	for range r.IntN(4) {
		e := metav1.LabelSelectorRequirement{
			Key: pick("a", "b", "c"), Operator: metav1.LabelSelectorOperator(pick("In", "In", "NotIn", "Exists", "DoesNotExist", "=")),
		}
		switch e.Operator {
		case "=":
			selector.MatchLabels = map[string]string{e.Key: pick("x", "other")}
			continue
		case "In", "NotIn":
			e.Values = []string{pick("x", "other"), pick("x", "other", "")}
		}
		selector.MatchExpressions = append(selector.MatchExpressions, e)
	}
	return selector
}

// matcher is Kubernetes' own reading of a selector.
func matcher(t *testing.T, selector metav1.LabelSelector) func(map[string]string) bool {
	t.Helper()
	parsed, err := metav1.LabelSelectorAsSelector(&selector)
	if err != nil {
		t.Fatal(err)
	}
	return func(l map[string]string) bool { return parsed.Matches(labels.Set(l)) }
}

type matchers []func(map[string]string) bool

func (m matchers) any(l map[string]string) bool {
	return slices.ContainsFunc(m, func(matches func(map[string]string) bool) bool { return matches(l) })
}

func randomSets(t *testing.T, r *rand.Rand) (sets []Set, judges matchers) {
	for range r.IntN(6) {
		selector := randomSelector(r)
		sets, judges = append(sets, Of(selector)), append(judges, matcher(t, selector))
	}
	return sets, judges
}

func TestSetsAgreeWithKubernetes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		a, b := randomSelector(r), randomSelector(r)
		inA, inB, both := matcher(t, a), matcher(t, b), Of(a).And(Of(b))
		overlaps, covers := false, true
		for _, l := range world {
			overlaps, covers = overlaps || inA(l) && inB(l), covers && (inA(l) || !inB(l))
			if both.Has(l) != (inA(l) && inB(l)) {
				t.Fatalf("%v and %v: wrong for %v", &a, &b, l)
			}
		}
		if Of(a).Overlaps(Of(b)) != overlaps || both.IsEmpty() == overlaps || Of(a).Covers(Of(b)) != covers {
			t.Fatalf("%v and %v: want overlaps %t, covers %t", &a, &b, overlaps, covers)
		}
	}
}

func TestComplementMatchesTheRest(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 1000 {
		sets, judges := randomSets(t, r)
		selectors, ok := Complement(sets, 100)
		if !ok {
			t.Fatalf("no complement of %v", sets)
		}
		var rest matchers
		for _, selector := range selectors {
			rest = append(rest, matcher(t, selector))
		}
		for _, l := range world {
			if judges.any(l) == rest.any(l) {
				t.Fatalf("the complement of %v is not %v: see %v", sets, selectors, l)
			}
		}
	}
}

func TestComplementIsShortOrGivesUp(t *testing.T) {
	of := func(l map[string]string) Set { return Of(metav1.LabelSelector{MatchLabels: l}) }
	got, ok := Complement([]Set{of(labels.Set{"app": "a"}), of(labels.Set{"app": "b"}), of(labels.Set{"tier": "db"})}, 1)
	if !ok || metav1.FormatLabelSelector(&got[0]) != "app notin (a,b),tier notin (db)" {
		t.Errorf("got %v, %t", got, ok)
	}
	var tangled []Set
	for key := 'a'; key <= 'z'; key++ {
		tangled = append(tangled, of(labels.Set{string(key) + "1": "x", string(key) + "2": "x"}))
	}
	if got, ok := Complement(tangled, 12); ok {
		t.Errorf("got %v for a complement of 2^26 selectors", got)
	}
}

func TestWitnessesAreTheHardestLabels(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 2000 {
		selector := randomSelector(r)
		inside := matcher(t, selector)
		avoid, judges := randomSets(t, r)
		witnesses := slices.Collect(Of(selector).Witnesses(avoid))
		for _, w := range witnesses {
			if !inside(w) {
				t.Fatalf("the witness %v is outside %v", w, &selector)
			}
		}
		for _, l := range world {
			standsFor := func(w map[string]string) bool {
				return !slices.ContainsFunc(judges, func(matches func(map[string]string) bool) bool { return matches(w) && !matches(l) })
			}
			if inside(l) && !slices.ContainsFunc(witnesses, standsFor) {
				t.Fatalf("within %v, avoiding %v: none of %v stands for %v", &selector, avoid, witnesses, l)
			}
		}
	}
}
