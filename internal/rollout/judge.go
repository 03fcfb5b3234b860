package rollout

import (
	"strings"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

// judge looks at one connection, for drops at its side in direction d, and for openings.
func (x *passage) judge(from, to end, d reach.Direction) {
	sides := [2]side{
		reach.Ingress: x.gates[to.pod][reach.Ingress].towards(reach.Ingress, from, to.pod),
		reach.Egress:  x.gates[from.pod][reach.Egress].towards(reach.Egress, to, to.pod),
	}
	before, after := mostOfBoth(sides, start, start, 0), mostOfBoth(sides, finish, finish, 0)
	own, pod := sides[d], [2]end{reach.Ingress: to, reach.Egress: from}[d].pod

	if kept := before.Intersect(after); !kept.IsEmpty() {
		for stage := firstStage; stage <= lastStage; stage++ {
			if dropped := kept.Subtract(own.least(stage)); !dropped.IsEmpty() {
				x.note(dropCause(own, pod.Namespace, stage, dropped), x.example(from, to, dropped))
				break
			}
		}
	}
	either := before.Union(after)
	for first := firstStage; first <= lastStage && !either.IsAll(); first += stagesPerHalf {
		if opened := mostOfBoth(sides, first, first+stagesPerHalf-1, 0).Subtract(either); !opened.IsEmpty() {
			if why, ok := openCause(own, sides[1-d], pod.Namespace, opened); ok {
				x.note(why, x.example(from, to, opened))
			}
			break
		}
	}
}

func (x *passage) example(from, to end, ports portset.Set) example {
	source, sourceWeight := x.title(from)
	destination, destinationWeight := x.title(to)
	return example{pair: source + " -> " + destination, ports: x.portsText(ports), weight: sourceWeight + destinationWeight}
}

// title names an end. Its weight is less the better it serves as an example.
func (x *passage) title(e end) (title string, weight int) {
	switch {
	case e.pod == nil:
		return e.address.String(), 3
	case e.pod.Name == x.probes.stranger:
		return x.probes.titles[e.pod.Name], 2
	case x.probes.madeUp[e.pod.Name]:
		return x.probes.titles[e.pod.Name], 1
	}
	return x.probes.titles[e.pod.Name], 0
}

// portsText gives made-up numbers back their names.
func (x *passage) portsText(ports portset.Set) string {
	if ports.IsAll() {
		return "on all ports"
	}
	var names []string
	rest := ports
	for _, port := range x.probes.namedPorts {
		if number := port.Access().Sure; ports.Overlaps(number) {
			names, rest = append(names, port.Name), rest.Subtract(number)
		}
	}
	if rest.IsEmpty() {
		return "on the port " + strings.Join(names, ", ")
	}
	return ports.String()
}
