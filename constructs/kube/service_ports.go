package kube

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/paddock-cdk/paddock/internal/apicheck"
)

// ServicePort leads from a port of a Service to a port of its pods.
type ServicePort struct {
	// Port is the port that clients dial. Left out, the number of Target.
	Port int
	// Target is the pods' port, by number or by name, and gives the protocol. Left out, the workload's
	// port of the same number, or its only port.
	Target Port
	// Name is the port's name. Left out, the target's; or "tcp-80" where several ports need telling apart.
	Name string
	// NodePort fixes the port on the nodes. Left out, the cluster chooses one.
	NodePort int
	// AppProtocol tells proxies what the port speaks, such as "kubernetes.io/h2c".
	AppProtocol string
}

// servicePort is a ServicePort with nothing left out.
type servicePort struct {
	corev1.ServicePort
	target Port
}

func (p servicePort) dialed() Port { return portRange(p.Protocol, int(p.Port), int(p.Port)) }

func (s *Service) mapPorts(props ServiceProps) {
	given := props.Ports
	if given == nil && s.backend != nil {
		for _, port := range s.backend.ports {
			if port.first == port.last && !slices.ContainsFunc(given, func(p ServicePort) bool { return p.Target.String() == port.String() }) {
				given = append(given, ServicePort{Target: port})
			}
		}
	}
	if len(given) == 0 && s.backend != nil && !s.headless {
		s.errorf("it has no ports; declare them on %s, or give Ports", s.backend.path)
	}
	for _, port := range given {
		var target Port
		if !s.check(func(p *apicheck.Problems) { target = s.target(p, port) }) {
			continue
		}
		number := cmp.Or(port.Port, target.first)
		name := cmp.Or(port.Name, target.name)
		taken := slices.ContainsFunc(s.ports, func(other servicePort) bool { return other.Name == name })
		if port.Name == "" && len(given) > 1 && (name == "" || taken) {
			name = strings.ToLower(string(target.protocol)) + "-" + strconv.Itoa(number)
		}
		// target_port is always written: removing it would change nothing in the cluster.
		targetPort := intstr.FromInt32(int32(target.first))
		if target.form == byName {
			targetPort = intstr.FromString(target.name)
		}
		s.ports = append(s.ports, servicePort{target: target, ServicePort: corev1.ServicePort{
			Name: name, Port: int32(number), Protocol: target.protocol, TargetPort: targetPort,
			NodePort: s.int32("NodePort", port.NodePort), AppProtocol: optional(port.AppProtocol),
		}})
	}
}

// target finds the pods' port behind a port of the Service.
func (s *Service) target(p *apicheck.Problems, port ServicePort) Port {
	var declared []Port
	if s.backend != nil {
		declared = s.backend.ports
	}
	target, inferred := port.Target, port.Target.form == noPort && port.Target.problem == ""
	if port.Port != 0 || inferred {
		p.PortNumber(port.Port)
	}
	if inferred {
		target = TCP(port.Port)
	} else if target.check(p); target.form == everyPort || target.first != target.last {
		p.Addf("a Service's target must be one port, and %s is not", target)
	}
	i := slices.IndexFunc(declared, func(own Port) bool { return own.holds(target) })
	if i < 0 && inferred {
		i = slices.IndexFunc(declared, func(own Port) bool { return own.holds(portRange(own.protocol, port.Port, port.Port)) })
	}
	switch {
	case len(*p) > 0:
	case i >= 0 && declared[i].first == declared[i].last:
		return declared[i]
	case i >= 0:
		return portRange(declared[i].protocol, target.first, target.first)
	case inferred && len(declared) == 1 && declared[0].first == declared[0].last:
		return declared[0]
	case len(declared) > 0:
		p.Addf("%s has no port %s; set Target to one of %s", s.backend.path, target, describePorts(declared))
	case target.form == byName && port.Port == 0:
		p.Addf("the number of the port %s is not known; give Port", target)
	}
	return target
}

// holds reports whether a declared port or range takes in another port, by number or by name.
func (p Port) holds(other Port) bool {
	if other.form == byName {
		return p.protocol == other.protocol && p.name == other.name
	}
	return p.protocol == other.protocol && p.first <= other.first && other.last <= p.last
}

// find gives the port of the Service that a client means by a number or a name.
func (s *Service) find(port Port) (servicePort, bool) {
	for _, own := range s.ports {
		dialed := own.dialed()
		if dialed.name = own.Name; dialed.holds(port) {
			return own, true
		}
	}
	return servicePort{}, false
}

// translate gives the pods' port for a port in a rule, which may be the Service's or the pods' own.
func (s *Service) translate(p *apicheck.Problems, port Port) Port {
	if own, ok := s.find(port); ok {
		return own.target
	}
	for _, own := range s.ports {
		if own.target.holds(port) {
			return own.target
		}
	}
	// Clients of a headless Service dial the pods themselves, on any port.
	if port.form != everyPort && !s.headless {
		p.Addf("the Service %s has no port %s; it has %s", s.path, port, s.describePorts())
	}
	return port
}

func (s *Service) describePorts() string {
	ports := make([]Port, len(s.ports))
	for i, own := range s.ports {
		ports[i] = own.dialed()
		ports[i].name = own.Name
	}
	return describePorts(ports)
}

func describePorts(ports []Port) string {
	each := make([]string, len(ports))
	for i, port := range ports {
		if each[i] = port.String(); port.name != "" {
			each[i] += " (" + port.name + ")"
		}
	}
	return cmp.Or(list(each), "none")
}

// claimNodePorts reserves the fixed node ports, of which a cluster has one of each.
func (s *Service) claimNodePorts() {
	for i, port := range s.ports {
		if port.NodePort != 0 && !slices.ContainsFunc(s.ports[:i], func(other servicePort) bool { return other.NodePort == port.NodePort }) {
			s.reserve(fmt.Sprintf("node port %d", port.NodePort))
		}
	}
}

// reserve takes something of which the cluster has only one.
func (o *object) reserve(what string) {
	key := objectKey{cluster: o.cluster().Name, name: what}
	if other := o.project.names[key]; other != nil {
		o.errorf("%s is also taken by %s (%s); give one of them another", what, other.path, other.at)
	}
	o.project.names[key] = o
}
