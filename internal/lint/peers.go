package lint

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/selectors"
)

// checkSelectors gives a selector at most one finding, the most telling.
func (l *linter) checkSelectors() {
	for _, p := range l.engine.Policies() {
		if p.Value == nil || !p.Selects.IsKnown() || baselineOf(p) != "" {
			continue
		}
		s, seen := objectSubject(p.Object), false
		for _, entry := range slices.Concat(p.Entries[0], p.Entries[1]) {
			if byRule(entry) {
				l.checkMatches(entrySubject(entry), p.Selects, true)
				seen = true
			}
		}
		if s.field = "podSelector"; !seen {
			l.checkMatches(s, p.Selects, false)
		}
	}
	for entry := range l.entries() {
		peers, _, _ := written(entry)
		for i, peer := range peers {
			set := entry.Peers[i].Pods
			if set == nil || !set.IsKnown() || len(l.workloads(set)) > 0 && peer.NamespaceSelector != nil || baselineOf(entry.Policy) != "" {
				continue
			}
			if !l.checkNamespaceLabel(entry, set) && !l.checkSplit(entry, peers, i) && !l.checkMissingNamespace(entry, peer, set) {
				l.checkMatches(entrySubject(entry), set, byRule(entry))
			}
		}
	}
}

// nameLabels are the keys that people take a namespace's name to have.
var nameLabels = []string{"name", "namespace", "metadata.name", "kubernetes.io/name", "kubernetes.io/metadata", "kubernetes.io/namespace"}

func (l *linter) checkNamespaceLabel(entry *reach.Entry, set *reach.PodSet) bool {
	if set.Namespaces.IsEverything() {
		return false
	}
	selector := normal(set.Namespaces)
	for _, key := range nameLabels {
		names := selector.Values(key)
		if len(names) == 0 || l.matchesNamespace(set) {
			continue
		}
		if all(names, func(name string) bool { return l.engine.Namespace(name).Object != nil }) {
			l.report(namespaceLabel, entrySubject(entry), set.String(),
				"chooses namespace %s by the label %q, which it does not have, and so matches nothing; use the label %s", list(names), key, corev1.LabelMetadataName)
			return true
		}
		f := l.report(namespaceLabel, entrySubject(entry), set.String(),
			"chooses namespace %s by the label %q, which Kubernetes does not set; use the label %s, which every namespace has", list(names), key, corev1.LabelMetadataName)
		f.Severity = Warning
		if slices.ContainsFunc(l.engine.Namespaces(), func(n *reach.Namespace) bool { return n.Labels.Values[key] == n.Name }) {
			f.Severity = Note // The label is a habit in this cluster.
		}
		return true
	}
	return false
}

func (l *linter) matchesNamespace(set *reach.PodSet) bool {
	return slices.ContainsFunc(l.engine.Namespaces(), func(n *reach.Namespace) bool { return set.Namespaces.Matches(n.Labels) != reach.No })
}

// checkSplit looks at a peer with only a pod selector, beside one with only a namespace selector. That is
// fine where the pods are in the policy's own namespace and the other peer means another.
func (l *linter) checkSplit(entry *reach.Entry, peers []networkingv1.NetworkPolicyPeer, i int) bool {
	own := entry.Peers[i].Pods
	if peers[i].NamespaceSelector != nil || own.Pods.IsEverything() || byRule(entry) {
		return false
	}
	for _, j := range []int{i - 1, i + 1} {
		if j < 0 || j >= len(peers) || peers[j].NamespaceSelector == nil || peers[j].PodSelector != nil || entry.Peers[j].Pods == nil {
			continue
		}
		whole, home := entry.Peers[j].Pods, l.engine.Namespace(own.Namespace)
		swallowed := (whole.Namespace == "" || whole.Namespace == home.Name) && whole.Namespaces.Matches(home.Labels) == reach.Yes
		if swallowed || !l.livesIn(own) {
			l.report(splitPeer, entrySubject(entry), whole.String()+" "+own.String(),
				"has the namespace selector and the pod selector as two peers, so it admits all of %s, and %s besides; "+
					"to admit only those pods of that namespace, put both selectors in one peer", whole, own)
			return true
		}
	}
	return false
}

// livesIn reports whether anything shows that a set's namespace has such pods: a workload, a Service, or
// a policy for them.
func (l *linter) livesIn(set *reach.PodSet) bool {
	pods := l.pods(set)
	return len(l.workloads(set)) > 0 || l.isServed(set.Namespace, pods) || slices.ContainsFunc(l.in(set.Namespace).policies, func(p *reach.Policy) bool {
		return p.Selects.IsKnown() && !p.Selects.Pods.IsEverything() && (l.pods(p.Selects).Implies(pods) || pods.Implies(l.pods(p.Selects)))
	})
}

func (l *linter) checkMissingNamespace(entry *reach.Entry, peer networkingv1.NetworkPolicyPeer, set *reach.PodSet) bool {
	if peer.NamespaceSelector != nil || l.pods(set).Matches(nil) || !l.pods(set).Possible() || l.livesIn(set) {
		return false
	}
	const fix = "; add a namespaceSelector to the same peer"
	s, pods := entrySubject(entry), l.pods(set)
	product := productOf(pods.Values)
	for _, w := range l.engine.Workloads() {
		if pods.Matches(w.Labels().Values) && (product != "" || len(l.in(set.Namespace).workloads) > 0) {
			f := l.report(missingNamespace, s, set.String(), "looks for {%s} in its own namespace, where there is none, and so misses %s"+fix, pods, w)
			if product == "" {
				f.Severity = Warning
			}
			return true
		}
	}
	if home := l.controllerHome(pods); home != "" && home != set.Namespace {
		l.report(missingNamespace, s, set.String(), "looks for {%s} in its own namespace, but that ingress controller runs in %s"+fix, pods, home)
		return true
	}
	if product == "" || isHomeOf(product, set.Namespace) || byRule(entry) {
		return false
	}
	l.report(missingNamespace, s, set.String(), "looks for {%s} in its own namespace, but %s usually runs in another"+fix, pods, product).Severity = Warning
	return true
}

// controllerHome gives the namespace in which an IngressClass says that such pods run.
func (l *linter) controllerHome(pods selectors.Selector) string {
	for _, class := range l.engine.Cluster.Record.IngressClasses {
		for _, peer := range class.Pods.Peers {
			names, own := selectors.Of(peer.NamespaceSelector).Values(corev1.LabelMetadataName), selectors.Of(peer.PodSelector)
			if len(names) == 1 && !own.IsEmpty() && (own.Implies(pods) || pods.Implies(own)) {
				return names[0]
			}
		}
	}
	return ""
}
