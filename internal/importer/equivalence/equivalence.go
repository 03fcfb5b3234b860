// Package equivalence decides whether two sets of network policies allow the same, for any pod labels,
// namespace labels, addresses and named ports, and at each side of a connection on its own.
//
// Labels are endless, but few of them matter. For each thing that one set allows, package labelset gives
// the pods for which the other set is least likely to allow it too. The reachability engine then judges
// those pods under both sets.
package equivalence

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/internal/labelset"
)

// maxProbes bounds the work on one side of one namespace. Selectors can be built to need any number.
const maxProbes = 2_000_000

var errTangled = errors.New("its selectors overlap in too many ways")

// Compare gives a connection on which the sets differ, or nil when there is none.
func Compare(before, after []*networkingv1.NetworkPolicy) (*Difference, error) {
	old, changed := byNamespace(before), byNamespace(after)
	namespaces := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(changed))
	slices.Sort(namespaces)
	for _, namespace := range slices.Compact(namespaces) {
		for _, direction := range []networkingv1.PolicyType{networkingv1.PolicyTypeIngress, networkingv1.PolicyTypeEgress} {
			a, b := newSide(namespace, direction, old[namespace]), newSide(namespace, direction, changed[namespace])
			if reflect.DeepEqual(a.closed, b.closed) && reflect.DeepEqual(a.grants, b.grants) {
				continue
			}
			for _, s := range []search{{has: a, lacks: b}, {has: b, lacks: a, opened: true}} {
				if s.run(); s.found != nil {
					return s.found, nil
				}
				if s.probes > maxProbes {
					return nil, fmt.Errorf("namespace %s: %w", namespace, errTangled)
				}
			}
		}
	}
	return nil, nil
}

func byNamespace(policies []*networkingv1.NetworkPolicy) map[string][]*networkingv1.NetworkPolicy {
	grouped := map[string][]*networkingv1.NetworkPolicy{}
	for _, policy := range policies {
		grouped[policy.Namespace] = append(grouped[policy.Namespace], policy)
	}
	return grouped
}

// search looks for something that one side allows and the other does not.
type search struct {
	has, lacks *side
	opened     bool
	probes     int
	found      *Difference
}

func (s *search) done() bool { return s.found != nil || s.probes > maxProbes }

// run looks only among the pods that lacks closes, since it allows the others everything. Such a pod
// gets what it has from a grant, or from being selected by no policy.
func (s *search) run() {
	granted := make([]labelset.Set, len(s.lacks.grants))
	for i, g := range s.lacks.grants {
		granted[i] = g.pods
	}
	for _, g := range s.has.grants {
		for _, pods := range s.lacks.closedAmong(g.pods) {
			for labels := range pods.Witnesses(granted) {
				if s.tryPeers(labels, g); s.done() {
					return
				}
			}
		}
	}
	avoid := slices.Concat(s.has.closed, granted)
	for _, pods := range s.lacks.closedAmong(labelset.Set{}) {
		if s.has.closesAll(pods) {
			continue
		}
		for labels := range pods.Witnesses(avoid) {
			if s.probes++; !s.has.closes(labels) {
				s.tryPeers(labels, grant{anywhere: true})
			}
			if s.done() {
				return
			}
		}
	}
}

// tryPeers tries one pod with each peer of a grant that the other side is least likely to allow.
func (s *search) tryPeers(labels map[string]string, g grant) {
	rivals := slices.DeleteFunc(slices.Clone(s.lacks.grants), func(rival grant) bool { return !rival.pods.Has(labels) })
	for peer := range g.witnesses(rivals) {
		if s.try(Pod{Namespace: s.has.namespace, Labels: labels}, peer, g.named); s.done() {
			return
		}
	}
}

// try asks the engine, first with no port named and then with each name on a number that is refused.
func (s *search) try(pod Pod, peer Peer, named []NamedPort) {
	differs := func(port *NamedPort) bool {
		s.probes++
		missing := s.has.allows(pod, peer, port).Subtract(s.lacks.allows(pod, peer, port))
		if !missing.IsEmpty() {
			s.found = &Difference{Opened: s.opened, Direction: s.has.direction, Pod: pod, Peer: peer, Ports: missing, Named: port}
		}
		return s.found != nil
	}
	if differs(nil) {
		return
	}
	for _, port := range named {
		if refused := port.anyNumber().Subtract(s.lacks.allows(pod, peer, nil)).Ranges(); len(refused) > 0 {
			if port.Number = refused[0].First; differs(&port) {
				return
			}
		}
	}
}
