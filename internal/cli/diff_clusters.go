package cli

import (
	"iter"
	"slices"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
)

func compareClusters(before, after []*load.Cluster) (differences []difference) {
	name, itself := func(c *load.Cluster) string { return c.Name }, func(c *load.Cluster) *load.Cluster { return c }
	for _, pair := range load.PairClusters(before, after, name, itself) {
		differences = append(differences, compare(pair[0], pair[1]))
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
