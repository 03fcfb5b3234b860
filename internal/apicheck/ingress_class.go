package apicheck

import (
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/paddock-cdk/paddock/internal/tftext"
)

// IngressClass checks a class's controller and parameters.
func (p *Problems) IngressClass(spec *networkingv1.IngressClassSpec) {
	if spec.Controller == "" {
		p.Addf("the controller is missing; give one such as traefik.io/ingress-controller")
	} else {
		p.text("controller", spec.Controller, "use a domain and a path of at most 250 characters, such as k8s.io/ingress-nginx",
			func(controller string) []string {
				if len(controller) > 250 || len(validation.IsDomainPrefixedPath(field.NewPath("controller"), controller)) > 0 {
					return []string{"invalid"}
				}
				return nil
			})
	}
	if parameters := spec.Parameters; parameters != nil {
		p.Within("parameters", func() { p.classParameters(parameters) })
	}
}

func (p *Problems) classParameters(parameters *networkingv1.IngressClassParametersReference) {
	p.Required("the kind", parameters.Kind)
	p.Required("the name", parameters.Name)
	p.text("kind", parameters.Kind, "leave out '/' and '%'", content.IsPathSegmentName)
	p.text("name", parameters.Name, "leave out '/' and '%'", content.IsPathSegmentName)
	if parameters.APIGroup != nil {
		p.text("API group", *parameters.APIGroup, "give the group alone, with no version", validation.IsDNS1123Subdomain)
	}
	if parameters.Namespace != nil {
		p.DNSLabel("namespace", *parameters.Namespace)
	}
	if parameters.Scope == nil || tftext.HasToken(*parameters.Scope) {
		return
	}
	const cluster, namespace = networkingv1.IngressClassParametersReferenceScopeCluster, networkingv1.IngressClassParametersReferenceScopeNamespace
	OneOf(p, "scope", *parameters.Scope, cluster, namespace)
	if *parameters.Scope == namespace && parameters.Namespace == nil {
		p.Addf("scope Namespace needs a namespace")
	}
	if *parameters.Scope == cluster && parameters.Namespace != nil {
		p.Addf("scope Cluster takes no namespace")
	}
}
