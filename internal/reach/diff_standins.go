package reach

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// StandIns gives the difference for pods that policies select but the input does not hold, as when one
// project has the policies and Helm the workloads. One pod with the fewest labels stands in for each such
// selector. Its connections are those with addresses, and all its peers count as exposure.
func (d *Difference) StandIns() *Difference {
	standIns := &Difference{Before: d.Before, After: d.After, pairOf: map[*Workload]*pair{}}
	seen := map[string]bool{}
	for _, policy := range slices.Concat(d.Before.policies, d.After.policies) {
		set := policy.Selects
		if len(set.members) > 0 || policy.Assumed != "" {
			continue
		}
		labels := fewestLabels(set)
		if id := podName(set.Namespace, labels); !seen[id] {
			seen[id] = true
			p := &pair{before: d.Before.standIn(set.Namespace, labels), after: d.After.standIn(set.Namespace, labels)}
			standIns.pairs, standIns.pairOf[p.before], standIns.pairOf[p.after] = append(standIns.pairs, p), p, p
		}
	}
	slices.SortFunc(standIns.pairs, func(a, b *pair) int { return strings.Compare(a.after.id, b.after.id) })
	return standIns
}

func (e *Engine) standIn(namespace string, labels map[string]string) *Workload {
	w := e.Pod(namespace, labels, anyPort)
	w.isStandIn = true
	return w
}

// fewestLabels gives labels that the set's pod selector matches, if any can.
func fewestLabels(set *PodSet) map[string]string {
	labels := map[string]string{}
	for _, r := range set.Pods.Requirements {
		accepted := set.region().on(axis{key: r.Key})
		switch {
		case r.Operator != metav1.LabelSelectorOpIn && r.Operator != metav1.LabelSelectorOpExists || accepted.isEmpty():
		case hasUnknownValue(r):
			labels[r.Key] = unknownText
		case accepted.allBut:
			// No selector can list this, for it is no valid value.
			labels[r.Key] = "*"
		default:
			labels[r.Key] = accepted.listed[0]
		}
	}
	return labels
}
