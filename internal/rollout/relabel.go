package rollout

import (
	"fmt"
	"maps"
	"slices"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
)

// relabellings warns of workloads whose labels change along with the policies that name them. Policies
// never wait for a rollout, so the old pods run on without them.
func relabellings(before, after *reach.Engine, steps []*step) (warnings diag.List) {
	later := map[string]*reach.Workload{}
	for _, w := range after.Workloads() {
		later[w.String()] = w
	}
	leaving := map[*load.Object]*step{}
	for _, s := range steps {
		if s.changes() && s.old != nil {
			leaving[s.old] = s
		}
	}
	for _, old := range before.Workloads() {
		w := later[old.String()]
		if w == nil || w.Kind == reach.KindExisting || maps.Equal(old.Labels().Values, w.Labels().Values) {
			continue
		}
		onlyOld := func(set *reach.PodSet) bool { return set.Matches(old) == reach.Yes && set.Matches(w) == reach.No }
		names := func(policy *reach.Policy) bool { return slices.ContainsFunc(podSetsOf(policy), onlyOld) }
		if slices.ContainsFunc(after.Policies(), names) {
			continue
		}
		for _, policy := range before.Policies() {
			if s := leaving[policy.Object]; s != nil && names(policy) {
				warnings = append(warnings, warning(s.input, old.String(),
					fmt.Sprintf("its pods' labels change along with the policy %s, so its old pods lose their connections while they still run", policy),
					"first apply rules for both sets of labels (kube.Pods names the old), then remove those for the old once the rollout has ended"))
				break
			}
		}
	}
	return warnings
}
