package reach_test

import (
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
)

func TestDiffIsTheDifferenceOfTwoLists(t *testing.T) {
	t.Parallel()
	for seed := range uint64(100) {
		// The same cluster with its holes open, and filled in; or two clusters that share only names.
		before, after := reach.New(randomCluster(seed, 0.03, seed%2)), reach.New(randomCluster(seed+seed%4/3, 0.03, 2*(seed%3)))
		if !sameNamespaces(before, after) {
			continue
		}
		want := map[flow]reach.Transition{}
		for f, verdict := range listed(t, before) {
			want[f] = reach.Transition{Before: verdict}
		}
		for f, verdict := range listed(t, after) {
			want[f] = reach.Transition{Before: want[f].Before, After: verdict}
		}
		got := map[flow]reach.Transition{}
		for c := range reach.Diff(before, after).Connections() {
			eachProbe(c.From, c.To, c.Ports, func(f flow) { got[f] = c.Transition })
		}
		for f, transition := range want {
			if transition.Before != transition.After && got[f] != transition {
				t.Fatalf("seed %d: %v goes %#v, want %#v", seed, f, got[f], transition)
			}
		}
		for f, transition := range got {
			if want[f] != transition {
				t.Fatalf("seed %d: %v goes %#v, want %#v", seed, f, transition, want[f])
			}
		}
	}
}

// sameNamespaces reports whether workloads of one name lie in one namespace, since probes go by name.
func sameNamespaces(a, b *reach.Engine) bool {
	return !slices.ContainsFunc(a.Workloads(), func(w *reach.Workload) bool {
		other := b.Find(w.Name)
		return len(other) > 0 && other[0].Namespace != w.Namespace
	})
}

func TestRefactoringShowsNoDifference(t *testing.T) {
	t.Parallel()
	for seed := range uint64(300) {
		cluster := randomCluster(seed, 0, 0)
		before, after := reach.New(cluster), reach.New(atomized(cluster))
		for _, d := range []*reach.Difference{reach.Diff(before, after), reach.Diff(after, before), reach.Diff(before, after).StandIns()} {
			if !d.IsEmpty() {
				t.Fatalf("seed %d: %v %v", seed, slices.Collect(d.Connections()), slices.Collect(d.Exposures()))
			}
		}
	}
}

func TestRemovingAPolicyShowsWhatItExposed(t *testing.T) {
	t.Parallel()
	changes := 0
	for seed := range uint64(60) {
		cluster := randomCluster(seed, 0, 0)
		less := &load.Cluster{Objects: cluster.Objects[:len(cluster.Objects)-1]}
		if cluster.Objects[len(less.Objects)].Kind != "NetworkPolicy" {
			continue
		}
		before, after := reach.New(cluster), reach.New(less)
		all := slices.Collect(reach.Diff(before, after).Exposures())
		changes += len(all)
		for _, own := range newOracle(cluster).pods {
			was, is := own.endpoint(before), own.endpoint(after)
			for _, far := range strangers() {
				// Of pods in a namespace that no input knows, all that changes is exposure.
				if far.namespace != "elsewhere" {
					continue
				}
				pod := before.Pod(far.namespace, far.pod.Labels)
				old, now := before.Access(pod.Endpoint(), was).Sure, after.Access(after.Pod(far.namespace, far.pod.Labels).Endpoint(), is).Sure
				unreported := old.Subtract(now).Union(now.Subtract(old))
				for _, c := range all {
					if c.Workload.Name == own.name && c.Direction == reach.Ingress && c.Peer.Matches(pod) == reach.Yes {
						unreported = unreported.Subtract(c.Ports)
					}
				}
				if !unreported.IsEmpty() {
					t.Fatalf("seed %d: %s -> %s changes on %s, but the difference is %v", seed, pod, was, unreported, all)
				}
			}
		}
	}
	if changes == 0 {
		t.Error("no exposure ever changed")
	}
}

// atomized gives each port of each peer a policy of its own, and cuts each peer in two by a label.
func atomized(cluster *load.Cluster) *load.Cluster {
	result := &load.Cluster{}
	for _, object := range cluster.Objects {
		policy, ok := object.Value.(*networkingv1.NetworkPolicy)
		if !ok {
			result.Objects = append(result.Objects, object)
			continue
		}
		add := func(spec networkingv1.NetworkPolicySpec) {
			spec.PodSelector = policy.Spec.PodSelector
			meta := metav1.ObjectMeta{Name: fmt.Sprint("atom", len(result.Objects)), Namespace: policy.Namespace}
			result.Objects = append(result.Objects, &load.Object{Kind: object.Kind, Value: &networkingv1.NetworkPolicy{ObjectMeta: meta, Spec: spec}})
		}
		types := policy.Spec.PolicyTypes
		if len(types) == 0 {
			types = []networkingv1.PolicyType{"Ingress", "Egress"}[:1+min(len(policy.Spec.Egress), 1)]
		}
		add(networkingv1.NetworkPolicySpec{PolicyTypes: types})
		for _, rule := range policy.Spec.Ingress {
			for _, peers := range halves(policy.Namespace, rule.From) {
				for _, ports := range singly(rule.Ports) {
					add(networkingv1.NetworkPolicySpec{PolicyTypes: types, Ingress: []networkingv1.NetworkPolicyIngressRule{{From: peers, Ports: ports}}})
				}
			}
		}
		for _, rule := range policy.Spec.Egress {
			for _, peers := range halves(policy.Namespace, rule.To) {
				for _, ports := range singly(rule.Ports) {
					add(networkingv1.NetworkPolicySpec{PolicyTypes: types, Egress: []networkingv1.NetworkPolicyEgressRule{{To: peers, Ports: ports}}})
				}
			}
		}
	}
	return result
}

func singly[T any](items []T) [][]T {
	if len(items) == 0 {
		return [][]T{nil}
	}
	return slices.Collect(slices.Chunk(items, 1))
}

func halves(namespace string, peers []networkingv1.NetworkPolicyPeer) (lists [][]networkingv1.NetworkPolicyPeer) {
	for _, list := range singly(peers) {
		if len(list) == 0 || list[0].PodSelector == nil {
			lists = append(lists, list)
			continue
		}
		for _, operator := range []metav1.LabelSelectorOperator{"In", "NotIn"} {
			half := list[0].DeepCopy()
			half.PodSelector.MatchExpressions = append(half.PodSelector.MatchExpressions,
				metav1.LabelSelectorRequirement{Key: "tier", Operator: operator, Values: []string{"x", "other"}})
			if half.NamespaceSelector == nil {
				half.NamespaceSelector = &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: namespace}}
			}
			lists = append(lists, []networkingv1.NetworkPolicyPeer{*half})
		}
	}
	return lists
}
