package cli

import (
	"iter"
	"maps"
	"slices"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
)

// compareClusters pairs clusters by name. One on each side is a pair whatever they are called, since
// manifests name none.
func compareClusters(before, after []*load.Cluster) (differences []difference) {
	if len(before) == 1 && len(after) == 1 {
		return []difference{compare(before[0], after[0])}
	}
	pairs := map[string][2]*load.Cluster{}
	for i, clusters := range [][]*load.Cluster{before, after} {
		for _, cluster := range clusters {
			pair, ok := pairs[cluster.Name]
			if !ok {
				pair = [2]*load.Cluster{{Name: cluster.Name}, {Name: cluster.Name}}
			}
			pair[i] = cluster
			pairs[cluster.Name] = pair
		}
	}
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		differences = append(differences, compare(pairs[name][0], pairs[name][1]))
	}
	return differences
}

// difference is that of a cluster's workloads, and then that of the pods that only its policies name.
type difference struct {
	*reach.Difference
	standIns *reach.Difference
}

func compare(before, after *load.Cluster) difference {
	d := reach.Diff(reach.New(before), reach.New(after))
	return difference{d, d.StandIns()}
}

func (d difference) connections() iter.Seq2[reach.Change, []*reach.Entry] {
	return func(yield func(reach.Change, []*reach.Entry) bool) {
		for _, part := range []*reach.Difference{d.Difference, d.standIns} {
			for c := range part.Connections() {
				if !yield(c, part.Entries(c)) {
					return
				}
			}
		}
	}
}

func (d difference) exposures() []reach.ExposureChange {
	return slices.AppendSeq(slices.Collect(d.Exposures()), d.standIns.Exposures())
}

// blindSpots warns if both states have a policy with an unknown value: "no change" then says less.
func (d difference) blindSpots() diag.List {
	isUnsure := func(p *reach.Policy) bool {
		if p.Object == nil {
			return p.Doubt != ""
		}
		_, hasGap := p.Object.GapAt("spec")
		return hasGap || p.Doubt != ""
	}
	i := slices.IndexFunc(d.After.Policies(), isUnsure)
	if i < 0 || !slices.ContainsFunc(d.Before.Policies(), isUnsure) {
		return nil
	}
	p := d.After.Policies()[i]
	return diag.List{{
		Position: p.Position, Subject: "policy " + p.String(),
		Summary: "policies hold unknown values both before and after, and a change in those values alone does not show",
		Fix:     "paddock list marks the connections that hang on them",
	}}
}
