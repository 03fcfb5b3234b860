package kube_test

import (
	"fmt"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/generated/kubernetes/networkpolicyv1"
)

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

func ExampleNewPolicyRules() {
	app := newApp()
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})

	kube.NewPolicyRules(shop, "platform", kube.PolicyRulesProps{Rules: []kube.PolicyRuleProps{
		{Name: "scrape", From: kube.InNamespace("monitoring"), To: shop, Ports: []kube.Port{kube.TCP(9090)}},
		{From: shop, To: kube.Addresses("192.0.2.123"), Ports: []kube.Port{kube.UDP(123)}},
	}})

	printRules(app)
	// Output:
	// NetworkPolicy shop/scrape-ingress: pods(all) from namespace(monitoring) on 9090/TCP
	// NetworkPolicy shop/shop-to-192-0-2-123-123-udp-egress: pods(all) to 192.0.2.123/32 on 123/UDP
}

func ExampleNewExistingWorkload() {
	app := newApp()
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})
	data := kube.NewNamespaceStack(app, "data", kube.NamespaceStackProps{})

	web := kube.NewExistingWorkload(shop, "web", kube.ExistingWorkloadProps{Labels: kube.Labels{"app": "web"}})
	db := kube.NewExistingWorkload(data, "db", kube.ExistingWorkloadProps{
		Labels: kube.Labels{"app": "postgresql"}, Ports: []kube.Port{kube.TCP(5432).Named("sql")},
	})
	web.AllowTo(db)

	printRules(app)
	// Output:
	// NetworkPolicy data/shop.web-to-data-db-ingress: pods(app=postgresql) from namespace(shop) pods(app=web) on 5432/TCP
	// NetworkPolicy shop/web-to-data-db-egress: pods(app=web) to namespace(data) pods(app=postgresql) on 5432/TCP
}

func ExampleNewNetworkPolicy() {
	app := newApp()
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{
		Namespace: kube.NamespaceProps{Isolation: kube.IsolationNone},
	})

	kube.NewNetworkPolicy(shop, "seal-vault", kube.NetworkPolicyProps{Spec: networkingv1.NetworkPolicySpec{
		PodSelector: metav1.LabelSelector{MatchLabels: map[string]string{"app": "vault"}},
		PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeEgress},
	}})

	printRules(app)
	// Output:
	// NetworkPolicy shop/seal-vault: pods(app=vault) no egress
}

func ExamplePolicyRule_EachPolicy() {
	app := newApp()
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})

	rule := kube.NewPolicyRule(shop, "within", kube.PolicyRuleProps{From: shop, To: shop, Ports: []kube.Port{kube.AllPorts()}})
	rule.EachPolicy(func(policy networkpolicyv1.NetworkPolicyV1) {
		cdktf.NewTerraformOutput(shop, policy.FriendlyUniqueId(), &cdktf.TerraformOutputConfig{Value: policy.Metadata().Uid()})
	})

	printRules(app)
	for _, id := range []string{"shop_within-egress", "shop_within-ingress"} {
		fmt.Println("output", *shop.Node().FindChild(jsii.String(id)).Node().Id())
	}
	// Output:
	// NetworkPolicy shop/within-egress: pods(all) to pods(all) on all ports
	// NetworkPolicy shop/within-ingress: pods(all) from pods(all) on all ports
	// output shop_within-egress
	// output shop_within-ingress
}
