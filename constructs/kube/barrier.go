package kube

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/aws/jsii-runtime-go"

	"github.com/paddock-cdk/paddock/generated/kubernetes/networkpolicyv1"
)

// bindPolicy writes a network policy that takes part in the stack's make-before-break order.
func bindPolicy(o *object, d draft) *resource {
	r := bind(o, d, networkpolicyv1.NewNetworkPolicyV1)
	r.binding.AddOverride(jsii.String("lifecycle.create_before_destroy"), true)
	// Any policy closes the pods that it selects, so a Permissive namespace's allow-all goes in first.
	namespace := o.namespace
	if d.in != nil {
		namespace = d.in.namespace
	}
	if namespace.allowAll != nil {
		r.needs = append(r.needs, namespace.allowAll)
	}
	return r
}

// barrier is a terraform_data that depends on every policy, and changes whenever the set of them does.
// Terraform destroys a create_before_destroy resource only after it has updated whatever depended on
// it, so no old policy goes until every new one exists.
func (s *stack) barrier() map[string]any {
	addresses, identities := []string{}, []string{}
	for _, r := range s.resources {
		if r.kind == "NetworkPolicy" {
			addresses = append(addresses, r.address())
			identities = append(identities, r.address()+" "+r.importID)
		}
	}
	slices.Sort(addresses)
	slices.Sort(identities)
	return map[string]any{
		"depends_on": addresses,
		"input":      fmt.Sprintf("%x", sha256.Sum256([]byte(toJSON(identities)))),
	}
}
