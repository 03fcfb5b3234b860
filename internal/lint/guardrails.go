package lint

import (
	"strings"

	"github.com/paddock-cdk/paddock/internal/guardrail"
)

// checkGuardrails judges those that the cluster's stacks carry, and those given that are for the cluster.
func (l *linter) checkGuardrails(given []guardrail.Guardrail) (statuses []GuardrailStatus) {
	cluster := l.engine.Cluster
	all := guardrail.Recorded(cluster)
	for _, g := range given {
		// An input that names no cluster may be any.
		if g.Cluster == "" || cluster.Name == "" || g.Cluster == cluster.Name {
			all = append(all, g)
		} else {
			statuses = append(statuses, GuardrailStatus{g.Name, cluster.Name, guardrail.NotApplicable})
		}
	}
	for _, g := range all {
		result := l.judge().Check(g)
		statuses = append(statuses, GuardrailStatus{g.Name, cluster.Name, result.Status})
		for _, breach := range result.Breaches {
			l.reportBreach(g, breach)
		}
	}
	return statuses
}

func (l *linter) reportBreach(g guardrail.Guardrail, b *guardrail.Breach) {
	s := subject{name: b.Subject, position: b.Position, construct: b.Construct}
	if s.position.File == "" {
		s.position = g.Position
	}
	var f *Finding
	if key := g.Name + " " + b.Cause; b.Unknown {
		f = l.report(undecidedGuardrail, s, key, "%s, which guardrail %s forbids, but %s; %s", b.Effect, g.Name, strings.Join(b.Doubts, ", and "), b.ToDecide())
	} else {
		f = l.report(brokenGuardrail, s, key, "%s, which guardrail %s forbids; %s", b.Effect, g.Name, b.Fix)
	}
	for _, side := range b.Sides {
		f.Related = append(f.Related, Related(side))
	}
	f.Related = append(f.Related, Related{g.Position, strings.TrimSuffix("guardrail "+g.Name+": "+plain.Replace(g.Description), ": ")})
}
