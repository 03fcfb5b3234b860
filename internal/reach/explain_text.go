package reach

import (
	"fmt"
	"slices"
	"strings"

	"github.com/paddock-cdk/paddock/internal/escape"
	"github.com/paddock-cdk/paddock/internal/reach/addrset"
	"github.com/paddock-cdk/paddock/internal/record"
)

// Short is String with a range of addresses in its shortest form, such as a CIDR.
func (e Endpoint) Short() string {
	if e.Workload != nil {
		return e.Workload.id
	}
	return addrset.Describe(e.Addresses)
}

// String gives the explanation for a person, on several lines, with no final newline.
func (x Explanation) String() string { return x.Text(Verdict.String) }

// Text is String with each verdict written by paint, which may colour it.
func (x Explanation) Text(paint func(Verdict) string) string {
	t := &lines{}
	t.addf("%s: %s -> %s on %s", raw(paint(x.Verdict)), x.From.Short(), x.To.Short(), portsPhrase(x))
	if sure := x.Access.Sure.Intersect(x.Ports); x.Verdict != Allowed && !sure.IsEmpty() {
		t.addf("  only %s is surely allowed", sure)
	}
	for _, side := range []Side{x.Egress, x.Ingress} {
		if side.Workload != nil {
			t.addf("\n%s of %s: %s", side.Direction, side.Workload, raw(paint(side.Verdict)))
			t.side(side)
			if side.Verdict == Denied && admitsInPart(x, side) {
				t.addf("  some of the addresses are not admitted; paddock list shows which are")
			}
		}
	}
	if x.Verdict == Denied && min(x.Egress.Verdict, x.Ingress.Verdict) != Denied {
		t.addf("\nEach side allows it for some of the pods, but no pair of pods has both.")
	}
	if rule := x.Suggestion(); rule != "" {
		t.addf("\nThis rule would allow it:\n\n  %s", raw(strings.ReplaceAll(rule, "\n", "\n  ")))
	}
	return strings.TrimSuffix(t.String(), "\n")
}

// admitsInPart reports whether a side's entries allow ports that the side does not, which for a range
// of addresses means that they cover only part of it.
func admitsInPart(x Explanation, s Side) bool {
	return (x.From.Workload == nil || x.To.Workload == nil) && slices.ContainsFunc(s.Grants, func(g Grant) bool {
		return !g.Access.Sure.Intersect(x.Ports).Subtract(s.Access.Possible).IsEmpty()
	})
}

func portsPhrase(x Explanation) string {
	if x.Ports.IsAll() {
		return "all ports"
	}
	return x.Ports.String()
}

// lines is text in which whatever came from the input stays on its line and controls no terminal.
type lines struct{ strings.Builder }

// raw is text of our own.
type raw string

func (t *lines) addf(format string, arguments ...any) {
	for i, argument := range arguments {
		if _, own := argument.(raw); !own {
			arguments[i] = escape.Terminal(fmt.Sprint(argument))
		}
	}
	fmt.Fprintf(t, format+"\n", arguments...)
}

// mostPolicies is how many policies a closed side names. A workload may have hundreds.
const mostPolicies = 5

func (t *lines) side(s Side) {
	switch closed := s.Workload.Closed(s.Direction); {
	case len(s.Policies) == 0:
		t.addf("  open: no policy selects it for %s", s.Direction)
	case closed == No:
		t.addf("  open: no policy selects some of its pods for %s", s.Direction)
	case s.Verdict != Allowed:
		closing := s.ClosedBy()
		for _, p := range closing[:min(len(closing), mostPolicies)] {
			t.addf("  %s by %s", [...]string{Maybe: "may be closed", Yes: "closed"}[closed], describePolicy(p))
			t.source(p.Source())
		}
		if len(closing) > mostPolicies {
			t.addf("  and by %s more", len(closing)-mostPolicies)
		}
	}
	for _, g := range s.Grants {
		t.grant(g, "allows")
	}
	if s.Verdict == Denied {
		for _, g := range s.Misses {
			t.grant(g, "allows only")
		}
		if len(s.Grants)+len(s.Misses) == 0 {
			t.addf("  no entry admits the %s", [...]string{Ingress: "source", Egress: "destination"}[s.Direction])
		}
	}
	for _, doubt := range s.Doubts {
		t.addf("  unknown because %s", doubt)
	}
}

// ClosedBy gives the policies that best explain why the side is closed: those with no entries, such as a
// default deny, if any surely applies, and otherwise all.
func (s Side) ClosedBy() (policies []*Policy) {
	for _, p := range s.Policies {
		if len(p.Entries[s.Direction]) == 0 && min(p.Governs[s.Direction], p.Selects.Matches(s.Workload)) == Yes {
			policies = append(policies, p)
		}
	}
	if len(policies) == 0 {
		return s.Policies
	}
	return policies
}

func (t *lines) grant(g Grant, verb string) {
	var effects []string
	if !g.Access.Sure.IsEmpty() {
		effects = append(effects, verb+" "+g.Access.Sure.String())
	}
	if unknown := g.Access.Unknown(); !unknown.IsEmpty() {
		effects = append(effects, "may allow "+unknown.String())
	}
	if len(effects) == 0 {
		var names []string
		for _, named := range g.Entry.Ports.Named {
			names = append(names, named.String())
		}
		effects = append(effects, "allows nothing: the destination declares no port "+strings.Join(names, " or "))
	}
	t.addf("  %s, %s[%s]: %s", describePolicy(g.Entry.Policy), g.Entry.Direction, g.Entry.Index, strings.Join(effects, ", and "))
	if rule, ok := g.Entry.Rule(); ok && rule.Description != "" {
		t.addf("    rule %s: %s", rule, rule.Description)
	} else if ok {
		t.addf("    rule %s", rule)
	}
	t.source(g.Entry.Source())
}

func describePolicy(p *Policy) string {
	switch {
	case p.Assumed != "":
		return fmt.Sprintf("the isolation (%s) recorded for the existing namespace %s", p.Assumed, readable(p.Namespace))
	case p.Position.Line > 0 && p.Object != nil && p.Object.Resource == nil:
		return fmt.Sprintf("policy %s (%s)", p, p.Position)
	}
	return "policy " + p.String()
}

func (t *lines) source(source record.Source) {
	if source.Path != "" {
		t.addf("    construct %s at %s", source.Path, source.At)
	}
}
