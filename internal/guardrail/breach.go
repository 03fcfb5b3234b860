package guardrail

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
	"github.com/paddock-cdk/paddock/internal/record"
)

// Breach is one rule, policy or open namespace that lets forbidden traffic through, with an example.
type Breach struct {
	// Cause tells a guardrail's breaches apart, by names alone.
	Cause string
	// Unknown says that the traffic may or may not be let through, or forbidden. Doubts says why.
	Unknown bool
	Doubts  []string

	// Subject is the rule, policy or namespace at fault. Position is its Go line if Construct is set,
	// and else its place in the input, if it has one.
	Subject, Construct string
	Position           diag.Position
	// Address is the Terraform address of a policy at fault, or empty.
	Address string
	// Effect completes a sentence about the subject: "lets a reach b on 80/tcp".
	Effect, Fix string
	// Sides says what lets the example through at each of its ends.
	Sides []Step
	// Explanation is the engine's own account of the example.
	Explanation reach.Explanation
}

// Step is the part that one policy, or the lack of any, plays in a breach.
type Step struct {
	Position diag.Position
	Summary  string
}

// ToDecide says what to do about a breach that is unknown.
func (b *Breach) ToDecide() string {
	switch {
	case b.Cause == overflowCause || strings.HasPrefix(b.Cause, hostCause):
		return b.Fix
	case slices.ContainsFunc(b.Doubts, func(doubt string) bool { return strings.HasPrefix(doubt, lacks) }):
		return "add that to the input"
	}
	return "run paddock check on the plan, or on the state if the plan cannot tell"
}

const (
	overflowCause = "overflow"
	hostCause     = "host "
	// lacks starts a doubt that more input would settle.
	lacks = "the input lacks "
)

func (b *Breach) verdict() reach.Verdict {
	if b.Unknown {
		return reach.Unknown
	}
	return reach.Allowed
}

func (e *end) namespace() string { return load.Readable(e.Workload.Namespace) }

// blame files a forbidden connection under each of its causes, unless that has as good an example.
func (q *inquiry) blame(from, to *end, c reach.Connection, doubts []string) {
	unknown := c.Verdict == reach.Unknown || len(doubts) > 0
	file := func(cause string, unknown bool, ports portset.Set) *Breach {
		if known := q.byCause[cause]; known != nil && (unknown || !known.Unknown) {
			return nil
		}
		x := q.engine.Explain(c.From, c.To, ports)
		b := &Breach{Cause: cause, Unknown: unknown, Explanation: x, Sides: slices.Concat(steps(x.Egress, from), steps(x.Ingress, to))}
		if b.Effect = q.effect(from, to, c, ports, unknown); unknown {
			b.Doubts = slices.Concat(doubts, x.Egress.Doubts, x.Ingress.Doubts)
		}
		q.byCause[cause] = b
		return b
	}
	var grants []reach.Grant
	// With both ends open there is no entry to look for, and there may be a great many such pairs.
	if isClosed(c.From, reach.Egress) || isClosed(c.To, reach.Ingress) {
		grants = culprits(q.engine.Explain(c.From, c.To, c.Ports))
	}
	for _, g := range grants {
		ports, sure := c.Ports.Intersect(g.Access.Possible), c.Ports.Intersect(g.Access.Sure)
		if !sure.IsEmpty() {
			ports = sure
		}
		subject := g.Entry.Subject()
		if b := file(subject, unknown || sure.IsEmpty(), ports); b != nil {
			b.Subject, b.Fix = subject, fixFor(g.Entry)
			b.Position, b.Construct = g.Entry.Place()
			if object := g.Entry.Policy.Object; object != nil && object.Resource != nil {
				b.Address = object.Resource.Address
			}
		}
	}
	if len(grants) > 0 {
		return
	}
	open, d := to, reach.Ingress
	if to.inside < from.inside {
		open, d = from, reach.Egress
	}
	if b := file("open "+d.String()+" "+open.namespace(), unknown, c.Ports); b != nil {
		b.Subject, b.Effect = "Namespace "+open.namespace(), fmt.Sprintf("is open for %s, which %s", d, b.Effect)
		b.Fix = fmt.Sprintf("close it for %s, with its Isolation or a default-deny policy", d)
		b.Position, b.Construct = q.engine.PlaceOfNamespace(open.Workload.Namespace)
	}
}

func (q *inquiry) blameHostNetwork(w *reach.Workload, from, to *end, ports portset.Set) {
	c := reach.Connection{From: from.Endpoint, To: to.Endpoint}
	b := &Breach{
		Cause: hostCause + w.String(), Unknown: true, Subject: w.Subject(), Effect: q.effect(from, to, c, ports, true),
		Doubts: []string{"it runs on the host network, where most network plugins apply no policy"},
		Fix:    "take it off the host network, or give the guardrail an exception", Explanation: q.engine.Explain(c.From, c.To, ports),
	}
	b.Position, b.Construct = w.Place()
	q.byCause[b.Cause] = b
}

func (q *question) effect(from, to *end, c reach.Connection, ports portset.Set, unknown bool) string {
	// The connection's ranges of addresses are the ends' own, or narrower.
	source, destination := *from, *to
	source.Endpoint, destination.Endpoint = c.From, c.To
	verb := map[bool]string{false: "lets", true: "may let"}[unknown]
	return fmt.Sprintf("%s %s reach %s on %s", verb, source.describe(), destination.describe(), q.describePorts(ports, to))
}

func isClosed(e reach.Endpoint, d reach.Direction) bool {
	return e.Workload != nil && e.Workload.Closed(d) != reach.No
}

// culprits gives the grants of one side, all of which must go for the traffic to stop. It takes the side
// that names the far end more narrowly: a rule for all comers is less likely to be the mistake.
func culprits(x reach.Explanation) []reach.Grant {
	narrowness := func(side reach.Side) int {
		best := -1
		for _, g := range side.Grants {
			for _, peer := range g.Entry.Peers {
				switch {
				case peer.Anywhere || peer.Pods != nil && peer.Pods.Namespace == "" && peer.Pods.Namespaces.IsEverything() && peer.Pods.Pods.IsEverything():
					best = max(best, 0)
				case peer.Pods != nil && peer.Pods.Pods.IsEverything():
					best = max(best, 1)
				default:
					best = 2
				}
			}
		}
		return best
	}
	if narrowness(x.Egress) > narrowness(x.Ingress) {
		return x.Egress.Grants
	}
	return x.Ingress.Grants
}

func fixFor(entry *reach.Entry) string {
	if p := entry.Policy; p.Assumed != "" || p.Value != nil && p.Value.Annotations[record.BaselineAnnotation] == record.BaselineAllowAll {
		return "the namespace is Permissive, so move it to IsolationFull"
	}
	return "remove or narrow it, or give the guardrail an exception"
}

func steps(side reach.Side, e *end) (steps []Step) {
	if side.Workload == nil {
		return nil
	}
	for _, g := range side.Grants {
		at, _ := g.Entry.Place()
		summary := fmt.Sprintf("%s: policy %s, %s[%d]", side.Direction, g.Entry.Policy, side.Direction, g.Entry.Index)
		if rule, ok := g.Entry.Rule(); ok {
			summary += ", of rule " + rule.String()
		}
		steps = append(steps, Step{at, summary})
	}
	if len(steps) == 0 {
		why := map[bool]string{true: "the input holds no policy of its namespace"}[e.inside != reach.Yes]
		steps = append(steps, Step{Summary: fmt.Sprintf("%s: open for %s, since %s", side.Direction, e.describe(), cmp.Or(why, "no policy is known to select it"))})
	}
	return steps
}
