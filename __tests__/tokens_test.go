package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/internal/record"
)

func declareVariable(stack cdktf.TerraformStack, name, variableType string) cdktf.TerraformVariable {
	return cdktf.NewTerraformVariable(stack, &name, &cdktf.TerraformVariableConfig{Type: &variableType})
}

// Promise 6. In these texts, "@" stands for a token whose value is tokenValue.
func TestTextStaysText(t *testing.T) {
	t.Parallel()
	const tokenValue = `${v} "w"`
	texts := []string{
		"${HOME} %{x} $${a} %%{b} $$${c} ${~ d ~} %{ if e }", "\"quoted\" 'single' \\n \\", "two\nlines\r\n\ttab\r", "\ufeffmark", "<&> é 日本 🐎", "", " ",
		"${HOME}/@", "@${HOME}", "${@}", "$${@}", "%{@}", `${"@"}`, "${a ${b} @ } @", `{"json": "@"}`, "$\r@",
	}
	parts := []string{"", "$", "%", "{", "}", `"`, `\`, "\n", "@"}
	for _, a := range parts {
		for _, b := range parts {
			for _, c := range parts {
				texts = append(texts, a+b+c)
			}
		}
	}
	description := strings.Join(texts[:16], " ")
	// Annotations' keys are narrow, but can be words that JavaScript knows. Details' keys are free.
	annotations := func(token string) map[string]string {
		all := map[string]string{"constructor": "a", "toString": "b", "example.com/Mixed.Case_key": "c", "resolve": "d", "fqn": "e"}
		for i, text := range texts {
			all[fmt.Sprint("text-", i)] = strings.ReplaceAll(text, "@", token)
		}
		return all
	}
	details := map[string]string{"${HOME}": "%{x}", "$${a}": "b", "%{c}": "d", "__proto__": "e", "a.b \"c\"\n": "f", "//": "g"}

	name := uniqueName("text")
	tf := newTerraform(t, "main").load(synth(t, func(app cdktf.App) {
		stack := cdktf.NewTerraformStack(app, jsii.String("main"))
		token, key := *declareVariable(stack, "value", "string").StringValue(), *declareVariable(stack, "key", "string").StringValue()
		kube.NewProvider(stack, "kubernetes", kube.ProviderProps{Cluster: kube.Cluster{Name: "${c}", Details: details}})
		n := kube.NewNamespace(stack, name, kube.NamespaceProps{Isolation: kube.IsolationIngress, Annotations: annotations(token)})
		kube.NewPolicyRule(n, "r", kube.PolicyRuleProps{
			From: n, To: appPods(n, "web", kube.TCP(80)), Description: strings.ReplaceAll(description, "@", token),
			Labels: kube.Labels{"example.com/" + key: "v-" + key},
		})
	}))
	tf.Vars["value"], tf.Vars["key"] = tokenValue, "k"
	tf.apply()
	tf.expectEmptyPlan()

	expectSame(t, "annotations", annotations(tokenValue), get[corev1.Namespace](t, shared, "", name).Annotations)
	policy := get[networkingv1.NetworkPolicy](t, shared, name, "r-ingress")
	expectSame(t, "description", strings.ReplaceAll(description, "@", tokenValue), policy.Annotations[record.DescriptionAnnotation])
	expectSame(t, "labels", map[string]string{"example.com/k": "v-k"}, policy.Labels)
	var clusters []record.Cluster
	for _, resource := range objectAt(decodeJSON[map[string]any](t, tf.state()), "values", "root_module")["resources"].([]any) {
		if resource := resource.(map[string]any); resource["name"] == record.RecordName {
			clusters = decodeJSON[record.Record](t, encodeJSON(t, objectAt(resource, "values", "input"))).Clusters
		}
	}
	expectSame(t, "recorded clusters", []record.Cluster{{Name: "${c}", Provider: "kubernetes", Details: details}}, clusters)
}

// liveBlocks gives the CIDRs that a policy's one ingress rule lets in.
func liveBlocks(t *testing.T, namespace, name string) (cidrs []string) {
	t.Helper()
	for _, peer := range get[networkingv1.NetworkPolicy](t, shared, namespace, name).Spec.Ingress[0].From {
		cidrs = append(cidrs, peer.IPBlock.CIDR)
	}
	return cidrs
}

func TestAnEmptyCIDRListStopsThePlan(t *testing.T) {
	t.Parallel()
	name := uniqueName("cidrs")
	tf := newTerraform(t, "main").load(synth(t, func(app cdktf.App) {
		n := mainStack(app, name, kube.IsolationIngress)
		web := appPods(n, "web", kube.TCP(80))
		kube.NewPolicyRule(n, "from-list", kube.PolicyRuleProps{From: kube.CIDRList(declareVariable(n, "list", "list(string)").ListValue()), To: web})
		kube.NewPolicyRule(n, "from-one", kube.PolicyRuleProps{From: kube.CIDR(*declareVariable(n, "one", "string").StringValue()), To: web})
		bare := declareVariable(n, "bare", "list(string)").ListValue()
		element := func(i float64) string { return *cdktf.Token_AsString(cdktf.Fn_Element(bare, &i), nil) }
		kube.NewPolicyRule(n, "from-bare", kube.PolicyRuleProps{From: kube.Addresses(element(0), "2001:db8::"+element(1), element(2)), To: web})
	}))
	sound := map[string]string{"list": `["192.0.2.0/24", "2001:db8::/32"]`, "one": "198.51.100.0/24", "bare": `["192.0.2.1", "1", "192.0.2.8/30"]`}
	set := func(variable, value string) {
		for name, value := range sound {
			tf.Vars[name] = value
		}
		tf.Vars[variable] = value
	}
	expectSound := func() {
		t.Helper()
		expectSame(t, "list", []string{"192.0.2.0/24", "2001:db8::/32"}, liveBlocks(t, name, "from-list-ingress"))
		expectSame(t, "one", []string{"198.51.100.0/24"}, liveBlocks(t, name, "from-one-ingress"))
		expectSame(t, "bare", []string{"192.0.2.1/32", "2001:db8::1/128", "192.0.2.8/30"}, liveBlocks(t, name, "from-bare-ingress"))
	}

	set("list", "[]")
	const refusal = "A CIDRList in the policy from-list-ingress is empty, which would allow everything. Give it a CIDR, or remove the rule."
	if output, err := tf.try("plan"); err == nil || !strings.Contains(output, refusal) {
		t.Errorf("plan with an empty list: %v\n%s", err, output)
	}
	set("list", sound["list"])
	tf.apply()
	tf.expectEmptyPlan()
	expectSound()

	// Nor may a blank value open a live policy.
	for _, blank := range [][2]string{{"list", `[""]`}, {"list", `[null]`}, {"one", ""}} {
		set(blank[0], blank[1])
		if output, err := tf.tryApply(); err == nil {
			t.Errorf("apply with %s = %s succeeded:\n%s", blank[0], blank[1], output)
		}
		expectSound()
	}
}

func TestACIDRListFromAnotherStack(t *testing.T) {
	t.Parallel()
	name := uniqueName("remote")
	outdir := withApp(t, func(app cdktf.App) {
		n := mainStack(app, name, kube.IsolationIngress)
		network := cdktf.NewTerraformStack(app, jsii.String("network"))
		offices := kube.CIDRList(declareVariable(network, "offices", "list(string)").ListValue())
		// This one is not known until the apply is under way.
		late := cdktf.NewDataResource(n, jsii.String("late"), nil)
		late.AddOverride(jsii.String("input"), declareVariable(n, "later", "list(string)").Value())
		kube.NewPolicyRule(n, "r", kube.PolicyRuleProps{
			From: kube.AnyOf(offices, kube.CIDRList(late.GetListAttribute(jsii.String("output")))), To: appPods(n, "web", kube.TCP(80)),
		})
		app.Synth()
	})
	network := newTerraform(t, "network").load(outdir)
	network.Vars["offices"] = `["192.0.2.0/25", "192.0.2.128/25"]`
	network.apply()
	tf := network.sibling("main").load(outdir)
	tf.Vars["later"] = `["198.51.100.0/24"]`
	tf.apply()
	tf.expectEmptyPlan()

	tf.Vars["later"] = "[]"
	if output, err := tf.tryApply(); err == nil || !strings.Contains(output, "A CIDRList in the policy r-ingress is empty") {
		t.Errorf("apply with a list that turns out empty: %v\n%s", err, output)
	}
	expectSame(t, "blocks", []string{"192.0.2.0/25", "192.0.2.128/25", "198.51.100.0/24"}, liveBlocks(t, name, "r-ingress"))
}
