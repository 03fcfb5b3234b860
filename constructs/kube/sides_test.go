package kube_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/internal/record"
)

func TestASideGoesToItsNamespacesStack(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		shop := closedStack(app, "shop")
		kube.NewPolicyRule(shop, "web-to-db", kube.PolicyRuleProps{
			From: podsCalled(shop, "web"), To: kube.Pods("data", kube.Labels{"app": "db"}), Ports: portList(kube.TCP(5432)),
			Description: "Orders", Labels: kube.Labels{"team": "shop"}, Annotations: map[string]string{"ticket": "NET-1"},
		})
		closedStack(app, "data") // After the rule.
	})
	expectEqual(t, "shop", map[string]string{"shop/web-to-db-egress": "pods(app=web) to namespace(data) pods(app=db) on 5432/TCP"}, out.rules("shop"))
	expectEqual(t, "data", map[string]string{"data/shop.web-to-db-ingress": "pods(app=db) from namespace(shop) pods(app=web) on 5432/TCP"}, out.rules("data"))

	away := object[networkingv1.NetworkPolicy](out, "data/shop.web-to-db-ingress")
	expectEqual(t, "labels", map[string]string{"team": "shop"}, away.Labels)
	annotations := map[string]string{"paddock-cdk.github.io/rule": "web-to-db", "paddock-cdk.github.io/description": "Orders", "ticket": "NET-1"}
	expectEqual(t, "annotations at home", annotations, object[networkingv1.NetworkPolicy](out, "shop/web-to-db-egress").Annotations)
	annotations["paddock-cdk.github.io/rule-namespace"] = "shop"
	expectEqual(t, "annotations away", annotations, away.Annotations)

	expectEqual[any](t, "order", []any{"kubernetes_namespace_v1.data"}, out.block("data", "kubernetes_network_policy_v1.data_shop_web-to-db-ingress")["depends_on"])
	expectEqual(t, "remote state", nil, out.at("data", "data"))
	if note := "deploy the stack data too: it holds a side of web-to-db"; !strings.Contains(out.files()["manifest.json"], note) {
		t.Errorf("the manifest lacks the note %q", note)
	}
}

func TestOnlyLimitsARuleToOneSide(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		shop := closedStack(app, "shop")
		web, db := podsCalled(shop, "web"), podsCalled(shop, "db", kube.TCP(5432))
		kube.NewPolicyRule(shop, "a", kube.PolicyRuleProps{From: web, To: db, Only: kube.SideEgress})
		kube.NewPolicyRule(shop, "b", kube.PolicyRuleProps{From: web, To: db, Only: kube.SideIngress})
	})
	expectEqual(t, "policies", map[string]string{
		"shop/a-egress":  "pods(app=web) to pods(app=db) on 5432/TCP",
		"shop/b-ingress": "pods(app=db) from pods(app=web) on 5432/TCP",
	}, out.rules())
}

func TestAnyOfGivesEachPeerItsSideAndItsPorts(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		shop := closedStack(app, "shop")
		kube.NewPolicyRule(shop, "r", kube.PolicyRuleProps{
			From: kube.AnyOf(podsCalled(shop, "web"), shop),
			To:   kube.AnyOf(podsCalled(shop, "db", kube.TCP(5432)), podsCalled(shop, "stats", kube.UDP(8125))),
		})
	})
	expectEqual(t, "policies", map[string]string{
		"shop/r-egress.web":    "pods(app=web) to pods(app=db) on 5432/TCP; to pods(app=stats) on 8125/UDP",
		"shop/r-egress.shop":   "pods(all) to pods(app=db) on 5432/TCP; to pods(app=stats) on 8125/UDP",
		"shop/r-ingress.db":    "pods(app=db) from pods(app=web), pods(all) on 5432/TCP",
		"shop/r-ingress.stats": "pods(app=stats) from pods(app=web), pods(all) on 8125/UDP",
	}, out.rules())
}

func TestASideOutsideTheAppIsRecorded(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		podsCalled(closedStack(app, "shop"), "web").AllowTo(kube.Pods("data", kube.Labels{"app": "db"}), kube.TCP(5432))
	})
	got, err := json.Marshal(out.record("shop").LeftSides)
	if err != nil {
		t.Fatal(err)
	}
	peer := `{"peers":[{"podSelector":{"matchLabels":{"app":%q}},"namespaceSelector":{"matchLabels":{"kubernetes.io/metadata.name":%q}}}]}`
	expectEqual(t, "left sides", `[{"rule":"shop/web-to-data-db-5432-tcp","namespace":"data","direction":"Ingress","connection":{"from":`+
		fmt.Sprintf(peer, "web", "shop")+`,"to":`+fmt.Sprintf(peer, "db", "data")+`,"ports":[{"protocol":"TCP","port":5432}]}}]`, string(got))
}

func TestARuleWithNoSideSaysWhy(t *testing.T) {
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		const neither, fix = ": the rule can write neither side: ", "; close one end's namespace, declare it with Existing, or remove the rule"
		shop, all := stackWith(app, "shop", kube.IsolationIngress), portList(kube.AllPorts())
		want("shop/a" + neither + "shop is open for egress, and the destination is an address" + fix)
		kube.NewPolicyRule(shop, "a", kube.PolicyRuleProps{From: shop, To: kube.Internet(), Ports: all})
		want("shop/b" + neither + "the source does not lie in one namespace, and the app does not declare the destination's namespace other" + fix)
		kube.NewPolicyRule(shop, "b", kube.PolicyRuleProps{From: kube.AllPods(), To: kube.InNamespace("other"), Ports: all})
		want("shop/c" + neither + "shop is open for egress, and Only leaves out the destination's side" + fix)
		kube.NewPolicyRule(shop, "c", kube.PolicyRuleProps{From: shop, To: shop, Ports: all, Only: kube.SideEgress})
		want(`shop/d: Only "ingress" is not one of Ingress, Egress; did you mean "Ingress"?`)
		kube.NewPolicyRule(shop, "d", kube.PolicyRuleProps{From: shop, To: shop, Ports: all, Only: "ingress"})
	})
}

func TestPeersResolveWithinACluster(t *testing.T) {
	in := func(app cdktf.App, cluster, namespace string) *kube.NamespaceStack {
		return kube.NewNamespaceStack(app, cluster+"-"+namespace, kube.NamespaceStackProps{
			Cluster: kube.Cluster{Name: cluster}, Namespace: kube.NamespaceProps{Name: namespace},
		})
	}
	out := synthesize(t, func(app cdktf.App) {
		in(app, "staging", "data")
		in(app, "production", "data")
		in(app, "staging", "shop")
		podsCalled(in(app, "production", "shop"), "web").AllowTo(kube.InNamespace("data"), kube.TCP(5432))
	})
	expectEqual(t, "staging", nil, out.rules("staging-data", "staging-shop"))
	expectEqual(t, "production", map[string]string{
		"data/shop.web-to-data-5432-tcp-ingress": "pods(all) from namespace(shop) pods(app=web) on 5432/TCP",
	}, out.rules("production-data"))

	expectProblems(t, func(app cdktf.App, want func(...string)) {
		db, shop := podsCalled(in(app, "staging", "data"), "db", kube.TCP(5432)), in(app, "production", "shop")
		want(`production-shop/a: To: staging-data/db is in cluster "staging", and this is in "production"; labels select nothing across clusters, so give its addresses`)
		kube.NewPolicyRule(shop, "a", kube.PolicyRuleProps{From: shop, To: db})
		foreign := podsCalled(closedStack(appIn(t.TempDir()), "data"), "db", kube.TCP(5432))
		want("production-shop/b: To: data/db belongs to another app; name its pods with kube.Pods")
		kube.NewPolicyRule(shop, "b", kube.PolicyRuleProps{From: shop, To: foreign})
	})
}

// Users' state holds these addresses.
func TestNamesAndAddresses(t *testing.T) {
	long := strings.Repeat("x", 260)
	out := synthesize(t, func(app cdktf.App) {
		shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{Namespace: kube.NamespaceProps{Name: "1st"}})
		web := podsCalled(shop, "web", kube.TCP(80))
		props := kube.PolicyRuleProps{From: kube.Anywhere(), To: web}
		group := constructs.NewConstruct(shop, jsii.String("team"))
		kube.NewPolicyRule(group, "a", props)
		kube.NewPolicyRule(shop, "a.b", props)
		kube.NewPolicyRule(shop, "ab", props)
		kube.NewPolicyRule(shop, long, props)
		kube.NewPolicyRules(shop, "list", kube.PolicyRulesProps{Rules: []kube.PolicyRuleProps{props}})
		props.Name = "given"
		kube.NewPolicyRule(group, "Any id", props)
	})
	const policy = "kubernetes_network_policy_v1._1st_"
	expectEqual(t, "addresses", []string{
		"kubernetes_namespace_v1._1st", policy + "a_b-ingress", policy + "ab-ingress", policy + "anywhere-to-web-ingress", policy + "given-ingress",
		policy + "paddock-allow-dns", policy + "paddock-default-deny", policy + "team-a-ingress", policy + long[:244] + "-0064a37d",
	}, out.addresses("shop"))
}

func TestCollisions(t *testing.T) {
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		shop := closedStack(app, "shop")
		props := kube.PolicyRuleProps{From: kube.Anywhere(), To: podsCalled(shop, "web", kube.TCP(80))}
		first := nextLine()
		kube.NewPolicyRule(shop, "a", props)
		want(`shop/a: the id "a" is used twice in shop; give each construct its own`)
		kube.NewPolicyRule(shop, "a", props)
		want(`shop/web: the id "web" is used twice in shop; give each construct its own`)
		kube.NewIngressClass(shop, "web", kube.IngressClassProps{Existing: true})
		props.Name = "a"
		want(`shop/b: PolicyRule "a" is also declared by shop/a (` + first + `); give one of them another id or Name`)
		kube.NewPolicyRule(shop, "b", props)
		want(`shop: the id "shop" is used twice in the app; give each construct its own`)
		kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})
	})
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		shop := closedStack(app, "shop")
		whole := nextLine()
		kube.NewNetworkPolicy(shop, "a-ingress", kube.NetworkPolicyProps{Spec: networkingv1.NetworkPolicySpec{PolicyTypes: []networkingv1.PolicyType{"Ingress"}}})
		want(`shop/a: NetworkPolicy "a-ingress" is also declared by shop/a-ingress (` + whole + `); give one of them another id or Name`)
		kube.NewPolicyRule(shop, "a", kube.PolicyRuleProps{From: kube.Anywhere(), To: shop, Ports: portList(kube.TCP(80))})
	})
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		shop := closedStack(app, "shop")
		props := kube.PolicyRuleProps{From: kube.Anywhere(), To: podsCalled(shop, "web", kube.TCP(80))}
		at := nextLine()
		kube.NewPolicyRule(shop, "anywhere-to-web", props)
		want(`shop/list[0] (anywhere-to-web): PolicyRule "anywhere-to-web" is also declared by shop/anywhere-to-web (`+at+`); give one of them another id or Name`,
			"shop/list[1] (broken): To is missing; give a peer, or kube.Anywhere() if you mean everything")
		kube.NewPolicyRules(shop, "list", kube.PolicyRulesProps{Rules: []kube.PolicyRuleProps{props, {Name: "broken", From: shop}}})
	})
}

func TestPathsAndLinesStayOutOfTheCluster(t *testing.T) {
	var at string
	out := synthesize(t, func(app cdktf.App) {
		shop := closedStack(app, "shop")
		group := constructs.NewConstruct(shop, jsii.String("hidden"))
		at = nextLine()
		kube.NewPolicyRule(group, "r", kube.PolicyRuleProps{Name: "open", From: shop, To: shop, Ports: portList(kube.TCP(80))})
	})
	expectEqual[any](t, "source", map[string]any{"at": at, "path": "shop/hidden/r"}, out.at("shop", "//", record.SourcesKey, "constructs", "rule:shop/open"))
	sent := fmt.Sprint(objects[networkingv1.NetworkPolicy](out), out.block("shop", "terraform_data."+record.RecordName))
	if !strings.Contains(sent, "open-ingress") || strings.Contains(sent, "hidden") || strings.Contains(sent, ".go") {
		t.Errorf("a path or a line is among what Terraform applies:\n%s", sent)
	}
}
