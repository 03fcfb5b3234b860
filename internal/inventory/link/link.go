// Package link says what a cluster allows in about as many statements as its policies have.
//
// A connection between two workloads is a link of its own when a policy at either end names the other.
// A side that admits whole namespaces, very many workloads or anything is one link to that peer. Two
// workloads whose sides both do so may connect as well, and no link says it again: a cluster that is
// wide open has two links for each workload, not one for each pair.
package link

import (
	"slices"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/addrset"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

// mostNamed is how many workloads a selector may hold and still count as naming each.
const mostNamed = 30

// Peer is one end of a link. One field is set.
type Peer struct {
	Workload  *reach.Workload
	Pods      *reach.PodSet
	Addresses addrset.Set
	// Anywhere is every pod and every address.
	Anywhere bool
}

// String tells the peers of a cluster apart, also between two states of it.
func (p Peer) String() string {
	switch {
	case p.Workload != nil:
		return p.Workload.String()
	case p.Pods != nil:
		return p.Pods.String()
	case p.Anywhere:
		return "anywhere"
	}
	return p.Addresses.String()
}

// Link is ports that one peer may open to another. One end at least is a workload. If the other is not,
// the link speaks for the workload's side alone.
type Link struct {
	From, To Peer
	Ports    portset.Set
	// NamedPorts are those that only pods at the far end can resolve.
	NamedPorts []reach.NamedPort
	// Unknown says that the link hangs on a value that is not known.
	Unknown bool
}

func (l Link) isEmpty() bool { return l.Ports.IsEmpty() && len(l.NamedPorts) == 0 }

// Side gives the workload for which a link speaks, the side of it, and the far end. For a link between two
// workloads it is the source's.
func (l Link) Side() (*reach.Workload, reach.Direction, Peer) {
	if l.From.Workload != nil {
		return l.From.Workload, reach.Egress, l.To
	}
	return l.To.Workload, reach.Ingress, l.From
}

func between(w *reach.Workload, d reach.Direction, far Peer) Link {
	if d == reach.Egress {
		return Link{From: Peer{Workload: w}, To: far}
	}
	return Link{From: far, To: Peer{Workload: w}}
}

// Network is the links of one cluster.
type Network struct {
	Engine *reach.Engine
	// Links is in the order of the workloads that they speak for, and then of their far ends.
	Links []Link

	members map[*reach.PodSet][]*reach.Workload
}

// Members gives the workloads that a set holds, or may.
func (n *Network) Members(set *reach.PodSet) []*reach.Workload {
	members, ok := n.members[set]
	if !ok {
		members = set.Workloads()
		n.members[set] = members
	}
	return members
}

// IsWide reports whether a set is linked as a whole, rather than by its workloads.
func (n *Network) IsWide(set *reach.PodSet) bool {
	return set.Pods.IsEverything() || len(n.Members(set)) > mostNamed
}

// New finds a cluster's links.
func New(engine *reach.Engine) *Network {
	n := &Network{Engine: engine, members: map[*reach.PodSet][]*reach.Workload{}}
	named := candidates{}
	for _, w := range engine.Workloads() {
		exposures := engine.ExposuresOf(w)
		for _, d := range reach.Directions {
			n.gather(named, w, d, slices.DeleteFunc(slices.Clone(exposures), func(x reach.Exposure) bool { return x.Direction != d }))
		}
	}
	for _, candidate := range named.sorted() {
		sure, unknown := n.allows(candidate)
		n.Links = append(n.Links, slices.DeleteFunc([]Link{sure, unknown}, Link.isEmpty)...)
	}
	return n
}
