package lint

import (
	"slices"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/record"
	"github.com/paddock-cdk/paddock/internal/selectors"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// group is one end of a connection: workloads of the input, or else whichever pods a selector matches.
type group struct {
	workloads []*reach.Workload
	// namespace is empty for any.
	namespace string
	pods      selectors.Selector
}

func (l *linter) groupOf(set *reach.PodSet) group {
	g := group{namespace: set.Namespace, pods: l.pods(set)}
	if !g.pods.Matches(nil) {
		g.workloads = l.workloads(set)
	}
	return g
}

// mayHold reports whether a set may hold any of a group's pods.
func (l *linter) mayHold(set *reach.PodSet, g group) bool {
	switch {
	case set == nil:
		return false
	case len(g.workloads) > 0:
		return slices.ContainsFunc(g.workloads, func(w *reach.Workload) bool { return set.Matches(w) != reach.No })
	case !set.IsKnown():
		return true
	case g.namespace == "":
		return l.pods(set).Overlaps(g.pods)
	}
	n := l.engine.Namespace(g.namespace)
	labels := reach.Labels{Values: n.Labels.Values, Partial: n.Labels.Partial || n.Object == nil}
	return (set.Namespace == "" || set.Namespace == g.namespace) && set.Namespaces.Matches(labels) != reach.No && l.pods(set).Overlaps(g.pods)
}

// checkSides finds a peer that an entry names, and to or from which nothing at all gets through.
func (l *linter) checkSides() {
	for entry := range l.entries() {
		own := entry.Policy.Selects
		for _, peer := range entry.Peers {
			far := peer.Pods
			if far == nil || !far.IsKnown() || !own.IsKnown() || far.Namespace == "" && (len(l.workloads(far)) == 0 || l.pods(far).Matches(nil)) ||
				l.isUnmatched(own) || l.isUnmatched(far) || l.isLeft(entry, far.Namespace) {
				continue
			}
			closer := l.blocker(entry, l.groupOf(own), l.groupOf(far))
			if closer == nil || closer.Assumed != "" {
				continue
			}
			d, who := entry.Direction, far.String()
			if workloads := l.groupOf(far).workloads; len(workloads) > 0 {
				who = list(workloads)
			}
			f := l.report(oneSided, entrySubject(entry), far.String()+" "+describePorts(entry.Ports),
				"allows %s %s on %s, but that end is closed for %s and does not allow it; allow it there too, or remove it here",
				[...]string{reach.Ingress: "traffic from", reach.Egress: "traffic to"}[d], who, describePorts(entry.Ports), opposite(d))
			at, _ := reach.PlaceOf(closer.Object)
			f.Related = []Related{{at, "closed by policy " + closer.String()}}
			if len(l.workloads(far)) == 0 {
				f.Severity = Warning
			}
		}
	}
}

// isUnmatched reports whether a set misses all the workloads of its namespace, which is another finding.
func (l *linter) isUnmatched(set *reach.PodSet) bool {
	return len(l.workloads(set)) == 0 && len(l.in(set.Namespace).workloads) > 0
}

// isLeft reports whether the entry's rule leaves a side to a namespace, which is another finding too.
func (l *linter) isLeft(entry *reach.Entry, namespace string) bool {
	rule, ok := entry.Rule()
	return ok && slices.ContainsFunc(l.engine.Cluster.Record.LeftSides, func(left record.LeftSide) bool {
		return left.Rule == rule.String() && (namespace == "" || left.Namespace == namespace)
	})
}

// blocker gives a policy that closes the far end, if that end surely lets none of an entry's traffic through.
func (l *linter) blocker(entry *reach.Entry, own, far group) *reach.Policy {
	d := opposite(entry.Direction)
	if len(own.workloads) > 0 && len(far.workloads) > 0 {
		return l.blockerAmong(entry, own.workloads, far.workloads)
	}
	policies := slices.Concat(l.in(far.namespace).policies, l.in(tfblock.UnknownText).policies)
	if len(far.workloads) > 0 {
		if policies = nil; !all(far.workloads, func(w *reach.Workload) bool { return w.Closed(d) == reach.Yes }) {
			return nil
		}
		for _, w := range far.workloads {
			policies = append(policies, w.Policies(d)...)
		}
	}
	var closer *reach.Policy
	for _, p := range policies {
		if p.Governs[d] == reach.No || !l.mayHold(p.Selects, far) {
			continue
		}
		if p.Governs[d] == reach.Yes && p.Selects.IsKnown() && (len(far.workloads) > 0 || far.pods.Implies(l.pods(p.Selects))) {
			closer = widest(closer, p, d)
		}
		for _, other := range p.Entries[d] {
			if mayShare(entry.Ports, other.Ports) && slices.ContainsFunc(other.Peers, func(peer reach.Peer) bool { return l.mayHold(peer.Pods, own) }) {
				return nil
			}
		}
	}
	return closer
}

func (l *linter) blockerAmong(entry *reach.Entry, own, far []*reach.Workload) (closer *reach.Policy) {
	d := opposite(entry.Direction)
	var blocked *reach.Workload
	for _, a := range own {
		for _, b := range far {
			from, to := a, b
			if entry.Direction == reach.Ingress {
				from, to = b, a
			}
			ports := entry.Ports.At(to).Possible
			if b.PodSpec().HostNetwork || l.engine.Access(from.Endpoint(), to.Endpoint()).Possible.Overlaps(ports) {
				return nil
			}
			if !ports.IsEmpty() {
				blocked = b
			}
		}
	}
	if blocked != nil {
		for _, p := range blocked.Policies(d) {
			closer = widest(closer, p, d)
		}
	}
	return closer
}

func mayShare(a, b reach.Ports) bool {
	return len(a.Named)+len(b.Named) > 0 || a.Possible.Overlaps(b.Possible)
}

// widest gives the policy that better explains why a side is closed: a default deny, if either is one.
func widest(best, other *reach.Policy, d reach.Direction) *reach.Policy {
	rank := func(p *reach.Policy) (rank int) {
		for _, good := range []bool{p.Governs[d] == reach.Yes, p.Selects.Pods.IsEverything(), len(p.Entries[d]) == 0} {
			if rank *= 2; good {
				rank++
			}
		}
		return rank
	}
	if best == nil || rank(other) > rank(best) {
		return other
	}
	return best
}
