package load

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/record"
)

// assemble sorts the units' contents into clusters.
func (l *loader) assemble() (*Model, error) {
	d := newDirectory(l.units)
	var before []*unit
	planned := false
	for _, u := range l.units {
		before, planned = append(before, cmp.Or(u.before, u)), planned || u.before != nil
		// Placing everything once shows whether anything is adrift.
		for _, side := range u.sides() {
			for _, o := range side.objects {
				d.siteOf(side, o.Resource, o)
			}
			for _, o := range side.opaque {
				d.siteOf(side, o.Resource, nil)
			}
		}
	}
	warnings, err := d.settle(l.options.Cluster)
	if err != nil {
		return nil, err
	}
	m := d.model(l.units)
	m.Warnings = slices.Concat(m.Warnings, warnings, l.warnings).Sorted()
	if planned {
		m.Before = d.model(before)
		m.Before.Warnings = nil
	}
	return m, nil
}

func (d *directory) model(units []*unit) *Model {
	m := &Model{}
	builders := map[*site]*clusterBuilder{}
	for _, s := range d.sites {
		if s.merged == nil {
			builders[s] = &clusterBuilder{Cluster: &Cluster{Name: s.name}, index: map[objectKey]int{}}
			m.Clusters = append(m.Clusters, builders[s].Cluster)
		}
	}
	slices.SortFunc(m.Clusters, func(a, b *Cluster) int { return cmp.Compare(a.Name, b.Name) })
	uninterpreted := map[Uninterpreted]int{}
	for _, u := range units {
		m.Inputs = append(m.Inputs, u.input)
		m.Changes = append(m.Changes, u.changes...)
		for _, o := range u.objects {
			m.Warnings = append(m.Warnings, builders[d.siteOf(u, o.Resource, o)].add(o)...)
		}
		for _, o := range u.opaque {
			c := builders[d.siteOf(u, o.Resource, nil)]
			c.Opaque = append(c.Opaque, o)
			m.Warnings = append(m.Warnings, diag.Diagnostic{Position: o.Position, Subject: o.Resource.Address, Summary: "the manifest is " + o.Reason + ", so it may be any object"})
		}
		for key, count := range u.uninterpreted {
			uninterpreted[key] += count
		}
		d.shareRecord(u, builders)
	}
	for key, count := range uninterpreted {
		key.Count = count
		m.Uninterpreted = append(m.Uninterpreted, key)
	}
	slices.SortFunc(m.Uninterpreted, func(a, b Uninterpreted) int { return cmp.Compare(a.Name, b.Name) })
	for _, c := range m.Clusters {
		m.Warnings = append(m.Warnings, hostNetworkWarnings(c.Objects)...)
	}
	return m
}

// shareRecord gives each part of a stack's record to its cluster.
func (d *directory) shareRecord(u *unit, builders map[*site]*clusterBuilder) {
	if u.record == nil {
		return
	}
	touched := map[*clusterBuilder]bool{}
	// A part whose cluster has nothing else in the input, such as a guardrail in a stack of its own,
	// holds for all clusters if it names none.
	in := func(name string) (records []*record.Record) {
		for s, c := range builders {
			if own := d.byName[name]; own != nil && own.final() == s || own == nil && (name == "" || len(builders) == 1 && !s.declared) {
				touched[c], c.Record.Version = true, record.Version
				records = append(records, &c.Record)
			}
		}
		return records
	}
	clusterOf := map[string]string{}
	for _, cluster := range u.record.Clusters {
		for _, r := range in(cluster.Name) {
			r.Clusters = appendNew(r.Clusters, cluster, func(c record.Cluster) string { return c.Provider })
		}
	}
	for _, namespace := range u.record.Namespaces {
		clusterOf[namespace.Name] = namespace.Cluster
		for _, r := range in(namespace.Cluster) {
			r.Namespaces = appendNew(r.Namespaces, namespace, func(n record.Namespace) string { return n.Name })
		}
	}
	for _, workload := range u.record.ExistingWorkloads {
		for _, r := range in(clusterOf[workload.Namespace]) {
			r.ExistingWorkloads = appendNew(r.ExistingWorkloads, workload, func(w record.ExistingWorkload) string { return w.Name })
		}
	}
	for _, class := range u.record.IngressClasses {
		for _, r := range in(class.Cluster) {
			r.IngressClasses = appendNew(r.IngressClasses, class, func(c record.IngressClass) string { return c.Name })
		}
	}
	for _, side := range u.record.LeftSides {
		for _, r := range in(side.Cluster) {
			r.LeftSides = appendNew(r.LeftSides, side, func(s record.LeftSide) string { return s.Rule })
		}
	}
	for _, guardrail := range u.record.Guardrails {
		for _, r := range in(guardrail.Cluster) {
			r.Guardrails = appendNew(r.Guardrails, guardrail, func(g record.Guardrail) string { return g.Name })
		}
	}
	for c := range touched {
		c.RecordGaps = append(c.RecordGaps, u.recordGaps...)
		if c.Sources == nil && u.sources != nil {
			c.Sources = map[string]record.Source{}
		}
		maps.Copy(c.Sources, u.sources)
	}
}

// appendNew leaves out an item that is already there. The name spares most of the comparisons.
func appendNew[T any](list []T, item T, name func(T) string) []T {
	own := name(item)
	if slices.ContainsFunc(list, func(other T) bool { return name(other) == own && reflect.DeepEqual(other, item) }) {
		return list
	}
	return append(list, item)
}
