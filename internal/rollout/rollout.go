// Package rollout judges the way from a plan's start to its end. Terraform changes many policies at
// once, so a connection that is allowed before and after an apply can still be missing during it.
//
// Each policy's change is a step, and the plan's dependencies put the steps into stages. Within a stage
// they may happen in any order, so each side of each connection is judged under the worst one. The ends
// of those connections are the plan's workloads and, for selectors that name none, made-up pods.
package rollout

import (
	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load"
)

// Warnings gives one warning for each way in which the model's plans fall outside make before break.
// Each Fix says how to split the change in two. A model that holds no plan has none.
func Warnings(model *load.Model) (warnings diag.List) {
	if model.Before == nil {
		return nil
	}
	for _, p := range plansOf(model) {
		warnings = append(warnings, p.clashes()...)
		warnings = append(warnings, p.destroys()...)
		warnings = append(warnings, p.passingStates()...)
	}
	return warnings.Sorted()
}

// plan is what the model's plans do to one cluster.
type plan struct {
	before, after *load.Cluster
	changes       []load.Change
	// stacks holds each input's changes, to any cluster and of any type.
	stacks map[*load.Input]*stack
}

func plansOf(model *load.Model) []*plan {
	stacks := stacksOf(model)
	plans := make([]*plan, len(model.Clusters))
	byProvider := map[*load.Provider]*plan{}
	for i, after := range model.Clusters {
		plans[i] = &plan{before: &load.Cluster{}, after: after, stacks: stacks}
		for _, before := range model.Before.Clusters {
			if before.Name == after.Name {
				plans[i].before = before
			}
		}
		for _, cluster := range []*load.Cluster{plans[i].before, after} {
			for _, object := range cluster.Objects {
				if object.Resource != nil {
					byProvider[object.Resource.Provider] = plans[i]
				}
			}
		}
	}
	for _, c := range model.Changes {
		object := objectOf(c)
		if object == nil {
			continue
		}
		p := plans[0]
		if object.Resource != nil && byProvider[object.Resource.Provider] != nil {
			p = byProvider[object.Resource.Provider]
		}
		p.changes = append(p.changes, c)
	}
	return plans
}

// objectOf gives the object that a change leaves, or else the one that it deletes, or nil.
func objectOf(c load.Change) *load.Object {
	if c.After != nil {
		return c.After
	}
	return c.Before
}

func warning(input *load.Input, subject, summary, fix string) diag.Diagnostic {
	return diag.Diagnostic{Position: diag.Position{File: input.File}, Subject: subject, Summary: summary, Fix: fix}
}
