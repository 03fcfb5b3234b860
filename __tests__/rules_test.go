package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// mainStack declares the NamespaceStack "main".
func mainStack(app cdktf.App, namespace string, isolation kube.Isolation) *kube.NamespaceStack {
	return kube.NewNamespaceStack(app, "main", kube.NamespaceStackProps{Namespace: kube.NamespaceProps{Name: namespace, Isolation: isolation}})
}

// appPods declares the pods with the label app=name.
func appPods(scope constructs.Construct, name string, ports ...kube.Port) *kube.ExistingWorkload {
	return kube.NewExistingWorkload(scope, name, kube.ExistingWorkloadProps{Labels: kube.Labels{"app": name}, Ports: ports})
}

// synthesizedObjects decodes a stack's Kubernetes resources, namespaces first.
func synthesizedObjects(t testing.TB, outdir, stack string) (objects []tfblock.Object) {
	t.Helper()
	resources := objectAt(decodeJSON[map[string]any](t, stackJSON(t, outdir, stack)), "resource")
	for typeName := range resources {
		resourceType, ok := tfblock.Lookup(typeName)
		if !ok {
			continue
		}
		for name := range objectAt(resources, typeName) {
			decoded, err := resourceType.Decode(objectAt(resources, typeName, name))
			if err != nil {
				t.Fatalf("%s.%s: %v", typeName, name, err)
			}
			if objects = append(objects, decoded.Object); typeName == "kubernetes_namespace_v1" {
				objects[0], objects[len(objects)-1] = decoded.Object, objects[0]
			}
		}
	}
	return objects
}

// liveSpecs gives the spec of each policy in a namespace.
func liveSpecs(t testing.TB, c *cluster, namespace string) map[string]networkingv1.NetworkPolicySpec {
	t.Helper()
	specs := map[string]networkingv1.NetworkPolicySpec{}
	for _, policy := range list[networkingv1.NetworkPolicy](t, c, namespace) {
		specs[policy.Name] = policy.Spec
	}
	return specs
}

func livePolicyNames(t testing.TB, c *cluster, namespace string) []string {
	t.Helper()
	return slices.Sorted(maps.Keys(liveSpecs(t, c, namespace)))
}

// The unit tests pin what each form synthesizes to. Empty blocks are where the provider could lose it.
func TestEveryFormOfRuleReachesTheClusterUnchanged(t *testing.T) {
	t.Parallel()
	name := uniqueName("forms")
	whole := networkingv1.NetworkPolicySpec{
		PodSelector: metav1.LabelSelector{MatchLabels: map[string]string{"empty": ""}, MatchExpressions: []metav1.LabelSelectorRequirement{
			{Key: "a", Operator: "Exists"}, {Key: "b", Operator: "NotIn", Values: []string{"x"}},
		}},
		PolicyTypes: []networkingv1.PolicyType{"Egress", "Ingress"},
		Ingress: []networkingv1.NetworkPolicyIngressRule{{}, {From: []networkingv1.NetworkPolicyPeer{
			{PodSelector: &metav1.LabelSelector{}}, {NamespaceSelector: &metav1.LabelSelector{}, PodSelector: &metav1.LabelSelector{}},
			{IPBlock: &networkingv1.IPBlock{CIDR: "192.0.2.0/24", Except: []string{"192.0.2.128/25", "192.0.2.0/26"}}},
		}}},
		Egress: []networkingv1.NetworkPolicyEgressRule{{Ports: []networkingv1.NetworkPolicyPort{
			{Protocol: new(corev1.ProtocolTCP), Port: new(intstr.FromString("http"))}, {Protocol: new(corev1.ProtocolUDP)},
			{Protocol: new(corev1.ProtocolSCTP), Port: new(intstr.FromInt32(80)), EndPort: new(int32(90))},
		}}, {}},
	}
	outdir := synth(t, func(app cdktf.App) {
		n := mainStack(app, name, kube.IsolationPermissive)
		web := appPods(n, "web", kube.TCP(80))
		peers := kube.AnyOf(n, kube.AllPods(), kube.InNamespace("other"), kube.Pods("other", kube.Labels{"a": ""}), kube.Internet(),
			kube.Select(kube.AllOf(kube.In("a", "x"), kube.DoesNotExist("b")), kube.AllOf(kube.Exists("c"), kube.NotIn("d", "y"))),
			kube.Addresses("192.0.2.5-192.0.2.9", "2001:db8::1"), kube.CIDR("2001:db8::/32", "2001:db8:1::/48"))
		ports := []kube.Port{kube.TCP(1), kube.UDPRange(2, 3), kube.SCTP(65535), kube.AllPorts(kube.ProtocolTCP, kube.ProtocolUDP)}
		kube.NewPolicyRules(n, "rules", kube.PolicyRulesProps{Rules: []kube.PolicyRuleProps{
			{Name: "in", From: peers, To: web},
			{Name: "out", From: web, To: peers, Ports: ports},
			{Name: "named", From: web, To: kube.AllPods(), Ports: []kube.Port{kube.NamedPort("dns", kube.ProtocolUDP)}},
			{Name: "all", From: web, To: kube.Anywhere(), Ports: []kube.Port{kube.AllPorts()}},
		}})
		kube.NewNetworkPolicy(n, "whole", kube.NetworkPolicyProps{Spec: whole})
		generated := kube.NewNetworkPolicy(n, "generated", kube.NetworkPolicyProps{GenerateName: "made-", Spec: whole})
		cdktf.NewTerraformOutput(n, jsii.String("name"), &cdktf.TerraformOutputConfig{Value: generated.Resource().Metadata().Name()})
	})
	tf := newTerraform(t, "main").load(outdir)
	tf.apply()
	tf.expectEmptyPlan()

	want := map[string]networkingv1.NetworkPolicySpec{}
	for _, object := range synthesizedObjects(t, outdir, "main") {
		if policy, ok := object.(*networkingv1.NetworkPolicy); ok && policy.Name != "" {
			want[policy.Name] = policy.Spec
		}
	}
	generated := tf.outputs()["name"].(string)
	want["whole"], want[generated] = whole, whole
	expectSame(t, "policies", want, liveSpecs(t, shared, name))
	if len(want) != 11 || !strings.HasPrefix(generated, "made-") {
		t.Errorf("want 11 policies, one of them made-*, got %v", livePolicyNames(t, shared, name))
	}
}

func TestEditingRulesPlansOnlyWhatChanged(t *testing.T) {
	t.Parallel()
	name := uniqueName("edit")
	app := func(inList bool, port int) string {
		return synth(t, func(app cdktf.App) {
			n := mainStack(app, name, "")
			web, db := appPods(n, "web"), appPods(n, "db", kube.TCP(5432))
			moving := kube.PolicyRuleProps{Name: "moving", Description: "Moves", From: web, To: db, Ports: []kube.Port{kube.TCP(port)}}
			rules := []kube.PolicyRuleProps{{From: web, To: db}}
			if inList {
				rules = append([]kube.PolicyRuleProps{moving}, rules...)
			} else {
				kube.NewPolicyRule(constructs.NewConstruct(n, jsii.String("group")), "own", moving)
			}
			kube.NewPolicyRules(n, "rules", kube.PolicyRulesProps{Rules: rules})
		})
	}
	tf := newTerraform(t, "main")
	tf.load(app(true, 1)).apply()
	tf.load(app(false, 1)).expectEmptyPlan()

	policy := "kubernetes_network_policy_v1." + name
	expectSame(t, "changes", map[string]string{policy + "_moving-egress": "update", policy + "_moving-ingress": "update"}, tf.load(app(false, 2)).plan().Changes)
}

// The provider reads a missing peer or port as any, so an edit must not leave or lose one.
func TestARuleCanBeEditedIntoAnyOtherForm(t *testing.T) {
	t.Parallel()
	name := uniqueName("reshape")
	forms := []kube.PolicyRuleProps{
		{From: kube.Anywhere(), Ports: []kube.Port{kube.AllPorts()}},
		{From: kube.CIDR("192.0.2.0/24", "192.0.2.0/25"), Ports: []kube.Port{kube.UDPRange(80, 90)}},
		{From: kube.Select(kube.Exists("a"), kube.Labels{"b": "c"}), Ports: []kube.Port{kube.NamedPort("http", "")}},
		{From: kube.AllPods(), Ports: []kube.Port{kube.AllPorts(kube.ProtocolTCP)}},
		{From: kube.InNamespace(name), Ports: []kube.Port{kube.TCP(80)}},
	}
	tf := newTerraform(t, "main")
	// Each rule takes the next form, then goes back, then skips one.
	for _, shift := range []int{0, 1, 0, 2} {
		outdir := synth(t, func(app cdktf.App) {
			n := mainStack(app, name, kube.IsolationIngress)
			for i := range forms {
				props := forms[(i+shift)%len(forms)]
				props.To = []kube.Peer{n, kube.Pods(name, kube.Labels{"app": "web"})}[(i+shift)%2]
				kube.NewPolicyRule(n, string(rune('a'+i)), props)
			}
		})
		tf.load(outdir).apply()
		want := map[string]networkingv1.NetworkPolicySpec{}
		for _, object := range synthesizedObjects(t, outdir, "main") {
			if policy, ok := object.(*networkingv1.NetworkPolicy); ok {
				want[policy.Name] = policy.Spec
			}
		}
		expectSame(t, "policies", want, liveSpecs(t, shared, name))
	}
	tf.expectEmptyPlan()
}
