package kube

import (
	"cmp"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/generated/kubernetes/provider"
	"github.com/paddock-cdk/paddock/internal/record"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

const defaultProviderVersion = "~> 2.37.1"

// ProviderProps configures a Provider.
type ProviderProps struct {
	// Cluster says how to connect. Namespaces that use the provider take it as theirs.
	Cluster Cluster
	// Alias tells a stack's providers apart; see NamespaceProps.Provider. Left out, it is the default.
	Alias string
}

// Provider is the Kubernetes provider, for a stack of your own. A NamespaceStack brings one.
type Provider struct {
	constructs.Construct
	object
	binding  provider.KubernetesProvider
	key      string
	location Cluster
}

// NewProvider configures the Kubernetes provider. Declare it before the namespaces that use it.
func NewProvider(scope constructs.Construct, id string, props ProviderProps) *Provider {
	p := &Provider{object: object{name: id}, location: props.Cluster, key: strings.TrimSuffix("kubernetes."+props.Alias, ".")}
	p.declare(p, scope, id)
	cluster := props.Cluster
	p.check(cluster.check)
	for _, other := range p.stack.providers {
		if other.key == p.key {
			p.errorf("%s (%s) is the same provider; give one of them another Alias", other.path, other.at)
		}
	}
	if props.Alias == "" && len(p.stack.namespaces) > 0 && !cluster.isZero() && p.stack.namespaces[0].location.isZero() {
		p.errorf("it comes after the namespace %s, which has not taken its Cluster; declare the provider first", p.stack.namespaces[0].path)
	}
	block := tfblock.Block{}
	for name, value := range map[string]string{
		"alias": props.Alias, "config_path": cluster.Kubeconfig, "config_context": cluster.Context,
		"host": cluster.Host, "cluster_ca_certificate": cluster.CACertificate, "token": cluster.Token,
	} {
		if value != "" {
			block[name] = value
		}
	}
	if exec := cluster.Exec; exec != nil {
		block["exec"] = []tfblock.Block{{
			"api_version": cmp.Or(exec.APIVersion, "client.authentication.k8s.io/v1beta1"),
			"command":     exec.Command, "args": anys(exec.Args), "env": exec.Env,
		}}
	}
	p.escape(block)
	p.binding = provider.NewKubernetesProvider(p.self, jsii.String("Resource"), typedConfig[provider.KubernetesProviderConfig](block))
	if cluster.ProviderVersion != "" || len(p.stack.providers) == 0 {
		p.stack.terraform.AddOverride(jsii.String("terraform.required_providers.kubernetes"), map[string]any{
			// In full, or OpenTofu would look in its own registry and miss a mirror.
			"source":  "registry.terraform.io/hashicorp/kubernetes",
			"version": cmp.Or(cluster.ProviderVersion, defaultProviderVersion),
		})
	}
	p.stack.providers = append(p.stack.providers, p)
	p.stack.recordCluster(&cluster, p.key)
	return p
}

// Resource gives the provider's binding.
func (p *Provider) Resource() provider.KubernetesProvider { return p.binding }

// providerKey is how a resource names a provider: "kubernetes" or "kubernetes.ALIAS".
func providerKey(binding cdktf.TerraformProvider) string {
	if binding != nil {
		if alias := binding.Alias(); alias != nil && *alias != "" {
			return "kubernetes." + *alias
		}
	}
	return "kubernetes"
}

func (s *stack) recordCluster(cluster *Cluster, providerKey string) {
	if cluster.Name != "" || len(cluster.Details) > 0 {
		s.record.Clusters = append(s.record.Clusters, record.Cluster{Name: cluster.Name, Provider: providerKey, Details: cluster.Details})
	}
}

func anys[T any](items []T) []any {
	result := make([]any, len(items))
	for i, item := range items {
		result[i] = item
	}
	return result
}
