package guardrail

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/record"
	"github.com/paddock-cdk/paddock/internal/selectors"
)

// Unmatched describes each peer that names nothing that the input knows of: no workload, and nothing that
// a policy selects or admits. Such a peer is most likely misspelt. With strangers, one that lies outside
// the input's namespaces passes, unless its namespace is nearly one of them.
func (j *Judge) Unmatched(traffic []record.Connection, strangers bool) (problems []string) {
	for _, t := range compile(traffic) {
		for _, peer := range slices.Concat(t.peers[reach.Egress].pods, t.peers[reach.Ingress].pods) {
			if problem := j.unmatched(peer, strangers); problem != "" && !slices.Contains(problems, problem) {
				problems = append(problems, problem)
			}
		}
	}
	return problems
}

func (j *Judge) unmatched(peer podPeer, strangers bool) string {
	namespaces, pods := normal(peer.namespaces), normal(peer.pods)
	if !namespaces.Possible() || !pods.Possible() {
		return "a selector contradicts itself, and so matches nothing"
	}
	related := func(a, b selectors.Selector) bool { return !b.IsEmpty() && (a.Implies(b) || b.Implies(a)) }
	var names []string
	var admitted []shape
	found, held := false, false
	for name, n := range j.namespaces {
		if names = append(names, name); peer.namespaces.Matches(j.engine.Namespace(name).Labels) == reach.No {
			continue
		}
		found, held, admitted = true, held || n.held, slices.Concat(admitted, n.admitted[0], n.admitted[1])
		if slices.ContainsFunc(n.workloads, func(w *reach.Workload) bool { return peer.pods.Matches(w.Labels()) != reach.No }) ||
			slices.ContainsFunc(slices.Concat(n.selected[0], n.selected[1]), func(s selectors.Selector) bool { return related(pods, s) }) {
			return ""
		}
	}
	wide := slices.Concat(j.wide[0], j.wide[1])
	named := namespaces.Values(corev1.LabelMetadataName)
	switch {
	case !found && len(named) == 1:
		if hint := diag.DidYouMean(named[0], names); hint != "" || !strangers {
			return strings.TrimSuffix(fmt.Sprintf("the app neither declares nor names the namespace %q; %s", named[0], hint), "; ")
		}
	case !found && !strangers && !slices.ContainsFunc(wide, func(s shape) bool { return related(namespaces, s.namespaces) }):
		return fmt.Sprintf("no namespace and no policy of the app has the labels %s", namespaces)
	case !held || pods.IsEmpty() || strangers && len(named) == 0:
	case !slices.ContainsFunc(append(admitted, wide...), func(s shape) bool { return related(pods, s.pods) }):
		return fmt.Sprintf("no workload and no policy of the app has the labels %s%s", pods, map[bool]string{true: " in " + strings.Join(named, ", ")}[len(named) > 0])
	}
	return ""
}
