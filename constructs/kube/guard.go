package kube

import (
	"regexp"
	"slices"

	"github.com/aws/jsii-runtime-go"

	"github.com/paddock-cdk/paddock/internal/record"
)

// guardable matches the addresses that a guard may have held.
var guardable = regexp.MustCompile(`^kubernetes_(namespace|persistent_volume_claim)_v1\.`)

// guarded is a resource whose destruction deletes data.
type guarded struct {
	resource *resource
	lifted   bool
}

// protect makes any plan that destroys a resource fail, unless its guard or its namespace's is lifted.
func (s *stack) protect(r *resource, lifted bool) {
	lifted = lifted || r.owner.namespace.allowDestroy
	s.guarded = append(s.guarded, guarded{r, lifted})
	if !lifted {
		// This catches a replacement, such as of a claim that shrinks. It vanishes with the resource's
		// block, so guard catches renames and removals.
		r.binding().AddOverride(jsii.String("lifecycle.prevent_destroy"), true)
	}
}

// guardKey names the guard's instance for an address. It is the only text of ours that Terraform prints
// when it refuses a plan, so it says what to do. Users' state holds it, so it must never change.
func guardKey(address string) string {
	return address + " is guarded: deploy it with AllowDestroy before you rename, move or remove it"
}

// guard is a terraform_data at a fixed address, with one indestructible instance for each guarded
// address. When an address leaves the stack, its instance would have to be destroyed.
//
// prevent_destroy is never turned off, for it holds for all instances or none: one namespace's
// AllowDestroy would let another vanish. A lifted instance moves out from under it instead.
func (s *stack) guard() map[string]any {
	instances := map[string]any{}
	var released []string
	for _, g := range s.guarded {
		if g.lifted {
			released = append(released, g.resource.address())
		} else {
			instances[guardKey(g.resource.address())] = true
		}
	}
	// What is forgotten stays in the cluster, which is how a namespace moves to another stack.
	for _, address := range s.removals() {
		if guardable.MatchString(address) {
			released = append(released, address)
		}
	}
	slices.Sort(released)
	var moves []any
	for _, address := range released {
		moves = append(moves, map[string]any{
			"from": "terraform_data." + record.GuardName + `["` + guardKey(address) + `"]`,
			"to":   "terraform_data." + record.ReleasedName + `["` + address + `"]`,
		})
	}
	if moves != nil {
		s.fragment["moved"] = moves
	}
	return map[string]any{"for_each": instances, "lifecycle": map[string]any{"prevent_destroy": true}}
}
