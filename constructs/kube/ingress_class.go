package kube

import (
	"cmp"

	"github.com/aws/constructs-go/constructs/v10"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/generated/kubernetes/ingressclassv1"
	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/record"
)

// Scope says whether an IngressClass's parameters are cluster-wide or in a namespace.
type Scope string

// The scopes.
const (
	// ScopeCluster is for an object that is in no namespace.
	ScopeCluster Scope = "Cluster"
	// ScopeNamespace is for an object in the parameters' Namespace.
	ScopeNamespace Scope = "Namespace"
)

// IngressClassParameters refers to an object that configures a class's controller.
type IngressClassParameters struct {
	// Kind and Name identify the object. Both are required.
	Kind, Name string
	// APIGroup is the kind's group, with no version. Left out, the core group.
	APIGroup string
	// Scope is where the object lives. Left out, ScopeNamespace if Namespace is set, else ScopeCluster.
	Scope Scope
	// Namespace holds the object, for ScopeNamespace.
	Namespace string
}

// IngressClassProps configures an IngressClass.
type IngressClassProps struct {
	// Name is the class's name. Left out, the construct's path below its namespace or stack.
	Name string
	// Labels and Annotations are put on the class.
	Labels      Labels
	Annotations map[string]string
	// Controller names the controller, such as "traefik.io/ingress-controller". It is required unless
	// Existing is set. Kubernetes does not let it change: give the class a new name along with it.
	Controller string
	// Default makes this the class of every Ingress that names none. A cluster may have one.
	Default bool
	// Parameters refers to the controller's configuration. Left out, there is none.
	Parameters *IngressClassParameters
	// Pods is the controller's pods, or the cluster's Nodes for one on the host network. Left out, the
	// class is no peer, and an Ingress cannot open its backends to it.
	Pods Peer
	// Existing refers to a class that something else creates, such as the controller's Helm chart.
	Existing bool
	// Adopt takes over a live class instead of creating one. Remove it after the first apply.
	Adopt bool
}

// IngressClass is a class of ingresses. As a peer it stands for its controller's pods.
type IngressClass struct {
	constructs.Construct
	object
	controller Peer
	resource   *resource
}

// NewIngressClass declares a class. It is cluster-wide, so its scope need only be within a stack.
func NewIngressClass(scope constructs.Construct, id string, props IngressClassProps) *IngressClass {
	c := &IngressClass{object: object{name: id}}
	c.declare(c, scope, id)
	c.nameAs("IngressClass", props.Name)
	if c.controller = props.Pods; c.controller != nil {
		c.check(func(p *apicheck.Problems) {
			if pods := c.resolveHere(p, "Pods", props.Pods); len(*p) == 0 {
				c.stack.record.IngressClasses = append(c.stack.record.IngressClasses,
					record.IngressClass{Name: c.name, Cluster: c.cluster().Name, Pods: recordPeers(pods)})
			}
		})
	}
	if props.Default || props.Annotations[networkingv1.AnnotationIsDefaultIngressClass] == "true" {
		c.becomeDefault()
	}
	if props.Existing {
		c.refuseWithExisting(map[string]bool{
			"Labels": len(props.Labels) > 0, "Annotations": len(props.Annotations) > 0,
			"Parameters": props.Parameters != nil, "Adopt": props.Adopt,
		})
		return c
	}
	class := &networkingv1.IngressClass{
		ObjectMeta: c.metadata(props.Labels, props.Annotations),
		Spec:       networkingv1.IngressClassSpec{Controller: props.Controller, Parameters: props.Parameters.reference()},
	}
	if props.Default {
		class.Annotations = merged(class.Annotations, map[string]string{networkingv1.AnnotationIsDefaultIngressClass: "true"})
	}
	c.check(func(p *apicheck.Problems) { p.IngressClass(&class.Spec) })
	c.resource = bind(&c.object, draft{object: class, adopt: props.Adopt})
	return c
}

func (c *IngressClass) becomeDefault() {
	other := c.project.defaultClasses[c.cluster().Name]
	if other == nil {
		c.project.defaultClasses[c.cluster().Name] = c
	} else if other.name != c.name {
		c.errorf("%s (%s) is already the cluster's default class; keep Default on one", other.path, other.at)
	}
}

func (p *IngressClassParameters) reference() *networkingv1.IngressClassParametersReference {
	if p == nil {
		return nil
	}
	scope := ScopeCluster
	if p.Namespace != "" {
		scope = ScopeNamespace
	}
	return &networkingv1.IngressClassParametersReference{
		Kind: p.Kind, Name: p.Name, APIGroup: optional(p.APIGroup), Namespace: optional(p.Namespace),
		Scope: new(string(cmp.Or(p.Scope, scope))),
	}
}

// Resource gives the class's binding, or nil with Existing.
func (c *IngressClass) Resource() ingressclassv1.IngressClassV1 {
	return handOut[ingressclassv1.IngressClassV1](c.resource)
}

func (c *IngressClass) endpoints(p *apicheck.Problems) []endpoint {
	if c.controller == nil {
		p.Addf("the class %s does not say where its controller runs; set its Pods, as in kube.Pods(\"traefik\", labels)", c.name)
		return nil
	}
	ends := resolve(p, "the Pods of "+c.name, c.controller)
	for i := range ends {
		ends[i].label, ends[i].declaredBy = c.name, &c.object
	}
	return ends
}

// optional gives nil for the zero value.
func optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
