package kube_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

// modelPod is a pod with the label app, in a namespace.
type modelPod struct{ namespace, app string }

// modelRule has at each end some pods, or with no app whole namespaces.
type modelRule struct {
	from, to []modelPod
	port     int
}

func (r modelRule) covers(from, to modelPod, port int) bool {
	within := func(ends []modelPod, pod modelPod) bool {
		return slices.Contains(ends, pod) || slices.Contains(ends, modelPod{pod.namespace, ""})
	}
	return within(r.from, from) && within(r.to, to) && r.port == port
}

// Promise 1, for every pair of modes: what is allowed is what was open, and what the rules say.
func TestARuleOnlyAdds(t *testing.T) {
	modes := []kube.Isolation{kube.IsolationFull, kube.IsolationIngress, kube.IsolationEgress, kube.IsolationPermissive, kube.IsolationNone}
	random := rand.New(rand.NewPCG(1, 1))
	for i := range len(modes) * len(modes) {
		// The third namespace is always closed, and has an end in every rule, so that each has a side.
		isolation := map[string]kube.Isolation{"a": modes[i/len(modes)], "b": modes[i%len(modes)], "c": kube.IsolationFull}
		pick := func(namespaces ...string) (ends []modelPod) {
			for _, namespace := range namespaces {
				ends = append(ends, modelPod{namespace, []string{"x", "y", ""}[random.IntN(3)]})
			}
			return ends
		}
		rules := []modelRule{{pick("a", "b"), pick("b", "c"), 1}, {pick("b", "c"), pick("a", "a"), 2}, {pick("a"), pick("c"), 2}}
		layout := []kube.Layout{kube.LayoutPerRule, kube.LayoutPerWorkload}[i%2]
		policies := objects[networkingv1.NetworkPolicy](synthesizeModel(t, isolation, layout, rules))

		var pods []modelPod
		for _, namespace := range []string{"a", "b", "c"} {
			pods = append(pods, modelPod{namespace, "x"}, modelPod{namespace, "y"})
		}
		for _, from := range pods {
			for _, to := range pods {
				for port := 1; port <= 3; port++ {
					open := !slices.Contains([]kube.Isolation{kube.IsolationFull, kube.IsolationEgress}, isolation[from.namespace]) &&
						!slices.Contains([]kube.Isolation{kube.IsolationFull, kube.IsolationIngress}, isolation[to.namespace])
					want := open || slices.ContainsFunc(rules, func(r modelRule) bool { return r.covers(from, to, port) })
					if got := passes(policies, "Egress", from, to, port) && passes(policies, "Ingress", to, from, port); got != want {
						t.Fatalf("%v with rules %v: %v to %v on %d is allowed: %v, want %v", isolation, rules, from, to, port, got, want)
					}
				}
			}
		}
	}
}

func synthesizeModel(t *testing.T, isolation map[string]kube.Isolation, layout kube.Layout, rules []modelRule) output {
	peer := func(ends []modelPod) kube.Peer {
		var peers []kube.Peer
		for _, end := range ends {
			if end.app == "" {
				peers = append(peers, kube.InNamespace(end.namespace))
			} else {
				peers = append(peers, kube.Pods(end.namespace, kube.Labels{"app": end.app}))
			}
		}
		return kube.AnyOf(peers...)
	}
	return synthesize(t, func(app cdktf.App) {
		props := func(name string) kube.NamespaceProps {
			return kube.NamespaceProps{Isolation: isolation[name], Layout: layout}
		}
		home := kube.NewNamespaceStack(app, "a", kube.NamespaceStackProps{Namespace: props("a")})
		for i, r := range rules {
			kube.NewPolicyRule(home, fmt.Sprint("r", i), kube.PolicyRuleProps{From: peer(r.from), To: peer(r.to), Ports: portList(kube.TCP(r.port))})
		}
		kube.NewNamespace(home, "b", props("b"))
		kube.NewNamespace(home, "c", props("c"))
	})
}

// passes reads policies as Kubernetes defines them, for one direction at one pod.
func passes(policies map[string]*networkingv1.NetworkPolicy, direction networkingv1.PolicyType, at, other modelPod, port int) bool {
	matches := func(selector *metav1.LabelSelector, key, value string) bool {
		compiled, err := metav1.LabelSelectorAsSelector(selector)
		return selector == nil || err == nil && compiled.Matches(labels.Set{key: value})
	}
	admits := func(peers []networkingv1.NetworkPolicyPeer, ports []networkingv1.NetworkPolicyPort) bool {
		isOther := func(peer networkingv1.NetworkPolicyPeer) bool {
			return (peer.NamespaceSelector != nil || other.namespace == at.namespace) &&
				matches(peer.NamespaceSelector, "kubernetes.io/metadata.name", other.namespace) && matches(peer.PodSelector, "app", other.app)
		}
		isPort := func(p networkingv1.NetworkPolicyPort) bool { return p.Port == nil || p.Port.IntValue() == port }
		return (len(peers) == 0 || slices.ContainsFunc(peers, isOther)) && (len(ports) == 0 || slices.ContainsFunc(ports, isPort))
	}
	closed := false
	for _, policy := range policies {
		spec := policy.Spec
		if policy.Namespace != at.namespace || !slices.Contains(spec.PolicyTypes, direction) || !matches(&spec.PodSelector, "app", at.app) {
			continue
		}
		closed = true
		if direction == "Ingress" && slices.ContainsFunc(spec.Ingress, func(r networkingv1.NetworkPolicyIngressRule) bool { return admits(r.From, r.Ports) }) ||
			direction == "Egress" && slices.ContainsFunc(spec.Egress, func(r networkingv1.NetworkPolicyEgressRule) bool { return admits(r.To, r.Ports) }) {
			return true
		}
	}
	return !closed
}
