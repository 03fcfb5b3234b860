package guardrail_test

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"

	"go4.org/netipx"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/paddock-cdk/paddock/internal/guardrail"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/record"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

type dice struct{ *rand.Rand }

func (d dice) pick(options ...string) string { return options[d.IntN(len(options))] }

func (d dice) selector(keys ...string) *metav1.LabelSelector {
	selector := &metav1.LabelSelector{}
	for range d.IntN(3) {
		e := metav1.LabelSelectorRequirement{Key: d.pick(keys...), Operator: metav1.LabelSelectorOperator(d.pick("In", "In", "In", "NotIn", "Exists", "DoesNotExist"))}
		if e.Operator == "In" || e.Operator == "NotIn" {
			e.Values = []string{d.pick("x", "y"), d.pick("x", "y")}
		}
		selector.MatchExpressions = append(selector.MatchExpressions, e)
	}
	return selector
}

func (d dice) peers() []networkingv1.NetworkPolicyPeer {
	switch d.IntN(5) {
	case 0:
		return []networkingv1.NetworkPolicyPeer{{IPBlock: &networkingv1.IPBlock{CIDR: d.pick("192.0.2.0/24", "192.0.2.0/25", "192.0.2.128/25")}}}
	case 1, 2:
		return []networkingv1.NetworkPolicyPeer{{PodSelector: d.selector("a", "b"), NamespaceSelector: d.selector("team")}}
	}
	name := &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: d.pick("one", "two")}}
	return []networkingv1.NetworkPolicyPeer{{PodSelector: d.selector("a", "b"), NamespaceSelector: name}}
}

func (d dice) ports() []networkingv1.NetworkPolicyPort {
	if d.IntN(2) == 0 {
		return nil
	}
	return []networkingv1.NetworkPolicyPort{{Port: new(intstr.FromInt(80 + d.IntN(2)))}}
}

func (d dice) connection() record.Connection {
	return record.Connection{From: record.Peers{Peers: d.peers()}, To: record.Peers{Peers: d.peers()}, Ports: d.ports()}
}

func (d dice) cluster() *reach.Engine {
	var objects []tfblock.Object
	for _, name := range []string{"one", "two"} {
		objects = append(objects, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"team": d.pick("x", "y")}}})
		for i := range 4 {
			p := &networkingv1.NetworkPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: fmt.Sprint("p", i)}}
			if p.Spec.PolicyTypes = []networkingv1.PolicyType{"Ingress", "Egress"}; i > 0 || d.IntN(4) == 0 {
				p.Spec.PodSelector = *d.selector("a", "b")
				p.Spec.Ingress = []networkingv1.NetworkPolicyIngressRule{{From: d.peers(), Ports: d.ports()}}
				p.Spec.Egress = []networkingv1.NetworkPolicyEgressRule{{To: d.peers(), Ports: d.ports()}}
			}
			objects = append(objects, p)
		}
	}
	return reach.FromObjects(objects...)
}

// labelSets gives every way in which selectors can tell some labels apart.
func labelSets(keys ...string) []map[string]string {
	sets := []map[string]string{{}}
	for _, key := range keys {
		for _, set := range slices.Clone(sets) {
			for _, value := range []string{"x", "y", "z"} {
				sets = append(sets, labels.Merge(set, labels.Set{key: value}))
			}
		}
	}
	return sets
}

func holds(peers record.Peers, e reach.Endpoint) bool {
	peer := peers.Peers[0]
	if e.Workload == nil || peer.IPBlock != nil {
		return e.Workload == nil && peer.IPBlock != nil && netip.MustParsePrefix(peer.IPBlock.CIDR).Contains(e.Addresses.From())
	}
	namespaces, _ := metav1.LabelSelectorAsSelector(peer.NamespaceSelector)
	pods, _ := metav1.LabelSelectorAsSelector(peer.PodSelector)
	return namespaces.Matches(labels.Set(e.Workload.NamespaceLabels().Values)) && pods.Matches(labels.Set(e.Workload.Labels().Values))
}

// With no workloads in the input, any pod may exist. The judge tries a few; this tries them all.
func TestAgreesWithTryingEveryPod(t *testing.T) {
	d, counts := dice{rand.New(rand.NewPCG(4, 4))}, map[guardrail.Status]int{}
	for round := range 200 {
		e := d.cluster()
		namespaces := e.Namespaces()
		for _, set := range labelSets("team") {
			namespaces = append(namespaces, reach.NewNamespace("outside", set))
		}
		var ends []reach.Endpoint
		for _, n := range namespaces {
			for _, set := range labelSets("a", "b") {
				ends = append(ends, e.PodIn(n, set).Endpoint())
			}
		}
		for _, text := range []string{"192.0.2.1-192.0.2.1", "192.0.2.200-192.0.2.200"} {
			ends = append(ends, reach.Endpoint{Addresses: netipx.MustParseIPRange(text)})
		}
		judge := guardrail.NewJudge(e)
		for range 5 {
			forbid, except := d.connection(), d.connection()
			if d.IntN(2) == 0 {
				except.To = forbid.To
			}
			inside := func(e reach.Endpoint) bool { return e.Workload != nil && e.Workload.Namespace != "outside" }
			witness := ""
			destinations := slices.DeleteFunc(slices.Clone(ends), func(e reach.Endpoint) bool { return !holds(forbid.To, e) })
			for _, from := range slices.DeleteFunc(slices.Clone(ends), func(e reach.Endpoint) bool { return !holds(forbid.From, e) }) {
				for _, to := range destinations {
					if witness != "" {
						break
					}
					ports := reach.NewPorts(forbid.Ports).Sure.Intersect(e.Access(from, to).Sure)
					if !ports.IsEmpty() && holds(except.From, from) && holds(except.To, to) {
						ports = ports.Subtract(reach.NewPorts(except.Ports).Sure)
					}
					if (inside(from) || inside(to)) && !ports.IsEmpty() {
						witness = fmt.Sprint(from, " -> ", to, " ", ports)
					}
				}
			}
			result := judge.Check(guardrail.Guardrail{Guardrail: record.Guardrail{Forbid: []record.Connection{forbid}, Except: []record.Connection{except}}})
			if counts[result.Status]++; (result.Status == guardrail.Broken) != (witness != "") || result.Status == guardrail.Unknown {
				t.Fatalf("round %d: %s %+v, but the witness is %q\nforbid %+v\nexcept %+v", round, result.Status, result.Breaches, witness, forbid, except)
			}
		}
	}
	if counts[guardrail.Broken] < 100 || counts[guardrail.Holds] < 100 {
		t.Errorf("the cases are lopsided: %v", counts)
	}
}
