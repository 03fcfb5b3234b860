package guardrail

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/selectors"
)

// maxExamples bounds the combinations of values in one selector.
const maxExamples = 4096

func (g *gatherer) examples(s selectors.Selector) []map[string]string {
	examples, ok := s.Examples(maxExamples)
	g.overflow = g.overflow || !ok
	return examples
}

// vacant gives the examples of some selectors that no workload of the namespace answers to. No labels at
// all are always vacant: a whole namespace is never just its workloads.
func (g *gatherer) vacant(known *namespace, all ...selectors.Selector) (vacant []map[string]string) {
	for _, s := range all {
		for _, example := range g.examples(s) {
			if len(example) == 0 || !slices.ContainsFunc(known.workloads, func(w *reach.Workload) bool { return answersTo(w, s, example) }) {
				vacant = append(vacant, example)
			}
		}
	}
	return vacant
}

func answersTo(w *reach.Workload, s selectors.Selector, example map[string]string) bool {
	return slices.ContainsFunc(w.Pods, func(pod *reach.Pod) bool {
		for key, value := range example {
			if pod.Labels.Values[key] != value {
				return false
			}
		}
		return s.Matches(pod.Labels.Values)
	})
}

// combine gives each set of labels of the first list, with one or none of each other list.
func (g *gatherer) combine(combined []map[string]string, others ...[]map[string]string) []map[string]string {
	seen := map[string]bool{}
	for _, list := range others {
		for _, first := range slices.Clone(combined) {
			for _, second := range list {
				if both := merge(first, second); both != nil && !seen[labels.Set(both).String()] {
					combined, seen[labels.Set(both).String()] = append(combined, both), true
				}
			}
			if len(combined) > maxSupposed {
				g.overflow = true
				return combined
			}
		}
	}
	return combined
}

// merge gives nil if the labels disagree, or if the second adds nothing.
func merge(first, second map[string]string) map[string]string {
	adds := false
	for key, value := range second {
		switch own, has := first[key]; {
		case !has || own == selectors.AnyValue && value != own:
			adds = true
		case own != value && value != selectors.AnyValue:
			return nil
		}
	}
	if !adds {
		return nil
	}
	both := maps.Clone(second)
	for key, value := range first {
		if _, has := both[key]; !has || value != selectors.AnyValue {
			both[key] = value
		}
	}
	return both
}
