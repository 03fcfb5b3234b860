package lint

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/reach"
)

// checkPolicies finds what is wrong with a policy on its face.
func (l *linter) checkPolicies() {
	for _, p := range l.engine.Policies() {
		if p.Value != nil {
			l.checkValid(p)
			l.checkName(p)
			l.checkTypes(p)
		}
	}
	for entry := range l.entries() {
		l.checkEmpty(entry)
	}
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

func (l *linter) checkValid(p *reach.Policy) {
	spec := p.Value.Spec
	if len(p.Object.Gaps) > 0 {
		spec = knownPart(p)
	}
	var problems apicheck.Problems
	problems.NetworkPolicy(&spec)
	for _, problem := range problems {
		summary, fix, _ := strings.Cut(problem, "; ")
		l.report(invalidPolicy, objectSubject(p.Object), listIndex.ReplaceAllString(quotedOrNumber(summary), ""),
			"%s; %s", summary, cmp.Or(fix, "mend the value, or the API server refuses the whole policy"))
	}
}

var valueInMessage = regexp.MustCompile(`^[^:]*:|"[^"]*"|\d[\d.:/a-f-]*`)

// quotedOrNumber keeps the place and the values of a message, so that an id outlives its wording.
func quotedOrNumber(message string) string {
	return strings.Join(valueInMessage.FindAllString(message, -1), " ")
}

// knownPart gives a policy's spec with whatever is unknown made harmless.
func knownPart(p *reach.Policy) networkingv1.NetworkPolicySpec {
	spec := *p.Value.Spec.DeepCopy()
	if _, gap := p.Object.GapAt("spec.podSelector"); gap {
		spec.PodSelector.Reset()
	}
	if _, gap := p.Object.GapAt("spec.policyTypes"); gap {
		spec.PolicyTypes = nil
	}
	for i := range spec.Ingress {
		if _, _, known := written(p.Entries[reach.Ingress][i]); !known {
			spec.Ingress[i].Reset()
		}
	}
	for i := range spec.Egress {
		if _, _, known := written(p.Entries[reach.Egress][i]); !known {
			spec.Egress[i].Reset()
		}
	}
	return spec
}

func (l *linter) checkName(p *reach.Policy) {
	for _, earlier := range p.Object.Replaced {
		// A plan or a live dump may well differ from a configuration: that is one policy at two times.
		if earlier.Input.Format != p.Object.Input.Format || len(earlier.Gaps)+len(p.Object.Gaps) > 0 ||
			equality.Semantic.DeepEqual(earlier.Value.(*networkingv1.NetworkPolicy).Spec, p.Value.Spec) {
			continue
		}
		at, _ := reach.PlaceOf(earlier)
		f := l.report(duplicateName, objectSubject(p.Object), "", "has the name of another policy, so only one of them can exist; give each its own name")
		f.Related = []Related{{at, "the other policy"}}
	}
}

func (l *linter) checkTypes(p *reach.Policy) {
	spec := &p.Value.Spec
	for _, d := range reach.Directions {
		if len(p.Entries[d]) > 0 && p.Governs[d] == reach.No {
			l.report(ignoredRules, objectSubject(p.Object), d.String(),
				"has %s rules, which are ignored because policyTypes leaves out %s; add it, or remove the rules", d, d.PolicyType())
		}
	}
	if _, gap := p.Object.GapAt("spec.policyTypes"); gap || len(spec.PolicyTypes) > 0 || len(spec.Egress) == 0 || len(p.Entries[reach.Ingress]) > 0 {
		return
	}
	f := l.report(implicitTypes, objectSubject(p.Object), "",
		"has egress rules and no policyTypes, so it closes ingress too; write policyTypes: [Egress], or [Ingress, Egress] if that is meant")
	closedAnyway := slices.ContainsFunc(l.in(p.Namespace).policies, func(other *reach.Policy) bool {
		return other != p && other.Governs[reach.Ingress] == reach.Yes && other.Selects.Pods.IsEverything()
	})
	if closedAnyway || spec.Ingress != nil {
		f.Severity = Note
	}
}

var (
	saysDeny  = regexp.MustCompile(`(^|[-.])(deny|block|isolate|isolation|restrict|lockdown|drop)([-.]|$)`)
	saysAllow = regexp.MustCompile(`(^|[-.])(allow|enable|open|public|permit)([-.]|$)`)
)

// checkEmpty goes by what else the input says of the intent: an empty rule is also the only way to
// allow everything.
func (l *linter) checkEmpty(entry *reach.Entry) {
	p := entry.Policy
	if !entry.Ports.Sure.IsAll() || !slices.ContainsFunc(entry.Peers, func(peer reach.Peer) bool { return peer.Anywhere }) ||
		byRule(entry) || baselineOf(p) != "" {
		return
	}
	allows := saysAllow.MatchString(p.Name)
	denies := saysDeny.MatchString(p.Name) && !allows
	if entry.Direction == reach.Egress {
		if denies && len(p.Entries[reach.Ingress]) == 0 && !strings.Contains(p.Name, "ingress") {
			l.report(emptyRule, entrySubject(entry), "egress", "is empty, which lets everything out, though the name says otherwise; to deny, remove the rule and keep Egress in policyTypes")
		}
		return
	}
	f := l.report(emptyRule, entrySubject(entry), "ingress",
		"is empty, which lets everything in, on every port; to deny, remove the rule, and to allow, name the peers or the ports")
	if targets := l.workloads(p.Selects); !denies && (allows || len(targets) > 0 && all(targets, l.isPublic)) {
		f.Severity = Note
	}
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}
