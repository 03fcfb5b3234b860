package reach

import (
	"iter"
	"slices"

	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

// ExposureChange is an exposure that one state has, on ports that the other does not allow with all of
// its pods. The Exposure is that of the later state if it opens, and that of the earlier if it closes.
type ExposureChange struct {
	Exposure
	Transition
}

// String gives "opened from -> to ports".
func (c ExposureChange) String() string {
	from, to := c.Ends()
	return c.Transition.String() + " " + from + " -> " + to + " " + c.PortsText()
}

// Exposures streams the changes by workload.
func (d *Difference) Exposures() iter.Seq[ExposureChange] {
	return func(yield func(ExposureChange) bool) {
		for _, p := range d.pairs {
			if !yieldAll(gained(d.After, p.after, d.Before, p.before), yield) {
				return
			}
			for _, c := range gained(d.Before, p.before, d.After, p.after) {
				if c.Before, c.After = c.After, c.Before; !yield(c) {
					return
				}
			}
		}
	}
}

// gained gives the exposures of w that other lacks, as changes from other to w.
func gained(e *Engine, w *Workload, otherEngine *Engine, other *Workload) (changes []ExposureChange) {
	if w == nil {
		return nil
	}
	var theirs [2][]*opening
	exposures := e.ExposuresOf(w)
	if other != nil && len(exposures) > 0 {
		theirs = [2][]*opening{otherEngine.openings(other, Ingress, false), otherEngine.openings(other, Egress, false)}
	}
	for _, x := range exposures {
		ports := portList{x.Ports, x.NamedPorts}
		denied := lacking(x.Peer, ports, theirs[x.Direction], Unknown)
		byVerdict := [2]portList{Denied: denied}
		if x.Verdict == Allowed {
			byVerdict[Unknown] = lacking(x.Peer, ports.subtract(denied), theirs[x.Direction], Allowed)
		}
		for was, ports := range byVerdict {
			if x.Ports, x.NamedPorts = ports.numbers, ports.names; !ports.isEmpty() {
				changes = append(changes, ExposureChange{x, Transition{Verdict(was), x.Verdict}})
			}
		}
	}
	return changes
}

// lacking gives those of some ports on which, for some pod of a set, no opening has at least a verdict.
func lacking(set *PodSet, ports portList, openings []*opening, atLeast Verdict) (lacked portList) {
	portsOf := func(o *opening) portList {
		if atLeast == Allowed {
			return o.sure
		}
		return o.possible
	}
	own := set.region()
	var partial []*opening
	for _, o := range openings {
		if o.peer.region().covers(own) {
			ports = ports.subtract(portsOf(o))
		} else if o.peer.region().overlaps(own) {
			partial = append(partial, o)
		}
	}
	if own.isEmpty() {
		return portList{}
	}
	// No one opening has all the pods, but several may between them.
	isLacked := func(has func(portList) bool) bool {
		var regions []region
		for _, o := range partial {
			if has(portsOf(o)) {
				regions = append(regions, o.peer.region())
			}
		}
		return !own.coveredBy(regions)
	}
	// Each opening has all of an atom's ports or none.
	atoms := []portset.Set{ports.numbers}
	for _, o := range partial {
		for i, atom := range slices.Clone(atoms) {
			if inside := atom.Intersect(portsOf(o).numbers); !inside.IsEmpty() && !inside.Equal(atom) {
				atoms[i] = inside
				atoms = append(atoms, atom.Subtract(inside))
			}
		}
	}
	for _, atom := range atoms {
		if isLacked(func(l portList) bool { return l.numbers.Covers(atom) }) {
			lacked.numbers = lacked.numbers.Union(atom)
		}
	}
	for _, named := range ports.names {
		if isLacked(func(l portList) bool { return l.has(named) }) {
			lacked.names = append(lacked.names, named)
		}
	}
	return lacked
}
