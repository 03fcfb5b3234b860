package kube_test

import "github.com/paddock-cdk/paddock/constructs/kube"

func ExampleNewPolicyRule() {
	app := newApp()
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})
	web := kube.NewExistingWorkload(shop, "web", kube.ExistingWorkloadProps{Labels: kube.Labels{"app": "web"}})
	db := kube.NewExistingWorkload(shop, "db", kube.ExistingWorkloadProps{
		Labels: kube.Labels{"app": "db"}, Ports: []kube.Port{kube.TCP(5432)},
	})

	kube.NewPolicyRule(shop, "web-to-db", kube.PolicyRuleProps{From: web, To: db})
	kube.NewPolicyRule(shop, "web-to-stats", kube.PolicyRuleProps{
		From: web, To: kube.CIDR("192.0.2.0/24"), Ports: []kube.Port{kube.UDPRange(8090, 8092)},
	})

	printRules(app)
	// Output:
	// NetworkPolicy shop/web-to-db-egress: pods(app=web) to pods(app=db) on 5432/TCP
	// NetworkPolicy shop/web-to-db-ingress: pods(app=db) from pods(app=web) on 5432/TCP
	// NetworkPolicy shop/web-to-stats-egress: pods(app=web) to 192.0.2.0/24 on 8090-8092/UDP
}
