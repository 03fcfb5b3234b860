package rollout

import "slices"

// The stages before the barrier count up from firstStage, and those after it down from lastStage. A few
// on each side are enough: the allow-all, the rules that keep pods open, and the rest.
const (
	stagesPerHalf = 3
	firstStage    = 0
	lastStage     = 2*stagesPerHalf - 1
)

// arrange gives each changing step its stages. Those of different namespaces are comparable only in which
// side of the barrier they are on.
func arrange(steps []*step) {
	byNamespace := map[string][]*step{}
	for _, s := range steps {
		if s.first, s.last = firstStage, lastStage; s.changes() {
			namespace := s.object().Value.GetNamespace()
			byNamespace[namespace] = append(byNamespace[namespace], s)
		}
	}
	// The barrier changes only with the set of policies, and without it the halves overlap. Edits alone
	// have nothing to overlap with, and nor have deletions alone, as after an interrupted apply.
	onlyMakes := !slices.ContainsFunc(steps, func(s *step) bool { return s.gap || s.new == nil })
	onlyBreaks := !slices.ContainsFunc(steps, func(s *step) bool { return s.changes() && s.new != nil })
	for _, local := range byNamespace {
		if acrossStacks(local) {
			continue
		}
		var makes, breaks []*step
		for _, s := range local {
			switch {
			case s.gap:
			case s.new != nil:
				makes = append(makes, s)
			default:
				breaks = append(breaks, s)
			}
		}
		placeHalf(makes, onlyMakes, func(s *step) bool { return s.awaited }, func(depth int) int { return firstStage + depth })
		placeHalf(breaks, onlyBreaks, func(s *step) bool { return s.held }, func(depth int) int { return lastStage - depth })
	}
}

func acrossStacks(steps []*step) bool {
	return slices.ContainsFunc(steps, func(s *step) bool { return s.input != steps[0].input })
}

// placeHalf peels off the steps that all others depend on, for as long as there are such. They are
// created before the others, and deleted after them.
func placeHalf(steps []*step, alone bool, ordered func(*step) bool, stageAt func(depth int) int) {
	for depth := 0; len(steps) > 0; depth++ {
		var roots, rest []*step
		pending := map[string]bool{}
		for _, s := range steps {
			pending[s.address] = true
		}
		for _, s := range steps {
			if slices.ContainsFunc(s.dependencies(), func(address string) bool { return pending[address] }) {
				rest = append(rest, s)
			} else {
				roots = append(roots, s)
			}
		}
		if depth == stagesPerHalf-1 || len(roots) == 0 || !allDependOn(rest, roots) {
			roots, rest = steps, nil
		}
		for _, s := range roots {
			if alone || ordered(s) {
				s.first, s.last = stageAt(depth), stageAt(depth)
			}
		}
		steps = rest
	}
}

// dependencies gives those in the configuration, or for a deletion those in the state.
func (s *step) dependencies() []string { return s.object().Resource.DependsOn }

func allDependOn(steps, roots []*step) bool {
	for _, s := range steps {
		for _, root := range roots {
			if !slices.Contains(s.dependencies(), root.address) {
				return false
			}
		}
	}
	return true
}
