// Package rollout judges the way from a plan's start to its end. Terraform changes many policies at
// once, so a connection that is allowed before and after an apply can still be missing during it.
package rollout

import (
	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load"
)

// Warnings gives one warning for each way in which the model's plans fall outside make before break.
// Each Fix says how to split the change in two. A model that holds no plan has none.
func Warnings(model *load.Model) diag.List {
	return sharedObjects(model.Changes).Sorted()
}
