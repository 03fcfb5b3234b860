package guardrail

import (
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/record"
)

// Failure is a pair of ends that lacks some of the traffic that is required.
type Failure struct {
	// Problem is set when there is no verdict to explain.
	Problem     string
	Explanation reach.Explanation
}

// String gives the problem or the explanation.
func (f Failure) String() string {
	if f.Problem != "" {
		return f.Problem
	}
	return f.Explanation.String()
}

// Require is the opposite of Check: it wants all of some traffic to be surely allowed. It also reports
// whether any of the traffic is the input's to allow.
func (j *Judge) Require(traffic []record.Connection) (failures []Failure, applies bool) {
	q := j.ask(traffic, nil)
	for _, from := range q.ends[reach.Egress] {
		for _, to := range q.ends[reach.Ingress] {
			if judged(from, to) == reach.No || !sharesTraffic(from, to) {
				continue
			}
			if ports := q.ports(from, to).Possible; ports.IsEmpty() {
				failures = append(failures, Failure{Problem: to.describe() + " declares no port of that name"})
			} else if x := j.engine.Explain(from.Endpoint, to.Endpoint, ports); x.Verdict != reach.Allowed {
				failures = append(failures, Failure{Explanation: x})
			}
		}
	}
	if q.overflow {
		failures = append(failures, Failure{Problem: "unknown: the selectors leave room for too many kinds of pod to try"})
	}
	return failures, q.applies()
}

func sharesTraffic(from, to *end) bool {
	for i := range from.in {
		if min(from.in[i], to.in[i]) != reach.No {
			return true
		}
	}
	return false
}
