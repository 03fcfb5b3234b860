package kubetest_test

import (
	"fmt"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/constructs/kubetest"
)

// Shop is the app under test.
type Shop struct{ Web, DB kube.Peer }

func NewShop(app cdktf.App) Shop {
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})
	web := kube.NewDeployment(shop, "web", kube.DeploymentProps{Pod: kube.Pod{Image: "example.com/web:1.4"}})
	db := kube.NewExistingWorkload(shop, "db", kube.ExistingWorkloadProps{
		Labels: kube.Labels{"app.kubernetes.io/name": "postgresql"}, Ports: []kube.Port{kube.TCP(5432)},
	})
	kube.NewPolicyRule(shop, "orders", kube.PolicyRuleProps{From: web, To: db})
	return Shop{web, db}
}

// printer stands in for a test's *testing.T.
type printer struct{}

func (printer) Helper()                           {}
func (printer) Errorf(format string, args ...any) { fmt.Printf(format+"\n", args...) }
func (printer) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

var t printer

func Example() {
	var shop Shop
	network := kubetest.Synth(t, func(app cdktf.App) { shop = NewShop(app) })

	network.Allows(t, shop.Web, shop.DB)
	network.Denies(t, shop.DB, kube.Internet())
	network.OnlyFrom(t, shop.DB, shop.Web)
	// Output:
}

func ExampleNetwork_Denies() {
	var shop Shop
	network := kubetest.Synth(t, func(app cdktf.App) { shop = NewShop(app) })

	network.Denies(t, shop.Web, shop.DB)
	// Output:
	// Denies: PolicyRule shop/orders lets shop/web[Deployment] reach shop/db[ExistingWorkload] on 5432/tcp
	//
	// allowed: shop/web[Deployment] -> shop/db[ExistingWorkload] on 5432/tcp
	//
	// egress of shop/web[Deployment]: allowed
	//   policy shop/orders-egress, egress[0]: allows 5432/tcp
	//     rule shop/orders
	//     construct shop/orders at example_test.go:21
	//
	// ingress of shop/db[ExistingWorkload]: allowed
	//   policy shop/orders-ingress, ingress[0]: allows 5432/tcp
	//     rule shop/orders
	//     construct shop/orders at example_test.go:21
}
