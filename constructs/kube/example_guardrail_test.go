package kube_test

import (
	"fmt"
	"os"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

func ExampleNewGuardrail() {
	app := newApp()
	defer func() { _ = os.RemoveAll(*app.Outdir()) }()
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})
	web := kube.NewDeployment(shop, "web", kube.DeploymentProps{Pod: kube.Pod{Image: "example.com/web:1.4"}})
	reports := kube.NewDeployment(shop, "reports", kube.DeploymentProps{Pod: kube.Pod{Image: "example.com/reports:2.0"}})
	db := kube.NewExistingWorkload(shop, "db", kube.ExistingWorkloadProps{
		Labels: kube.Labels{"app.kubernetes.io/name": "postgresql"}, Ports: []kube.Port{kube.TCP(5432)},
	})

	kube.NewGuardrail(shop, "db-is-private", kube.GuardrailProps{
		From: kube.Anywhere(), To: db,
		Except: []kube.GuardrailException{{From: web}},
	})
	kube.NewPolicyRule(shop, "orders", kube.PolicyRuleProps{From: web, To: db})
	kube.NewPolicyRule(shop, "sales", kube.PolicyRuleProps{From: reports, To: db})

	fmt.Println(kube.Synth(app))
	// Output:
	// example_guardrail_test.go:25: shop/sales: it lets shop/reports[Deployment] reach shop/db[ExistingWorkload] on 5432/tcp, which the guardrail shop/db-is-private (example_guardrail_test.go:20) forbids; remove or narrow it, or give the guardrail an exception
}
