package kube

import (
	"cmp"
	"strconv"

	"github.com/aws/constructs-go/constructs/v10"
	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/generated/kubernetes/servicev1"
	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// ServiceType says how a Service is reached.
type ServiceType string

// The types.
const (
	// ServiceTypeClusterIP has an address within the cluster.
	ServiceTypeClusterIP ServiceType = "ClusterIP"
	// ServiceTypeHeadless has no address of its own: its name gives the pods' addresses.
	ServiceTypeHeadless ServiceType = "Headless"
	// ServiceTypeNodePort is also reached on a port of every node.
	ServiceTypeNodePort ServiceType = "NodePort"
	// ServiceTypeLoadBalancer is also reached through a load balancer.
	ServiceTypeLoadBalancer ServiceType = "LoadBalancer"
	// ServiceTypeExternalName is only a DNS alias.
	ServiceTypeExternalName ServiceType = "ExternalName"
)

// ServiceProps configures a Service.
type ServiceProps struct {
	// Name is the Service's name. Left out, the construct's path below its namespace.
	Name string
	// Workload is the pods behind it. It is required, but for an ExternalName or Existing Service.
	Workload Workload
	// Type says how it is reached. Left out, ServiceTypeClusterIP, or ServiceTypeExternalName if that is set.
	Type ServiceType
	// Ports are its ports. Left out, each port of the workload under the same number.
	Ports []ServicePort

	// From says who may come in, and a rule lets them. A NodePort or LoadBalancer Service requires it;
	// kube.Anywhere() is everyone. Its addresses are also a load balancer's source ranges.
	From Peer
	// ExternalTrafficPolicy is for NodePort and LoadBalancer. Left out, it is Local if From holds addresses,
	// so that pods see the clients' own. With Cluster they see the nodes', and the rule lets in Cluster.Nodes.
	ExternalTrafficPolicy corev1.ServiceExternalTrafficPolicy
	// LoadBalancerClass chooses among load balancers. Left out, the cluster's default.
	LoadBalancerClass string
	// Pool is the MetalLB pool that a LoadBalancer Service takes its address from. Left out, any.
	Pool AddressPool
	// LoadBalancerAddress fixes a LoadBalancer Service's address. Left out, it is given one.
	LoadBalancerAddress string

	// ExternalName is the DNS name that the Service is an alias of.
	ExternalName string
	// PublishNotReady sends traffic to pods that are not ready, too.
	PublishNotReady bool
	// Existing refers to a Service that something else creates. Workload and Ports then describe it.
	Existing bool

	// Labels and Annotations are put on the Service.
	Labels      Labels
	Annotations map[string]string
	// Adopt takes over a live Service instead of creating one. Remove it after the first apply.
	Adopt bool
}

// Service gives a workload's pods one name and address. As a peer it stands for those pods: policies apply
// after a Service's port has been translated, so a rule to it opens the pods' ports.
type Service struct {
	constructs.Construct
	single
	// backend is nil when the pods are not known.
	backend      *workload
	ports        []servicePort
	externalName bool
	headless     bool
}

// NewService declares a Service in the namespace around scope. A workload's Expose is short for it.
func NewService(scope constructs.Construct, id string, props ServiceProps) *Service {
	s := &Service{}
	s.declareInNamespace(s, scope, id)
	s.nameAs("Service", props.Name)
	if props.ExternalName != "" {
		props.Type = cmp.Or(props.Type, ServiceTypeExternalName)
	}
	props.Type = cmp.Or(props.Type, ServiceTypeClusterIP)
	s.externalName, s.headless = props.Type == ServiceTypeExternalName, props.Type == ServiceTypeHeadless
	if !s.externalName && (props.Workload != nil || !props.Existing) {
		s.backend = s.workloadOf(props.Workload)
	}
	s.mapPorts(props)
	if props.Existing {
		s.onlyReferTo(props, "Workload", "Ports", "Type", "ExternalName")
		return s
	}
	s.check(props.check)

	object := &corev1.Service{ObjectMeta: s.namespacedMetadata(props.Labels, props.Annotations), Spec: corev1.ServiceSpec{
		Type: corev1.ServiceType(props.Type), ExternalName: props.ExternalName,
		PublishNotReadyAddresses: props.PublishNotReady, LoadBalancerClass: optional(props.LoadBalancerClass),
	}}
	if props.Type == ServiceTypeHeadless {
		object.Spec.Type, object.Spec.ClusterIP = corev1.ServiceTypeClusterIP, corev1.ClusterIPNone
	}
	if s.backend != nil {
		object.Spec.Selector = s.backend.selector
	}
	for _, port := range s.ports {
		object.Spec.Ports = append(object.Spec.Ports, port.ServicePort)
	}
	s.claimNodePorts()
	s.takeAddress(object, props)
	restrict := s.letIn(&object.Spec, props)
	s.check(func(p *apicheck.Problems) { p.Service(&object.Spec) })
	s.resource = bind(&s.object, draft{object: object, adopt: props.Adopt, adjust: func(block tfblock.Block) {
		block["wait_for_load_balancer"] = !s.cluster().NoWait
	}})
	restrict(s.resource)
	return s
}

func (props ServiceProps) outside() bool {
	return props.Type == ServiceTypeNodePort || props.Type == ServiceTypeLoadBalancer
}

func (props ServiceProps) check(p *apicheck.Problems) {
	apicheck.OneOf(p, "Type", props.Type, ServiceTypeClusterIP, ServiceTypeHeadless, ServiceTypeNodePort, ServiceTypeLoadBalancer, ServiceTypeExternalName)
	literal(p, "Type", string(props.Type))
	balanced, alias := props.Type == ServiceTypeLoadBalancer, props.Type == ServiceTypeExternalName
	misplaced := map[string]bool{
		"ExternalName": props.ExternalName != "" && !alias, "Workload": props.Workload != nil && alias, "From": props.From != nil && alias,
		"ExternalTrafficPolicy": props.ExternalTrafficPolicy != "" && !props.outside(),
		"LoadBalancerClass":     props.LoadBalancerClass != "" && !balanced,
		"LoadBalancerAddress":   props.LoadBalancerAddress != "" && !balanced,
		"Pool":                  !props.Pool.isZero() && !balanced,
	}
	for _, prop := range sortedKeys(misplaced) {
		if misplaced[prop] {
			p.Addf("a Service of type %s takes no %s; change the Type, or leave it out", props.Type, prop)
		}
	}
	if props.outside() && props.From == nil {
		p.Addf("a %s Service must say who may come in; set From, to kube.CIDR(...), kube.Internet() or kube.Anywhere()", props.Type)
	}
}

// Host gives the name by which pods in any namespace find the Service: "web.shop.svc".
func (s *Service) Host() string { return s.name + "." + s.namespace.name + ".svc" }

// Address gives Host with the Service's first port, for another pod's environment: "web.shop.svc:80".
func (s *Service) Address() string { return s.withPort(s.Host()) }

// LocalAddress is Address for pods of the same namespace: "web:80".
func (s *Service) LocalAddress() string { return s.withPort(s.name) }

func (s *Service) withPort(host string) string {
	if len(s.ports) == 0 {
		s.errorf("its address was asked for at %s, but it has no port; give it Ports, or use Host", callSite())
		return host
	}
	return host + ":" + strconv.Itoa(int(s.ports[0].Port))
}

// AllowFrom declares a PolicyRule from a peer to the Service's pods. With no ports, it opens all the
// Service's. The rule is named "<peer>-to-<service>", followed by any ports.
func (s *Service) AllowFrom(from Peer, ports ...Port) *PolicyRule {
	return s.allow(PolicyRuleProps{From: from, To: s, Ports: ports})
}

// Resource gives the Service's binding, or nil with Existing.
func (s *Service) Resource() servicev1.ServiceV1 { return handOut[servicev1.ServiceV1](s.resource) }

func (s *Service) endpoints(p *apicheck.Problems) []endpoint {
	switch {
	case s.externalName:
		p.Addf("%s is a DNS alias, and a policy cannot allow by host name; give the addresses behind it", s.path)
		return nil
	case s.backend == nil:
		p.Addf("the pods behind %s are not known; set its Workload, to an ExistingWorkload if need be", s.path)
		return nil
	}
	ends := s.backend.endpoints(p)
	ends[0].label, ends[0].ports, ends[0].translate = s.name, nil, s.translate
	for _, port := range s.ports {
		ends[0].ports = append(ends[0].ports, port.target)
	}
	return ends
}
