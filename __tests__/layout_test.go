package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

func layoutApp(t *testing.T, layout kube.Layout) (outdir string) {
	return synth(t, func(app cdktf.App) {
		props := kube.NamespaceStackProps{Namespace: kube.NamespaceProps{Layout: layout}}
		shop, data := kube.NewNamespaceStack(app, "shop", props), kube.NewNamespaceStack(app, "data", props)
		workload := func(in *kube.NamespaceStack, name string, ports ...kube.Port) kube.Peer {
			return kube.NewExistingWorkload(in, name, kube.ExistingWorkloadProps{Labels: kube.Labels{"app": name}, Ports: ports})
		}
		web, api := workload(shop, "web", kube.TCP(8080)), workload(shop, "api", kube.TCP(9000).Named("grpc"), kube.UDP(9001))
		db, cache := workload(data, "db", kube.TCP(5432)), workload(data, "cache", kube.TCP(6379))

		kube.NewPolicyRule(shop, "web-to-api", kube.PolicyRuleProps{From: web, To: api, Description: "Pages, and ${more}"})
		kube.NewPolicyRule(shop, "also-web-to-api", kube.PolicyRuleProps{From: web, To: api, Ports: []kube.Port{kube.TCPRange(9000, 9005)}})
		kube.NewPolicyRule(shop, "stores", kube.PolicyRuleProps{From: kube.AnyOf(web, api), To: kube.AnyOf(db, cache), Description: "State"})
		kube.NewPolicyRule(data, "stores", kube.PolicyRuleProps{From: data, To: db, Description: "Backups"})
		kube.NewPolicyRule(shop, "public", kube.PolicyRuleProps{From: kube.Internet(), To: web})
		kube.NewPolicyRule(shop, "stats", kube.PolicyRuleProps{From: api, To: kube.CIDR("192.0.2.0/24"), Ports: []kube.Port{kube.UDP(8125)}})
		kube.NewPolicyRule(shop, "scrape", kube.PolicyRuleProps{From: kube.InNamespace("monitoring"), To: shop, Ports: []kube.Port{kube.TCP(9090)}})
	})
}

func TestLayoutsGiveTheSameAnswers(t *testing.T) {
	t.Parallel()
	perRule, packed := layoutApp(t, kube.LayoutPerRule), layoutApp(t, kube.LayoutPerWorkload)
	if r := paddock(t, "diff", perRule, packed); r.ExitCode != 0 {
		t.Errorf("paddock diff: exit status %d\n%s%s", r.ExitCode, r.Stdout, r.Stderr)
	}
	listed := paddock(t, "list", "--format", "json", perRule)
	if diff := cmp.Diff(listed, paddock(t, "list", "--format", "json", packed)); diff != "" || !strings.Contains(listed.Stdout, "data/db") {
		t.Errorf("paddock list (-per rule +per workload):\n%s\n%s", diff, listed.Stderr)
	}
	for question, want := range map[[3]string]string{
		{"shop/web", "shop/api", "9000"}:         "rule shop/web-to-api: Pages, and ${more}",
		{"shop/web", "shop/api", "1"}:            "allows only 9000-9005/tcp",
		{"shop/api", "data/db", "5432"}:          "rule shop/stores: State",
		{"data/cache", "data/db", "5432"}:        "rule data/stores: Backups",
		{"data/db", "shop/web", "8080"}:          "closed by",
		{"8.8.8.8", "shop/web", "8080"}:          "construct shop/public at layout_test.go:",
		{"shop/api", "192.0.2.7", "8125/udp"}:    "rule shop/stats",
		{"monitoring/{a=b}", "shop/web", "9090"}: "rule shop/scrape",
	} {
		explain := func(outdir string) result {
			r := paddock(t, "explain", "--from", question[0], "--to", question[1], "--port", question[2], outdir)
			// Only the names of the policies, and the places within them, may differ.
			r.Stdout = policyEntry.ReplaceAllString(r.Stdout, "policy:")
			return r
		}
		got := explain(packed)
		if diff := cmp.Diff(explain(perRule), got); diff != "" {
			t.Errorf("paddock explain %v (-per rule +per workload):\n%s", question, diff)
		}
		if !strings.Contains(got.Stdout, want) {
			t.Errorf("paddock explain %v lacks %q:\n%s%s", question, want, got.Stdout, got.Stderr)
		}
	}
}

var policyEntry = regexp.MustCompile(`policy \S+, (in|e)gress\[\d+\]:`)
