package kube

import (
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/generated/kubernetes/namespacev1"
	"github.com/paddock-cdk/paddock/internal/apicheck"
)

// NamespaceStackProps configures a NamespaceStack.
type NamespaceStackProps struct {
	// Cluster says how to connect. Left out, the provider reads its environment variables.
	Cluster Cluster
	// Namespace configures the namespace. Its name defaults to the stack's id.
	Namespace NamespaceProps
}

// NamespaceStack is a Terraform stack, a Kubernetes provider and a Namespace in one. Backends, variables
// and outputs work as in any stack. As a peer it stands for all the namespace's pods.
type NamespaceStack struct {
	cdktf.TerraformStack
	object
	provider *Provider
}

// NewNamespaceStack declares a stack around one namespace. Its scope is the app.
func NewNamespaceStack(scope constructs.Construct, id string, props NamespaceStackProps) *NamespaceStack {
	s := &NamespaceStack{object: object{name: id}}
	s.enter(s, scope, id, func(scope constructs.Construct, id *string) { cdktf.NewTerraformStack_Override(s, scope, id) })
	if s.stack != nil {
		s.errorf("it is inside the stack %s; pass the app as its scope, or use NewNamespace", s.stack.path)
	}
	s.enterStack(s)
	if props.Cluster.isZero() {
		props.Cluster, props.Namespace.Cluster = props.Namespace.Cluster, Cluster{}
	} else if !props.Namespace.Cluster.isZero() {
		s.errorf("Cluster and Namespace.Cluster are both set; keep Cluster")
		props.Namespace.Cluster = Cluster{}
	}

	// Messages and names speak of the stack, which is what the user declared.
	s.provider = &Provider{object: object{name: "Provider"}}
	s.provider.declare(s.provider, s, "Provider")
	s.provider.path = s.path
	s.provider.build(ProviderProps{Cluster: props.Cluster})

	n := &Namespace{object: object{name: id}}
	n.declare(n, s, "Namespace")
	n.path, n.below = s.path, id
	n.build(props.Namespace)
	s.namespace, s.name = n, n.name
	return s
}

// Namespace gives the stack's namespace.
func (s *NamespaceStack) Namespace() *Namespace { return s.namespace }

// Provider gives the stack's Kubernetes provider.
func (s *NamespaceStack) Provider() *Provider { return s.provider }

// Resource gives the namespace's binding, or nil when the namespace is Existing or Unmanaged.
func (s *NamespaceStack) Resource() namespacev1.NamespaceV1 { return s.namespace.Resource() }

// Cluster gives the cluster that the namespace is in.
func (s *NamespaceStack) Cluster() Cluster { return s.namespace.location }

// NetworkReady is the namespace's [Namespace.NetworkReady].
func (s *NamespaceStack) NetworkReady() cdktf.ITerraformDependable { return s.namespace.NetworkReady() }

func (s *NamespaceStack) endpoints(p *apicheck.Problems) []endpoint { return s.namespace.endpoints(p) }
