package equivalence

import (
	"cmp"
	"iter"
	"net/netip"
	"slices"

	"go4.org/netipx"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/paddock-cdk/paddock/internal/labelset"
)

// side is the policies of one namespace, in one direction.
type side struct {
	namespace string
	direction networkingv1.PolicyType
	judge
	// closed holds the pods of each policy.
	closed []labelset.Set
	grants []grant
}

// grant is one entry of a policy.
type grant struct {
	pods     labelset.Set
	anywhere bool
	peers    []labelset.Set
	blocks   []networkingv1.IPBlock
	ports    []networkingv1.NetworkPolicyPort
	named    []NamedPort
}

// everyPod says that every namespace has a name.
var everyPod = labelset.OfNamespaces(metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
	{Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpExists},
}})

func newSide(namespace string, direction networkingv1.PolicyType, policies []*networkingv1.NetworkPolicy) *side {
	s := &side{namespace: namespace, direction: direction, judge: judge{policies: policies, direction: direction}}
	for _, policy := range policies {
		spec := &policy.Spec
		isIngress := direction == networkingv1.PolicyTypeIngress
		if !slices.Contains(spec.PolicyTypes, direction) && (len(spec.PolicyTypes) > 0 || !isIngress && len(spec.Egress) == 0) {
			continue
		}
		pods := labelset.Of(spec.PodSelector)
		s.closed = append(s.closed, pods)
		if isIngress {
			for _, r := range spec.Ingress {
				s.addGrant(pods, r.From, r.Ports)
			}
			continue
		}
		for _, r := range spec.Egress {
			s.addGrant(pods, r.To, r.Ports)
		}
	}
	return s
}

func (s *side) addGrant(pods labelset.Set, peers []networkingv1.NetworkPolicyPeer, ports []networkingv1.NetworkPolicyPort) {
	g := grant{pods: pods, anywhere: len(peers) == 0, ports: ports}
	own := &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: s.namespace}}
	for _, peer := range peers {
		if peer.IPBlock != nil {
			g.blocks = append(g.blocks, *peer.IPBlock)
			continue
		}
		namespaces := labelset.OfNamespaces(*cmp.Or(peer.NamespaceSelector, own))
		g.peers = append(g.peers, labelset.Of(*cmp.Or(peer.PodSelector, &metav1.LabelSelector{})).And(namespaces).And(everyPod))
	}
	for _, port := range ports {
		if port.Port != nil && port.Port.Type == intstr.String {
			g.named = append(g.named, NamedPort{Name: port.Port.StrVal, Protocol: *cmp.Or(port.Protocol, new(corev1.ProtocolTCP))})
		}
	}
	s.grants = append(s.grants, g)
}

func (s *side) closes(labels map[string]string) bool {
	return slices.ContainsFunc(s.closed, func(closed labelset.Set) bool { return closed.Has(labels) })
}

func (s *side) closesAll(pods labelset.Set) bool {
	return slices.ContainsFunc(s.closed, func(closed labelset.Set) bool { return closed.Covers(pods) })
}

// closedAmong gives sets that together hold those of the pods that the side closes.
func (s *side) closedAmong(pods labelset.Set) (sets []labelset.Set) {
	if s.closesAll(pods) {
		return []labelset.Set{pods}
	}
	for _, closed := range s.closed {
		if closed.Overlaps(pods) {
			sets = append(sets, closed.And(pods))
		}
	}
	return sets
}

// witnesses yields the peers of a grant that stand for all the others against rival grants.
func (g grant) witnesses(rivals []grant) iter.Seq[Peer] {
	return func(yield func(Peer) bool) {
		var avoid []labelset.Set
		blocks := slices.Clone(g.blocks)
		for _, rival := range rivals {
			avoid, blocks = append(avoid, rival.peers...), append(blocks, rival.blocks...)
		}
		peers := g.peers
		if g.anywhere {
			peers = []labelset.Set{everyPod}
		}
		for _, pods := range peers {
			for witness := range pods.Witnesses(avoid) {
				var pod Pod
				pod.Labels, pod.NamespaceLabels = labelset.Split(witness)
				pod.Namespace = pod.NamespaceLabels[corev1.LabelMetadataName]
				delete(pod.NamespaceLabels, corev1.LabelMetadataName)
				if !yield(Peer{Pod: pod}) {
					return
				}
			}
		}
		if !g.anywhere && g.blocks == nil {
			return
		}
		for _, address := range boundaries(blocks) {
			if (g.anywhere || g.mayHold(address)) && !yield(Peer{Address: address}) {
				return
			}
		}
	}
}

func (g grant) mayHold(address netip.Addr) bool {
	return slices.ContainsFunc(g.blocks, func(block networkingv1.IPBlock) bool {
		prefix, err := netip.ParsePrefix(block.CIDR)
		return err != nil || prefix.Contains(address)
	})
}

// boundaries gives the first address of each range that the blocks cut both families into.
func boundaries(blocks []networkingv1.IPBlock) []netip.Addr {
	cuts := []netip.Addr{netip.IPv4Unspecified(), netip.IPv6Unspecified()}
	for _, block := range blocks {
		for _, cidr := range append([]string{block.CIDR}, block.Except...) {
			if prefix, err := netip.ParsePrefix(cidr); err == nil {
				cuts = append(cuts, prefix.Masked().Addr(), netipx.PrefixLastIP(prefix).Next())
			}
		}
	}
	cuts = slices.DeleteFunc(cuts, func(address netip.Addr) bool { return !address.IsValid() })
	slices.SortFunc(cuts, netip.Addr.Compare)
	return slices.Compact(cuts)
}
