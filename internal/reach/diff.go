package reach

import (
	"iter"
	"net/netip"
	"slices"

	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

// Transition is how a verdict changes. Before and After differ.
type Transition struct {
	Before, After Verdict
}

// transitions are in the order in which a difference lists them.
var transitions = [...]Transition{
	{Denied, Allowed}, {Denied, Unknown}, {Unknown, Allowed}, {Allowed, Denied}, {Allowed, Unknown}, {Unknown, Denied},
}

// Opens reports whether the change is towards allowed.
func (t Transition) Opens() bool { return t.After > t.Before }

// IsSure reports whether neither verdict is Unknown.
func (t Transition) IsSure() bool { return t.Before != Unknown && t.After != Unknown }

// String gives "opened", "closed", "may open" or "may close".
func (t Transition) String() string {
	switch {
	case t.IsSure() && t.Opens():
		return "opened"
	case t.IsSure():
		return "closed"
	case t.Opens():
		return "may open"
	}
	return "may close"
}

// Change is ports between two endpoints whose verdict changes. A workload is that of the later engine,
// unless only the earlier has it.
type Change struct {
	From, To Endpoint
	Ports    portset.Set
	Transition
}

// String gives "opened from -> to ports".
func (c Change) String() string {
	return c.Transition.String() + " " + c.From.String() + " -> " + c.To.String() + " " + c.Ports.String()
}

// Difference is two states of a cluster, with their workloads paired. It sees what is allowed, and
// nothing of how policies are named, split or spelt.
type Difference struct {
	Before, After *Engine

	pairs  []*pair
	pairOf map[*Workload]*pair
}

// Diff compares two states of a cluster.
func Diff(before, after *Engine) *Difference {
	d := &Difference{Before: before, After: after}
	d.pairWorkloads()
	return d
}

// Counterpart gives the other engine's workload for one of either engine, or nil.
func (d *Difference) Counterpart(w *Workload) *Workload {
	switch p := d.pairOf[w]; {
	case p == nil:
		return nil
	case p.before == w:
		return p.after
	default:
		return p.before
	}
}

// Entries gives the entries that allow a change's connection: in the later state if it opens, and in the
// earlier if it closes.
func (d *Difference) Entries(c Change) (entries []*Entry) {
	for _, side := range []Direction{Egress, Ingress} {
		own, far := d.endpointIn(c.From, c.Opens()), d.endpointIn(c.To, c.Opens())
		if side == Ingress {
			own, far = far, own
		}
		if own.Workload == nil {
			continue
		}
		for _, g := range own.Workload.grants(side, far) {
			if g.Access.Possible.Overlaps(c.Ports) {
				entries = append(entries, g.Entry)
			}
		}
	}
	return entries
}

func (d *Difference) endpointIn(e Endpoint, later bool) Endpoint {
	if p := d.pairOf[e.Workload]; p != nil && !later {
		return p.before.Endpoint()
	}
	return e
}

// IsEmpty reports whether no connection and no exposure changes.
func (d *Difference) IsEmpty() bool {
	for range d.Connections() {
		return false
	}
	for range d.Exposures() {
		return false
	}
	return true
}

// Connections streams the changes, in the order of Engine.Connections. A workload that a state lacks has
// no connections in it.
func (d *Difference) Connections() iter.Seq[Change] {
	return func(yield func(Change) bool) {
		for _, source := range d.pairs {
			for _, destination := range d.destinations(source) {
				if !yieldAll(changesBetween(source, destination), yield) {
					return
				}
			}
			if !yieldAll(source.addressChanges(Egress), yield) {
				return
			}
		}
		for _, destination := range d.pairs {
			if !yieldAll(destination.addressChanges(Ingress), yield) {
				return
			}
		}
	}
}

func (d *Difference) destinations(source *pair) (pairs []*pair) {
	if source.shown().isStandIn {
		return nil
	}
	var workloads []*Workload
	if source.before != nil {
		workloads = d.Before.destinations(source.before, nil)
	}
	if source.after != nil {
		workloads = append(workloads, d.After.destinations(source.after, nil)...)
	}
	for _, w := range workloads {
		if p := d.pairOf[w]; p != source {
			pairs = append(pairs, p)
		}
	}
	slices.SortFunc(pairs, func(a, b *pair) int { return a.order - b.order })
	return slices.Compact(pairs)
}

func changesBetween(source, destination *pair) (changes []Change) {
	var before, after Access
	if source.before != nil && destination.before != nil {
		before = between(source.before, destination.before)
	}
	if source.after != nil && destination.after != nil {
		after = between(source.after, destination.after)
	}
	for i, ports := range changedPorts(before, after) {
		if !ports.IsEmpty() {
			changes = append(changes, Change{source.shown().Endpoint(), destination.shown().Endpoint(), ports, transitions[i]})
		}
	}
	return changes
}

func (p *pair) addressChanges(d Direction) (changes []Change) {
	var cuts []netip.Addr
	states := [2]*Workload{p.before, p.after}
	for _, w := range states {
		if w != nil {
			cuts = w.cuts(d, cuts)
		}
	}
	for _, s := range stretches(split(bothFamilies, cuts), func(address netip.Addr) []portset.Set {
		var access [2]Access
		for i, w := range states {
			if w != nil {
				access[i] = w.withAddress(d, address)
			}
		}
		return changedPorts(access[0], access[1])
	}) {
		from, to := ends(d, p.shown().Endpoint(), Endpoint{Addresses: s.addresses})
		changes = append(changes, Change{from, to, s.ports, transitions[s.class]})
	}
	return changes
}

// changedPorts gives the ports of each of the transitions, or nil when there are none at all.
func changedPorts(before, after Access) (changed []portset.Set) {
	if before.Sure.Equal(after.Sure) && before.Possible.Equal(after.Possible) {
		return nil
	}
	byVerdict := func(a Access) [3]portset.Set {
		return [3]portset.Set{Denied: portset.All().Subtract(a.Possible), Unknown: a.Unknown(), Allowed: a.Sure}
	}
	was, is := byVerdict(before), byVerdict(after)
	for _, t := range transitions {
		changed = append(changed, was[t.Before].Intersect(is[t.After]))
	}
	return changed
}
