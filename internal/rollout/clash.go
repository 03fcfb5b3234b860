package rollout

import (
	"fmt"
	"slices"
	"strings"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// identity is equal for the same live object, and empty for one whose name is not known yet.
func identity(o *load.Object) string {
	if o == nil || o.Value.GetName() == "" || strings.Contains(o.Value.GetNamespace()+o.Value.GetName(), tfblock.UnknownText) {
		return ""
	}
	return o.String()
}

// clashes finds objects that a plan deletes while it adopts or creates them. Terraform knows them by
// address alone, and so sees no conflict.
func (p *plan) clashes() (warnings diag.List) {
	deleted := map[string][]load.Change{}
	for _, c := range p.changes {
		if id := identity(c.Before); id != "" && slices.Contains(c.Actions, "delete") {
			deleted[id] = append(deleted[id], c)
		}
	}
	for _, c := range p.changes {
		id, verb := identity(c.After), "creates"
		if c.Importing {
			id, verb = identity(c.Before), "adopts"
		} else if !slices.Contains(c.Actions, "create") {
			continue
		}
		for _, old := range deleted[id] {
			switch from, to := old.Resource.Address, c.Resource.Address; {
			case from != to || old.Input != c.Input:
				warnings = append(warnings, warning(old.Input, id,
					fmt.Sprintf("the plan %s it as %s and deletes it as %s", verb, to, from),
					fmt.Sprintf("first drop the old address from its state with kube.Forget(stack, %q), then take the object over with Adopt or Replaces", from)))
			case does(c, "create", "delete") && identity(c.After) == id:
				warnings = append(warnings, warning(c.Input, id,
					"the plan creates it anew before it deletes it, which fails because the name is taken",
					"first apply it under another name, then change the name back"))
			}
		}
	}
	return warnings
}
