package rollout

import (
	"slices"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/record"
)

// passage is an apply as its probes meet it.
type passage struct {
	probes *probes
	// engine holds the probes, and every version of every policy at once.
	engine *reach.Engine
	gates  map[*reach.Workload]*[2]gate
	findings
}

// passingStates warns of connections that the apply may drop or open only for a moment.
func (p *plan) passingStates() diag.List {
	steps := p.steps()
	if !slices.ContainsFunc(steps, (*step).changes) {
		return nil
	}
	arrange(steps)
	before, after := reach.New(p.before), reach.New(p.after)
	x := p.newPassage(steps, p.probes(before, after))
	x.judgeAll()
	return append(x.warnings(), relabellings(before, after, steps)...)
}

func (p *plan) newPassage(steps []*step, all *probes) *passage {
	cluster := &load.Cluster{Objects: all.loaded(), Record: record.Record{Namespaces: slices.Clone(p.after.Record.Namespaces)}}
	for _, n := range p.before.Record.Namespaces {
		// The owner of an existing namespace keeps it closed when the stack stops speaking of it.
		if n.Existing && !slices.ContainsFunc(cluster.Record.Namespaces, func(later record.Namespace) bool { return later.Name == n.Name }) {
			cluster.Record.Namespaces = append(cluster.Record.Namespaces, n)
		}
	}
	for _, object := range p.after.Objects {
		if object.Kind == "Namespace" {
			cluster.Objects = append(cluster.Objects, object)
		}
	}
	stepOf := map[*load.Object]*step{}
	for _, s := range steps {
		for _, version := range []*load.Object{s.old, s.new} {
			if version != nil && stepOf[version] == nil {
				stepOf[version], cluster.Objects = s, append(cluster.Objects, version)
			}
		}
	}
	x := &passage{probes: all, engine: reach.New(cluster), gates: map[*reach.Workload]*[2]gate{nil: {}}}
	for _, pod := range x.engine.Workloads() {
		x.gates[pod] = &[2]gate{newGate(pod.Policies(reach.Ingress), reach.Ingress, stepOf), newGate(pod.Policies(reach.Egress), reach.Egress, stepOf)}
	}
	return x
}

func newGate(policies []*reach.Policy, d reach.Direction, stepOf map[*load.Object]*step) gate {
	g := gate{policies: map[*load.Object]*reach.Policy{}}
	for _, policy := range policies {
		version, s := policy.Object, stepOf[policy.Object]
		if s == nil {
			// The baseline of an existing namespace has no object.
			version = new(load.Object)
			s = &step{old: version, new: version}
		}
		g.policies[version] = policy
		if !slices.Contains(g.steps, s) {
			g.steps, g.changes = append(g.steps, s), g.changes || s.changes()
		}
		if !s.changes() && slices.ContainsFunc(policy.Entries[d], allowsEverything) {
			// Beneath an allow-all that stays, nothing else matters.
			return gate{}
		}
	}
	return g
}

func allowsEverything(entry *reach.Entry) bool {
	return entry.Peers[0].Anywhere && entry.Ports.Sure.IsAll()
}

// judgeAll judges each connection that a changing gate could treat differently from a stranger's.
func (x *passage) judgeAll() {
	members := map[*reach.PodSet][]*reach.Workload{}
	var others []end
	for _, pod := range x.engine.Find(x.probes.stranger) {
		others = append(others, end{pod: pod})
	}
	for _, address := range x.probes.addresses {
		others = append(others, end{address: address})
	}
	for _, pod := range x.engine.Workloads() {
		for _, d := range reach.Directions {
			g := &x.gates[pod][d]
			if !g.changes {
				continue
			}
			for _, far := range append(x.admitted(g, d, members), others...) {
				if d == reach.Ingress {
					x.judge(far, end{pod: pod}, d)
				} else {
					x.judge(end{pod: pod}, far, d)
				}
			}
		}
	}
}

// admitted gives the pods that may pass a gate at some moment.
func (x *passage) admitted(g *gate, d reach.Direction, members map[*reach.PodSet][]*reach.Workload) (ends []end) {
	if g.mayBeOpen(start, finish) {
		for _, pod := range x.engine.Workloads() {
			ends = append(ends, end{pod: pod})
		}
		return ends
	}
	seen, seenSets := map[*reach.Workload]bool{}, map[*reach.PodSet]bool{nil: true}
	for _, policy := range g.policies {
		for _, entry := range policy.Entries[d] {
			for _, peer := range entry.Peers {
				if seenSets[peer.Pods] {
					continue
				}
				if seenSets[peer.Pods] = true; members[peer.Pods] == nil {
					members[peer.Pods] = peer.Pods.Workloads()
				}
				for _, pod := range members[peer.Pods] {
					if !seen[pod] {
						seen[pod], ends = true, append(ends, end{pod: pod})
					}
				}
			}
		}
	}
	return ends
}
