package apicheck

import (
	"fmt"
	"net/netip"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/paddock-cdk/paddock/internal/tftext"
)

// Service checks a Service's ports and the fields that depend on its type.
func (p *Problems) Service(spec *corev1.ServiceSpec) {
	outside := spec.Type == corev1.ServiceTypeNodePort || spec.Type == corev1.ServiceTypeLoadBalancer
	seen := map[string]bool{}
	for _, port := range spec.Ports {
		p.PortNumber(int(port.Port))
		p.unique(seen, "port", fmt.Sprintf("%d/%s", port.Port, strings.ToLower(string(port.Protocol))))
		if port.Name != "" {
			p.DNSLabel("port name", port.Name)
			p.unique(seen, "port name", port.Name)
		}
		if port.AppProtocol != nil {
			p.LabelKey("application protocol", *port.AppProtocol)
		}
		if port.NodePort != 0 {
			p.PortNumber(int(port.NodePort))
			p.unique(seen, "node port", fmt.Sprintf("%d/%s", port.NodePort, port.Protocol))
			if !outside {
				p.Addf("only a NodePort or LoadBalancer Service has node ports")
			}
		}
	}
	if spec.Type == corev1.ServiceTypeExternalName {
		p.Subdomain("external name", strings.TrimSuffix(spec.ExternalName, "."))
	}
	if spec.LoadBalancerClass != nil {
		p.LabelKey("load balancer class", *spec.LoadBalancerClass)
	}
	OneOf(p, "external traffic policy", spec.ExternalTrafficPolicy, corev1.ServiceExternalTrafficPolicyLocal, corev1.ServiceExternalTrafficPolicyCluster)
}

// Ingress checks an Ingress's hosts and paths.
func (p *Problems) Ingress(spec *networkingv1.IngressSpec) {
	if len(spec.Rules) == 0 && spec.DefaultBackend == nil {
		p.Addf("there are no routes and no default backend; give at least one")
	}
	seen := map[string]bool{}
	for _, rule := range spec.Rules {
		if rule.Host != "" {
			p.host(rule.Host)
		}
		for _, path := range rule.HTTP.Paths {
			p.unique(seen, "route", fmt.Sprintf("%s%s (%s)", rule.Host, path.Path, *path.PathType))
			p.path(path.Path, *path.PathType)
		}
	}
	for _, tls := range spec.TLS {
		for _, host := range tls.Hosts {
			p.host(host)
		}
	}
}

func (p *Problems) host(host string) {
	validate := validation.IsDNS1123Subdomain
	if strings.Contains(host, "*") {
		validate = validation.IsWildcardDNS1123Subdomain
	}
	if _, err := netip.ParseAddr(host); err == nil {
		p.Addf("host %q is an address; give a DNS name, or leave the host out", host)
		return
	}
	p.text("host", host, "use a lower-case DNS name with no scheme or port, which may start with '*.'", validate)
}

func (p *Problems) path(path string, pathType networkingv1.PathType) {
	OneOf(p, "path type", pathType, networkingv1.PathTypePrefix, networkingv1.PathTypeExact, networkingv1.PathTypeImplementationSpecific)
	if tftext.HasToken(path) {
		return
	}
	if !strings.HasPrefix(path, "/") {
		p.Addf("path %q does not start with '/'", path)
	}
	if pathType == networkingv1.PathTypeImplementationSpecific {
		return
	}
	for _, part := range []string{"//", "/./", "/../", "%2f", "%2F"} {
		if strings.Contains(path, part) || strings.HasSuffix(path, "/.") && part == "/./" || strings.HasSuffix(path, "/..") && part == "/../" {
			p.Addf("path %q may not hold %q", path, part)
		}
	}
}
