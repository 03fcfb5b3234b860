package lint

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/selectors"
)

// checkMatches reports a set that holds no workload, as far as the input can show that there is none.
func (l *linter) checkMatches(s subject, set *reach.PodSet, ofRule bool) {
	if len(l.workloads(set)) > 0 {
		return
	}
	report := func(format string, arguments ...any) *Finding {
		return l.report(unmatchedSelector, s, set.String(), format, arguments...)
	}
	pods, n := l.pods(set), l.in(set.Namespace)
	switch {
	case !pods.Possible() || !normal(set.Namespaces).Possible():
		report("asks for %s, which contradicts itself and matches nothing; all of a selector's conditions must hold at once", set)
	case set.Namespace == "":
		l.checkWideMatches(report, set, ofRule)
	case len(n.workloads)+len(n.policies) == 0 && n.recorded == nil && l.engine.Namespace(set.Namespace).Object == nil:
		for _, other := range l.engine.Namespaces() {
			if isTypo(set.Namespace, other.Name) {
				report("names the namespace %q, which the input does not hold; did you mean %q?", set.Namespace, other.Name)
				break
			}
		}
	case len(n.workloads) == 0 || pods.Matches(nil) || l.mayHoldPods() || l.isServed(set.Namespace, pods):
	default:
		if hint := nearestWorkload(pods, n.workloads); hint != "" {
			report("asks for %s, which matches no workload; %s", set, hint)
		} else if !n.ownedElsewhere() && !strings.HasPrefix(set.Namespace, "kube-") {
			fix := "mend the labels, or add to the input whatever makes those pods"
			if ofRule {
				fix = "mend the labels, or declare those pods as an ExistingWorkload"
			}
			if s.namespace == set.Namespace || l.engine.Namespace(set.Namespace).Object != nil {
				if !l.mayMakePods() && !hasOperatorsLabel(pods, n.workloads) {
					report("asks for %s, which matches no workload; %s", set, fix)
					return
				}
			}
			// The pods most likely exist, so once is enough.
			s = subject{name: "Namespace " + set.Namespace, namespace: s.namespace, position: s.position, object: s.object}
			report("has no workload with {%s}, which a policy asks for; %s", pods, fix).Severity = Note
		}
	}
}

// checkWideMatches is for a set that chooses namespaces by their labels. No input holds them all.
func (l *linter) checkWideMatches(report func(string, ...any) *Finding, set *reach.PodSet, ofRule bool) {
	var declared int
	var chosen []*reach.Workload
	hint := ""
	for _, n := range l.engine.Namespaces() {
		if set.Namespaces.Matches(n.Labels) != reach.No {
			chosen = append(chosen, l.in(n.Name).workloads...)
		} else if near := nearMiss(normal(set.Namespaces), n.Labels.Values); near != "" && hint == "" {
			hint = fmt.Sprintf("did you mean %s, as on namespace %s?", near, n.Name)
		}
		if n.Object != nil {
			declared++
		}
	}
	switch matched := set.Namespaces.IsEverything() || l.matchesNamespace(set); {
	case matched:
		if hint := nearestWorkload(l.pods(set), chosen); hint != "" {
			report("asks for %s, which matches no workload; %s", set, hint)
		}
	case hint != "":
		report("asks for namespaces with {%s}, and the input has none; %s", set.Namespaces, hint)
	case declared > 1 && !ofRule && normal(set.Namespaces).Values("kubernetes.io/metadata.name") == nil:
		report("asks for namespaces with {%s}, and the input has none; mend the labels, or add those namespaces to the input", set.Namespaces).Severity = Note
	}
}

// mayMakePods reports whether the input holds a Helm release or a custom resource, whose pods it cannot show.
func (l *linter) mayMakePods() bool {
	return len(l.engine.Cluster.Opaque) > 0 || slices.ContainsFunc(l.model.Uninterpreted, func(u load.Uninterpreted) bool {
		if u.Terraform {
			return u.Name == "helm_release" || strings.HasSuffix(u.Name, "_manifest")
		}
		return strings.Contains(u.Name, ".") && (!strings.HasSuffix(u.Name, ".k8s.io") || strings.HasPrefix(u.Name, "CustomResourceDefinition."))
	})
}

// hasOperatorsLabel reports whether a selector asks for a vendor's label that no workload has. Operators
// put those on the pods that they make.
func hasOperatorsLabel(pods selectors.Selector, workloads []*reach.Workload) bool {
	return slices.ContainsFunc(pods.Keys(), func(key string) bool {
		return strings.Contains(key, ".") && !strings.HasPrefix(key, "app.kubernetes.io/") && all(workloads, func(w *reach.Workload) bool {
			_, has := w.Labels().Values[key]
			return !has
		})
	})
}

func nearestWorkload(pods selectors.Selector, workloads []*reach.Workload) string {
	for _, w := range workloads {
		if near := nearMiss(pods, w.Labels().Values); near != "" {
			return fmt.Sprintf("did you mean %s, as on %s?", near, w)
		}
	}
	return ""
}

// nearMiss gives the one label by which a selector misses some labels, if it looks like a slip: a
// misspelt value, or the right value under another key.
func nearMiss(selector selectors.Selector, labels map[string]string) string {
	for _, key := range selector.Keys() {
		for _, value := range selector.Values(key) {
			mended := maps.Clone(labels)
			if mended == nil {
				return ""
			}
			if mended[key] = value; !selector.Matches(mended) {
				continue
			}
			if own, has := labels[key]; has && isTypo(value, own) {
				return key + "=" + own
			} else if has {
				continue
			}
			for _, other := range slices.Sorted(maps.Keys(labels)) {
				if labels[other] == value && (isTypo(key, other) || slices.Contains(productKeys, key) && slices.Contains(productKeys, other)) {
					return other + "=" + value
				}
			}
		}
	}
	return ""
}

// isTypo is strict, since team-a and team-b, or web1 and web2, are rarely each other's slips.
func isTypo(given, meant string) bool {
	a, b := []byte(strings.ToLower(given)), []byte(strings.ToLower(meant))
	stem := func(text []byte) string {
		text = []byte(strings.TrimRight(string(text), "0123456789"))
		if n := len(text); n > 2 && text[n-2] == '-' {
			return string(text[:n-1])
		}
		return string(text)
	}
	switch {
	case given == meant || min(len(a), len(b)) < 3:
		return false
	case string(a) == string(b):
		return true
	case stem(a) == stem(b):
		return false
	}
	distance := levenshtein.Distance(string(a), string(b), nil)
	slices.Sort(a)
	slices.Sort(b)
	return distance == 1 && max(len(a), len(b)) > 3 || distance == 2 && string(a) == string(b)
}
