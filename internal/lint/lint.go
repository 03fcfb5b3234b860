// Package lint finds the mistakes that people make in network policies, and holds a cluster to its
// guardrails. [Run] gives a [Report]; [Checks] lists what it looks for.
//
// A check says nothing that hangs on an unknown value, and lowers a finding's severity where the input
// may simply not hold the pods in question.
package lint

import (
	"slices"

	"github.com/paddock-cdk/paddock/internal/guardrail"
	"github.com/paddock-cdk/paddock/internal/load"
)

// Options holds what the command line adds to its input. The zero value works.
type Options struct {
	// Guardrails are checked besides those that the input's stacks carry.
	Guardrails []guardrail.Guardrail
	Ignore     Ignore
}

// Report is all that was found in an input.
type Report struct {
	// Findings is in reading order, and holds those that are silenced too.
	Findings   []Finding
	Guardrails []GuardrailStatus
}

// GuardrailStatus is the verdict on one guardrail in one cluster, whatever has been silenced.
type GuardrailStatus struct {
	Name, Cluster string
	Status        guardrail.Status
}

// Run checks every cluster of a model.
func Run(model *load.Model, options Options) *Report {
	report := &Report{}
	for _, cluster := range model.Clusters {
		l := newLinter(model, cluster)
		for _, check := range []func(){
			l.checkPolicies, l.checkSelectors, l.checkPorts, l.checkSides, l.checkDNS, l.checkIngresses,
			l.checkClientAddresses, l.checkPodAddresses, l.checkRedundancy, l.checkIsolation, l.checkLeftSides,
		} {
			check()
		}
		report.Guardrails = append(report.Guardrails, l.checkGuardrails(options.Guardrails)...)
		for _, f := range l.findings {
			if options.Ignore.has(f) {
				f.Silenced = ByOption
			}
			report.Findings = append(report.Findings, *f)
		}
	}
	report.Findings = tidy(report.Findings)
	return report
}

// Fails reports whether a finding that is sure, and not silenced, has at least a severity.
func (r *Report) Fails(least Severity) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool {
		return f.Silenced == "" && f.Check != undecidedGuardrail && f.Severity >= least
	})
}

// Undecided reports whether a guardrail may be broken in a way that is not silenced.
func (r *Report) Undecided() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Silenced == "" && f.Check == undecidedGuardrail })
}
