package link

import (
	"slices"
	"strings"

	"github.com/paddock-cdk/paddock/internal/reach"
)

// Cause is what lets a link through one side.
type Cause struct {
	Direction reach.Direction
	// Entry is nil for a side that no policy closes.
	Entry *reach.Entry
}

// Causes gives those of the source's side and then those of the destination's.
func (n *Network) Causes(l Link) (causes []Cause) {
	w, d, far := l.Side()
	if far.Workload != nil {
		x := n.Engine.Explain(w.Endpoint(), far.Workload.Endpoint(), l.Ports)
		for _, side := range []reach.Side{x.Egress, x.Ingress} {
			if side.Workload.Closed(side.Direction) == reach.No {
				causes = append(causes, Cause{Direction: side.Direction})
			}
			for _, grant := range side.Grants {
				causes = append(causes, Cause{side.Direction, grant.Entry})
			}
		}
		return causes
	}
	if w.Closed(d) == reach.No {
		causes = append(causes, Cause{Direction: d})
	}
	for _, entry := range entriesOf(w, d) {
		ports := portsOf(entry, w)
		named := slices.ContainsFunc(ports.Named, func(port reach.NamedPort) bool { return slices.Contains(l.NamedPorts, port) })
		if (named || ports.Possible.Overlaps(l.Ports)) && admits(entry, far) {
			causes = append(causes, Cause{d, entry})
		}
	}
	return causes
}

func admits(entry *reach.Entry, far Peer) bool {
	if far.Pods != nil {
		return admitsAll(entry, far.Pods) != reach.No
	}
	_, possible := addressesOf(entry)
	return slices.ContainsFunc(entry.Peers, func(peer reach.Peer) bool { return peer.Anywhere }) || !far.Anywhere && possible.Covers(far.Addresses)
}

// Doubt says what an unknown link hangs on.
func (n *Network) Doubt(l Link) string {
	w, d, far := l.Side()
	var others []reach.Endpoint
	switch {
	case far.Workload != nil:
		others = append(others, far.Workload.Endpoint())
	case far.Anywhere:
		others = append(others, reach.Endpoint{Addresses: reach.Everything.Addresses[0]})
	}
	for _, r := range far.Addresses.Ranges() {
		others = append(others, reach.Endpoint{Addresses: r})
	}
	var doubts []string
	for _, other := range others {
		from, to := w.Endpoint(), other
		if d == reach.Ingress {
			from, to = to, from
		}
		x := n.Engine.Explain(from, to, l.Ports)
		doubts = slices.Concat(doubts, x.Egress.Doubts, x.Ingress.Doubts)
	}
	if len(doubts) == 0 {
		doubts = n.unknownsBehind(l)
	}
	slices.Sort(doubts)
	return strings.Join(slices.Compact(doubts), "; ")
}

// unknownsBehind is for pods that the input does not hold, of which the engine can be asked nothing.
func (n *Network) unknownsBehind(l Link) (doubts []string) {
	for _, cause := range n.Causes(l) {
		if cause.Entry == nil {
			continue
		}
		policy := cause.Entry.Policy
		if policy.Doubt != "" {
			doubts = append(doubts, "policy "+policy.String()+" may or may not exist: "+policy.Doubt)
		}
		if policy.Object != nil {
			for _, gap := range policy.Object.Gaps {
				if strings.HasPrefix(gap.Field, "spec") || gap.Field == "metadata.namespace" {
					doubts = append(doubts, gap.Field+" of "+policy.Object.String()+" is "+gap.Reason)
				}
			}
		}
	}
	if w, _, _ := l.Side(); len(doubts) == 0 {
		return []string{"the namespace, labels or ports of " + w.String() + " are not all known"}
	}
	return doubts
}
