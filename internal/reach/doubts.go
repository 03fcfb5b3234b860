package reach

import (
	"fmt"
	"slices"

	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

// doubts names unknown values, each once.
type doubts []string

// doubts names the unknown values among those that decide some ports.
func (s Side) doubts(far Endpoint, ports portset.Set) []string {
	var found doubts
	if s.Workload.Closed(s.Direction) == Maybe {
		for _, p := range s.Policies {
			found.ofPolicy(p, s)
		}
	}
	for _, g := range s.Grants {
		if !g.Access.Possible.Overlaps(ports) {
			continue
		}
		found.ofPolicy(g.Entry.Policy, s)
		found.at(g.Entry.Policy.Object, place{gaps: g.Entry.gaps})
		if far.Workload != nil && g.Entry.Admits(far.Workload) == Maybe {
			found.ofLabels(far.Workload)
			if n := far.Workload.Pods[0].namespace; n.Name != unknownText && !n.Labels.isKnown() {
				found.add("the labels of namespace %s are not all known", n.Name)
			}
		}
		if _, destination := ends(s.Direction, s.Workload, far.Workload); destination != nil && len(g.Entry.Ports.Named) > 0 {
			found.ofPorts(destination)
		}
	}
	return found
}

func (d *doubts) add(format string, arguments ...any) {
	if doubt := fmt.Sprintf(format, arguments...); !slices.Contains(*d, doubt) {
		*d = append(*d, doubt)
	}
}

func (d *doubts) at(object *load.Object, places ...place) {
	for _, p := range places {
		for _, gap := range p.gaps {
			if object != nil {
				d.add("%s of %s is %s", gap.Field, object, gap.Reason)
			}
		}
	}
}

// ofPolicy is for whether a policy governs a side at all.
func (d *doubts) ofPolicy(p *Policy, s Side) {
	if p.Doubt != "" {
		d.add("policy %s may or may not exist: %s", p, p.Doubt)
	}
	if p.Object != nil {
		at := place{gaps: p.Object.Gaps}
		d.at(p.Object, at.field("metadata.namespace"), at.field("spec.podSelector"), at.field("spec.policyTypes"))
		if len(p.Value.Spec.PolicyTypes) == 0 && s.Direction == Egress && at.field("spec.egress").unknown() {
			d.at(p.Object, at.field("spec.egress"))
		}
	}
	if p.Selects.Matches(s.Workload) == Maybe {
		d.ofLabels(s.Workload)
	}
}

func (d *doubts) ofLabels(w *Workload) {
	var labels place
	if w.Object != nil {
		t, _ := templateOf(w.Object)
		labels = t.at.field("metadata.labels")
		d.at(w.Object, place{gaps: w.Object.Gaps}.field("metadata.namespace"), labels)
	}
	if len(labels.gaps) == 0 && !w.Labels().isKnown() {
		d.add("the labels of %s are not all known", w)
	}
}

func (d *doubts) ofPorts(w *Workload) {
	if slices.ContainsFunc(w.Ports(), func(port ContainerPort) bool {
		return port.Port == 0 || port.Name == unknownText || port.Protocol == unknownText
	}) {
		d.add("the ports of %s are not all known", w)
	}
}
