package kube

import (
	"cmp"

	"github.com/aws/constructs-go/constructs/v10"
	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/generated/kubernetes/secretv1"
	"github.com/paddock-cdk/paddock/internal/apicheck"
)

// SecretProps configures a Secret.
type SecretProps struct {
	// Name is the Secret's name. Left out, the construct's path below its namespace.
	Name string
	// Data holds text by key, and BinaryData what is not UTF-8. Pass sensitive variables: a literal is
	// written to cdk.tf.json. Either way Terraform's state holds the values in the clear.
	Data       map[string]string
	BinaryData map[string][]byte
	// Type is the Secret's type, such as corev1.SecretTypeTLS. Left out, Opaque.
	Type corev1.SecretType
	// Existing refers to a Secret that something else creates, which keeps its values out of Terraform.
	// Changes to it roll no pods.
	Existing bool

	// Labels and Annotations are put on the Secret.
	Labels      Labels
	Annotations map[string]string
	// Adopt takes over a live Secret instead of creating one. Remove it after the first apply.
	Adopt bool
}

// Secret holds credentials for pods. A change to its content rolls the pods that use it. Its values appear
// in no message, annotation or printed plan.
type Secret struct {
	constructs.Construct
	content
}

// NewSecret declares a Secret in the namespace around scope.
func NewSecret(scope constructs.Construct, id string, props SecretProps) *Secret {
	s := &Secret{}
	s.secret = true
	s.declareInNamespace(s, scope, id)
	s.nameAs("Secret", props.Name)
	if props.Existing {
		s.onlyReferTo(props)
		return s
	}
	s.hold(props.Data, props.BinaryData)
	object := &corev1.Secret{
		ObjectMeta: s.namespacedMetadata(props.Labels, props.Annotations),
		StringData: props.Data, Data: props.BinaryData, Type: cmp.Or(props.Type, corev1.SecretTypeOpaque),
	}
	s.check(func(p *apicheck.Problems) {
		p.Data(props.Data, props.BinaryData)
		p.Secret(object)
	})
	s.resource = bind(&s.object, draft{object: object, adopt: props.Adopt})
	return s
}

// Resource gives the Secret's binding, or nil with Existing.
func (s *Secret) Resource() secretv1.SecretV1 { return handOut[secretv1.SecretV1](s.resource) }
