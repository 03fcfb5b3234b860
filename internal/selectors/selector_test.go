package selectors_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/paddock-cdk/paddock/internal/selectors"
)

func randomSelector(random *rand.Rand) *metav1.LabelSelector {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	selector := &metav1.LabelSelector{}
	if random.IntN(3) == 0 {
		selector.MatchLabels = map[string]string{pick("a", "b"): pick("x", "y")}
	}
	for range random.IntN(3) {
		e := metav1.LabelSelectorRequirement{Key: pick("a", "b"), Operator: metav1.LabelSelectorOperator(pick("In", "NotIn", "Exists", "DoesNotExist"))}
		if e.Operator == "In" || e.Operator == "NotIn" {
			e.Values = []string{pick("x", "y"), pick("x", "y", "z")}
		}
		selector.MatchExpressions = append(selector.MatchExpressions, e)
	}
	return selector
}

// Every answer is checked against Kubernetes' own matcher, on all the labels that can tell selectors apart.
func TestAgreesWithKubernetes(t *testing.T) {
	var universe []labels.Set
	for _, a := range []string{"", "x", "y", "z", "other"} {
		for _, b := range []string{"", "x", "y", "z", "other"} {
			set := labels.Set{"a": a, "b": b}
			for key, value := range set {
				if value == "" {
					delete(set, key)
				}
			}
			universe = append(universe, set)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		first, second := randomSelector(random), randomSelector(random)
		a, b := selectors.Of(first), selectors.Of(second)
		realA, _ := metav1.LabelSelectorAsSelector(first)
		realB, _ := metav1.LabelSelectorAsSelector(second)
		printed, err := labels.Parse(a.String())
		if a.Possible() && err != nil {
			t.Fatalf("%q does not parse: %v", a, err)
		}
		possible, overlaps, implies := false, false, true
		for _, set := range universe {
			inA, inB := realA.Matches(set), realB.Matches(set)
			possible, overlaps, implies = possible || inA, overlaps || inA && inB, implies && (!inA || inB)
			if a.Matches(set) != inA || a.And(b).Matches(set) != (inA && inB) || a.Possible() && printed.Matches(set) != inA {
				t.Fatalf("%q and %q disagree with Kubernetes on %v", realA, realB, set)
			}
		}
		if a.Possible() != possible || a.Overlaps(b) != overlaps || possible && a.Implies(b) != implies {
			t.Fatalf("%q and %q: want possible %t, overlaps %t, implies %t", realA, realB, possible, overlaps, implies)
		}
		examples, _ := a.Examples(100)
		if (len(examples) > 0) != possible || slices.ContainsFunc(examples, func(e map[string]string) bool { return !realA.Matches(labels.Set(e)) }) {
			t.Fatalf("%q has the examples %v", realA, examples)
		}
		if slices.ContainsFunc(a.Escapes(), a.Overlaps) {
			t.Fatalf("%q overlaps one of its escapes, %v", realA, a.Escapes())
		}
	}
}
