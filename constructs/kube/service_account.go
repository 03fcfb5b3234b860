package kube

import (
	"github.com/aws/constructs-go/constructs/v10"
	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/generated/kubernetes/serviceaccountv1"
)

// ServiceAccountProps configures a ServiceAccount.
type ServiceAccountProps struct {
	// Name is the account's name. Left out, the construct's path below its namespace.
	Name string
	// Existing refers to an account that something else creates.
	Existing bool

	// Labels and Annotations are put on the account.
	Labels      Labels
	Annotations map[string]string
	// Adopt takes over a live account instead of creating one. Remove it after the first apply.
	Adopt bool
}

// ServiceAccount is an identity for pods. Only a Pod that sets MountToken gets its token. It is a Subject.
type ServiceAccount struct {
	constructs.Construct
	single
	// grants holds the bindings that name the account.
	grants []*object
}

// NewServiceAccount declares an account in the namespace around scope.
func NewServiceAccount(scope constructs.Construct, id string, props ServiceAccountProps) *ServiceAccount {
	a := &ServiceAccount{}
	a.declareInNamespace(a, scope, id)
	a.nameAs("ServiceAccount", props.Name)
	if props.Existing {
		a.onlyReferTo(props)
		return a
	}
	if a.name == "default" && !props.Adopt {
		a.errorf("Kubernetes creates the account named default itself; set Existing, or give another name")
	}
	object := &corev1.ServiceAccount{ObjectMeta: a.namespacedMetadata(props.Labels, props.Annotations), AutomountServiceAccountToken: new(false)}
	a.resource = bind(&a.object, draft{object: object, adopt: props.Adopt})
	return a
}

// Resource gives the account's binding, or nil with Existing.
func (a *ServiceAccount) Resource() serviceaccountv1.ServiceAccountV1 {
	return handOut[serviceaccountv1.ServiceAccountV1](a.resource)
}
