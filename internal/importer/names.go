package importer

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// names holds the names that are taken in one scope.
type names map[string]bool

// take gives the name, or the first of name-2, name-3 and so on that is free.
func (taken names) take(name, separator string) string {
	free := name
	for i := 2; taken[free]; i++ {
		free = fmt.Sprint(name, separator, i)
	}
	taken[free] = true
	return free
}

// backendID is the id that CDKTF gives a stack's backend.
const backendID = "backend"

// id gives a construct's id: its name, or if that is taken, its name and what it is.
func (taken names) id(name, what string) string {
	if taken[name] {
		name += "-" + what
	}
	return taken.take(name, "-")
}

// nameAll names the rules, and gives an id to every construct of each namespace.
func (p *plan) nameAll() {
	claimed := p.claimedNames()
	for _, n := range p.namespaces {
		ids := names{backendID: true, "paddock-dns": true, "paddock-default-deny": true, "paddock-allow-dns": true}
		for _, w := range n.workloads {
			w.id = ids.id(w.name, "pods")
		}
		policyNames := names{}
		for _, pol := range n.policies {
			policyNames[pol.name] = pol.live
		}
		for _, kept := range n.kept {
			if !kept.adopt {
				kept.name = policyNames.take(kept.name, "-")
				claim(claimed, n.name, kept.name)
			}
			kept.id = ids.id(kept.name, "policy")
		}
		maps.Copy(ids, claimed[n.name])
		n.nameRules(p.labelsIn(n), ids)
	}
}

// claimedNames gives, by namespace, the rule names whose policies would have a live policy's name. The
// new policies are created while the old still exist.
func (p *plan) claimedNames() map[string]names {
	claimed := map[string]names{}
	for _, n := range p.namespaces {
		for _, pol := range n.policies {
			claim(claimed, n.name, pol.name)
		}
	}
	return claimed
}

// claim reads a policy's name as [<rule's namespace>.]<rule>-<direction>[.<pods>].
func claim(claimed map[string]names, namespace, policyName string) {
	for part := range strings.SplitSeq(policyName, ".") {
		for _, d := range directions {
			if rule, ok := strings.CutSuffix(part, "-"+lower(d)); ok {
				if claimed[namespace] == nil {
					claimed[namespace] = names{}
				}
				claimed[namespace][rule] = true
			}
		}
		namespace = part
	}
}

func (n *namespace) nameRules(labels map[string]string, ids names) {
	// The rule with both sides gets the plainest name.
	slices.SortStableFunc(n.rules, func(a, b *rule) int { return cmp.Compare(a.only, b.only) })
	for _, r := range n.rules {
		from, to := labels[r.from[0].code], labels[r.to[0].code]
		switch {
		case r.keepsOpen == ingress:
			to = "other-pods"
		case r.keepsOpen == egress:
			from = "other-pods"
		case r.to[0].kind == anywhere && isDNS(r.ports):
			to = "dns"
		}
		name := shorten(from + "-to-" + to)
		if r.keepsOpen == "" && r.from[0].code == r.to[0].code {
			name = "within-" + from
		}
		switch {
		case ids[name] && r.only != "":
			name += "-" + lower(r.only) + "-only"
		case ids[name]:
			name = "allow-" + name
		}
		r.name = ids.take(name, "-")
	}
	slices.SortStableFunc(n.rules, func(a, b *rule) int {
		return cmp.Or(cmp.Compare(a.keepsOpen, b.keepsOpen), cmp.Compare(a.name, b.name))
	})
}

// slug joins words into something that may be part of a Kubernetes name.
func slug(words ...string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(strings.Join(words, "-")), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	}), "-")
}

// shorten leaves room in a name for what this package and package kube add to it.
func shorten(name string) string {
	return strings.TrimRight(name[:min(len(name), 120)], "-.")
}

func lower(d direction) string { return strings.ToLower(string(d)) }

func isNamespaceName(name string) bool { return len(validation.IsDNS1123Label(name)) == 0 }

// fileIdentifiers are those that the generated file may use for itself.
var fileIdentifiers = []string{
	"app", "stack", "main", "init", "declare", "log", "cdktf", "kube", "corev1", "metav1", "networkingv1", "intstr",
}

// identifier gives a free Go name for some words. A word that Go or the file has taken gets a suffix.
func (taken names) identifier(words, suffix string) string {
	var name string
	for i, word := range strings.Split(slug(words), "-") {
		switch {
		case i == 0:
			name = word
		case slices.Contains([]string{"api", "db", "dns", "grpc", "http", "id", "ip", "ui", "csi", "sql", "url"}, word):
			name += strings.ToUpper(word)
		default:
			name += strings.ToUpper(word[:1]) + word[1:]
		}
	}
	switch {
	case name == "" || name[0] <= '9':
		name = strings.ToLower(suffix) + name
	case token.IsKeyword(name) || types.Universe.Lookup(name) != nil || slices.Contains(fileIdentifiers, name) || taken[name]:
		name += suffix
	}
	return taken.take(name, "")
}
