package kube_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/generated/kubernetes/networkpolicyv1"
)

// guardedShop is a closed namespace with two workloads.
func guardedShop(app cdktf.App) (shop *kube.NamespaceStack, web, db *kube.ExistingWorkload) {
	shop = kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})
	return shop, guardedWorkload(shop, "web", 8080), guardedWorkload(shop, "db", 5432)
}

func guardedWorkload(scope constructs.Construct, name string, port int) *kube.ExistingWorkload {
	return kube.NewExistingWorkload(scope, name, kube.ExistingWorkloadProps{Labels: kube.Labels{"app": name}, Ports: []kube.Port{kube.TCP(port)}})
}

// guardrailNotes gives what a synth that succeeds prints.
func guardrailNotes(t *testing.T, build func(app cdktf.App)) string {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	appIn(t.TempDir()) // Node must not inherit the file.
	stderr := os.Stderr
	defer func() { os.Stderr = stderr }()
	os.Stderr = file
	synthesize(t, build)
	printed, err := io.ReadAll(io.NewSectionReader(file, 0, 1<<20))
	if err != nil {
		t.Fatal(err)
	}
	return string(printed)
}

const narrowIt = "; remove or narrow it, or give the guardrail an exception"

func TestGuardrailNamesTheRuleThatBreaksIt(t *testing.T) {
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		shop, web, db := guardedShop(app)
		at := nextLine()
		kube.NewGuardrail(shop, "db-stays-in", kube.GuardrailProps{From: db, To: kube.Internet(), Description: "Card data"})
		web.AllowTo(kube.Internet(), kube.TCP(443))
		want(`shop/backup: it lets shop/db[ExistingWorkload] reach 203.0.113.0/24 on 443/tcp, which the guardrail shop/db-stays-in (` + at + `) forbids: "Card data"` + narrowIt)
		kube.NewPolicyRule(shop, "backup", kube.PolicyRuleProps{From: db, To: kube.CIDR("203.0.113.0/24"), Ports: []kube.Port{kube.TCP(443)}})
	})
}

func TestGuardrailBlamesTheNarrowerRuleInEitherLayoutAcrossStacks(t *testing.T) {
	for _, layout := range []kube.Layout{kube.LayoutPerRule, kube.LayoutPerWorkload} {
		expectProblems(t, func(app cdktf.App, want func(...string)) {
			_, web, _ := guardedShop(app)
			dev := kube.NewNamespaceStack(app, "dev", kube.NamespaceStackProps{Namespace: kube.NamespaceProps{Layout: layout}})
			tool := guardedWorkload(dev, "tool", 80)
			at := nextLine()
			kube.NewGuardrail(app, "apart", kube.GuardrailProps{From: dev, To: web})
			web.AllowFrom(kube.Anywhere())
			tool.AllowTo(kube.CIDR("192.0.2.0/24"), kube.TCP(443))
			want("dev/peek: it lets dev/tool[ExistingWorkload] reach shop/web[ExistingWorkload] on 8080/tcp, which the guardrail apart (" + at + ") forbids" + narrowIt)
			kube.NewPolicyRule(dev, "peek", kube.PolicyRuleProps{From: tool, To: web, Only: kube.SideEgress})
		})
	}
}

func TestGuardrailSeesOverrides(t *testing.T) {
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		shop, web, db := guardedShop(app)
		at := nextLine()
		kube.NewGuardrail(shop, "no-ssh", kube.GuardrailProps{From: web, To: db, Ports: []kube.Port{kube.TCP(22)}})
		want("shop/sql: it lets shop/web[ExistingWorkload] reach shop/db[ExistingWorkload] on 22/tcp, which the guardrail shop/no-ssh (" + at + ") forbids" + narrowIt)
		rule := kube.NewPolicyRule(shop, "sql", kube.PolicyRuleProps{From: web, To: db})
		rule.EachPolicy(func(policy networkpolicyv1.NetworkPolicyV1) {
			policy.AddOverride(jsii.String("spec.ingress"), []any{map[string]any{"ports": []any{map[string]any{"port": "22"}}}})
			policy.AddOverride(jsii.String("spec.egress"), []any{map[string]any{"ports": []any{map[string]any{"port": "22"}}}})
		})
	})
}

func TestGuardrailSeesRawBindings(t *testing.T) {
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		shop, _, db := guardedShop(app)
		want("shop/private: NetworkPolicy shop/debug (kubernetes_network_policy_v1.raw) lets any pod in dev reach shop/db[ExistingWorkload] on all ports, which this guardrail forbids" + narrowIt)
		kube.NewGuardrail(shop, "private", kube.GuardrailProps{From: kube.InNamespace("dev"), To: db})
		networkpolicyv1.NewNetworkPolicyV1(shop, jsii.String("raw"), &networkpolicyv1.NetworkPolicyV1Config{
			Metadata: &networkpolicyv1.NetworkPolicyV1Metadata{Name: jsii.String("debug"), Namespace: shop.Resource().Metadata().Name()},
			Spec: &networkpolicyv1.NetworkPolicyV1Spec{
				PodSelector: &networkpolicyv1.NetworkPolicyV1SpecPodSelector{}, PolicyTypes: jsii.Strings("Ingress"),
				Ingress: []*networkpolicyv1.NetworkPolicyV1SpecIngress{{}},
			},
		})
	})
}

func TestGuardrailSeesOpenNamespaces(t *testing.T) {
	const effect = "lets any pod in lab reach 169.254.169.254 on all ports, which the guardrail metadata (%s) forbids; "
	for isolation, message := range map[kube.Isolation]string{
		kube.IsolationIngress:    "lab: it is open for egress, which " + effect + "close it for egress, with its Isolation or a default-deny policy",
		kube.IsolationPermissive: "lab: NetworkPolicy lab/paddock-allow-all " + effect + "the namespace is Permissive, so move it to IsolationFull",
	} {
		expectProblems(t, func(app cdktf.App, want func(...string)) {
			guardedShop(app)
			at := nextLine()
			kube.NewGuardrail(app, "metadata", kube.GuardrailProps{From: kube.AllPods(), To: kube.Addresses("169.254.169.254")})
			want(fmt.Sprintf(message, at))
			kube.NewNamespaceStack(app, "lab", kube.NamespaceStackProps{Namespace: kube.NamespaceProps{Isolation: isolation}})
		})
	}
}

func TestGuardrailExceptions(t *testing.T) {
	for name, c := range map[string]struct {
		except func(web, db kube.Peer) kube.GuardrailException
		holds  bool
	}{
		"the source":         {func(web, _ kube.Peer) kube.GuardrailException { return kube.GuardrailException{From: web} }, true},
		"another source":     {func(_, db kube.Peer) kube.GuardrailException { return kube.GuardrailException{From: db} }, false},
		"the declared ports": {func(_, db kube.Peer) kube.GuardrailException { return kube.GuardrailException{To: db} }, false},
		"both ports": {func(_, _ kube.Peer) kube.GuardrailException {
			return kube.GuardrailException{Ports: []kube.Port{kube.TCP(22), kube.TCP(5432)}}
		}, true},
	} {
		found := problems(t, func(app cdktf.App) {
			shop, web, db := guardedShop(app)
			web.AllowTo(db, kube.TCP(22), kube.TCP(5432))
			kube.NewGuardrail(shop, "g", kube.GuardrailProps{From: kube.Anywhere(), To: db, Except: []kube.GuardrailException{c.except(web, db)}})
		})
		if (found == nil) != c.holds || !c.holds && !strings.Contains(found[0], "22/tcp") {
			t.Errorf("an exception for %s gives %q", name, found)
		}
	}
}

func TestGuardrailOnAServiceMeansThePodsPort(t *testing.T) {
	found := problems(t, func(app cdktf.App) {
		shop, web, _ := guardedShop(app)
		api := kube.NewDeployment(shop, "api", kube.DeploymentProps{Pod: kube.Pod{Image: "example.com/api:1", Ports: []kube.Port{kube.TCP(3000)}}})
		web.AllowTo(api)
		service := api.Expose(kube.ServiceProps{Ports: []kube.ServicePort{{Port: 80}}})
		kube.NewGuardrail(shop, "g", kube.GuardrailProps{From: web, To: service, Ports: []kube.Port{kube.TCP(80)}})
	})
	if len(found) != 1 || !strings.Contains(found[0], "reach shop/api[Deployment] on 3000/tcp") {
		t.Errorf("got %q", found)
	}
}

func TestGuardrailHoldsInItsOwnCluster(t *testing.T) {
	build := func(inProd bool) func(app cdktf.App) {
		return func(app cdktf.App) {
			var scope constructs.Construct = app
			prod := kube.NewNamespaceStack(app, "prod", kube.NamespaceStackProps{Cluster: kube.Cluster{Name: "prod"}})
			lab := kube.NewNamespaceStack(app, "lab", kube.NamespaceStackProps{Cluster: kube.Cluster{Name: "lab"}})
			guardedWorkload(lab, "tool", 80).AllowTo(kube.Internet(), kube.TCP(443))
			if inProd {
				scope = prod
			}
			kube.NewGuardrail(scope, "offline", kube.GuardrailProps{From: kube.AllPods(), To: kube.Internet()})
		}
	}
	synthesize(t, build(true))
	if found := problems(t, build(false)); len(found) != 1 {
		t.Errorf("a guardrail on the app gives %q, want the lab's rule", found)
	}
}

func TestPlainSynthFailsOnAGuardrailAndKeepsTheOldOutput(t *testing.T) {
	var at string
	build := func(app cdktf.App, broken bool) {
		shop, web, db := guardedShop(app)
		kube.NewGuardrail(shop, "g", kube.GuardrailProps{From: db, To: web})
		if broken {
			at = nextLine()
			db.AllowTo(web)
		}
	}
	out := synthesize(t, func(app cdktf.App) { build(app, false) })
	before := out.files()
	defer func() {
		if message := fmt.Sprint(recover()); !strings.Contains(message, at+": shop/db/db-to-web: it lets shop/db") {
			t.Errorf("app.Synth ended with %s", message)
		}
		expectEqual(t, "the output", before, out.files())
	}()
	app := appIn(out.dir)
	build(app, true)
	app.Synth()
}

func TestGuardrailIgnoresStacksOfEarlierRuns(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		kube.NewNamespaceStack(app, "old", kube.NamespaceStackProps{Namespace: kube.NamespaceProps{Isolation: kube.IsolationNone}})
	})
	app := appIn(out.dir)
	guardedShop(app)
	kube.NewGuardrail(app, "g", kube.GuardrailProps{From: kube.AllPods(), To: kube.Internet()})
	if err := kube.Synth(app); err != nil {
		t.Error(err)
	}
}

func TestGuardrailNotes(t *testing.T) {
	var rule, guardrail, idle string
	got := guardrailNotes(t, func(app cdktf.App) {
		shop, web, db := guardedShop(app)
		cidr := cdktf.NewTerraformVariable(shop, jsii.String("cidr"), &cdktf.TerraformVariableConfig{})
		rule = nextLine()
		kube.NewPolicyRule(shop, "backup", kube.PolicyRuleProps{From: db, To: kube.CIDR(*cidr.StringValue()), Ports: []kube.Port{kube.TCP(443)}})
		guardrail = nextLine()
		kube.NewGuardrail(shop, "unsure", kube.GuardrailProps{From: db, To: kube.Addresses("198.51.100.7")})
		kube.NewGuardrail(shop, "sure", kube.GuardrailProps{From: web, To: kube.Internet()})
		idle = nextLine()
		kube.NewGuardrail(shop, "typo", kube.GuardrailProps{From: kube.InNamespace("shpo"), To: db})
	})
	expectEqual(t, "notes", []string{
		"note: " + rule + ": shop/backup: it may let shop/db[ExistingWorkload] reach 198.51.100.7 on 443/tcp, which the guardrail shop/unsure (" + guardrail +
			") forbids, but spec.egress[0].to[0].ipBlock.cidr of NetworkPolicy shop/backup-egress is taken from var.cidr, which has no default; " +
			"run paddock check on the plan, or on the state if the plan cannot tell",
		"note: " + idle + `: shop/typo: it may guard nothing: the app neither declares nor names the namespace "shpo"; did you mean "shop"?`,
	}, strings.Split(strings.TrimSpace(got), "\n"))
}

func TestGuardrailProps(t *testing.T) {
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		shop, web, db := guardedShop(app)
		far := kube.NewNamespaceStack(app, "far", kube.NamespaceStackProps{Cluster: kube.Cluster{Name: "far"}})
		want("shop/a: To is missing; give a peer, or kube.Anywhere() if you mean everything")
		kube.NewGuardrail(shop, "a", kube.GuardrailProps{From: web})
		want("shop/b: the list of ports is empty; leave it out for every port")
		kube.NewGuardrail(shop, "b", kube.GuardrailProps{From: web, To: db, Ports: []kube.Port{}})
		want("shop/c: Except[0]: it is empty, and would cover everything; give it From, To or Ports")
		kube.NewGuardrail(shop, "c", kube.GuardrailProps{From: web, To: db, Except: []kube.GuardrailException{{}}})
		want("shop/d: From and To are both addresses, between which no policy stands; make one of them pods")
		kube.NewGuardrail(shop, "d", kube.GuardrailProps{From: kube.Internet(), To: kube.CIDR("10.0.0.0/8")})
		want(`e: To: far is in cluster "far", and this is in ""; labels select nothing across clusters, so give its addresses`)
		kube.NewGuardrail(app, "e", kube.GuardrailProps{From: web, To: far})
		at := nextLine()
		kube.NewGuardrail(shop, "f", kube.GuardrailProps{From: web, To: db})
		want(`shop/g: Guardrail "f" is also declared by shop/f (` + at + "); give one of them another id or Name")
		kube.NewGuardrail(shop, "g", kube.GuardrailProps{Name: "f", From: db, To: web})
	})
}
