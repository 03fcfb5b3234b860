package link

import (
	"cmp"
	"maps"
	"slices"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/addrset"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

// candidates holds what policies mention, before it is known how much of it is allowed.
type candidates map[key]Link

type key struct {
	workload  string
	direction reach.Direction
	far       string
}

func keyOf(l Link) key {
	w, d, far := l.Side()
	return key{w.String(), d, far.String()}
}

func (c candidates) add(l Link, ports portset.Set, named ...reach.NamedPort) {
	k := keyOf(l)
	l.Ports, l.NamedPorts = c[k].Ports.Union(ports), c[k].NamedPorts
	for _, port := range named {
		if !slices.Contains(l.NamedPorts, port) {
			l.NamedPorts = append(l.NamedPorts, port)
		}
	}
	c[k] = l
}

func (c candidates) sorted() []Link {
	keys := slices.SortedFunc(maps.Keys(c), func(a, b key) int {
		return cmp.Or(cmp.Compare(a.workload, b.workload), cmp.Compare(b.direction, a.direction), cmp.Compare(a.far, b.far))
	})
	links := make([]Link, len(keys))
	for i, k := range keys {
		links[i] = c[k]
	}
	return links
}

// gather adds what one side of a workload mentions.
func (n *Network) gather(c candidates, w *reach.Workload, d reach.Direction, exposures []reach.Exposure) {
	anywhere := between(w, d, Peer{Anywhere: true})
	if w.Closed(d) != reach.Yes {
		c.add(anywhere, portset.All())
	}
	entries := entriesOf(w, d)
	for _, entry := range entries {
		if slices.ContainsFunc(entry.Peers, func(peer reach.Peer) bool { return peer.Anywhere }) {
			c.add(anywhere, portsOf(entry, w).Possible)
		}
	}
	// What is allowed with anywhere goes without saying for each set of pods or addresses.
	var said portset.Set
	if candidate, ok := c[keyOf(anywhere)]; ok {
		sure, _ := n.allows(candidate)
		said = sure.Ports
	}

	for _, x := range exposures {
		ports := x.Ports.Subtract(said)
		if x.Verdict == reach.Unknown && x.Peer.String() == "*/*" {
			ports = ports.Subtract(c[keyOf(anywhere)].Ports)
		}
		c.add(between(w, d, Peer{Pods: x.Peer}), ports, x.NamedPorts...)
	}
	for _, entry := range entries {
		ports := portsOf(entry, w)
		sure, possible := addressesOf(entry)
		for _, addresses := range []addrset.Set{sure, possible} {
			if !addresses.IsEmpty() {
				c.add(between(w, d, Peer{Addresses: addresses}), ports.Possible.Subtract(said))
			}
		}
		for _, peer := range entry.Peers {
			switch {
			case peer.Pods == nil || peer.Pods.Pods.IsEverything():
			case n.IsWide(peer.Pods):
				c.add(between(w, d, Peer{Pods: peer.Pods}), ports.Possible.Subtract(said), ports.Named...)
			default:
				for _, far := range n.Members(peer.Pods) {
					if pair := between(w, d, Peer{Workload: far}); far != w {
						c.add(pair, entry.Ports.At(pair.To.Workload).Possible)
					}
				}
			}
		}
	}
}

func entriesOf(w *reach.Workload, d reach.Direction) (entries []*reach.Entry) {
	for _, policy := range w.Policies(d) {
		entries = append(entries, policy.Entries[d]...)
	}
	return entries
}

// portsOf gives the ports of one of a workload's own entries, with the far end not known.
func portsOf(entry *reach.Entry, w *reach.Workload) reach.Ports {
	if entry.Direction == reach.Ingress {
		return reach.Ports{Access: entry.Ports.At(w)}
	}
	return entry.Ports
}

// addressesOf joins an entry's ipBlocks, so that the blocks of one rule stay one peer.
func addressesOf(entry *reach.Entry) (sure, possible addrset.Set) {
	for _, peer := range entry.Peers {
		if !peer.Anywhere {
			sure, possible = sure.Union(peer.Addresses), possible.Union(peer.PossibleAddresses)
		}
	}
	return sure, possible
}
