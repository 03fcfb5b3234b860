// Command lifecycle is the app of TestLifecycle: two stacks, at one of three stages.
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

func main() {
	if err := run(os.Getenv("PREFIX"), os.Getenv("STAGE")); err != nil {
		log.Fatal(err)
	}
}

func run(prefix, stage string) error {
	defer jsii.Close()
	app := cdktf.NewApp(nil)
	stack := func(id string, props kube.NamespaceProps) *kube.NamespaceStack {
		props.Name, props.AllowDestroy = prefix+"-"+id, true
		s := kube.NewNamespaceStack(app, id, kube.NamespaceStackProps{
			Cluster: kube.Cluster{ProviderVersion: os.Getenv("PROVIDER_VERSION")}, Namespace: props,
		})
		cdktf.NewLocalBackend(s, &cdktf.LocalBackendConfig{Path: jsii.String(filepath.Join(os.Getenv("PADDOCK_STATE_DIR"), id+".tfstate"))})
		return s
	}
	shop := stack("shop", kube.NamespaceProps{
		Labels: kube.Labels{"team": "shop"}, Quota: map[string]string{"requests.cpu": "0.5", "requests.memory": "1024Mi"},
		DefaultResources: kube.Resources{CPU: "0.1", MemoryLimit: "128Mi"},
	})
	data := stack("data", kube.NamespaceProps{Isolation: kube.IsolationIngress, PodSecurity: kube.PodSecurityBaseline})

	edge := kube.NewIngressClass(shop, "edge", kube.IngressClassProps{
		Name: prefix, Controller: "example.com/edge", Pods: kube.Pods("edge", kube.Labels{"app": "proxy"}),
		Parameters: &kube.IngressClassParameters{APIGroup: "example.com", Kind: "Params", Name: "public", Namespace: "edge"},
	})
	web := kube.NewExistingWorkload(shop, "web", kube.ExistingWorkloadProps{Labels: kube.Labels{"app": "web"}, Ports: []kube.Port{kube.TCP(8080)}})
	db := kube.NewExistingWorkload(data, "db", kube.ExistingWorkloadProps{Labels: kube.Labels{"app": "db"}, Ports: []kube.Port{kube.TCP(5432)}})

	kube.NewPolicyRule(shop, "edge-to-web", kube.PolicyRuleProps{From: edge, To: web})
	orders := kube.PolicyRuleProps{From: web, To: db, Description: "Orders"}
	if stage != "first" {
		orders.Ports = []kube.Port{kube.TCPRange(6432, 6433)}
	}
	kube.NewPolicyRule(shop, "web-to-db", orders)
	if stage != "removed" {
		kube.NewPolicyRule(shop, "web-to-stats", kube.PolicyRuleProps{From: web, To: kube.CIDR("2001:db8::/32"), Ports: []kube.Port{kube.UDP(8125)}})
	}
	return kube.Synth(app)
}
