package reach

import (
	"cmp"
	"slices"
	"strings"
)

// pair is one workload in two states. Either may be nil.
type pair struct {
	before, after *Workload
	order         int
}

func (p *pair) shown() *Workload { return cmp.Or(p.after, p.before) }

// pairWorkloads pairs by name and kind. An ExistingWorkload is only a description, so one that is left
// over also pairs with a workload that it describes, under any name.
func (d *Difference) pairWorkloads() {
	d.pairOf = map[*Workload]*pair{}
	byID, gone := map[string]*pair{}, map[string][]*pair{}
	for _, w := range d.Before.workloads {
		p := &pair{before: w}
		byID[w.id], d.pairOf[w], d.pairs = p, p, append(d.pairs, p)
	}
	var added []*Workload
	for _, w := range d.After.workloads {
		if p := byID[w.id]; p != nil {
			p.after, d.pairOf[w] = w, p
		} else {
			added = append(added, w)
		}
	}
	for _, p := range d.pairs {
		if p.after == nil {
			gone[p.before.Namespace] = append(gone[p.before.Namespace], p)
		}
	}
	for _, sameName := range []bool{true, false} {
		for _, w := range added {
			for _, p := range gone[w.Namespace] {
				if p.after == nil && d.pairOf[w] == nil && isRedescribed(p.before, w, sameName) {
					p.after, d.pairOf[w] = w, p
				}
			}
		}
	}
	for _, w := range added {
		if d.pairOf[w] == nil {
			d.pairOf[w] = &pair{after: w}
			d.pairs = append(d.pairs, d.pairOf[w])
		}
	}
	slices.SortFunc(d.pairs, func(a, b *pair) int { return strings.Compare(a.shown().id, b.shown().id) })
	for i, p := range d.pairs {
		p.order = i
	}
}

func isRedescribed(a, b *Workload, byName bool) bool {
	describes := func(existing, other *Workload) bool {
		if existing.Kind != KindExisting || byName {
			return existing.Kind == KindExisting && existing.Name == other.Name
		}
		return NewSelector(existing.selector).Matches(other.Labels()) == Yes
	}
	return describes(a, b) || describes(b, a)
}
