package link

import (
	"slices"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/addrset"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

var everyPort = reach.Access{Sure: portset.All(), Possible: portset.All()}

// allows gives the part of a link that the network surely allows, and the part that it may. The link's
// workloads are the network's own; its pods may be those of another state.
func (n *Network) allows(l Link) (sure, unknown Link) {
	w, d, far := l.Side()
	var access reach.Access
	var names map[reach.NamedPort]reach.Verdict
	switch {
	case far.Workload != nil:
		access = n.Engine.Access(w.Endpoint(), far.Workload.Endpoint())
	case far.Pods != nil:
		access, names = withPods(w, d, far.Pods)
	case far.Anywhere:
		access, _ = withPods(w, d, &reach.PodSet{})
		access = both(access, n.withAddresses(w, d, addrset.All()))
	default:
		access = n.withAddresses(w, d, far.Addresses)
	}
	sure = Link{From: l.From, To: l.To, Ports: l.Ports.Intersect(access.Sure)}
	unknown = Link{From: l.From, To: l.To, Ports: l.Ports.Intersect(access.Unknown()), Unknown: true}
	for _, port := range l.NamedPorts {
		switch max(names[port], access.Verdict(portset.Of(port.Protocol, 1, portset.Max))) {
		case reach.Allowed:
			sure.NamedPorts = append(sure.NamedPorts, port)
		case reach.Unknown:
			unknown.NamedPorts = append(unknown.NamedPorts, port)
		}
	}
	return sure, unknown
}

func both(a, b reach.Access) reach.Access {
	return reach.Access{Sure: a.Sure.Intersect(b.Sure), Possible: a.Possible.Intersect(b.Possible)}
}

// withAddresses gives the ports that a side allows with every address of a set.
func (n *Network) withAddresses(w *reach.Workload, d reach.Direction, addresses addrset.Set) reach.Access {
	access := everyPort
	for _, r := range addresses.Ranges() {
		from, to := w.Endpoint(), reach.Endpoint{Addresses: r}
		if d == reach.Ingress {
			from, to = to, from
		}
		access = both(access, n.Engine.Access(from, to))
	}
	return access
}

// withPods gives what a side allows with every pod that a set could hold.
func withPods(w *reach.Workload, d reach.Direction, set *reach.PodSet) (access reach.Access, names map[reach.NamedPort]reach.Verdict) {
	switch w.Closed(d) {
	case reach.No:
		return everyPort, nil
	case reach.Maybe:
		access.Possible = portset.All()
	}
	names = map[reach.NamedPort]reach.Verdict{}
	for _, entry := range entriesOf(w, d) {
		holds := min(admitsAll(entry, set), entry.Policy.Governs[d], entry.Policy.Selects.Matches(w))
		if holds == reach.No {
			continue
		}
		ports := portsOf(entry, w)
		if access.Possible = access.Possible.Union(ports.Possible); holds == reach.Yes {
			access.Sure = access.Sure.Union(ports.Sure)
		}
		for _, port := range ports.Named {
			names[port] = max(names[port], holds)
		}
	}
	return access, names
}

func admitsAll(entry *reach.Entry, set *reach.PodSet) reach.Verdict {
	name := set.String()
	holds := func(peer reach.Peer) bool {
		// The set of all pods may be made here, and Covers takes only an engine's.
		return peer.Pods != nil && peer.Pods.IsKnown() && (peer.Pods.String() == "*/*" || name != "*/*" && peer.Pods.Covers(set))
	}
	mayHold := func(peer reach.Peer) bool { return peer.Pods != nil && peer.Pods.String() == name }
	switch {
	case slices.ContainsFunc(entry.Peers, holds):
		return reach.Yes
	case slices.ContainsFunc(entry.Peers, mayHold):
		return reach.Maybe
	}
	return reach.No
}
