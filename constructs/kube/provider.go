package kube

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/generated/kubernetes/provider"
	"github.com/paddock-cdk/paddock/internal/record"
)

const (
	defaultProviderVersion = "~> 2.37.1"
	defaultProviderKey     = "kubernetes"
)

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
	// handedOut is set once the user has the binding, and may have said there how to connect.
	handedOut bool
}

// NewProvider configures the Kubernetes provider. Declare it before the namespaces that use it.
func NewProvider(scope constructs.Construct, id string, props ProviderProps) *Provider {
	p := &Provider{object: object{name: id}}
	p.declare(p, scope, id)
	p.build(props)
	return p
}

func (p *Provider) build(props ProviderProps) {
	cluster := props.Cluster
	p.location, p.key = cluster, strings.TrimSuffix(defaultProviderKey+"."+props.Alias, ".")
	p.check(cluster.check)
	p.project.late = append(p.project.late, p.checkConnection)
	p.checkAmongOthers(props.Alias)
	text := func(value string) *string { return optional(p.escape(value).(string)) }
	p.binding = provider.NewKubernetesProvider(p.self, jsii.String("Resource"), &provider.KubernetesProviderConfig{
		Alias: text(props.Alias), ConfigPath: text(cluster.Kubeconfig), ConfigContext: text(cluster.Context),
		Host: text(cluster.Host), ClusterCaCertificate: text(cluster.CACertificate), Token: text(cluster.Token),
	})
	if exec := cluster.Exec; exec != nil {
		// By override, because CDKTF turns every key of a provider's props to snake case, AWS_PROFILE too.
		p.binding.AddOverride(jsii.String("exec"), []any{p.escape(map[string]any{
			"api_version": cmp.Or(exec.APIVersion, "client.authentication.k8s.io/v1beta1"),
			"command":     exec.Command, "args": anys(exec.Args), "env": exec.Env,
		})})
	}
	if cluster.ProviderVersion != "" || len(p.stack.providers) == 0 {
		p.stack.terraform.AddOverride(jsii.String("terraform.required_providers.kubernetes"), map[string]any{
			// In full, or OpenTofu would look in its own registry and miss a mirror.
			"source":  "registry.terraform.io/hashicorp/kubernetes",
			"version": cmp.Or(cluster.ProviderVersion, defaultProviderVersion),
		})
	}
	p.stack.providers, p.stack.providerKeys = append(p.stack.providers, p), append(p.stack.providerKeys, p.key)
	p.stack.recordCluster(&cluster, p.key)
}

var aliasForm = regexp.MustCompile(`^([\pL_][\pL\pN_-]*)?$`)

func (p *Provider) checkAmongOthers(alias string) {
	if !aliasForm.MatchString(alias) {
		p.errorf("Alias %q is not valid; use letters, digits, '-' and '_', starting with a letter", alias)
	}
	for _, other := range p.stack.providers {
		ours, theirs := p.location.ProviderVersion, other.location.ProviderVersion
		switch {
		case other.path == p.path: // A repeated id, which has been reported.
		case other.key == p.key:
			p.errorf("%s (%s) is the same provider; give one of them another Alias", other.path, other.at)
		case ours != "" && theirs != "" && ours != theirs:
			p.errorf("it asks for version %q and %s (%s) for %q, but a stack has one; make them agree", ours, other.path, other.at, theirs)
		}
	}
	if alias != "" || p.location.isZero() {
		return
	}
	for _, n := range p.stack.namespaces {
		if n.provider == nil && n.location.isZero() && n.path != p.path {
			p.errorf("it comes after the namespace %s, which has not taken its Cluster; declare the provider first", n.path)
			return
		}
	}
}

// checkProviders finds resources that have no provider. Terraform would make one up from the
// environment, which may lead to any cluster.
func (s *stack) checkProviders() {
	if slices.Contains(s.providerKeys, defaultProviderKey) {
		return
	}
	for _, r := range s.resources {
		switch {
		case len(s.providerKeys) == 0:
			r.owner.errorf("the stack %s has no Kubernetes provider; add one with kube.NewProvider, or use a NamespaceStack", s.path)
			return
		case r.provider == nil && (!r.handedOut || r.binding().Provider() == nil):
			r.owner.errorf("every Kubernetes provider of the stack %s has an alias; set the namespace's Provider, or add one with no alias", s.path)
			return
		}
	}
}

// Resource gives the provider's binding.
func (p *Provider) Resource() provider.KubernetesProvider {
	p.handedOut = true
	return p.binding
}

// checkConnection warns, ahead of a deploy, of a provider that nothing points at a cluster. It would try
// localhost, and fail with no hint of why.
func (p *Provider) checkConnection() {
	told := p.handedOut || p.location.Kubeconfig+p.location.Host != "" ||
		slices.ContainsFunc([]string{"KUBE_CONFIG_PATH", "KUBE_CONFIG_PATHS", "KUBE_HOST", "KUBERNETES_SERVICE_HOST"}, func(name string) bool { return os.Getenv(name) != "" })
	if !told && underCLI() {
		p.stack.note("nothing says which cluster to deploy to; set Cluster.Kubeconfig, or export KUBE_CONFIG_PATH (the provider does not read KUBECONFIG or ~/.kube/config unasked)")
	}
}

// providerKey is how a resource names a provider: "kubernetes" or "kubernetes.ALIAS".
func providerKey(binding cdktf.TerraformProvider) string {
	if binding != nil {
		if alias := binding.Alias(); alias != nil && *alias != "" {
			return defaultProviderKey + "." + *alias
		}
	}
	return defaultProviderKey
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
