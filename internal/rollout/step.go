package rollout

import (
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/paddock-cdk/paddock/internal/load"
)

// step is one policy's way through an apply.
type step struct {
	input *load.Input
	// old and new are nil where there is no policy, and the same for one that does not change.
	old, new *load.Object
	// gap says that the old policy is deleted before the new one is created.
	gap bool
	// address is as dependencies give it.
	address string
	// awaited and held are as in stack.
	awaited, held bool
	// first and last are the stages in which the step may happen.
	first, last int
	// pinned, while set, is the one version that versions gives.
	pinned []*load.Object
}

func (s *step) changes() bool { return s.old != s.new }

func (s *step) editsInPlace() bool {
	return s.changes() && !s.gap && s.old != nil && s.new != nil && identity(s.old) == identity(s.new)
}

func (s *step) object() *load.Object {
	if s.new != nil {
		return s.new
	}
	return s.old
}

// versions gives what the policy may be at some moment from one stage to another. Nil is no policy.
func (s *step) versions(from, to int) []*load.Object {
	switch {
	case s.pinned != nil:
		return s.pinned
	case !s.changes() || to < s.first:
		return []*load.Object{s.old}
	case from > s.last:
		return []*load.Object{s.new}
	case s.gap:
		return []*load.Object{s.old, nil, s.new}
	}
	return []*load.Object{s.old, s.new}
}

// steps gives one for each policy of the cluster, changing or not.
func (p *plan) steps() (steps []*step) {
	// A forgotten policy that is adopted elsewhere shares the fate of its new address.
	imported, planned := map[string]bool{}, map[*load.Input]bool{}
	for _, c := range p.changes {
		imported[identity(c.Before)] = imported[identity(c.Before)] || c.Importing
		planned[c.Input] = true
	}
	for _, object := range p.after.Objects {
		if object.Kind == "NetworkPolicy" && !planned[object.Input] {
			steps = append(steps, &step{old: object, new: object})
		}
	}
	for _, c := range p.changes {
		owner := p.stacks[c.Input]
		if objectOf(c).Kind != "NetworkPolicy" || owner.destroyed || !c.Importing && imported[identity(c.Before)] {
			continue
		}
		s := step{input: c.Input, old: c.Before, new: c.After, gap: does(c, "delete", "create"), address: blockOf(c.Resource)}
		s.awaited, s.held = owner.awaited[s.address], owner.held[s.address]
		switch replaced := slices.Contains(c.Actions, "delete") && s.new != nil; {
		case replaced && s.held && !s.gap:
			deletion := s
			deletion.new, s.old = nil, nil
			steps = append(steps, &deletion)
		case !s.gap && s.old != nil && s.new != nil && sameEffect(s.old, s.new):
			s.old = s.new
		}
		steps = append(steps, &s)
	}
	return steps
}

func sameEffect(a, b *load.Object) bool {
	return a.Value.GetNamespace() == b.Value.GetNamespace() &&
		equality.Semantic.DeepEqual(a.Value.(*networkingv1.NetworkPolicy).Spec, b.Value.(*networkingv1.NetworkPolicy).Spec)
}
