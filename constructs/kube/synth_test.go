package kube_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/generated/kubernetes/networkpolicyv1"
)

// joinedStacks has policies that are made at synth and hold tokens of stacks before and after their own.
func joinedStacks(app cdktf.App) {
	before := inputVariable(cdktf.NewTerraformStack(app, jsii.String("before")), "offices")
	shop, data := closedStack(app, "shop"), closedStack(app, "data")
	after := inputVariable(cdktf.NewTerraformStack(app, jsii.String("after")), "backup")
	web, db := podsCalled(shop, "web", kube.TCP(80)), podsCalled(data, "db", kube.TCP(5432))
	kube.NewPolicyRule(shop, "offices", kube.PolicyRuleProps{From: kube.CIDRList(before.ListValue()), To: web})
	kube.NewPolicyRule(shop, "backup", kube.PolicyRuleProps{From: kube.CIDRList(after.ListValue()), To: db})
	kube.NewPolicyRule(shop, "orders", kube.PolicyRuleProps{From: web, To: db, Labels: kube.Labels{"a": "1", "b": "2", "c": "3"}}).
		EachPolicy(func(policy networkpolicyv1.NetworkPolicyV1) {
			if *policy.CdktfStack().Node().Id() == "data" {
				cdktf.NewTerraformOutput(shop, jsii.String("policy"), &cdktf.TerraformOutputConfig{Value: policy.Id()})
			}
		})
}

// plainSynth calls app.Synth, and gives what it panicked with.
func plainSynth(app cdktf.App) (failure string) {
	defer func() {
		if recovered := recover(); recovered != nil {
			failure = fmt.Sprint(recovered)
		}
	}()
	app.Synth()
	return ""
}

// Promises 3 and 4.
func TestEverySynthGivesTheSameBytes(t *testing.T) {
	first := synthesize(t, joinedStacks)
	expectEqual(t, "a second synth", first.files(), synthesize(t, joinedStacks).files())

	plain := output{t, t.TempDir()}
	app := appIn(plain.dir)
	joinedStacks(app)
	expectEqual(t, "app.Synth's failure", "", plainSynth(app))
	expectEqual(t, "app.Synth's output", first.files(), plain.files())

	if err := kube.Synth(app); err != nil {
		t.Fatal(err)
	}
	expectEqual(t, "the same app again", first.files(), plain.files())

	for _, reference := range [][3]string{
		{"before", "shop", "cross-stack-output-varoffices"},
		{"after", "data", "cross-stack-output-varbackup"},
		{"data", "shop", "cross-stack-output-kubernetes_network_policy_v1data_shop_orders-ingressid"},
	} {
		from, to, name := reference[0], reference[1], reference[2]
		if plain.at(from, "output", name) == nil || !strings.Contains(plain.raw(to), "cross-stack-reference-input-"+from+".outputs."+name) {
			t.Errorf("the stack %s does not read %s from the stack %s", to, name, from)
		}
	}
}

// Promise 3.
func TestEveryProblemComesAtOnceAndNothingIsWritten(t *testing.T) {
	var wanted []string
	faulty := func(app cdktf.App) {
		cdktf.NewTerraformStack(app, jsii.String("innocent"))
		shop, open := closedStack(app, "shop"), stackWith(app, "open", kube.IsolationNone)
		wanted = []string{nextLine() + ": open/late: the rule can write neither side: open is open for egress, and open is open for ingress; close one end's namespace, declare it with Existing, or remove the rule"}
		kube.NewPolicyRule(open, "late", kube.PolicyRuleProps{From: open, To: open, Ports: portList(kube.TCP(80))})
		wanted = append(wanted, nextLine()+": shop/web-to-db: port 70000 is outside 1-65535")
		kube.NewPolicyRule(shop, "web-to-db", kube.PolicyRuleProps{From: shop, To: shop, Ports: portList(kube.TCP(70000))})
	}
	got := problems(t, faulty)
	expectEqual(t, "problems", wanted, got)

	for _, skipValidation := range []bool{false, true} {
		out := output{t, t.TempDir()}
		app := cdktf.NewApp(&cdktf.AppConfig{Outdir: &out.dir, SkipValidation: &skipValidation})
		faulty(app)
		failure := plainSynth(app)
		for _, problem := range wanted {
			if !strings.Contains(failure, problem) {
				t.Errorf("with SkipValidation %v, app.Synth did not fail with %q:\n%s", skipValidation, problem, failure)
			}
		}
		expectEqual(t, "files", nil, out.files())
	}
}

func TestAFailureOfCDKTFLeavesTheLastOutput(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) { closedStack(app, "shop") })
	before := out.files()

	app := appIn(out.dir)
	stackWith(app, "shop", kube.IsolationNone)
	closedStack(app, "new")
	cdktf.Annotations_Of(closedStack(app, "last")).AddError(jsii.String("a user's own error"))
	err := kube.Synth(app)
	if err == nil || !strings.Contains(err.Error(), "[last] a user's own error") || strings.Contains(err.Error(), ".js:") {
		t.Errorf("want the user's error and no stack trace, got: %v", err)
	}
	expectEqual(t, "files", before, out.files())
}

func TestWhatSynthRefuses(t *testing.T) {
	expectEqual(t, "a nil app", "the app is nil; pass the result of cdktf.NewApp", fmt.Sprint(kube.Synth(nil)))

	hcl := cdktf.NewApp(&cdktf.AppConfig{Outdir: jsii.String(t.TempDir()), HclOutput: jsii.Bool(true)})
	closedStack(hcl, "shop")
	expectEqual(t, "HCL", "HCL output is on, and CDKTF's HCL renderer mangles quotes and backslashes; leave out --hcl: Terraform reads the JSON",
		fmt.Sprint(kube.Synth(hcl)))

	expectProblems(t, func(app cdktf.App, want func(...string)) {
		shop := closedStack(app, "shop")
		rule := podsCalled(shop, "web", kube.TCP(80)).AllowFrom(kube.Anywhere())
		rule.EachPolicy(func(networkpolicyv1.NetworkPolicyV1) {
			want("shop/late: it was declared after synth began; declare every construct first, and none from an aspect")
			kube.NewIngressClass(shop, "late", kube.IngressClassProps{Existing: true})
		})
		rule.EachPolicy(func(networkpolicyv1.NetworkPolicyV1) {
			want("shop/web/anywhere-to-web: EachPolicy was called after synth began; call it before")
			rule.EachPolicy(func(networkpolicyv1.NetworkPolicyV1) {})
		})
	})
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		shop := closedStack(app, "shop")
		rule := kube.NewPolicyRule(shop, "r", kube.PolicyRuleProps{From: shop, To: shop, Ports: portList(kube.TCP(80))})
		want("shop/r: EachPolicy: There is already a Construct with name 'id' in TerraformStack [shop]")
		rule.EachPolicy(func(policy networkpolicyv1.NetworkPolicyV1) {
			cdktf.NewTerraformOutput(shop, jsii.String("id"), &cdktf.TerraformOutputConfig{Value: policy.Id()})
		})
	})
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		rule := podsCalled(closedStack(app, "shop"), "web", kube.TCP(80)).AllowFrom(kube.Anywhere())
		want("shop/web/anywhere-to-web: EachPolicy was given nil; pass a function")
		rule.EachPolicy(nil)
	})
}

func TestCDKTFsTestingSeesTheRules(t *testing.T) {
	shop := closedStack(appIn(t.TempDir()), "shop")
	podsCalled(shop, "web", kube.TCP(80)).AllowFrom(kube.Anywhere())
	if synthesized := *cdktf.Testing_Synth(shop, nil); !strings.Contains(synthesized, "shop_anywhere-to-web-ingress") {
		t.Errorf("the rule's policy is missing:\n%s", synthesized)
	}
}

func TestAUsersLifecycleAndDependsOnAddToOurs(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		shop := closedStack(app, "shop")
		cdktf.NewDataResource(shop, jsii.String("first"), nil)
		podsCalled(shop, "web", kube.TCP(80)).AllowFrom(kube.CIDRList(inputVariable(shop, "v").ListValue())).
			EachPolicy(func(policy networkpolicyv1.NetworkPolicyV1) {
				policy.OverrideLogicalId(jsii.String("mine"))
				policy.SetDependsOn(jsii.Strings("terraform_data.first"))
				policy.SetLifecycle(&cdktf.TerraformResourceLifecycle{
					PreventDestroy: jsii.Bool(true),
					Precondition:   &[]*cdktf.Precondition{{Condition: jsii.String("${true}"), ErrorMessage: jsii.String("Mine.")}},
				})
			})
	})
	const address = "kubernetes_network_policy_v1.mine"
	policy := out.block("shop", address)
	lifecycle := policy["lifecycle"].(map[string]any)
	expectEqual[any](t, "depends_on", []any{"kubernetes_namespace_v1.shop", "terraform_data.first"}, policy["depends_on"])
	expectEqual(t, "lifecycle", []any{true, true, 2}, []any{lifecycle["prevent_destroy"], lifecycle["create_before_destroy"], len(lifecycle["precondition"].([]any))})
	if barrier := fmt.Sprint(out.block("shop", "terraform_data.paddock_barrier")["depends_on"]); !strings.Contains(barrier, address) {
		t.Errorf("the barrier does not follow the new address: %s", barrier)
	}
	expectEqual(t, "name", "addresses-to-web-ingress", object[networkingv1.NetworkPolicy](out, "shop/addresses-to-web-ingress").Name)
}
