package rollout

import (
	"fmt"
	"slices"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load"
)

// sharedObjects finds live objects that a plan deletes at one address and means to keep at another.
func sharedObjects(changes []load.Change) (warnings diag.List) {
	type identity struct {
		input *load.Input
		uid   string
	}
	kept := map[identity]load.Change{}
	for _, c := range changes {
		if c.Before != nil && c.Importing && !slices.Contains(c.Actions, "delete") {
			kept[identity{c.Input, c.Before.String()}] = c
		}
	}
	for _, c := range changes {
		if c.Before == nil || !slices.Contains(c.Actions, "delete") {
			continue
		}
		if other, ok := kept[identity{c.Input, c.Before.String()}]; ok {
			warnings = append(warnings, diag.Diagnostic{
				Position: diag.Position{File: c.Input.File}, Subject: c.Before.String(),
				Summary: fmt.Sprintf("the plan adopts it as %s and deletes it as %s", other.Resource.Address, c.Resource.Address),
				Fix:     fmt.Sprintf("first drop the old address from the state with kube.Forget(stack, %q)", c.Resource.Address),
			})
		}
	}
	return warnings
}
