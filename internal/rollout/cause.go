package rollout

import (
	"slices"

	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

// hazard is a way to fall outside make before break. Its summary takes the connections at risk.
type hazard struct{ summary, fix string }

var (
	closing = hazard{
		"the plan closes open pods with several policies at once, and the first to arrive may drop %s",
		"first apply with Isolation: kube.IsolationPermissive (one policy that allows everything), then close it",
	}
	opening = hazard{
		"the plan opens closed pods by deleting several policies at once, and the last to go may drop %s",
		"first apply with Isolation: kube.IsolationPermissive (one policy that allows everything), then open it",
	}
	editedInPlace = hazard{
		"it is edited in place while another policy takes over, which may drop %s",
		"first apply the new rule beside the old one, then narrow or remove the old one",
	}
	unordered = hazard{
		"nothing makes the deletion of old policies wait for their successors, which may drop %s",
		"first apply the new policies beside the old ones, then remove the old ones",
	}
	twoStacks = hazard{
		"one stack's policy takes over from another's, and stacks are applied in no order, which may drop %s",
		"first deploy the stack that gains the rule, then the one that loses it",
	}
	unguarded = hazard{
		"for a moment no policy may select its pods, which opens %s",
		"first apply a policy that closes them and stays, such as a default deny, then make this change",
	}
	crossed = hazard{
		"one side of a connection opens while the other is yet to close, which for a moment may allow %s",
		"first apply the removal or narrowing, then the new rule",
	}
)

// cause is a hazard at one place, and makes one warning.
type cause struct {
	hazard
	input   *load.Input
	subject string
}

func causeIn(namespace string, h hazard, g *gate) cause {
	changing := g.steps[slices.IndexFunc(g.steps, (*step).changes)]
	return cause{h, changing.input, "Namespace " + load.Readable(namespace)}
}

// dropCause says why a side may refuse some ports during a stage.
func dropCause(s side, namespace string, stage int, ports portset.Set) cause {
	switch {
	case s.mayBeOpen(start, start):
		return causeIn(namespace, closing, s.gate)
	case s.mayBeOpen(finish, finish):
		return causeIn(namespace, opening, s.gate)
	case acrossStacks(slices.DeleteFunc(slices.Clone(s.steps), func(step *step) bool { return !step.changes() })):
		return causeIn(namespace, twoStacks, s.gate)
	}
	for _, step := range s.steps {
		if step.editsInPlace() && step.first <= stage && s.allows[step.old].Subtract(s.allows[step.new]).Overlaps(ports) {
			return cause{editedInPlace, step.input, step.old.String()}
		}
	}
	return causeIn(namespace, unordered, s.gate)
}

// openCause says why a side may let through ports of a connection that is denied before and after. It
// reports false when the other side is the one to say so.
func openCause(own, other side, namespace string, ports portset.Set) (cause, bool) {
	lapses := func(s side) bool { return !s.most(start, start).Union(s.most(finish, finish)).Covers(ports) }
	if lapses(own) {
		return causeIn(namespace, unguarded, own.gate), true
	}
	return causeIn(namespace, crossed, own.gate), !lapses(other)
}
