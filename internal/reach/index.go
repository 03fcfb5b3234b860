package reach

import "slices"

// attach files the policy's entries under the set that it selects.
func (p *Policy) attach() {
	for _, d := range Directions {
		if p.Governs[d] == No {
			continue
		}
		side := &p.Selects.sides[d]
		side.policies = append(side.policies, p)
		side.closes = max(side.closes, p.Governs[d])
		for _, entry := range p.Entries[d] {
			if slices.ContainsFunc(entry.Peers, func(peer Peer) bool { return !peer.PossibleAddresses.IsEmpty() }) {
				side.addressed = append(side.addressed, entry)
			}
			for _, peer := range entry.Peers {
				if peer.Pods != nil {
					side.file(peer.Pods, entry)
				}
			}
		}
	}
}

func (side *setSide) file(peer *PodSet, entry *Entry) {
	if side.entries == nil {
		side.entries = map[*PodSet][]*Entry{}
	}
	entries := side.entries[peer]
	if len(entries) == 0 {
		side.peers = append(side.peers, peer)
	}
	if len(entries) == 0 || entries[len(entries)-1] != entry {
		side.entries[peer] = append(entries, entry)
	}
}

// podIndex finds the few pods that a set may hold, without trying them all.
type podIndex struct {
	all []*Pod
	// vague holds the pods whose labels or namespace are unknown. They are in no other list.
	vague []*Pod
	// byLabel is keyed by namespace, label and value; the namespace is empty for the list of all.
	byLabel map[[3]string][]*Pod
	// namespacesByLabel holds those whose labels are known, and vagueNamespaces the rest.
	namespacesByLabel map[[2]string][]*Namespace
	vagueNamespaces   []*Namespace
	namespaces        map[string]*Namespace
}

// index works out which pods each set holds.
func (e *Engine) index() {
	index := podIndex{byLabel: map[[3]string][]*Pod{}, namespacesByLabel: map[[2]string][]*Namespace{}, namespaces: e.namespaces}
	for _, w := range e.workloads {
		for _, pod := range w.Pods {
			pod.namespace = e.mention(w.Namespace)
			index.add(pod)
		}
	}
	for _, n := range e.Namespaces() {
		index.addNamespace(n)
	}
	for _, set := range e.sets {
		for _, pods := range append(index.candidates(set), index.vague) {
			for _, pod := range pods {
				if pod.join(set) {
					set.members = append(set.members, pod)
				}
			}
		}
		set.beyondInput = !set.namesWorkloads()
	}
	for _, set := range e.sets {
		for _, peer := range set.sides[Egress].peers {
			set.sides[Egress].peerPods += len(peer.members)
		}
		for _, peer := range set.sides[Ingress].peers {
			peer.admitters = append(peer.admitters, set)
			peer.admitterPods += len(set.members)
		}
	}
	for _, pod := range e.allPods.members {
		if pod.closed[Ingress] != Yes {
			e.openIngress = append(e.openIngress, pod)
		}
	}
}

func (x *podIndex) add(pod *Pod) {
	n := pod.namespace
	if n.Name == unknownText || !pod.Labels.isKnown() {
		x.vague = append(x.vague, pod)
		return
	}
	x.all, n.pods = append(x.all, pod), append(n.pods, pod)
	for label, value := range pod.Labels.Values {
		for _, key := range [][3]string{{"", label, value}, {n.Name, label, value}} {
			x.byLabel[key] = append(x.byLabel[key], pod)
		}
	}
}

func (x *podIndex) addNamespace(n *Namespace) {
	if !n.Labels.isKnown() {
		x.vagueNamespaces = append(x.vagueNamespaces, n)
		return
	}
	for label, value := range n.Labels.Values {
		key := [2]string{label, value}
		x.namespacesByLabel[key] = append(x.namespacesByLabel[key], n)
	}
}

// candidates gives lists that share no pod, and hold all of the set's members that are not vague.
func (x *podIndex) candidates(set *PodSet) [][]*Pod {
	best, bestSize := [][]*Pod{x.all}, len(x.all)
	consider := func(lists [][]*Pod) {
		size := 0
		for _, pods := range lists {
			size += len(pods)
		}
		if size < bestSize {
			best, bestSize = lists, size
		}
	}
	namespace := ""
	if set.Namespace != "" && set.Namespace != unknownText {
		if namespace = set.Namespace; x.namespaces[namespace] == nil {
			return nil
		}
		consider([][]*Pod{x.namespaces[namespace].pods})
	}
	for _, r := range set.Pods.Requirements {
		if listsValues(r) {
			lists := make([][]*Pod, len(r.Values))
			for i, value := range r.Values {
				lists[i] = x.byLabel[[3]string{namespace, r.Key, value}]
			}
			consider(lists)
		}
	}
	for _, r := range set.Namespaces.Requirements {
		if !listsValues(r) {
			continue
		}
		var lists [][]*Pod
		for _, value := range r.Values {
			for _, n := range x.namespacesByLabel[[2]string{r.Key, value}] {
				lists = append(lists, n.pods)
			}
		}
		for _, n := range x.vagueNamespaces {
			lists = append(lists, n.pods)
		}
		consider(lists)
	}
	return best
}
