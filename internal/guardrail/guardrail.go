// Package guardrail decides whether a cluster lets through traffic that is forbidden, and reads the
// file in which a platform team forbids it.
//
// The pods that count are the input's workloads and those that it does not hold but leaves room for:
// an unlabelled pod in each namespace, a pod for each selector that names no workload, and the same in
// namespaces outside the input. A selector that matches workloads of a namespace stands for those.
// Traffic with neither end in a namespace of the input is not the input's to allow, and is not judged.
package guardrail

import (
	"encoding/json"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/record"
)

// Guardrail is forbidden traffic, and where it was declared.
type Guardrail struct {
	record.Guardrail
	// Position is zero for one from a plan or a state.
	Position diag.Position
	// Construct is the path of its construct, if the input tells.
	Construct string
}

// Recorded gives the guardrails that a cluster's stacks carry. One that several carry comes once.
func Recorded(cluster *load.Cluster) (all []Guardrail) {
	index := map[string]int{}
	for _, recorded := range cluster.Record.Guardrails {
		elsewhere := recorded.Elsewhere
		recorded.Elsewhere = nil
		key, _ := json.Marshal(recorded) // It was read from JSON.
		i, seen := index[string(key)]
		if !seen {
			source := cluster.Sources[record.GuardrailKey(recorded.Name)]
			i, index[string(key)] = len(all), len(all)
			all = append(all, Guardrail{recorded, diag.ParsePosition(source.At), source.Path})
		}
		all[i].Elsewhere = append(all[i].Elsewhere, elsewhere...)
	}
	return all
}

// Status is the verdict on a guardrail.
type Status string

// The statuses. The JSON of paddock check holds these words.
const (
	Holds   Status = "holds"
	Broken  Status = "broken"
	Unknown Status = "unknown"
	// NotApplicable means that none of the forbidden traffic has an end in the input's namespaces.
	NotApplicable Status = "not-applicable"
)

// Result is the verdict on a guardrail, with its reasons.
type Result struct {
	Status Status
	// Breaches has one entry for each cause, those that are sure first.
	Breaches []*Breach
}
