package guardrail

import (
	"fmt"
	"slices"
	"strings"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
	"github.com/paddock-cdk/paddock/internal/record"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// question is some traffic less its exceptions, with every end that it may have.
type question struct {
	*Judge
	// traffic holds first what is asked about, and then the exceptions.
	traffic []traffic
	asked   int
	// ends is by the direction in which they see the traffic: Egress holds the sources.
	ends [2][]*end
	// standIns are the ports of each pod that the input does not hold. Their numbers mean nothing: they
	// let a name in one place meet the same name in another.
	standIns []reach.ContainerPort
	// overflow says that there were too many ends to try.
	overflow bool
}

// end is a workload, a pod that may exist, or a range of addresses.
type end struct {
	reach.Endpoint
	// real is the input's workload that the end is, or is a copy of.
	real *reach.Workload
	// in says, for each traffic, whether the end is among its peers. strictly is the same, with the
	// labels of a namespace that the input does not give taken as unknown.
	in, strictly []reach.Verdict
	// inside says whether the end lies in a namespace of the input.
	inside reach.Verdict
	// supposed holds the labels that its namespace is supposed to have, though the input does not say so.
	supposed string
	// unlabelled says that the input does not give the labels of its namespace.
	unlabelled bool
}

func (j *Judge) ask(about, except []record.Connection) *question {
	q := &question{Judge: j, traffic: compile(slices.Concat(about, except)), asked: len(about)}
	names := slices.Clone(j.portNames)
	for _, t := range q.traffic {
		names = withNames(names, t.ports.Named)
	}
	for i, named := range names {
		q.standIns = append(q.standIns, reach.ContainerPort{Name: named.Name, Protocol: named.Protocol, Port: int32(portset.Max - 2 - 2*(i%10_000))})
	}
	for _, d := range reach.Directions {
		q.gather(d)
	}
	return q
}

// judged says whether traffic between two ends is the input's to allow.
func judged(from, to *end) reach.Verdict {
	if from.supposed != to.supposed && from.Workload != nil && to.Workload != nil &&
		from.Workload.Namespace == to.Workload.Namespace && from.Workload.Namespace != anyNamespace {
		return reach.No // One namespace cannot have two sets of labels.
	}
	return max(from.inside, to.inside)
}

// ports gives those that the question is about between two ends.
func (q *question) ports(from, to *end) reach.Access {
	access := q.portsBy(from.in, to.in, to)
	if !access.Sure.IsEmpty() && (from.unlabelled || to.unlabelled) {
		access.Sure = access.Sure.Intersect(q.portsBy(from.strictly, to.strictly, to).Sure)
	}
	return access
}

func (q *question) portsBy(from, to []reach.Verdict, destination *end) (access reach.Access) {
	for i, t := range q.traffic {
		holds := min(from[i], to[i])
		if holds == reach.No {
			continue
		}
		ports := t.ports.At(destination.Workload)
		if holds == reach.Maybe {
			ports.Sure = portset.Set{}
		}
		if i < q.asked {
			access = reach.Access{Sure: access.Sure.Union(ports.Sure), Possible: access.Possible.Union(ports.Possible)}
		} else {
			access = reach.Access{Sure: access.Sure.Subtract(ports.Possible), Possible: access.Possible.Subtract(ports.Sure)}
		}
	}
	return access
}

// applies reports whether any of the traffic asked about is the input's to allow.
func (q *question) applies() bool {
	for i := range q.asked {
		var inside [2]reach.Verdict
		var present [2]bool
		for _, d := range reach.Directions {
			for _, e := range q.ends[d] {
				if e.in[i] != reach.No {
					present[d], inside[d] = true, max(inside[d], e.inside)
				}
			}
		}
		if present[0] && present[1] && max(inside[0], inside[1]) != reach.No {
			return true
		}
	}
	return false
}

// describe gives an end in words.
func (e *end) describe() string {
	w := e.Workload
	switch {
	case w == nil:
		return e.Short()
	case e.real != nil:
		return e.real.String()
	}
	pods := "any pod"
	if len(w.Labels().Values) > 0 {
		pods = "a pod labelled " + strings.Trim(w.Name, "{}")
	}
	switch {
	case w.Namespace == tfblock.UnknownText:
		return pods + " in a namespace whose name is unknown"
	case w.Namespace != anyNamespace:
		return pods + " in " + w.Namespace
	case e.supposed != "":
		return fmt.Sprintf("%s in a namespace labelled %s", pods, e.supposed)
	}
	return pods + " in another namespace"
}

// describePorts gives ports in words, with each stand-in by its name.
func (q *question) describePorts(ports portset.Set, to *end) string {
	if ports.IsAll() {
		return "all ports"
	}
	var parts []string
	for _, r := range ports.Ranges() {
		text := r.String()
		for _, standIn := range q.standIns {
			if to.Workload != nil && to.real == nil && r == (portset.Range{Protocol: standIn.Protocol, First: standIn.Port, Last: standIn.Port}) {
				text = reach.NamedPort{Name: standIn.Name, Protocol: standIn.Protocol}.String()
			}
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, ", ")
}
