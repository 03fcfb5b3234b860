package rollout

import (
	"net/netip"
	"slices"

	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

// end is a probe: a pod, or else an address.
type end struct {
	pod     *reach.Workload
	address netip.Addr
}

// gate is one direction of one pod, with the steps that bear on it. That of an address has none.
type gate struct {
	steps []*step
	// policies holds the versions that govern it.
	policies map[*load.Object]*reach.Policy
	changes  bool
}

// side is a gate as one far end meets it. A value that is unknown is taken to allow.
type side struct {
	*gate
	allows map[*load.Object]portset.Set
}

func (g *gate) towards(d reach.Direction, far end, destination *reach.Workload) side {
	s := side{gate: g}
	for object, policy := range g.policies {
		for _, entry := range policy.Entries[d] {
			if !admits(entry, far) {
				continue
			}
			if s.allows == nil {
				s.allows = map[*load.Object]portset.Set{}
			}
			s.allows[object] = s.allows[object].Union(entry.Ports.At(destination).Possible)
		}
	}
	return s
}

func admits(entry *reach.Entry, far end) bool {
	if far.pod != nil {
		return entry.Admits(far.pod) != reach.No
	}
	return slices.ContainsFunc(entry.Peers, func(peer reach.Peer) bool { return peer.PossibleAddresses.Contains(far.address) })
}

// The moments outside an apply, as stages.
const (
	start  = firstStage - 1
	finish = lastStage + 1
)

// mayBeOpen reports whether, at some moment from one stage to another, no policy governs the gate.
func (g *gate) mayBeOpen(from, to int) bool {
	return !slices.ContainsFunc(g.steps, func(s *step) bool {
		return !slices.ContainsFunc(s.versions(from, to), func(version *load.Object) bool { return g.policies[version] == nil })
	})
}

// most gives the ports that pass at some moment from one stage to another.
func (s side) most(from, to int) (ports portset.Set) {
	if s.mayBeOpen(from, to) {
		return portset.All()
	}
	for _, step := range s.steps {
		for _, version := range step.versions(from, to) {
			ports = ports.Union(s.allows[version])
		}
	}
	return ports
}

// least gives the ports that pass at every moment of a stage: those that one policy allows throughout,
// and those that no version would close the gate without allowing.
func (s side) least(stage int) portset.Set {
	var kept portset.Set
	neverClosed := portset.All()
	for _, step := range s.steps {
		throughout := portset.All()
		for _, version := range step.versions(stage, stage) {
			throughout = throughout.Intersect(s.allows[version])
			if s.policies[version] != nil {
				neverClosed = neverClosed.Intersect(s.allows[version])
			}
		}
		kept = kept.Union(throughout)
	}
	return kept.Union(neverClosed)
}

// sharedLimit bounds the policies whose versions mostOfBoth tries in every combination.
const sharedLimit = 6

// mostOfBoth gives the ports that pass both sides at one moment. A policy that governs both has one
// version at a time, so each is tried in turn; past the limit the answer may be too wide.
func mostOfBoth(sides [2]side, from, to, pins int) (ports portset.Set) {
	for _, s := range sides[0].steps {
		versions := s.versions(from, to)
		if len(versions) == 1 || pins == sharedLimit || !slices.Contains(sides[1].steps, s) {
			continue
		}
		for i := range versions {
			s.pinned = versions[i : i+1]
			ports = ports.Union(mostOfBoth(sides, from, to, pins+1))
		}
		s.pinned = nil
		return ports
	}
	return sides[0].most(from, to).Intersect(sides[1].most(from, to))
}
