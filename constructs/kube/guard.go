package kube

import (
	"slices"

	"github.com/aws/jsii-runtime-go"

	"github.com/paddock-cdk/paddock/internal/record"
)

// guarded is a resource whose destruction deletes data.
type guarded struct {
	resource *resource
	lifted   bool
}

// protect makes any plan that destroys a resource fail, unless the guard is lifted.
func (s *stack) protect(r *resource, lifted bool) {
	s.guarded = append(s.guarded, guarded{r, lifted})
	if !lifted {
		// This catches a replacement, such as of a claim that shrinks. It vanishes with the resource's
		// block, so guard catches renames and removals.
		r.binding.AddOverride(jsii.String("lifecycle.prevent_destroy"), true)
	}
}

// guard is a terraform_data at a fixed address, with one indestructible instance for each guarded
// address. When an address leaves the stack, its instance would have to be destroyed.
func (s *stack) guard() map[string]any {
	instances := map[string]any{}
	var released []string
	for _, g := range s.guarded {
		if g.lifted {
			released = append(released, g.resource.address())
		} else {
			instances[g.resource.address()] = true
		}
	}
	allLifted := len(s.namespaces) > 0 && !slices.ContainsFunc(s.namespaces, func(n *Namespace) bool { return !n.allowDestroy })
	if !allLifted && len(released) > 0 {
		// prevent_destroy holds for all instances or none, so a lifted one moves out from under it.
		slices.Sort(released)
		moves := make([]any, len(released))
		for i, address := range released {
			key := `["` + address + `"]`
			moves[i] = map[string]any{
				"from": "terraform_data." + record.GuardName + key,
				"to":   "terraform_data." + record.ReleasedName + key,
			}
		}
		s.fragment["moved"] = moves
	}
	return map[string]any{"for_each": instances, "lifecycle": map[string]any{"prevent_destroy": !allLifted}}
}
