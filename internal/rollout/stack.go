package rollout

import (
	"slices"
	"strings"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/record"
)

// stack is one plan file.
type stack struct {
	// destroyed says that the plan leaves nothing in the state.
	destroyed bool
	// awaited holds the addresses that the barrier waits for, and held those whose deletion waits for the
	// barrier. Both are empty unless the plan creates or updates the barrier.
	awaited, held map[string]bool
}

const barrier = "terraform_data." + record.BarrierName

func stacksOf(model *load.Model) map[*load.Input]*stack {
	stacks := map[*load.Input]*stack{}
	for _, c := range model.Changes {
		s := stacks[c.Input]
		if s == nil {
			s = &stack{destroyed: true, awaited: map[string]bool{}, held: map[string]bool{}}
			stacks[c.Input] = s
		}
		s.destroyed = s.destroyed && does(c, "delete")
		if c.Resource.Address == barrier && (does(c, "create") || does(c, "update")) {
			for _, address := range c.Resource.DependsOn {
				s.awaited[address], s.held[address] = true, true
			}
			for _, address := range recordedByBarrier(model.Before, c.Input) {
				s.held[address] = true
			}
		}
	}
	return stacks
}

// recordedByBarrier gives what the barrier depends on in the state that a plan starts from.
func recordedByBarrier(before *load.Model, plan *load.Input) []string {
	for _, input := range before.Inputs {
		for _, r := range input.Resources {
			if input.File == plan.File && r.Address == barrier {
				return r.DependsOn
			}
		}
	}
	return nil
}

// does reports whether a change is exactly these actions.
func does(c load.Change, actions ...string) bool { return slices.Equal(c.Actions, actions) }

// blockOf gives the address by which dependencies name a resource.
func blockOf(r *load.Resource) string { return strings.TrimSuffix(r.Address, r.Key) }

// destroys warns of a stack that goes with all its policies.
func (p *plan) destroys() (warnings diag.List) {
	for _, c := range p.changes {
		if p.stacks[c.Input].destroyed && c.Before != nil && c.Before.Kind == "NetworkPolicy" {
			warnings = append(warnings, warning(c.Input, "",
				"the plan destroys the stack, in no safe order: pods that outlive its policies are first cut off and then left open",
				"first remove the workloads and wait for their pods to end, then destroy"))
		}
	}
	return warnings
}
