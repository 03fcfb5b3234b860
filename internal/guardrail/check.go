package guardrail

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

// inquiry gathers the breaches of one guardrail.
type inquiry struct {
	*question
	guardrail Guardrail
	byCause   map[string]*Breach
}

// Check finds everything that lets a guardrail's traffic through, or may.
func (j *Judge) Check(g Guardrail) Result {
	q := &inquiry{j.ask(g.Forbid, g.Except), g, map[string]*Breach{}}
	if !q.applies() {
		return Result{Status: NotApplicable}
	}
	q.tryAll()
	if q.overflow {
		q.byCause[overflowCause] = &Breach{
			Cause: overflowCause, Unknown: true, Position: g.Position, Subject: "guardrail " + g.Name, Construct: g.Construct,
			Doubts: []string{fmt.Sprintf("the selectors leave room for more than %d kinds of pod that the input does not hold", maxSupposed)},
			Effect: "may miss traffic", Fix: "add the workloads to the input",
		}
	}
	result := Result{Status: Holds, Breaches: slices.SortedFunc(maps.Values(q.byCause), func(a, b *Breach) int {
		return cmp.Or(cmp.Compare(b.verdict(), a.verdict()), cmp.Compare(a.Cause, b.Cause))
	})}
	if len(result.Breaches) > 0 {
		result.Status = map[bool]Status{false: Broken, true: Unknown}[result.Breaches[0].Unknown]
	}
	return result
}

func (q *inquiry) tryAll() {
	// Among the input's own workloads the engine finds what connects without trying every pair.
	var own [2]map[*reach.Workload]*end
	var others [2][]*end
	var groups [2]reach.Group
	for _, d := range reach.Directions {
		own[d] = map[*reach.Workload]*end{}
		for _, e := range q.ends[d] {
			if e.real != nil && e.real == e.Workload {
				own[d][e.real] = e
			} else {
				others[d] = append(others[d], e)
			}
		}
		groups[d].Has = func(w *reach.Workload) bool { return own[d][w] != nil }
	}
	for c := range q.engine.ConnectionsAmong(groups[reach.Egress], groups[reach.Ingress]) {
		q.weigh(own[reach.Egress][c.From.Workload], own[reach.Ingress][c.To.Workload], c)
	}
	for _, from := range q.ends[reach.Egress] {
		destinations := q.ends[reach.Ingress]
		if own[reach.Egress][from.Workload] != nil {
			destinations = others[reach.Ingress]
			if itself := own[reach.Ingress][from.Workload]; itself != nil {
				q.try(from, itself)
			}
		}
		for _, to := range destinations {
			q.try(from, to)
		}
	}
	q.tryHostNetwork()
}

func (q *inquiry) try(from, to *end) {
	if judged(from, to) != reach.No {
		for _, c := range q.engine.Between(from.Endpoint, to.Endpoint) {
			q.weigh(from, to, c)
		}
	}
}

// weigh records a connection if the guardrail forbids any of it.
func (q *inquiry) weigh(from, to *end, c reach.Connection) {
	forbidden := q.ports(from, to)
	if c.Ports = c.Ports.Intersect(forbidden.Possible); c.Ports.IsEmpty() {
		return
	}
	var doubts []string
	if sure := c.Ports.Intersect(forbidden.Sure); !sure.IsEmpty() {
		c.Ports = sure
	} else if !from.unlabelled && !to.unlabelled {
		doubts = append(doubts, "whether the guardrail covers it hangs on a value that the input does not give")
	}
	for _, e := range []*end{from, to} {
		switch {
		case e.unlabelled && (e.supposed != "" || !forbidden.Sure.Covers(c.Ports)):
			doubts = append(doubts, lacks+"the labels of namespace "+e.namespace())
		case e.Workload != nil && e.inside != reach.Yes && slices.Contains(q.guardrail.Elsewhere, e.Workload.Namespace):
			doubts = append(doubts, lacks+"the stack of namespace "+e.namespace())
		}
	}
	if judged(from, to) == reach.Maybe {
		doubts = append(doubts, "the name of a namespace is unknown")
	}
	q.blame(from, to, c, doubts)
}

// tryHostNetwork finds traffic that only the policies of a pod on the host network would stop. Most
// network plugins apply none to it.
func (q *inquiry) tryHostNetwork() {
	for _, d := range reach.Directions {
		for _, host := range q.ends[d] {
			if host.real == nil || host.real != host.Workload || !host.real.PodSpec().HostNetwork || host.real.Closed(d) == reach.No {
				continue
			}
			for _, far := range q.ends[opposite(d)] {
				from, to := host, far
				if d == reach.Ingress {
					from, to = far, host
				}
				if ports := q.unguarded(from, to, d); !ports.IsEmpty() {
					q.blameHostNetwork(host.real, from, to, ports)
					break
				}
			}
		}
	}
}

// unguarded gives the forbidden ports that nothing but one side stops.
func (q *inquiry) unguarded(from, to *end, d reach.Direction) portset.Set {
	forbidden := q.ports(from, to).Possible
	if forbidden.IsEmpty() || judged(from, to) == reach.No {
		return portset.Set{}
	}
	x := q.engine.Explain(from.Endpoint, to.Endpoint, forbidden)
	far := [...]reach.Side{reach.Ingress: x.Egress, reach.Egress: x.Ingress}[d]
	return forbidden.Intersect(far.Access.Possible).Subtract(x.Access.Possible)
}
