package importer

import (
	"cmp"
	"net/netip"
	"path"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// labelsIn gives a few words for each peer of a namespace's rules, by its code: as few as tell it from
// the others.
func (p *plan) labelsIn(n *namespace) map[string]string {
	peers := map[string]peer{}
	for _, r := range n.rules {
		if r.keepsOpen == "" {
			peers[r.from[0].code], peers[r.to[0].code] = r.from[0], r.to[0]
		}
	}
	uses := map[string]int{}
	for _, one := range peers {
		uses[p.label(n, one, false)]++
	}
	labels := map[string]string{anywherePeer.code: "anywhere"}
	for code, one := range peers {
		labels[code] = p.label(n, one, uses[p.label(n, one, false)] > 1)
	}
	return labels
}

func (p *plan) label(n *namespace, one peer, inFull bool) string {
	pods := selectorWords(one.pods, inFull)
	if w := p.byName[one.namespace].workloadFor(one); w != nil {
		pods = slug(w.name)
	} else if name := n.policyNamedAfter(one); name != "" && (inFull || appName(one.pods) == "") {
		pods = name
	}
	switch {
	case one.kind == anywhere:
		return "anywhere"
	case one.kind == addresses:
		return addressWords(one)
	case one.kind == podsAcross && selectsAll(one.namespaces):
		return cmp.Or(pods, "all-pods")
	case one.kind == podsAcross:
		return slug(selectorWords(one.namespaces, inFull), cmp.Or(pods, "namespaces"))
	case pods == "" || one.namespace != n.name && inFull:
		return slug(one.namespace, pods)
	}
	return pods
}

// policyNamedAfter gives the name of a policy that selects a peer, if it names those pods and nothing else.
func (n *namespace) policyNamedAfter(one peer) string {
	words := selectorWords(one.pods, false)
	for _, pol := range n.policies {
		name := slug(pol.name)
		if words != "" && strings.Contains("-"+name+"-", "-"+words+"-") && !policyWords.MatchString(name) &&
			podsOf(n.name, pol.spec.PodSelector).code == one.code {
			return name
		}
	}
	return ""
}

var policyWords = regexp.MustCompile(`\b(allow|deny|enable|policy|netpol|np|ingress|egress|to|from)\b`)

// nameKeys are the labels that usually name an application, the likeliest first.
var nameKeys = []string{"app.kubernetes.io/name", "app", "k8s-app", "name"}

func appName(selector metav1.LabelSelector) (name string) {
	for _, key := range nameKeys {
		name = cmp.Or(name, slug(selector.MatchLabels[key]))
	}
	return name
}

func selectorWords(selector metav1.LabelSelector, inFull bool) string {
	words := []string{appName(selector)}
	if words[0] != "" && !inFull {
		return words[0]
	}
	for _, key := range sortedKeys(selector.MatchLabels) {
		switch value, base := selector.MatchLabels[key], path.Base(key); {
		case (base == "part-of" || base == "managed-by") && len(selector.MatchLabels)+len(selector.MatchExpressions) > 1:
			// Many pods share these, so they say least.
		case slices.Contains([]string{"", "true", "yes", "enabled"}, value):
			words = append(words, slug(base))
		case value == "false" || value == "no":
			words = append(words, slug("not", base))
		default:
			words = append(words, slug(value))
		}
	}
	for _, e := range selector.MatchExpressions {
		base, _, _ := strings.Cut(path.Base(e.Key), ".")
		words = append(words, slug(map[metav1.LabelSelectorOperator]string{
			metav1.LabelSelectorOpIn: strings.Join(e.Values, "-or-"), metav1.LabelSelectorOpNotIn: "not-" + strings.Join(e.Values, "-or-"),
			metav1.LabelSelectorOpExists: "any-" + base, metav1.LabelSelectorOpDoesNotExist: "no-" + base,
		}[e.Operator]))
	}
	seen := names{}
	return shorten(slug(slices.DeleteFunc(words, func(word string) bool { return seen.take(word, "-") != word })...))
}

func addressWords(one peer) string {
	first := one.blocks[0]
	prefix := netip.MustParsePrefix(first.CIDR)
	words := slug(first.CIDR)
	switch {
	case prefix.Bits() == 0 && len(first.Except) > 0:
		return "outside"
	case prefix.Bits() == 0:
		return "any-address"
	case prefix.IsSingleIP():
		words = slug(prefix.Addr().String())
	}
	if len(one.blocks) > 1 {
		words = slug(words, "and-others")
	}
	return cmp.Or(words, "addresses")
}
