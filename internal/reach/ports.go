package reach

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

// Ports is an entry's ports: numbers, and names that each destination resolves for itself.
type Ports struct {
	Access
	Named []NamedPort
}

// NamedPort is a port that a policy gives by name. Protocol may be tfblock.UnknownText.
type NamedPort struct {
	Name     string
	Protocol corev1.Protocol
}

// String gives "http/tcp".
func (n NamedPort) String() string {
	return n.Name + portset.Suffix(corev1.Protocol(readable(string(n.Protocol))))
}

// Possible gives the numbers that the name may stand for at some pod.
func (n NamedPort) Possible() portset.Set { return span(n.Protocol, 1, portset.Max).Possible }

// NewPorts compiles the ports of an entry. None is all.
func NewPorts(ports []networkingv1.NetworkPolicyPort) Ports { return portsAt(ports, place{}) }

func portsAt(ports []networkingv1.NetworkPolicyPort, at place) (compiled Ports) {
	switch {
	case at.unknown():
		return Ports{Access: fullAccess.when(Maybe)}
	case len(ports) == 0:
		return Ports{Access: fullAccess}
	}
	for i, port := range ports {
		here := at.index(i)
		protocol := corev1.ProtocolTCP
		if port.Protocol != nil {
			protocol = cmp.Or(*port.Protocol, protocol)
		}
		protocol = corev1.Protocol(here.field("protocol").text(string(protocol)))
		var access Access
		switch {
		case here.field("port").unknown() || port.Port != nil && port.Port.StrVal == unknownText:
			access = span(protocol, 1, portset.Max).when(Maybe)
		case port.Port == nil:
			access = span(protocol, 1, portset.Max)
		case port.Port.Type == intstr.String:
			compiled.Named = append(compiled.Named, NamedPort{port.Port.StrVal, protocol})
		case here.field("endPort").unknown():
			access = span(protocol, port.Port.IntVal, port.Port.IntVal).or(span(protocol, port.Port.IntVal, portset.Max).when(Maybe))
		case port.EndPort != nil:
			access = span(protocol, port.Port.IntVal, *port.EndPort)
		default:
			access = span(protocol, port.Port.IntVal, port.Port.IntVal)
		}
		compiled.Access = compiled.or(access)
	}
	return compiled
}

// span gives a range of a protocol that may be unknown.
func span(protocol corev1.Protocol, first, last int32) (access Access) {
	if protocol != unknownText {
		set := portset.Of(protocol, first, last)
		return Access{set, set}
	}
	for _, protocol := range portset.Protocols {
		access.Possible = access.Possible.Union(portset.Of(protocol, first, last))
	}
	return access
}

// At gives the ports with their names resolved at a destination. Nil is an address, which has no names.
func (p Ports) At(destination *Workload) Access {
	access := p.Access
	if destination != nil {
		for _, pod := range destination.Pods {
			access = access.or(p.at(pod))
		}
	}
	return access
}

func (p Ports) at(destination *Pod) Access {
	access := p.Access
	if destination != nil {
		for _, named := range p.Named {
			access = access.or(destination.resolve(named))
		}
	}
	return access
}

// ContainerPort is a port that a pod declares. Name and Protocol may be tfblock.UnknownText.
type ContainerPort struct {
	Name     string
	Protocol corev1.Protocol
	// Port is zero when it is unknown. EndPort is set only for a range of an ExistingWorkload.
	Port, EndPort int32
}

// Access gives the numbers that the port surely, and possibly, stands for.
func (c ContainerPort) Access() Access { return c.on(c.Protocol) }

func (c ContainerPort) on(protocol corev1.Protocol) Access {
	if c.Port == 0 {
		return span(protocol, 1, portset.Max).when(Maybe)
	}
	return span(protocol, c.Port, max(c.Port, c.EndPort))
}

// resolve finds the first port of a name. It counts only if the protocol matches too.
func (pod *Pod) resolve(named NamedPort) (access Access) {
	reached := Yes
	for _, port := range pod.Ports {
		isIt := same(port.Name, named.Name)
		if holds := min(reached, isIt, same(string(port.Protocol), string(named.Protocol))); holds != No {
			protocol := named.Protocol
			if protocol == unknownText {
				protocol = port.Protocol
			}
			access = access.or(port.on(protocol).when(holds))
		}
		reached = min(reached, isIt.not())
	}
	return access
}

var anyPort = ContainerPort{Name: unknownText, Protocol: unknownText}

// containerPorts gives those of the containers, and then those of the sidecars. anyPort stands for a
// list that is unknown.
func containerPorts(spec *corev1.PodSpec, at place) (ports []ContainerPort) {
	add := func(c *corev1.Container, at place) {
		if at.unknown() {
			ports = append(ports, anyPort)
		}
		for i, port := range c.Ports {
			here := at.index(i)
			ports = append(ports, ContainerPort{
				Name: here.field("name").text(port.Name), Port: port.ContainerPort,
				Protocol: corev1.Protocol(here.field("protocol").text(string(cmp.Or(port.Protocol, corev1.ProtocolTCP)))),
			})
		}
	}
	if at.field("containers").unknown() {
		return []ContainerPort{anyPort}
	}
	for i := range spec.Containers {
		add(&spec.Containers[i], at.field("containers").index(i).field("ports"))
	}
	for i := range spec.InitContainers {
		if c := &spec.InitContainers[i]; c.RestartPolicy != nil && *c.RestartPolicy == corev1.ContainerRestartPolicyAlways {
			add(c, at.field("initContainers").index(i).field("ports"))
		}
	}
	return slices.Compact(ports)
}
