package kube_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

func shopPods(app string) kube.Peer { return kube.Pods("shop", kube.Labels{"app": app}) }

func ruleBetween(from, to string, port int) kube.PolicyRuleProps {
	return kube.PolicyRuleProps{From: shopPods(from), To: shopPods(to), Ports: []kube.Port{kube.TCP(port)}}
}

func packedShop(app cdktf.App) *kube.NamespaceStack {
	return kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{Namespace: kube.NamespaceProps{Layout: kube.LayoutPerWorkload}})
}

func TestPackedPoliciesIgnoreTheOrderOfRules(t *testing.T) {
	rules := map[string]kube.PolicyRuleProps{
		"a": ruleBetween("web", "api", 80), "b": ruleBetween("api", "db", 5432), "c": ruleBetween("web", "db", 5433),
	}
	build := func(ids ...string) output {
		return synthesize(t, func(app cdktf.App) {
			shop := packedShop(app)
			for _, id := range ids {
				kube.NewPolicyRule(shop, id, rules[id])
			}
		})
	}
	out := build("a", "b", "c")
	expectEqual(t, "policies", map[string]string{
		"shop/rules.api": "pods(app=api) from pods(app=web) on 80/TCP; to pods(app=db) on 5432/TCP",
		"shop/rules.db":  "pods(app=db) from pods(app=api) on 5432/TCP; from pods(app=web) on 5433/TCP",
		"shop/rules.web": "pods(app=web) to pods(app=api) on 80/TCP; to pods(app=db) on 5433/TCP",
	}, out.rules())
	expectEqual(t, "resources in another order", out.at("shop", "resource"), build("c", "b", "a").at("shop", "resource"))
}

func TestPackedPoliciesOfLikeSelectorsGetDistinctNames(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		shop := packedShop(app)
		for _, key := range []string{"app", "role"} {
			kube.NewPolicyRule(shop, key, kube.PolicyRuleProps{From: kube.AllPods(), To: kube.Pods("shop", kube.Labels{key: "db"}), Ports: []kube.Port{kube.TCP(1)}})
		}
	})
	expectEqual(t, "specs", []string{"pods(app=db) from namespaces(all) on 1/TCP", "pods(role=db) from namespaces(all) on 1/TCP"},
		slices.Sorted(maps.Values(out.rules())))
}

func TestAStackThatDeclaresANamespaceTwicePacksOnce(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		team := kube.NewNamespaceStack(app, "team", kube.NamespaceStackProps{})
		for port, id := range []string{"one", "two"} {
			shop := kube.NewNamespace(team, id, kube.NamespaceProps{Name: "shop", Existing: true, Isolation: kube.IsolationIngress, Layout: kube.LayoutPerWorkload})
			kube.NewPolicyRule(shop, id, ruleBetween("web", "db", port+1))
		}
	})
	expectEqual(t, "policies", map[string]string{
		"shop/team.rules.db": "pods(app=db) from pods(app=web) on 1/TCP; from pods(app=web) on 2/TCP",
	}, out.rules())
}

func TestPackedRulesMustAgreeOnLabels(t *testing.T) {
	first, second := ruleBetween("web", "db", 1), ruleBetween("api", "db", 2)
	first.Labels, second.Labels = kube.Labels{"team": "a"}, kube.Labels{"team": "a", "tier": "back"}
	out := synthesize(t, func(app cdktf.App) {
		kube.NewPolicyRules(packedShop(app), "rules", kube.PolicyRulesProps{Rules: []kube.PolicyRuleProps{first, second}})
	})
	expectEqual(t, "labels", map[string]string(second.Labels), object[networkingv1.NetworkPolicy](out, "shop/rules.db").Labels)

	second.Labels["team"] = "b"
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		shop := packedShop(app)
		at := nextLine()
		kube.NewPolicyRule(shop, "first", first)
		want(`shop/second: its label "team" differs from that of shop/first (` + at + "), with which it shares a policy; make them agree, or use LayoutPerRule")
		kube.NewPolicyRule(shop, "second", second)
	})
}

func TestForgetAndReplacesRefuseMistakes(t *testing.T) {
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})
		want(`shop: "shop/web" is not the address of a resource or a module; copy it from terraform state list`)
		kube.Forget(shop, "shop/web")
		want("Forget was called outside any stack; pass the stack whose state holds the addresses")
		kube.Forget(app, "kubernetes_namespace.shop")
	})
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{Namespace: kube.NamespaceProps{Replaces: []string{"db-ingress"}}})
		want(`shop/db: its policy "db-ingress" is also in Replaces of shop, which deletes it; give it another name, or Adopt it instead`)
		kube.NewPolicyRule(shop, "db", ruleBetween("web", "db", 1))
	})
}

func TestForgetWritesEachBlockOnce(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})
		kube.Forget(shop, `module.net["a]"].kubernetes_network_policy.db[0]`, `module.net["b"].kubernetes_network_policy.db[1]`, "kubernetes_namespace_v1.shop")
	})
	expectEqual[any](t, "removed blocks", []any{
		map[string]any{"from": "module.net.kubernetes_network_policy.db", "lifecycle": map[string]any{"destroy": false}},
	}, out.at("shop", "removed"))
	expectEqual(t, "moved blocks, which would lift a guard", nil, out.at("shop", "moved"))
}
