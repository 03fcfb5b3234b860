package e2e

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/aws/jsii-runtime-go"
	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// loadedObjects loads one input of one cluster, and gives its objects by kind and name.
func loadedObjects(t *testing.T, data []byte) (map[string]*load.Object, *load.Model) {
	t.Helper()
	model, err := load.Bytes([]load.File{{Name: "input", Data: data}}, load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if len(model.Clusters) != 1 {
		t.Fatalf("%d clusters", len(model.Clusters))
	}
	objects := map[string]*load.Object{}
	for _, o := range model.Clusters[0].Objects {
		objects[o.Kind+" "+o.Value.GetName()] = o
	}
	return objects, model
}

// loadedPolicies gives each policy's namespace and spec, without the defaults that the server adds.
func loadedPolicies(t *testing.T, objects map[string]*load.Object) map[string]string {
	unknown := string(encodeJSON(t, tfblock.UnknownText))
	plain := strings.NewReplacer(unknown, "?", `"protocol":"TCP",`, "", `"protocol":"TCP"`, "", `,"policyTypes":["Ingress"]`, "", `"`, "")
	specs := map[string]string{}
	for _, o := range objects {
		if policy, ok := o.Value.(*networkingv1.NetworkPolicy); ok {
			specs[policy.Namespace+"/"+policy.Name] = plain.Replace(string(encodeJSON(t, policy.Spec)))
		}
	}
	return specs
}

func TestLoadReadsAForeignProject(t *testing.T) {
	t.Parallel()
	for _, binary := range []string{"terraform", "tofu"} {
		t.Run(binary, func(t *testing.T) {
			t.Parallel()
			namespace := uniqueName("foreign")
			tf := newTerraform(t, "foreign")
			tf.Binary, tf.Vars["namespace"] = binary, namespace
			if err := os.CopyFS(tf.Dir, os.DirFS("testdata/foreign")); err != nil {
				t.Fatal(err)
			}
			tf.run("init")
			inputs := map[string][]byte{"plan": tf.plan().JSON}
			tf.run("apply", "plan")
			inputs["shown state"], inputs["raw state"] = tf.state(), []byte(tf.run("state", "pull"))

			// The API server is the judge of what the project means.
			live, _ := loadedObjects(t, []byte(shared.kubectl(t, "get", "networkpolicy", "--namespace", namespace, "--output=yaml")))
			for name, data := range inputs {
				objects, model := loadedObjects(t, data)
				want := loadedPolicies(t, live)
				if name == "plan" {
					want[namespace+"/late"] = strings.Replace(want[namespace+"/late"], "{matchLabels:{team:blue}}", "{}", 1)
				}
				if diff := cmp.Diff(want, loadedPolicies(t, objects)); diff != "" || len(want) != 6 {
					t.Errorf("%s: %d policies (-server +loaded):\n%s", name, len(want), diff)
				}
				checkForeignAddresses(t, name, objects, model)
				if strings.Contains(string(encodeJSON(t, model)), "correct-horse") {
					t.Errorf("%s: the model holds the password", name)
				}
			}
			checkForeignPlan(t, inputs["plan"])

			tf.Vars["database_port"], tf.Vars["offices"] = "5433", `["192.0.2.0/24"]`
			second := t.TempDir() + "/plan.json"
			writeFile(t, second, tf.plan().JSON)
			var changes []string
			for line := range strings.Lines(paddock(t, "diff", second).Stdout) {
				if fields := strings.Fields(strings.ReplaceAll(line, namespace+"/", "")); len(fields) > 3 && (fields[0] == "opened" || fields[0] == "closed") {
					changes = append(changes, strings.Join(fields[:4], " "))
				}
			}
			slices.Sort(changes)
			if diff := cmp.Diff([]string{
				"closed 198.51.100.0/24 web[Deployment] 8080/tcp",
				"closed web[Deployment] db[Deployment] 5432/tcp",
				"opened web[Deployment] db[Deployment] 5433/tcp",
			}, changes); diff != "" {
				t.Errorf("the second plan (-want +got):\n%s", diff)
			}
		})
	}
}

func checkForeignAddresses(t *testing.T, input string, objects map[string]*load.Object, model *load.Model) {
	for name, want := range map[string]string{
		"Deployment web":          `module.app["web"] kubernetes_deployment this  module.app["web"].kubernetes_deployment.this`,
		"NetworkPolicy office-1":  " kubernetes_network_policy_v1 office [1] kubernetes_network_policy_v1.office[1]",
		"NetworkPolicy web-to-db": " kubernetes_manifest web_to_db  kubernetes_manifest.web_to_db",
	} {
		r := objects[name].Resource
		if got := strings.Join([]string{r.Module, r.Type, r.Name, r.Key, r.Address}, " "); got != want {
			t.Errorf("%s: %s is at %q, want %q", input, name, got, want)
		}
	}
	if got := fmt.Sprint(len(objects), len(model.Inputs[0].Resources), model.Uninterpreted); got != "14 15 [{terraform_data true 1}]" {
		t.Errorf("%s: objects, resources and uninterpreted types are %s", input, got)
	}
}

func checkForeignPlan(t *testing.T, data []byte) {
	objects, model := loadedObjects(t, data)
	gaps := map[string][]string{}
	for name, o := range objects {
		for _, gap := range o.Gaps {
			gaps[name] = append(gaps[name], gap.Field)
		}
	}
	// What was left out is not unknown, but a plan cannot show that a conditional gave null.
	if diff := cmp.Diff(map[string][]string{
		"Deployment db":      {"spec.template.spec.serviceAccountName"},
		"NetworkPolicy late": {"spec.ingress[0].from[0].podSelector.matchLabels"},
	}, gaps); diff != "" {
		t.Errorf("gaps (-want +got):\n%s", diff)
	}
	if diff := cmp.Diff([]load.Reference{
		{Field: "metadata.namespace", Attribute: "metadata.namespace", Target: "kubernetes_namespace.main"},
		{Field: "spec.template.spec.serviceAccountName", Attribute: "spec.template.spec.service_account_name", Target: `module.app["web"].kubernetes_service_account.this`},
	}, objects["Deployment web"].Resource.References); diff != "" {
		t.Errorf("references (-want +got):\n%s", diff)
	}
	if before := model.Before.Clusters[0].Objects; len(before) != 0 {
		t.Errorf("the first plan starts from %v", before)
	}
}

// Terraform is the judge of each expression in testdata/expressions.txt.
func TestLoadEvaluatesAsTerraformDoes(t *testing.T) {
	t.Parallel()
	expressions, err := os.ReadFile("testdata/expressions.txt")
	if err != nil {
		t.Fatal(err)
	}
	annotations := map[string]string{}
	lines := strings.Split(strings.TrimSpace(string(expressions)), "\n")
	for i, line := range lines {
		annotations[fmt.Sprint("line-", i+1)] = "${jsonencode(" + line + ")}"
	}
	config := fmt.Appendf(nil, `{
		"terraform": {"required_providers": {"kubernetes": {"source": "registry.terraform.io/hashicorp/kubernetes", "version": "2.37.1"}}},
		"variable": {"set": {"type": "set(string)", "default": ["b", "a", "b"]}, "literal": {"default": "${x}"},
			"typed": {"type": "list(object({name = string, port = optional(number, 80)}))", "default": [{"name": "a"}, {"name": 1, "port": "81"}]}},
		"locals": {"map": {"b": 2, "a": 1, "${upper(\"c\")}": 3}},
		"resource": {
			"kubernetes_namespace_v1": {"n": {"for_each": {"a": "x", "b \"${\"$\"}{": "y"}, "metadata": {"name": "${each.value}"}}},
			"kubernetes_config_map_v1": {"c": {"metadata": {"name": "c", "annotations": %s}}},
			"kubernetes_network_policy": {"p": {"count": 2, "metadata": {"name": "p${count.index}"}, "spec": {"pod_selector": {}, "policy_types": ["Ingress"],
				"dynamic": {"ingress": {"for_each": "${var.typed}", "iterator": "rule", "content": {
					"ports": {"port": "${rule.value.port + count.index}"},
					"dynamic": {"from": {"for_each": "${var.set}", "content": {"pod_selector": {"match_labels": {"${from.key}": "${rule.value.name}"}}}}},
					"from": [{"namespace_selector": [{}]}]}}}}}}}}`, encodeJSON(t, annotations))
	planned, _ := loadedObjects(t, newTerraform(t, "expressions").loadJSON(config).plan().JSON)
	evaluated, _ := loadedObjects(t, config)
	for i, line := range lines {
		key := fmt.Sprint("line-", i+1)
		if want, got := planned["ConfigMap c"].Value.GetAnnotations()[key], evaluated["ConfigMap c"].Value.GetAnnotations()[key]; got != want || want == "" {
			t.Errorf("%s = %q, but Terraform says %q", line, got, want)
		}
	}
	if diff := cmp.Diff(loadedPolicies(t, planned), loadedPolicies(t, evaluated)); diff != "" {
		t.Errorf("policies (-Terraform +loaded):\n%s", diff)
	}
	addresses := func(objects map[string]*load.Object) (list []string) {
		for _, name := range slices.Sorted(maps.Keys(objects)) {
			list = append(list, objects[name].Resource.Address)
		}
		return list
	}
	if diff := cmp.Diff(addresses(planned), addresses(evaluated)); diff != "" {
		t.Errorf("addresses (-Terraform +loaded):\n%s", diff)
	}
}

// A list that is known only at apply hides the whole list of peers in a plan. The pods must stay known.
func TestLoadKeepsThePodsBesideAnUnknownCIDRList(t *testing.T) {
	t.Parallel()
	outdir := synth(t, func(app cdktf.App) {
		stack := kube.NewNamespaceStack(app, "late", kube.NamespaceStackProps{})
		offices := cdktf.NewDataResource(stack, jsii.String("offices"), nil)
		offices.AddOverride(jsii.String("input"), []string{"192.0.2.0/24"})
		kube.NewPolicyRule(stack, "in", kube.PolicyRuleProps{
			From:  kube.AnyOf(kube.CIDRList(offices.GetListAttribute(jsii.String("output"))), kube.InNamespace("vpn")),
			To:    kube.Pods("late", kube.Labels{"app": "web"}),
			Ports: []kube.Port{kube.TCP(443)},
		})
	})
	const want = "{podSelector:{matchLabels:{app:web}},ingress:[{ports:[{port:443}]," +
		"from:[{namespaceSelector:{matchLabels:{kubernetes.io/metadata.name:vpn}}},{ipBlock:{cidr:?}}]}]}"
	for name, data := range map[string][]byte{"configuration": stackJSON(t, outdir, "late"), "plan": newTerraform(t, "late").load(outdir).plan().JSON} {
		objects, _ := loadedObjects(t, data)
		if got := loadedPolicies(t, objects)["late/in-ingress"]; got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}
