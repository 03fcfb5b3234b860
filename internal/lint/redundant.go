package lint

import (
	"slices"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/record"
)

// redundancy looks for entries that others cover. It goes by selectors and not by today's workloads, so
// that removing what it finds changes nothing for any pod.
type redundancy struct {
	*linter
	// bySet holds the entries of each set that policies select, and wider the sets that hold all its pods.
	bySet map[*reach.PodSet][]*reach.Entry
	wider map[*reach.PodSet][]*reach.PodSet
	// gone holds what has been reported, so that of two equal rules one stays.
	gone map[*reach.Entry]bool
}

func (l *linter) checkRedundancy() {
	r := redundancy{l, map[*reach.PodSet][]*reach.Entry{}, map[*reach.PodSet][]*reach.PodSet{}, map[*reach.Entry]bool{}}
	var entries []*reach.Entry
	sets := map[string][]*reach.PodSet{}
	for entry := range l.entries() {
		p := entry.Policy
		// The point of Permissive is to cover every rule.
		if _, _, known := written(entry); !known || !p.Selects.IsKnown() || p.Governs[entry.Direction] != reach.Yes ||
			baselineOf(p) == record.BaselineAllowAll || !l.pods(p.Selects).Possible() {
			continue
		}
		if r.bySet[p.Selects] == nil {
			sets[p.Namespace] = append(sets[p.Namespace], p.Selects)
		}
		entries, r.bySet[p.Selects] = append(entries, entry), append(r.bySet[p.Selects], entry)
	}
	for _, inNamespace := range sets {
		for _, set := range inNamespace {
			pods := l.pods(set)
			r.wider[set] = slices.DeleteFunc(slices.Clone(inNamespace), func(other *reach.PodSet) bool { return !pods.Implies(l.pods(other)) })
		}
	}
	for _, entry := range slices.Backward(entries) {
		if !r.gone[entry] && baselineOf(entry.Policy) == "" && !isDerived(entry) {
			r.check(entry)
		}
	}
}

func (r *redundancy) check(entry *reach.Entry) {
	unit, key := []*reach.Entry{entry}, ""
	if rule, ok := entry.Rule(); ok {
		// A rule is redundant only if all its sides are, and the input must hold them all.
		if unit = r.ruleEntries[rule.String()]; r.isLeft(entry, "") || slices.ContainsFunc(unit, r.mayHaveUnseenSide) {
			return
		}
	}
	var covering []string
	var related []Related
	for _, own := range unit {
		for _, peer := range own.Peers {
			other := r.cover(own, peer, unit)
			if other == nil {
				return
			}
			s := entrySubject(other)
			if s.field != "" {
				s.name = s.field + " of " + s.name
			}
			if !slices.Contains(covering, s.name) {
				covering, related = append(covering, s.name), append(related, Related{s.position, "covered by " + s.name})
			}
		}
	}
	for _, own := range unit {
		r.gone[own] = true
	}
	if !byRule(entry) {
		key = contentOf(entry)
	}
	r.report(redundantRule, entrySubject(entry), key, "allows nothing beyond what %s allows; remove it, or narrow the other", list(covering)).Related = related
}

func (r *redundancy) mayHaveUnseenSide(entry *reach.Entry) bool {
	return slices.ContainsFunc(entry.Peers, func(peer reach.Peer) bool {
		return peer.Pods != nil && peer.Pods.Namespace != "" && len(r.in(peer.Pods.Namespace).policies) == 0
	})
}

// cover finds another entry that allows one peer of an entry on all its ports.
func (r *redundancy) cover(entry *reach.Entry, peer reach.Peer, unit []*reach.Entry) *reach.Entry {
	if _, _, known := written(entry); !known || entry.Ports.Possible.IsEmpty() && len(entry.Ports.Named) == 0 {
		return nil
	}
	for _, set := range r.wider[entry.Policy.Selects] {
		for _, other := range r.bySet[set] {
			if other.Direction == entry.Direction && coversPorts(other.Ports, entry.Ports) && !r.gone[other] && !slices.Contains(unit, other) &&
				slices.ContainsFunc(other.Peers, func(wide reach.Peer) bool { return r.coversPeer(wide, peer) }) {
				return other
			}
		}
	}
	return nil
}

func coversPorts(wide, narrow reach.Ports) bool {
	return wide.Sure.IsAll() || wide.Sure.Covers(narrow.Possible) && all(narrow.Named, func(named reach.NamedPort) bool { return slices.Contains(wide.Named, named) })
}

func (r *redundancy) coversPeer(wide, narrow reach.Peer) bool {
	switch a, b := wide.Pods, narrow.Pods; {
	case wide.Anywhere || narrow.Anywhere:
		return wide.Anywhere
	case b == nil:
		return !narrow.PossibleAddresses.IsEmpty() && wide.Addresses.Covers(narrow.PossibleAddresses)
	case a == nil || !a.IsKnown() || !b.IsKnown() || a.Namespace != "" && a.Namespace != b.Namespace:
		return false
	default:
		return a == b || r.pods(b).Possible() && r.pods(b).Implies(r.pods(a)) && normal(b.Namespaces).Implies(normal(a.Namespaces))
	}
}
