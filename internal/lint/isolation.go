package lint

import (
	"slices"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/record"
)

// checkIsolation finds what no policy closes.
func (l *linter) checkIsolation() {
	for _, held := range l.engine.Namespaces() {
		n := l.in(held.Name)
		if at := slices.IndexFunc(n.policies, func(p *reach.Policy) bool {
			return baselineOf(p) == record.BaselineAllowAll || p.Assumed == "Permissive"
		}); at >= 0 {
			s := l.namespaceSubject(held.Name)
			if object := n.policies[at].Object; object != nil && held.Object == nil {
				s.position, s.construct = reach.PlaceOf(object)
			}
			f := l.report(permissiveNamespace, s, "",
				"is Permissive, so everything is allowed and its rules enforce nothing; move it to IsolationFull once paddock diff shows that only what you expect closes")
			if n.ownedElsewhere() {
				f.Severity, f.Fix = Note, "ask its owner to close it"
			}
		}
		var unbounded []*reach.Workload
		for _, w := range n.workloads {
			switch {
			case w.PodSpec().HostNetwork:
			case w.Closed(reach.Ingress) == reach.No:
				l.reportOpen(w, n)
			case w.Closed(reach.Egress) == reach.No && n.recorded == nil:
				unbounded = append(unbounded, w)
			}
		}
		if len(unbounded) > 0 {
			l.report(openWorkload, l.namespaceSubject(held.Name), "egress",
				"is open for egress, so %s may connect anywhere; close egress too, and allow DNS and what each needs", list(unbounded)).Severity = Note
		}
	}
}

func (l *linter) reportOpen(w *reach.Workload, n *namespace) {
	also, fix := "", "add a default-deny policy to its namespace, and allow what it needs"
	if w.Closed(reach.Egress) == reach.No {
		also = ", and may connect anywhere"
	}
	if n.recorded != nil {
		fix = "give its namespace IsolationFull, and declare rules for what it needs"
	}
	f := l.report(openWorkload, workloadSubject(w), "", "accepts connections from anywhere%s, since no policy selects it; %s", also, fix)
	// IsolationEgress asks for just this, and an existing namespace is not the user's to close.
	if n.recorded != nil && (n.recorded.Existing || n.recorded.Isolation == "Egress") {
		f.Severity = Note
	}
}
