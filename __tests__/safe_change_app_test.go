package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

// meshSize is the number of workloads in a mesh: w0, w1 and so on.
const meshSize = 6

// wholeMesh stands for the namespace at one end of a meshRule.
const wholeMesh = -1

// mesh is one version of a one-namespace app, whose stack is called "mesh".
type mesh struct {
	kube.NamespaceProps
	rules []meshRule
	// whole holds rules that are written as one multi-rule NetworkPolicy.
	whole []meshRule
	// open lists workloads that a rule opens to everyone, and free those that a rule lets reach everyone.
	open, free []int
}

type meshRule struct {
	name           string
	from, to, port int
}

// meshRules gives rules between distinct pairs of workloads, of which there are 30.
func meshRules(prefix string, count int) (rules []meshRule) {
	for i := range count {
		from := i % meshSize
		rules = append(rules, meshRule{fmt.Sprint(prefix, "-", i), from, (from + 1 + i/meshSize) % meshSize, 8000 + i})
	}
	return rules
}

// rulesToW0 gives rules that fit in one policy.
func rulesToW0(count int) (rules []meshRule) {
	for i := range count {
		rules = append(rules, meshRule{fmt.Sprint("split-", i), 1 + i%(meshSize-1), 0, 9000 + i})
	}
	return rules
}

func meshLabels(i int) map[string]string { return map[string]string{"app": fmt.Sprint("w", i)} }

// wholePolicy is the spec of one ingress policy that holds rules to the same workload.
func wholePolicy(rules []meshRule) networkingv1.NetworkPolicySpec {
	spec := networkingv1.NetworkPolicySpec{PodSelector: metav1.LabelSelector{MatchLabels: meshLabels(rules[0].to)}}
	for _, r := range rules {
		spec.Ingress = append(spec.Ingress, networkingv1.NetworkPolicyIngressRule{
			From:  []networkingv1.NetworkPolicyPeer{{PodSelector: &metav1.LabelSelector{MatchLabels: meshLabels(r.from)}}},
			Ports: []networkingv1.NetworkPolicyPort{{Port: new(intstr.FromInt(r.port))}},
		})
	}
	return spec
}

func (m mesh) synth(t testing.TB) (outdir string) {
	t.Helper()
	return synth(t, func(app cdktf.App) {
		stack := kube.NewNamespaceStack(app, "mesh", kube.NamespaceStackProps{Namespace: m.NamespaceProps})
		peers := map[int]kube.Peer{wholeMesh: stack}
		for i := range meshSize {
			peers[i] = kube.NewExistingWorkload(stack, fmt.Sprint("w", i), kube.ExistingWorkloadProps{Labels: meshLabels(i)})
		}
		for _, r := range m.rules {
			kube.NewPolicyRule(stack, r.name, kube.PolicyRuleProps{
				From: peers[r.from], To: peers[r.to], Ports: []kube.Port{kube.TCP(r.port)}, Description: "For " + r.name,
			})
		}
		for _, i := range m.open {
			kube.NewPolicyRule(stack, fmt.Sprint("open-", i), kube.PolicyRuleProps{From: kube.Anywhere(), To: peers[i], Ports: []kube.Port{kube.AllPorts()}})
		}
		for _, i := range m.free {
			kube.NewPolicyRule(stack, fmt.Sprint("free-", i), kube.PolicyRuleProps{From: peers[i], To: kube.Anywhere(), Ports: []kube.Port{kube.AllPorts()}})
		}
		if m.whole != nil {
			kube.NewNetworkPolicy(stack, "whole", kube.NetworkPolicyProps{Spec: wholePolicy(m.whole)})
		}
	})
}

// withoutOrdering gives the mesh's Terraform JSON without the barrier, without create_before_destroy,
// and with no policy waiting for another.
func withoutOrdering(t testing.TB, outdir string) []byte {
	t.Helper()
	config := decodeJSON[map[string]any](t, stackJSON(t, outdir, "mesh"))
	delete(objectAt(config, "resource", "terraform_data"), "paddock_barrier")
	policies := objectAt(config, "resource", "kubernetes_network_policy_v1")
	for name := range policies {
		policy := objectAt(policies, name)
		delete(policy, "lifecycle")
		if needs, ok := policy["depends_on"].([]any); ok {
			policy["depends_on"] = slices.DeleteFunc(needs, func(need any) bool {
				return strings.Contains(need.(string), "kubernetes_network_policy_v1.")
			})
		}
	}
	return encodeJSON(t, config)
}
