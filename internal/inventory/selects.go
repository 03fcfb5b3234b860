package inventory

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// selects gives a fact for each workload that a selector holds or may hold. A nil selector holds none.
func (c *Cluster) selects(instance *Instance, field string, selector *metav1.LabelSelector) (facts []Fact) {
	if gap, ok := instance.gapAt(field); ok {
		return []Fact{instance.unknownAt(Selects, gap)}
	}
	fact := Fact{Relation: Selects, State: Absent, Attribute: instance.attribute(field)}
	if selector == nil {
		return []Fact{fact}
	}
	if instance.Namespace == "" {
		fact.State, fact.Reason = Indeterminate, "the instance's own namespace is unknown"
		return []Fact{fact}
	}

	set := &reach.PodSet{Namespace: instance.Namespace, Pods: reach.NewSelector(selector)}
	var workloads []*reach.Workload
	if policy := c.policies[instance.Object]; policy != nil {
		workloads = c.Network.Members(policy.Selects)
	} else {
		workloads = slices.Concat(c.workloads[instance.Namespace], c.workloads[tfblock.UnknownText])
	}
	for _, w := range workloads {
		switch found := fact.on(c.Of(w)); set.Matches(w) {
		case reach.Yes:
			facts = append(facts, found)
		case reach.Maybe:
			found.State, found.Reason = Indeterminate, "the namespace or the labels of the target's pods are not all known"
			facts = append(facts, found)
		}
	}
	if len(facts) > 0 {
		return facts
	}
	fact.State, fact.Pods = External, set.String()
	if other := c.mightBe(unknownConcept, instance.Namespace, ""); other != nil {
		fact.State, fact.Reason = Indeterminate, "it may be "+other.ID+", which is not wholly known"
	}
	return []Fact{fact}
}
