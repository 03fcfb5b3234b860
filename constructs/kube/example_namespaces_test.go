package kube_test

import (
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

func ExampleSynth() {
	app := newApp()
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})
	kube.NewPolicyRule(shop, "web-to-db", kube.PolicyRuleProps{From: shop, To: shop, Ports: []kube.Port{kube.TCP(70000)}})
	kube.NewPolicyRule(shop, "offices", kube.PolicyRuleProps{To: shop, Ports: []kube.Port{kube.TCP(443)}})

	printObjects(app) // This prints the error of kube.Synth(app).
	// Output:
	// example_namespaces_test.go:13: shop/web-to-db: port 70000 is outside 1-65535
	// example_namespaces_test.go:14: shop/offices: From is missing; give a peer, or kube.Anywhere() if you mean everything
}

func ExampleNewNamespaceStack() {
	app := newApp()

	kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{
		Cluster: kube.Cluster{Kubeconfig: "~/.kube/config", Context: "production"},
		Namespace: kube.NamespaceProps{
			Quota:            map[string]string{"requests.cpu": "4", "pods": "50"},
			DefaultResources: kube.Resources{CPU: "100m", MemoryLimit: "256Mi"},
		},
	})

	printObjects(app)
	// Output:
	// LimitRange shop/paddock
	// Namespace shop
	// NetworkPolicy shop/paddock-allow-dns: pods(all) to namespace(kube-system) pods(k8s-app=kube-dns) on 53/UDP, 53/TCP
	// NetworkPolicy shop/paddock-default-deny: pods(all) no ingress; no egress
	// ResourceQuota shop/paddock
}

func ExampleCluster() {
	app := newApp()

	for _, stage := range []string{"staging", "production"} {
		shop := kube.NewNamespaceStack(app, stage, kube.NamespaceStackProps{
			Cluster:   kube.Cluster{Name: stage, Host: "https://" + stage + ".example.com"},
			Namespace: kube.NamespaceProps{Name: "shop", Isolation: kube.IsolationIngress},
		})
		token := cdktf.NewTerraformVariable(shop, jsii.String("token"), &cdktf.TerraformVariableConfig{Sensitive: jsii.Bool(true)})
		shop.Provider().Resource().SetToken(token.StringValue())
		cdktf.NewS3Backend(shop, &cdktf.S3BackendConfig{Bucket: jsii.String("state"), Key: jsii.String(stage + "/shop")})
	}

	printObjects(app)
	// Output:
	// Namespace shop
	// NetworkPolicy shop/paddock-default-deny: pods(all) no ingress
	// Namespace shop
	// NetworkPolicy shop/paddock-default-deny: pods(all) no ingress
}

func ExampleNewNamespace() {
	app := newApp()

	stack := cdktf.NewTerraformStack(app, jsii.String("platform"))
	kube.NewProvider(stack, "kubernetes", kube.ProviderProps{})
	kube.NewNamespace(stack, "tools", kube.NamespaceProps{Isolation: kube.IsolationIngress})
	kube.NewNamespace(stack, "batch", kube.NamespaceProps{Isolation: kube.IsolationEgress, DNS: kube.OpenShiftDNS()})

	printObjects(app)
	// Output:
	// Namespace batch
	// Namespace tools
	// NetworkPolicy batch/paddock-allow-dns: pods(all) to namespace(openshift-dns) on 5353/UDP, 5353/TCP
	// NetworkPolicy batch/paddock-default-deny: pods(all) no egress
	// NetworkPolicy tools/paddock-default-deny: pods(all) no ingress
}

func ExampleNewProvider() {
	app := newApp()
	stack := cdktf.NewTerraformStack(app, jsii.String("platform"))

	east := kube.NewProvider(stack, "east", kube.ProviderProps{Alias: "east", Cluster: kube.Cluster{
		Name: "east", Host: "https://east.example.com",
		Exec: &kube.ExecCredentials{Command: "aws", Args: []string{"eks", "get-token", "--cluster-name", "east"}},
	}})
	kube.NewNamespace(stack, "tools", kube.NamespaceProps{Provider: east.Resource(), Isolation: kube.IsolationNone})

	printObjects(app)
	// Output:
	// Namespace tools
}

func ExampleNewIngressClass() {
	app := newApp()
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})
	web := kube.NewExistingWorkload(shop, "web", kube.ExistingWorkloadProps{Labels: kube.Labels{"app": "web"}, Ports: []kube.Port{kube.TCP(8080)}})

	edge := kube.NewIngressClass(shop, "traefik", kube.IngressClassProps{
		Controller: "traefik.io/ingress-controller",
		Default:    true,
		Pods:       kube.Pods("traefik", kube.Labels{"app.kubernetes.io/name": "traefik"}),
	})
	web.AllowFrom(edge)

	printRules(app)
	// Output:
	// IngressClass traefik
	// NetworkPolicy shop/traefik-to-web-ingress: pods(app=web) from namespace(traefik) pods(app.kubernetes.io/name=traefik) on 8080/TCP
}

func ExampleNewIngressClass_existing() {
	app := newApp()
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{Cluster: kube.Cluster{NodeAddresses: []string{"192.0.2.0/26"}}})
	web := kube.NewExistingWorkload(shop, "web", kube.ExistingWorkloadProps{Labels: kube.Labels{"app": "web"}, Ports: []kube.Port{kube.TCP(8080)}})

	nginx := kube.NewIngressClass(shop, "nginx", kube.IngressClassProps{Existing: true, Pods: shop.Cluster().Nodes()})
	web.AllowFrom(nginx)

	printRules(app)
	// Output:
	// NetworkPolicy shop/nginx-to-web-ingress: pods(app=web) from 192.0.2.0/26 on 8080/TCP
}

func ExampleNewNamespaceStack_kubernetesBackend() {
	app := newApp()
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})

	shop.AddOverride(jsii.String("terraform.backend"), map[string]any{
		"local":      cdktf.Token_NullValue(),
		"kubernetes": map[string]any{"secret_suffix": "shop", "config_path": "~/.kube/config"},
	})

	printBackends(app, "shop")
	// Output:
	// map[kubernetes:map[config_path:~/.kube/config secret_suffix:shop] local:<nil>]
}
