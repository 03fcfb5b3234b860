package reach

import (
	"iter"
	"net/netip"
)

// end is a pod, or else an address.
type end struct {
	pod     *Pod
	address netip.Addr
}

// entriesFor gives the entries that may let far through a side of the pod, each with the verdict on
// whether it applies to both. An entry comes once for each of its peers that does.
func (pod *Pod) entriesFor(d Direction, far end) iter.Seq2[*Entry, Verdict] {
	return func(yield func(*Entry, Verdict) bool) {
		for _, own := range pod.sets {
			side := &own.set.sides[d]
			if far.pod == nil {
				for _, entry := range side.addressed {
					if holds := min(own.holds, entry.Policy.Governs[d], entry.admits(far)); holds != No && !yield(entry, holds) {
						return
					}
				}
				continue
			}
			if len(side.peers) == 0 {
				continue
			}
			for _, peer := range far.pod.sets {
				for _, entry := range side.entries[peer.set] {
					if !yield(entry, min(own.holds, entry.Policy.Governs[d], peer.holds)) {
						return
					}
				}
			}
		}
	}
}

// destination gives the pod at which names of ports resolve, or nil.
func (pod *Pod) destination(d Direction, far end) *Pod {
	if d == Ingress {
		return pod
	}
	return far.pod
}

// side gives what one side of the pod lets through to or from far.
func (pod *Pod) side(d Direction, far end) (access Access) {
	switch pod.closed[d] {
	case No:
		return fullAccess
	case Maybe:
		return pod.doubtfulSide(d, far)
	}
	for entry, holds := range pod.entriesFor(d, far) {
		access = access.or(entry.Ports.at(pod.destination(d, far)).when(holds))
	}
	return access
}

// doubtfulSide is for a side that may be open. A port is still sure if each policy that may close the
// side allows it.
func (pod *Pod) doubtfulSide(d Direction, far end) Access {
	access := fullAccess
	for _, own := range pod.sets {
		for _, p := range own.set.sides[d].policies {
			var allowed Access
			for _, entry := range p.Entries[d] {
				allowed = allowed.or(entry.Ports.at(pod.destination(d, far)).when(entry.admits(far)))
			}
			if access.Sure = access.Sure.Intersect(allowed.Sure); access.Sure.IsEmpty() {
				return access
			}
		}
	}
	return access
}

// between gives what any pod of one workload may open to any pod of another.
func between(from, to *Workload) (access Access) {
	for _, source := range from.Pods {
		for _, destination := range to.Pods {
			if out := source.side(Egress, end{pod: destination}); !out.Possible.IsEmpty() {
				access = access.or(out.and(destination.side(Ingress, end{pod: source})))
			}
		}
	}
	return access
}

// withAddress gives what one side of any of the workload's pods lets through to or from an address.
func (w *Workload) withAddress(d Direction, address netip.Addr) (access Access) {
	for _, pod := range w.Pods {
		access = access.or(pod.side(d, end{address: address}))
	}
	return access
}

// destinations gives, in order, workloads among which are all that w may reach. Either side can name
// them; it asks the one that names fewer, so that an open side does not cost a try of every pair.
func (e *Engine) destinations(w *Workload, found []*Workload) []*Workload {
	add := func(pods []*Pod) {
		for _, pod := range pods {
			found = append(found, pod.workload)
		}
	}
	for _, pod := range w.Pods {
		byEgress, byIngress := 0, len(e.openIngress)
		for _, m := range pod.sets {
			byEgress += m.set.sides[Egress].peerPods
			byIngress += m.set.admitterPods
		}
		useEgress := pod.closed[Egress] == Yes && byEgress <= byIngress
		if !useEgress && byIngress >= len(e.workloads) {
			return append(found[:0], e.workloads...)
		}
		if !useEgress {
			add(e.openIngress)
		}
		for _, m := range pod.sets {
			sets := m.set.admitters
			if useEgress {
				sets = m.set.sides[Egress].peers
			}
			for _, set := range sets {
				add(set.members)
			}
		}
	}
	return inOrder(found)
}
