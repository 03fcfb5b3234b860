package inventory

import (
	"fmt"

	"github.com/paddock-cdk/paddock/internal/inventory/link"
	"github.com/paddock-cdk/paddock/internal/reach"
)

// addConnections gives each workload what it reaches and what reaches it.
func (c *Cluster) addConnections() {
	links := map[*reach.Workload][2][]link.Link{}
	for _, l := range c.Network.Links {
		for d, w := range [...]*reach.Workload{reach.Ingress: l.To.Workload, reach.Egress: l.From.Workload} {
			own := links[w]
			own[d] = append(own[d], l)
			links[w] = own
		}
	}
	for _, w := range c.Network.Engine.Workloads() {
		instance := c.Of(w)
		// Policies know a workload by its pods' labels.
		attribute := "labels"
		if instance.Object != nil {
			_, at := PodOf(instance.Object)
			attribute = instance.attribute(at + "metadata.labels")
		}
		for _, side := range []struct {
			relation  Relation
			direction reach.Direction
		}{{Reaches, reach.Egress}, {ReachedBy, reach.Ingress}} {
			for _, l := range links[w][side.direction] {
				instance.Facts = append(instance.Facts, c.connection(Fact{Relation: side.relation, Attribute: attribute}, l))
			}
			if len(links[w][side.direction]) == 0 {
				instance.Facts = append(instance.Facts, Fact{Relation: side.relation, State: Absent, Attribute: attribute})
			}
		}
	}
}

func (c *Cluster) connection(fact Fact, l link.Link) Fact {
	fact.State = External
	far := l.To
	if fact.Relation == ReachedBy {
		far = l.From
	}
	switch {
	case far.Workload != nil:
		fact = fact.on(c.Of(far.Workload))
	case far.Pods != nil:
		fact.Pods = far.Pods.String()
	case far.Anywhere:
		fact.Anywhere = true
	default:
		for _, r := range far.Addresses.Ranges() {
			fact.Addresses = append(fact.Addresses, r.String())
		}
	}
	if l.Unknown {
		fact.State, fact.Reason = Indeterminate, c.Network.Doubt(l)
	}
	fact.Ports = &l.Ports
	for _, port := range l.NamedPorts {
		fact.NamedPorts = append(fact.NamedPorts, port.String())
	}
	for _, cause := range c.Network.Causes(l) {
		if entry := cause.Entry; entry != nil && entry.Policy.Object != nil {
			policy := c.byObject[entry.Policy.Object]
			fact.Via = append(fact.Via, Via{policy.ID, policy.attribute(fmt.Sprintf("spec.%s[%d]", entry.Direction, entry.Index))})
		}
	}
	return fact
}
