package link

import (
	"fmt"
	"slices"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

// Change is what becomes of a link.
type Change string

// The changes.
const (
	Kept   Change = ""
	Opened Change = "opened"
	Closed Change = "closed"
)

// Compared is a link of the earlier network if it is Closed, and otherwise of the later.
type Compared struct {
	Link
	Change Change
	// Whole is the ports of the link of which this is a part.
	Whole portset.Set
	// Doubter is the network in which the link is unknown, if it is in either, and Doubted is the link there.
	Doubter *Network
	Doubted Link
}

// Compare splits the links of two states by what the other state allows. It goes by what is allowed, so
// a rule that is renamed, split or was never needed changes nothing.
func Compare(before, after *Network, difference *reach.Difference) (compared []Compared) {
	regrouped := regroupedPairs(before, after, difference)
	for _, state := range []struct {
		own, other *Network
		change     Change
	}{{after, before, Opened}, {before, after, Closed}} {
		for _, l := range slices.Concat(state.own.Links, regrouped[state.own]) {
			sure, unknown := Link{}, Link{}
			if there, ok := counterpart(l, difference); ok {
				sure, unknown = state.other.allows(there)
			}
			kept := Compared{Link: l.only(sure)}
			changed := Compared{Link: l.without(sure).without(unknown), Change: state.change}
			perhaps := Compared{Link: l.only(unknown), Change: state.change, Doubter: state.other, Doubted: unknown}
			perhaps.Unknown = true
			if l.Unknown {
				// What was sure and is now unknown is told once, from the state in which it is sure.
				kept = Compared{Link: l.only(unknown), Doubter: state.own, Doubted: l}
				changed.Doubter, changed.Doubted, perhaps = state.own, l, Compared{}
			}
			if state.change == Closed {
				kept = Compared{}
			}
			for _, part := range []Compared{kept, changed, perhaps} {
				if part.Whole = l.Ports; !part.isEmpty() {
					compared = append(compared, part)
				}
			}
		}
	}
	return compared
}

func counterpart(l Link, difference *reach.Difference) (Link, bool) {
	for _, end := range []*Peer{&l.From, &l.To} {
		if end.Workload != nil {
			if end.Workload = difference.Counterpart(end.Workload); end.Workload == nil {
				return Link{}, false
			}
		}
	}
	return l, true
}

func (l Link) only(other Link) Link {
	l.Ports, l.NamedPorts = other.Ports, other.NamedPorts
	return l
}

func (l Link) without(other Link) Link {
	l.Ports = l.Ports.Subtract(other.Ports)
	l.NamedPorts = slices.DeleteFunc(slices.Clone(l.NamedPorts), func(port reach.NamedPort) bool { return slices.Contains(other.NamedPorts, port) })
	return l
}

// regroupedPairs gives each network the connections that it alone has because a workload's labels, or
// its namespace's, move it into or out of a wide peer, or because it numbers a named port anew. No link would otherwise show them.
func regroupedPairs(before, after *Network, difference *reach.Difference) map[*Network][]Link {
	pairs := map[*Network][]Link{}
	for own, other := range map[*Network]*Network{before: after, after: before} {
		drawn, found := candidates{}, candidates{}
		for _, l := range own.Links {
			drawn.add(l, l.Ports)
		}
		joined := map[string][]*reach.Workload{}
		for _, l := range own.Links {
			w, d, far := l.Side()
			if far.Pods == nil || !own.IsWide(far.Pods) {
				continue
			}
			peer, named := fmt.Sprint(far, l.NamedPorts), reach.Ports{Named: l.NamedPorts}
			if _, ok := joined[peer]; !ok {
				joined[peer] = slices.DeleteFunc(slices.Clone(own.Members(far.Pods)), func(member *reach.Workload) bool {
					there := difference.Counterpart(member)
					return there == nil || far.Pods.Matches(there) >= far.Pods.Matches(member) && named.At(there).Sure.Covers(named.At(member).Sure)
				})
			}
			for _, member := range joined[peer] {
				pair := between(w, d, Peer{Workload: member})
				pair.Ports = portset.All()
				if there, ok := counterpart(pair, difference); ok && member != w {
					sure, _ := other.allows(there)
					found.add(pair, pair.Ports.Subtract(sure.Ports).Subtract(drawn[keyOf(pair)].Ports))
				}
			}
		}
		for _, pair := range found.sorted() {
			sure, unknown := own.allows(pair)
			pairs[own] = append(pairs[own], slices.DeleteFunc([]Link{sure, unknown}, Link.isEmpty)...)
		}
	}
	return pairs
}
