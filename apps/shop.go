// Package apps holds the example stacks that main.go synthesizes.
package apps

import (
	"github.com/aws/constructs-go/constructs/v10"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

// Shop declares a small web shop.
func Shop(scope constructs.Construct, cluster kube.Cluster) *kube.NamespaceStack {
	shop := kube.NewNamespaceStack(scope, "shop", kube.NamespaceStackProps{Cluster: cluster, Namespace: kube.NamespaceProps{
		Quota:            map[string]string{"requests.cpu": "4", "pods": "50"},
		DefaultResources: kube.Resources{CPU: "0.1", MemoryLimit: "256Mi"},
	}})
	edge := kube.NewIngressClass(shop, "traefik", kube.IngressClassProps{
		Controller: "traefik.io/ingress-controller",
		Pods:       kube.Pods("traefik", kube.Labels{"app.kubernetes.io/name": "traefik"}),
	})
	web := kube.NewExistingWorkload(shop, "web", kube.ExistingWorkloadProps{
		Labels: kube.Labels{"app.kubernetes.io/name": "web"}, Ports: []kube.Port{kube.TCP(8080).Named("http")},
	})
	db := kube.NewExistingWorkload(shop, "db", kube.ExistingWorkloadProps{
		Labels: kube.Labels{"app.kubernetes.io/name": "postgresql"}, Ports: []kube.Port{kube.TCP(5432)},
	})
	web.AllowFrom(edge)
	kube.NewPolicyRule(shop, "web-to-db", kube.PolicyRuleProps{From: web, To: db, Description: "Orders and stock"})
	kube.NewPolicyRule(shop, "web-to-stats", kube.PolicyRuleProps{
		From: web, To: kube.CIDR("192.0.2.0/24"), Ports: []kube.Port{kube.UDPRange(8090, 8092)},
	})
	return shop
}
