package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/apps"
	"github.com/paddock-cdk/paddock/constructs/kube"
)

type checkFinding struct{ ID, Check, Severity, Subject, File, Message, Snippet string }

type checkReport struct {
	Findings   []checkFinding
	Guardrails []struct{ Name, Status string }
	status     int
}

func paddockCheck(t *testing.T, args ...string) checkReport {
	t.Helper()
	r := paddock(t, append([]string{"check", "--format", "json"}, args...)...)
	if r.Stdout == "" {
		t.Fatalf("check %v: exit status %d\n%s", args, r.ExitCode, r.Stderr)
	}
	report := decodeJSON[checkReport](t, []byte(r.Stdout))
	report.status = r.ExitCode
	return report
}

// expect wants an exit status, and "severity check subject" for each finding.
func (r checkReport) expect(t *testing.T, status int, want ...string) {
	t.Helper()
	var got []string
	for _, f := range r.Findings {
		got = append(got, f.Severity+" "+f.Check+" "+f.Subject)
	}
	if slices.Sort(got); !slices.Equal(want, got) || r.status != status {
		t.Errorf("exit status %d, want %d; findings (-want +got):\n%s\n%+v", r.status, status, cmp.Diff(want, got), r.Findings)
	}
}

func checkedWorkload(scope constructs.Construct, name string) *kube.Deployment {
	return kube.NewDeployment(scope, name, kube.DeploymentProps{Pod: kube.Pod{Image: "example.com/app:1", Ports: []kube.Port{kube.TCP(8080)}}})
}

func TestCheckFindsTheExamplesCleanInEveryForm(t *testing.T) {
	t.Parallel()
	shop := deployedShop(t)
	var ids []string
	for _, input := range []string{shop.Outdir, shop.Plan, shop.State, shop.RawState} {
		report := paddockCheck(t, input)
		report.expect(t, 0, "note left-side PolicyRule shop/www-to-web")
		for _, f := range report.Findings {
			ids = append(ids, f.ID)
		}
	}
	if len(slices.Compact(ids)) != 1 {
		t.Errorf("the finding has the ids %v", ids)
	}
	paddockCheck(t, shop.Live).expect(t, 0)
	paddockCheck(t, synth(t, func(app cdktf.App) { apps.Boutique(app, apps.Settings{Cluster: exampleCluster}) })).expect(t, 0)
}

func TestCheckDecidesAGuardrailFromThePlan(t *testing.T) {
	t.Parallel()
	name := uniqueName("guardrail")
	outdir := synth(t, func(app cdktf.App) {
		shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{Cluster: kube.Cluster{NoWait: true}, Namespace: kube.NamespaceProps{Name: name}})
		list := func(id string) kube.Peer {
			return kube.CIDRList(cdktf.NewTerraformVariable(shop, &id, &cdktf.TerraformVariableConfig{Type: jsii.String("list(string)")}).ListValue())
		}
		db := checkedWorkload(shop, "db")
		kube.NewPolicyRule(shop, "backup", kube.PolicyRuleProps{From: db, To: list("targets"), Ports: []kube.Port{kube.TCP(443)}})
		kube.NewGuardrail(shop, "stays-in", kube.GuardrailProps{
			From: db, To: kube.Internet(), Except: []kube.GuardrailException{{To: list("approved")}}, Description: "Costs ${5}",
		})
	})
	rule := "PolicyRule " + name + "/backup"
	paddockCheck(t, outdir).expect(t, 3, "warning guardrail-unknown "+rule)

	tf := newTerraform(t, "shop").load(outdir)
	plan := filepath.Join(t.TempDir(), "plan.json")
	tf.Vars["approved"], tf.Vars["targets"] = `["203.0.113.0/25"]`, `["10.1.0.0/16", "203.0.113.0/26"]`
	writeFile(t, plan, tf.plan().JSON)
	kept := paddockCheck(t, plan)
	if kept.expect(t, 0); len(kept.Guardrails) != 1 || kept.Guardrails[0].Status != "holds" {
		t.Errorf("guardrails = %v", kept.Guardrails)
	}
	platform := filepath.Join(t.TempDir(), "guardrails.yaml")
	writeFile(t, platform, []byte("{version: 1, guardrails: [{name: no-office, from: all-pods, to: 10.1.2.0/24}]}"))
	paddockCheck(t, "--guardrails", platform, plan).expect(t, 1, "error guardrail "+rule)

	tf.apply()
	tf.expectEmptyPlan()
	tf.Vars["targets"] = `["203.0.113.0/24"]`
	writeFile(t, plan, tf.plan().JSON)
	broken := paddockCheck(t, plan)
	if broken.expect(t, 1, "error guardrail "+rule); !t.Failed() && !strings.Contains(broken.Findings[0].Message, "reach 203.0.113.128/25 on 443/tcp") {
		t.Errorf("message = %s", broken.Findings[0].Message)
	}
	paddockCheck(t, tf.StatePath).expect(t, 0)
}

func TestCheckFollowsASideLeftToAnotherTeam(t *testing.T) {
	t.Parallel()
	ours := synth(t, func(app cdktf.App) {
		shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})
		kube.NewPolicyRule(shop, "pay", kube.PolicyRuleProps{
			From: checkedWorkload(shop, "web"), To: kube.Pods("billing", kube.Labels{"app": "api"}), Ports: []kube.Port{kube.TCP(8080)},
		})
	})
	theirs := func(isolation kube.Isolation, paste bool) string {
		return synth(t, func(app cdktf.App) {
			scope := kube.NewNamespaceStack(app, "billing", kube.NamespaceStackProps{Namespace: kube.NamespaceProps{Isolation: isolation}})
			kube.NewExistingWorkload(scope, "api", kube.ExistingWorkloadProps{Labels: kube.Labels{"app": "api"}})
			if paste {
				kube.NewPolicyRule(scope, "shop-pay", kube.PolicyRuleProps{
					From:  kube.Pods("shop", kube.Labels{"app.kubernetes.io/name": "web", "paddock-cdk.github.io/kind": "Deployment"}),
					To:    kube.Pods("billing", kube.Labels{"app": "api"}),
					Ports: []kube.Port{kube.TCP(8080)},
					Only:  kube.SideIngress,
				})
			}
		})
	}
	alone := paddockCheck(t, ours)
	alone.expect(t, 0, "note left-side PolicyRule shop/pay")
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	if source, err := os.ReadFile("check_test.go"); err != nil || t.Failed() || !strings.Contains(squeeze(string(source)), squeeze(alone.Findings[0].Snippet)) {
		t.Fatalf("the rule to paste is not the one that this test pastes: %+v", alone.Findings)
	}
	paddockCheck(t, ours, theirs(kube.IsolationFull, false)).expect(t, 1, "error left-side PolicyRule shop/pay")
	paddockCheck(t, ours, theirs(kube.IsolationFull, true)).expect(t, 0)
	paddockCheck(t, ours, theirs(kube.IsolationEgress, false)).expect(t, 0, "note open-workload ExistingWorkload billing/api")
}

func TestCheckOnConstructs(t *testing.T) {
	t.Parallel()
	for _, layout := range []kube.Layout{kube.LayoutPerRule, kube.LayoutPerWorkload} {
		outdir := synth(t, func(app cdktf.App) {
			stack := func(name string, props kube.NamespaceProps) *kube.NamespaceStack {
				props.Layout = layout
				return kube.NewNamespaceStack(app, name, kube.NamespaceStackProps{Namespace: props, Cluster: kube.Cluster{NodeAddresses: []string{"192.0.2.0/24"}}})
			}
			// All of this is as it should be.
			shop, edge := stack("shop", kube.NamespaceProps{}), stack("edge", kube.NamespaceProps{DNS: kube.NoDNS()})
			web, db := checkedWorkload(shop, "web"), checkedWorkload(shop, "db")
			class := kube.NewIngressClass(edge, "public", kube.IngressClassProps{Controller: "example.com/proxy", Pods: checkedWorkload(edge, "proxy")})
			service := web.Expose(kube.ServiceProps{})
			for _, id := range []string{"www", "admin"} {
				kube.NewIngress(shop, id, kube.IngressProps{Class: class, Routes: []kube.Route{{Host: id + ".example.com", Service: service}}})
			}
			checkedWorkload(shop, "gate").Expose(kube.ServiceProps{Type: kube.ServiceTypeLoadBalancer, From: kube.CIDR("198.51.100.0/24"), ExternalTrafficPolicy: "Cluster"})
			web.AllowTo(db)
			web.AllowTo(kube.Anywhere(), kube.AllPorts())
			db.AllowFrom(kube.Select(kube.Labels{"team": "ops"}, kube.Labels{"app": "backup"}))
			shared := stack("shared", kube.NamespaceProps{Existing: true, Isolation: kube.IsolationFull})
			db.AllowTo(kube.Pods(shared.Name(), kube.Labels{"app": "vault"}), kube.TCP(8200))
			checkedWorkload(shared, "agent").AllowTo(db)
			kube.NewGuardrail(app, "apart", kube.GuardrailProps{From: edge, To: db})

			// And none of this.
			kube.NewPolicyRule(shop, "x-again", kube.PolicyRuleProps{From: web, To: db})
			kube.NewPolicyRule(shop, "ssh", kube.PolicyRuleProps{From: db, To: web, Ports: []kube.Port{kube.TCP(22)}})
			kube.NewPolicyRule(shop, "half", kube.PolicyRuleProps{From: db, To: checkedWorkload(shop, "cache"), Only: kube.SideEgress})
			kube.NewPolicyRule(shop, "typo", kube.PolicyRuleProps{From: kube.Pods("shop", kube.Labels{"app.kubernetes.io/name": "wbe"}), To: db})
			kube.NewPolicyRule(shop, "meant", kube.PolicyRuleProps{
				From: checkedWorkload(shop, "a"), To: checkedWorkload(shop, "b"), Ports: []kube.Port{kube.TCP(9)}, Annotations: map[string]string{"paddock-cdk.github.io/ignore": "unused-port"},
			})
			stack("lab", kube.NamespaceProps{Isolation: kube.IsolationPermissive})
			checkedWorkload(stack("wild", kube.NamespaceProps{Isolation: kube.IsolationNone}), "toy")
		})
		report := paddockCheck(t, outdir)
		report.expect(t, 1, "error one-sided PolicyRule shop/half", "warning open-workload Deployment wild/toy", "warning permissive-namespace Namespace lab",
			"warning redundant-rule PolicyRule shop/x-again", "warning unmatched-selector PolicyRule shop/typo", "warning unused-port PolicyRule shop/ssh")
		for _, f := range report.Findings {
			if f.File != "check_test.go" {
				t.Errorf("%s is placed in %s, not in the Go", f.ID, f.File)
			}
		}
	}
}

func TestCheckDoesNotBlameAStackForWhatAnotherBlocks(t *testing.T) {
	t.Parallel()
	outdir := synth(t, func(app cdktf.App) {
		dev := kube.NewNamespaceStack(app, "dev", kube.NamespaceStackProps{Namespace: kube.NamespaceProps{Isolation: kube.IsolationIngress}})
		kube.NewGuardrail(app, "apart", kube.GuardrailProps{From: dev, To: kube.NewNamespaceStack(app, "prod", kube.NamespaceStackProps{})})
	})
	paddockCheck(t, outdir).expect(t, 0)
	paddockCheck(t, filepath.Join(outdir, "stacks", "prod", "cdk.tf.json")).expect(t, 0)
	paddockCheck(t, filepath.Join(outdir, "stacks", "dev", "cdk.tf.json")).expect(t, 3, "warning guardrail-unknown Namespace dev")
}
