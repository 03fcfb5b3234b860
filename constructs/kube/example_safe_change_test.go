package kube_test

import "github.com/paddock-cdk/paddock/constructs/kube"

func ExampleLayout() {
	app := newApp()
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{
		Namespace: kube.NamespaceProps{Isolation: kube.IsolationIngress, Layout: kube.LayoutPerWorkload},
	})
	db := kube.NewExistingWorkload(shop, "db", kube.ExistingWorkloadProps{Labels: kube.Labels{"app": "db"}, Ports: []kube.Port{kube.TCP(5432)}})
	kube.NewPolicyRule(shop, "api-to-db", kube.PolicyRuleProps{From: kube.Pods("shop", kube.Labels{"app": "api"}), To: db})
	kube.NewPolicyRule(shop, "web-to-db", kube.PolicyRuleProps{From: kube.Pods("shop", kube.Labels{"app": "web"}), To: db})
	printRules(app)
	// Output:
	// NetworkPolicy shop/rules.db: pods(app=db) from pods(app=api) on 5432/TCP; from pods(app=web) on 5432/TCP
}

// The state of an older project knows the namespace and a multi-rule policy under other addresses. The
// namespace is kept, and the policy is deleted once the rule's exists.
func ExampleForget() {
	app := newApp()
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{
		Namespace: kube.NamespaceProps{
			Isolation: kube.IsolationIngress, PodSecurity: kube.PodSecurityNone, Adopt: true, Replaces: []string{"everything"},
		},
	})
	kube.Forget(shop, "kubernetes_namespace.main", "module.net.kubernetes_network_policy.everything")
	kube.NewPolicyRule(shop, "inside", kube.PolicyRuleProps{From: shop, To: shop, Ports: []kube.Port{kube.TCP(8080)}})
	printRules(app)
	// Output:
	// NetworkPolicy shop/inside-ingress: pods(all) from pods(all) on 8080/TCP
}
