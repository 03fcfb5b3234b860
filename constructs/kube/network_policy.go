package kube

import (
	"slices"

	"github.com/aws/constructs-go/constructs/v10"
	networkingv1 "k8s.io/api/networking/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"

	"github.com/paddock-cdk/paddock/generated/kubernetes/networkpolicyv1"
	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

// NetworkPolicyProps configures a NetworkPolicy.
type NetworkPolicyProps struct {
	// Name is the policy's name. Left out, the construct's path below its namespace.
	Name string
	// GenerateName has the server make the name from this prefix, instead of using Name.
	GenerateName string
	// Labels and Annotations are put on the policy.
	Labels      Labels
	Annotations map[string]string
	// Spec means what it means in Kubernetes: an empty selector is all pods, and a rule with no peers or
	// no ports allows any. PolicyTypes may be left out only if there are just ingress rules.
	Spec networkingv1.NetworkPolicySpec
	// Adopt takes over a live policy of the same name. Remove it after the first apply.
	Adopt bool
}

// NetworkPolicy is a whole policy, for what rules cannot say. Unlike a rule, it closes the pods that it
// selects.
type NetworkPolicy struct {
	constructs.Construct
	object
	resource *resource
}

// NewNetworkPolicy declares a policy in the namespace around scope.
func NewNetworkPolicy(scope constructs.Construct, id string, props NetworkPolicyProps) *NetworkPolicy {
	n := &NetworkPolicy{object: object{name: id}}
	n.declareInNamespace(n, scope, id)
	n.nameAs("NetworkPolicy", props.Name)
	policy := &networkingv1.NetworkPolicy{ObjectMeta: n.namespacedMetadata(props.Labels, props.Annotations), Spec: *props.Spec.DeepCopy()}
	n.check(func(p *apicheck.Problems) {
		if props.GenerateName != "" {
			policy.Name, policy.GenerateName = "", props.GenerateName
			checkNamePrefix(p, props.GenerateName)
			if props.Name != "" || props.Adopt {
				p.Addf("GenerateName is set along with Name or Adopt; leave one out")
			}
		}
		p.NetworkPolicy(&policy.Spec)
		checkIntent(p, &policy.Spec)
	})
	if len(policy.Spec.PolicyTypes) == 0 {
		policy.Spec.PolicyTypes = []networkingv1.PolicyType{ingress}
	}
	n.resource = bindPeers(&n.object, draft{object: policy, adopt: props.Adopt})
	return n
}

func checkNamePrefix(p *apicheck.Problems, prefix string) {
	if !tftext.HasToken(prefix) && len(apivalidation.NameIsDNSSubdomain(prefix, true)) > 0 {
		p.Addf("GenerateName %q is not valid; use lower-case letters, digits, '-' and '.', as in \"allow-\"", prefix)
	}
}

// checkIntent refuses what the server accepts, but does not do what it seems to say.
func checkIntent(p *apicheck.Problems, spec *networkingv1.NetworkPolicySpec) {
	switch stated := len(spec.PolicyTypes) > 0; {
	case !stated && len(spec.Egress) > 0:
		p.Addf("there are egress rules and no PolicyTypes, which closes ingress too; state the types")
	case !stated && len(spec.Ingress) == 0:
		p.Addf("there are no rules and no PolicyTypes; state the directions to close")
	case stated && len(spec.Egress) > 0 && !slices.Contains(spec.PolicyTypes, egress):
		p.Addf("the egress rules would be ignored; add Egress to PolicyTypes")
	case stated && len(spec.Ingress) > 0 && !slices.Contains(spec.PolicyTypes, ingress):
		p.Addf("the ingress rules would be ignored; add Ingress to PolicyTypes")
	}
	emptied := func(peers []networkingv1.NetworkPolicyPeer, ports []networkingv1.NetworkPolicyPort) {
		if peers != nil && len(peers) == 0 || ports != nil && len(ports) == 0 {
			p.Addf("a rule's list of peers or ports is empty, which allows any; leave it nil if you mean that")
		}
	}
	for _, r := range spec.Ingress {
		emptied(r.From, r.Ports)
	}
	for _, r := range spec.Egress {
		emptied(r.To, r.Ports)
	}
}

// Resource gives the policy's binding.
func (n *NetworkPolicy) Resource() networkpolicyv1.NetworkPolicyV1 {
	return handOut[networkpolicyv1.NetworkPolicyV1](n.resource)
}
