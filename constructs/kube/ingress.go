package kube

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/aws/constructs-go/constructs/v10"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/generated/kubernetes/ingressv1"
	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/record"
)

// PathType says how a Route's path is matched.
type PathType = networkingv1.PathType

// The ways to match.
const (
	// PathTypePrefix matches the path and all below it.
	PathTypePrefix = networkingv1.PathTypePrefix
	// PathTypeExact matches the path alone.
	PathTypeExact = networkingv1.PathTypeExact
	// PathTypeImplementationSpecific leaves it to the controller, as for regular expressions.
	PathTypeImplementationSpecific = networkingv1.PathTypeImplementationSpecific
)

// Route sends the requests for a host and a path to a Service.
type Route struct {
	// Host is a DNS name, which may start with "*.". Left out, any host.
	Host string
	// Path is the path to match. Left out, "/".
	Path string
	// PathType says how to match it. Left out, PathTypePrefix.
	PathType PathType
	// Service receives the requests. It is required.
	Service *Service
	// Port is the Service's port, by number or by name. Left out, its only TCP port.
	Port Port
}

// Backend is a port of a Service.
type Backend struct {
	// Service receives the requests. It is required.
	Service *Service
	// Port is the Service's port, by number or by name. Left out, its only TCP port.
	Port Port
}

// TLS is a certificate for some of an Ingress's hosts.
type TLS struct {
	// Hosts are the names that the certificate is for. Left out, the hosts of all routes.
	Hosts []string
	// Secret holds the certificate; declare it with Existing if cert-manager makes it. Left out, the
	// controller's default certificate.
	Secret *Secret
}

// IngressProps configures an Ingress.
type IngressProps struct {
	// Name is the Ingress's name. Left out, the construct's path below its namespace.
	Name string
	// Class is the class that serves it. Left out, the Default class that the app has already declared.
	Class *IngressClass
	// Routes say where requests go.
	Routes []Route
	// DefaultBackend receives what no route matches. Left out, the controller answers.
	DefaultBackend *Backend
	// TLS holds the certificates. Left out, it serves plain HTTP.
	TLS []TLS

	// Labels and Annotations are put on the Ingress.
	Labels      Labels
	Annotations map[string]string
	// Adopt takes over a live Ingress instead of creating one. Remove it after the first apply.
	Adopt bool
}

// Ingress routes HTTP from outside the cluster to Services. For each Service it brings a rule,
// "<ingress>-to-<service>", that opens exactly the routed ports to its class's controller.
type Ingress struct {
	constructs.Construct
	single
	backends []routed
}

// routed is a port of a Service that receives requests.
type routed struct {
	service *Service
	port    Port
}

// NewIngress declares an Ingress in the namespace around scope.
func NewIngress(scope constructs.Construct, id string, props IngressProps) *Ingress {
	in := &Ingress{}
	in.declareInNamespace(in, scope, id)
	in.nameAs("Ingress", props.Name)
	var needs []*resource
	spec := networkingv1.IngressSpec{}
	var hosts []string
	for _, routes := range groupBy(props.Routes, func(r Route) string { return r.Host }) {
		http := &networkingv1.HTTPIngressRuleValue{}
		for _, route := range routes {
			http.Paths = append(http.Paths, networkingv1.HTTPIngressPath{
				Path: cmp.Or(route.Path, "/"), PathType: new(cmp.Or(route.PathType, PathTypePrefix)),
				Backend: in.backend(Backend{route.Service, route.Port}, &needs),
			})
		}
		spec.Rules = append(spec.Rules, networkingv1.IngressRule{Host: routes[0].Host, IngressRuleValue: networkingv1.IngressRuleValue{HTTP: http}})
		if routes[0].Host != "" {
			hosts = append(hosts, routes[0].Host)
		}
	}
	if props.DefaultBackend != nil {
		spec.DefaultBackend = new(in.backend(*props.DefaultBackend, &needs))
	}
	for _, tls := range props.TLS {
		entry := networkingv1.IngressTLS{Hosts: tls.Hosts}
		if tls.Hosts == nil {
			entry.Hosts = hosts
		}
		if tls.Secret != nil && refer(&in.object, "the certificate", tls.Secret, &needs) {
			entry.SecretName = tls.Secret.name
		}
		spec.TLS = append(spec.TLS, entry)
	}
	if class := cmp.Or(props.Class, in.project.defaultClasses[in.cluster().Name]); class == nil {
		in.errorf("Class is missing; give an IngressClass, with Existing if something else creates it")
	} else if in.beside("the class", class.base()) {
		spec.IngressClassName = &class.name
		in.openTo(class)
	}
	in.check(func(p *apicheck.Problems) { p.Ingress(&spec) })
	object := &networkingv1.Ingress{ObjectMeta: in.namespacedMetadata(props.Labels, props.Annotations), Spec: spec}
	in.resource = bind(&in.object, draft{object: object, adopt: props.Adopt})
	in.resource.needs = append(in.resource.needs, needs...)
	return in
}

func (in *Ingress) backend(given Backend, needs *[]*resource) networkingv1.IngressBackend {
	backend := networkingv1.IngressBackend{Service: &networkingv1.IngressServiceBackend{}}
	s, port := given.Service, given.Port
	if !refer(&in.object, "a route's Service", s, needs) {
		return backend
	}
	backend.Service.Name = s.name
	if port.form == noPort && port.problem == "" {
		tcp := slices.DeleteFunc(slices.Clone(s.ports), func(p servicePort) bool { return p.Protocol != ProtocolTCP })
		if len(tcp) != 1 {
			in.errorf("the Service %s has %d TCP ports; set the route's Port (it has %s)", s.path, len(tcp), s.describePorts())
			return backend
		}
		port = tcp[0].dialed()
	}
	if !in.check(port.check) {
		return backend
	}
	own, found := s.find(port)
	switch {
	case port.protocol != ProtocolTCP || port.first != port.last:
		in.errorf("a route needs one TCP port, and %s is not", port)
	case found:
		backend.Service.Port.Number = own.Port
		in.backends = append(in.backends, routed{s, own.dialed()})
	case len(s.ports) > 0 || s.backend != nil:
		in.errorf("the Service %s has no port %s; it has %s", s.path, port, s.describePorts())
	default:
		backend.Service.Port = networkingv1.ServiceBackendPort{Name: port.name}
		if port.form == numbered {
			backend.Service.Port = networkingv1.ServiceBackendPort{Number: int32(port.first)}
		}
		in.backends = append(in.backends, routed{s, port})
	}
	return backend
}

// openTo lets a class's controller reach the backends, or says what is missing for that.
func (in *Ingress) openTo(class *IngressClass) {
	closed := in.namespace.isolation.closes(ingress)
	for _, same := range groupBy(in.backends, func(b routed) string { return b.service.name }) {
		switch s := same[0].service; {
		case s.externalName:
			in.stack.note(fmt.Sprintf("%s (%s) routes to the DNS alias %s; if the controller's egress is closed, allow it the addresses behind that", in.path, in.at, s.name))
		case closed || class.controller != nil && s.backend != nil:
			var ports []Port
			for _, b := range same {
				ports = append(ports, b.port)
			}
			in.addRule(&rule{name: shorten(in.name+"-to-"+s.name, apicheck.NameLimit("PolicyRule")), derived: true}, PolicyRuleProps{
				From: class, To: s, Ports: ports, Description: record.DerivedFromIngress + in.name + " routes to the Service " + s.name,
			})
		}
	}
}

// Resource gives the Ingress's binding.
func (in *Ingress) Resource() ingressv1.IngressV1 { return handOut[ingressv1.IngressV1](in.resource) }
