package kube

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/paddock-cdk/paddock/internal/apicheck"
)

// Protocol is TCP, UDP or SCTP. Network policies know no other.
type Protocol = corev1.Protocol

// The protocols.
const (
	ProtocolTCP  = corev1.ProtocolTCP
	ProtocolUDP  = corev1.ProtocolUDP
	ProtocolSCTP = corev1.ProtocolSCTP
)

var allProtocols = []Protocol{ProtocolTCP, ProtocolUDP, ProtocolSCTP}

// Port is a port, a range of ports, a port's name, or all ports. Make one with TCP and its kin; the zero
// value is an error at synth.
type Port struct {
	form        portForm
	protocol    Protocol
	first, last int
	name        string
	// protocols is for the form everyPort.
	protocols []Protocol
	problem   string
}

type portForm int

const (
	noPort portForm = iota
	numbered
	byName
	everyPort
)

// TCP is one TCP port.
func TCP(port int) Port { return TCPRange(port, port) }

// UDP is one UDP port.
func UDP(port int) Port { return UDPRange(port, port) }

// SCTP is one SCTP port.
func SCTP(port int) Port { return SCTPRange(port, port) }

// TCPRange is the TCP ports from first to last, both included.
func TCPRange(first, last int) Port { return portRange(ProtocolTCP, first, last) }

// UDPRange is the UDP ports from first to last, both included.
func UDPRange(first, last int) Port { return portRange(ProtocolUDP, first, last) }

// SCTPRange is the SCTP ports from first to last, both included.
func SCTPRange(first, last int) Port { return portRange(ProtocolSCTP, first, last) }

func portRange(protocol Protocol, first, last int) Port {
	return Port{form: numbered, protocol: protocol, first: first, last: last}
}

// NamedPort is the port that the destination calls name. A rule writes its number when the destination
// declares one, and the name otherwise.
func NamedPort(name string, protocol Protocol) Port {
	return Port{form: byName, protocol: cmp.Or(protocol, ProtocolTCP), name: name}
}

// AllPorts is every port of the given protocols. With none given, it is all traffic.
func AllPorts(protocols ...Protocol) Port {
	if protocols != nil && len(protocols) == 0 {
		return Port{problem: "the list of protocols is empty; call AllPorts() with no arguments for all traffic"}
	}
	return Port{form: everyPort, protocols: slices.Clone(protocols)}
}

// ParsePort reads "443", "53/udp", "8090-8092/udp", a name such as "http/tcp", or "*/udp" for every port
// of a protocol. The protocol defaults to TCP. Bad text is an error at synth.
func ParsePort(text string) Port {
	ports, suffix, hasProtocol := strings.Cut(strings.TrimSpace(text), "/")
	protocol := ProtocolTCP
	if hasProtocol {
		protocol = Protocol(strings.ToUpper(suffix))
	}
	from, to, isRange := strings.Cut(ports, "-")
	first, firstErr := strconv.Atoi(from)
	last, lastErr := strconv.Atoi(to)
	switch {
	case !slices.Contains(allProtocols, protocol):
	case ports == "all" && !hasProtocol:
		// It would pass for a port's name, and then match nothing.
		return Port{problem: `"all" is not a port; use kube.AllPorts() for all traffic, or write all/tcp for a port of that name`}
	case ports == "*":
		return AllPorts(protocol)
	case firstErr == nil && !isRange:
		return portRange(protocol, first, first)
	case firstErr == nil && lastErr == nil:
		return portRange(protocol, first, last)
	case strings.ContainsFunc(ports, func(r rune) bool { return r >= 'a' && r <= 'z' }):
		return NamedPort(ports, protocol)
	}
	return Port{problem: fmt.Sprintf("%q is not a port; write it as 443, 53/udp, 8090-8092/udp or http/tcp", text)}
}

// Named gives a port the name by which Services, probes and rules may refer to it.
func (p Port) Named(name string) Port {
	switch {
	case p.problem != "":
	case p.form != numbered || p.first != p.last:
		p.problem = fmt.Sprintf("%s cannot be named %q; only a single numbered port can", p, name)
	case name == "":
		p.problem = fmt.Sprintf("the name of port %s is empty; leave out Named", p)
	}
	p.name = name
	return p
}

// String gives the port as ParsePort reads it, or "all" for all traffic.
func (p Port) String() string {
	protocol := "/" + strings.ToLower(string(p.protocol))
	switch {
	case p.form == byName:
		return p.name + protocol
	case p.form == numbered && p.first == p.last:
		return strconv.Itoa(p.first) + protocol
	case p.form == numbered:
		return fmt.Sprintf("%d-%d%s", p.first, p.last, protocol)
	case p.form == everyPort && len(p.protocols) > 0:
		each := make([]string, len(p.protocols))
		for i, one := range p.protocols {
			each[i] = "*/" + strings.ToLower(string(one))
		}
		return strings.Join(each, ",")
	case p.form == everyPort:
		return "all"
	}
	return "no port"
}

func (p Port) check(problems *apicheck.Problems) {
	switch {
	case p.problem != "":
		problems.Addf("%s", p.problem)
		return
	case p.form == noPort:
		problems.Addf("a port is empty; make it with kube.TCP, kube.UDP or their kin")
	case p.form == numbered:
		problems.PortRange(p.first, p.last)
	}
	if p.form == byName || p.name != "" {
		problems.PortName(p.name)
		literal(problems, "a port's name", p.name)
	}
	problems.Protocol(p.protocol)
	for _, protocol := range p.protocols {
		problems.Required("a protocol", string(protocol))
		problems.Protocol(protocol)
	}
}

// checkPorts checks a list that may be left out, but not be empty.
func checkPorts(problems *apicheck.Problems, ports []Port) {
	if ports != nil && len(ports) == 0 {
		problems.Addf("the list of ports is empty; leave it out for the destination's own ports, or give kube.AllPorts()")
	}
	for _, port := range ports {
		port.check(problems)
	}
}

// policyPorts gives ports as a policy holds them, without repeats. Nil is all traffic.
func policyPorts(ports []Port) []networkingv1.NetworkPolicyPort {
	var result []networkingv1.NetworkPolicyPort
	seen := map[string]bool{}
	for _, p := range ports {
		if seen[p.String()] {
			continue
		}
		seen[p.String()] = true
		entry := networkingv1.NetworkPolicyPort{Protocol: &p.protocol}
		switch {
		case p.form == everyPort && p.protocols == nil:
			return nil
		case p.form == everyPort:
			for _, protocol := range p.protocols {
				result = append(result, networkingv1.NetworkPolicyPort{Protocol: &protocol})
			}
			continue
		case p.form == byName:
			entry.Port = new(intstr.FromString(p.name))
		default:
			entry.Port = new(intstr.FromInt32(int32(p.first)))
			if p.last != p.first {
				entry.EndPort = new(int32(p.last))
			}
		}
		result = append(result, entry)
	}
	return result
}
