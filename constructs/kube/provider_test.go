package kube_test

import (
	"testing"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/generated/kubernetes/namespacev1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/provider"
	"github.com/paddock-cdk/paddock/internal/record"
)

func TestClusterConfiguresTheProvider(t *testing.T) {
	for _, c := range []struct {
		cluster kube.Cluster
		want    map[string]any
		version string
	}{
		{kube.Cluster{}, map[string]any{}, "~> 2.37.1"},
		{
			kube.Cluster{Kubeconfig: "~/.kube/config", Context: "prod", ProviderVersion: "3.1.0"},
			map[string]any{"config_path": "~/.kube/config", "config_context": "prod"}, "3.1.0",
		},
		{
			kube.Cluster{Host: "https://example.com", CACertificate: "PEM\n", Exec: &kube.ExecCredentials{
				Command: "sh", Args: []string{"-c", "echo ${HOME}"}, Env: map[string]string{"AWS_PROFILE": "a"},
			}},
			map[string]any{"host": "https://example.com", "cluster_ca_certificate": "PEM\n", "exec": []any{map[string]any{
				"api_version": "client.authentication.k8s.io/v1beta1", "command": "sh",
				"args": []any{"-c", "echo $${HOME}"}, "env": map[string]any{"AWS_PROFILE": "a"},
			}}}, "~> 2.37.1",
		},
	} {
		out := synthesize(t, func(app cdktf.App) { kube.NewNamespaceStack(app, "n", kube.NamespaceStackProps{Cluster: c.cluster}) })
		expectEqual[any](t, "provider", []any{c.want}, out.at("n", "provider", "kubernetes"))
		expectEqual[any](t, "requirement", map[string]any{"source": "registry.terraform.io/hashicorp/kubernetes", "version": c.version},
			out.at("n", "terraform", "required_providers", "kubernetes"))
	}
}

func TestFaultyClusters(t *testing.T) {
	for message, props := range map[string]kube.NamespaceStackProps{
		"Cluster: Host is set along with Kubeconfig or Context; connect one way or the other": {Cluster: kube.Cluster{Host: "h", Context: "c"}},
		"Cluster: Token and Exec are both set; keep one":                                      {Cluster: kube.Cluster{Token: "t", Exec: &kube.ExecCredentials{Command: "c"}}},
		"Cluster: Exec.Command is missing":                                                    {Namespace: kube.NamespaceProps{Cluster: kube.Cluster{Exec: &kube.ExecCredentials{}}}},
		"Cluster: APIServerAddresses: port 0 is outside 1-65535":                              {Cluster: kube.Cluster{APIServerAddresses: []string{"192.0.2.1"}, APIServerPorts: []int{0}}},
		"Cluster and Namespace.Cluster are both set; keep Cluster":                            {Cluster: kube.Cluster{Context: "a"}, Namespace: kube.NamespaceProps{Cluster: kube.Cluster{Name: "b"}}},
	} {
		expectProblems(t, func(app cdktf.App, want func(...string)) {
			want("n: " + message)
			kube.NewNamespaceStack(app, "n", props)
		})
	}
}

func TestBackendsVariablesAndOutputsWork(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		shop := closedStack(app, "shop")
		cdktf.NewS3Backend(shop, &cdktf.S3BackendConfig{Bucket: jsii.String("state"), Key: jsii.String("shop")})
		shop.Provider().Resource().SetToken(inputVariable(shop, "token").StringValue())
		cdktf.NewTerraformOutput(shop, jsii.String("uid"), &cdktf.TerraformOutputConfig{Value: shop.Resource().Metadata().Uid()})
	})
	expectEqual[any](t, "backend", map[string]any{"s3": map[string]any{"bucket": "state", "key": "shop"}}, out.at("shop", "terraform", "backend"))
	expectEqual[any](t, "provider", []any{map[string]any{"token": "${var.token}"}}, out.at("shop", "provider", "kubernetes"))
	expectEqual[any](t, "output", "${kubernetes_namespace_v1.shop.metadata[0].uid}", out.at("shop", "output", "uid", "value"))
}

func TestAConstructMayBeCalledBackend(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		podsCalled(closedStack(app, "backend"), "backend", kube.TCP(80)).AllowFrom(kube.Anywhere())
	})
	expectEqual(t, "policies", map[string]string{"backend/anywhere-to-backend-ingress": "pods(app=backend) from anywhere on 80/TCP"}, out.rules())
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		shop := closedStack(app, "shop")
		kube.NewIngressClass(shop, "backend", kube.IngressClassProps{Existing: true})
		want(`shop/backend: the id "backend" is used twice in shop; give each construct its own`)
		kube.NewIngressClass(shop, "backend", kube.IngressClassProps{Existing: true})
	})
}

func TestAUsersOwnStackWithAliases(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		own := cdktf.NewTerraformStack(app, jsii.String("own"))
		provider.NewKubernetesProvider(own, jsii.String("default"), nil)
		east := provider.NewKubernetesProvider(own, jsii.String("east"), &provider.KubernetesProviderConfig{Alias: jsii.String("east")})
		west := kube.NewProvider(own, "west", kube.ProviderProps{Alias: "west", Cluster: kube.Cluster{Name: "w", Details: map[string]string{"${a}": "%{b}"}}})
		kube.NewNamespace(own, "a", kube.NamespaceProps{Isolation: kube.IsolationNone})
		b := kube.NewNamespace(own, "b", kube.NamespaceProps{Isolation: kube.IsolationIngress, Provider: east, Cluster: kube.Cluster{Name: "e"}})
		c := kube.NewNamespace(own, "c", kube.NamespaceProps{Isolation: kube.IsolationNone, Provider: west.Resource()})
		podsCalled(b, "web", kube.TCP(80)).AllowFrom(kube.Anywhere())
		kube.NewIngressClass(c, "edge", kube.IngressClassProps{Controller: "example.com/edge"})
	})
	providers := map[string]any{}
	for _, address := range out.addresses("own") {
		providers[address] = out.block("own", address)["provider"]
	}
	expectEqual(t, "providers", map[string]any{
		"kubernetes_namespace_v1.a":                              nil,
		"kubernetes_namespace_v1.b":                              "kubernetes.east",
		"kubernetes_network_policy_v1.b_paddock-default-deny":    "kubernetes.east",
		"kubernetes_network_policy_v1.b_anywhere-to-web-ingress": "kubernetes.east",
		"kubernetes_namespace_v1.c":                              "kubernetes.west",
		"kubernetes_ingress_class_v1.edge":                       "kubernetes.west",
	}, providers)
	expectEqual(t, "clusters", []record.Cluster{
		{Name: "e", Provider: "kubernetes.east"},
		{Name: "w", Provider: "kubernetes.west", Details: map[string]string{"$${a}": "%%{b}"}},
	}, out.record("own").Clusters)
}

func TestFaultyProviders(t *testing.T) {
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		bare := cdktf.NewTerraformStack(app, jsii.String("bare"))
		want("bare/a: the stack bare has no Kubernetes provider; add one with kube.NewProvider, or use a NamespaceStack")
		kube.NewNamespace(bare, "a", kube.NamespaceProps{})

		aliased := cdktf.NewTerraformStack(app, jsii.String("aliased"))
		first := nextLine()
		east := kube.NewProvider(aliased, "east", kube.ProviderProps{Alias: "east", Cluster: kube.Cluster{Name: "e", ProviderVersion: "3.1.0"}})
		want("aliased/again: aliased/east (" + first + ") is the same provider; give one of them another Alias")
		kube.NewProvider(aliased, "again", kube.ProviderProps{Alias: "east"})
		want(`aliased/west: Alias "us.west" is not valid; use letters, digits, '-' and '_', starting with a letter`,
			`aliased/west: it asks for version "2.37.1" and aliased/east (`+first+`) for "3.1.0", but a stack has one; make them agree`)
		kube.NewProvider(aliased, "west", kube.ProviderProps{Alias: "us.west", Cluster: kube.Cluster{ProviderVersion: "2.37.1"}})
		want("aliased/b: every Kubernetes provider of the stack aliased has an alias; set the namespace's Provider, or add one with no alias")
		kube.NewNamespace(aliased, "b", kube.NamespaceProps{})
		want(`aliased/c: its Cluster is named "w", but its provider goes to "e"; leave Cluster out, or set Provider`)
		kube.NewNamespace(aliased, "c", kube.NamespaceProps{Provider: east.Resource(), Cluster: kube.Cluster{Name: "w"}})

		late := cdktf.NewTerraformStack(app, jsii.String("late"))
		kube.NewNamespace(late, "d", kube.NamespaceProps{})
		want("late/p: it comes after the namespace late/d, which has not taken its Cluster; declare the provider first")
		kube.NewProvider(late, "p", kube.ProviderProps{Cluster: kube.Cluster{Name: "l"}})
		want("late/e: its Provider is in the stack aliased; give one of the stack late")
		kube.NewNamespace(late, "e", kube.NamespaceProps{Provider: east.Resource()})
	})
}

func TestAUsersResourceAtOurAddressIsAnError(t *testing.T) {
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		want("shop: the Terraform address kubernetes_namespace_v1.shop is also that of shop/shop; give that resource another id")
		shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})
		inputVariable(shop, "unrelated")
		namespacev1.NewNamespaceV1(shop, jsii.String("shop"), &namespacev1.NamespaceV1Config{Metadata: &namespacev1.NamespaceV1Metadata{Name: jsii.String("other")}})
	})
}
