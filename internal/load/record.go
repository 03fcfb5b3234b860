package load

import (
	"fmt"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load/document"
	"github.com/paddock-cdk/paddock/internal/record"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

const recordAddress = "terraform_data." + record.RecordName

// readRecord reads what a Paddock stack declares. A state holds several when stacks are used as modules.
func (u *unit) readRecord(input any, where diag.Position) {
	if unknown, ok := input.(tfblock.Unknown); ok {
		u.warn(where, recordAddress, "the record is "+unknown.Reason+", so existing workloads, existing namespaces and guardrails are missing", "")
	}
	var r record.Record
	decoder := document.Decoder{UnknownLists: true}
	result := decoder.Decode(document.FromValue(input, where.Line), &r)
	for _, err := range result.Errors {
		u.fail(where, recordAddress, err.Summary, "synthesize the stack again")
	}
	if r.Version > record.Version {
		u.warn(where, recordAddress, fmt.Sprintf("the record has version %d, and this command knows version %d", r.Version, record.Version), "upgrade paddock")
	}
	for _, gap := range result.Gaps {
		gap.Attribute = "input." + gap.Field
		u.recordGaps = append(u.recordGaps, gap)
	}
	if u.record == nil {
		u.record = &r
		return
	}
	u.record.Clusters = append(u.record.Clusters, r.Clusters...)
	u.record.Namespaces = append(u.record.Namespaces, r.Namespaces...)
	u.record.ExistingWorkloads = append(u.record.ExistingWorkloads, r.ExistingWorkloads...)
	u.record.IngressClasses = append(u.record.IngressClasses, r.IngressClasses...)
	u.record.LeftSides = append(u.record.LeftSides, r.LeftSides...)
	u.record.Guardrails = append(u.record.Guardrails, r.Guardrails...)
}

// readSources reads the source map of a synthesized stack. It only adds detail, so a damaged one is passed over.
func (u *unit) readSources(root document.JSON) {
	for key, source := range root.Get("//", record.SourcesKey, "constructs").Members() {
		if u.sources == nil {
			u.sources = map[string]record.Source{}
		}
		u.sources[key] = record.Source{Path: source.Get("path").Text(), At: source.Get("at").Text()}
	}
}

// renameClusters gives the record that a plan starts from the names of the record that it leaves, so
// that naming a cluster does not look like moving everything to another.
func renameClusters(before, after *record.Record) {
	if before == nil || after == nil {
		return
	}
	now := map[string]string{}
	for _, namespace := range after.Namespaces {
		now[namespace.Name] = namespace.Cluster
	}
	renamed := map[string]string{}
	for _, namespace := range before.Namespaces {
		if name, ok := now[namespace.Name]; ok {
			renamed[namespace.Cluster] = name
		}
	}
	rename := func(name *string) {
		if to, ok := renamed[*name]; ok {
			*name = to
		}
	}
	for i := range before.Clusters {
		rename(&before.Clusters[i].Name)
	}
	for i := range before.Namespaces {
		rename(&before.Namespaces[i].Cluster)
	}
	for i := range before.IngressClasses {
		rename(&before.IngressClasses[i].Cluster)
	}
	for i := range before.LeftSides {
		rename(&before.LeftSides[i].Cluster)
	}
	for i := range before.Guardrails {
		rename(&before.Guardrails[i].Cluster)
	}
}
