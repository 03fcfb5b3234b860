package gocode

import (
	"fmt"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Ports gives the ports of an entry as a []kube.Port. As in a policy, no ports is kube.AllPorts().
func Ports(ports []networkingv1.NetworkPolicyPort) string {
	parts := make([]string, len(ports))
	for i, port := range ports {
		parts[i] = Port(port)
	}
	if len(parts) == 0 {
		parts = []string{"kube.AllPorts()"}
	}
	return "[]kube.Port{" + strings.Join(parts, ", ") + "}"
}

// Port gives one kube.Port.
func Port(port networkingv1.NetworkPolicyPort) string {
	protocol := corev1.ProtocolTCP
	if port.Protocol != nil && *port.Protocol != "" {
		protocol = *port.Protocol
	}
	switch name := string(protocol); {
	case protocol != corev1.ProtocolTCP && protocol != corev1.ProtocolUDP && protocol != corev1.ProtocolSCTP:
		// The text must not become code. Synth refuses this.
		return call("kube.AllPorts", strconv.Quote(name))
	case port.Port == nil:
		return call("kube.AllPorts", "kube.Protocol"+name)
	case port.Port.Type == intstr.String:
		return call("kube.NamedPort", strconv.Quote(port.Port.StrVal), "kube.Protocol"+name)
	case port.EndPort != nil && *port.EndPort != port.Port.IntVal:
		return fmt.Sprintf("kube.%sRange(%d, %d)", name, port.Port.IntVal, *port.EndPort)
	default:
		return fmt.Sprintf("kube.%s(%d)", name, port.Port.IntVal)
	}
}

// Rule is a call of kube.NewPolicyRule.
type Rule struct {
	// Scope, From, To and Ports are Go expressions. Ports may be left out.
	Scope, From, To, Ports string
	// ID and Description are plain text.
	ID, Description string
	// Only limits the rule to one side. Left out, the rule has both.
	Only networkingv1.PolicyType
}

// String gives the call as gofmt would, on several lines, with no final newline.
func (r Rule) String() string {
	var description, only string
	if r.Description != "" {
		description = strconv.Quote(r.Description)
	}
	if r.Only == networkingv1.PolicyTypeIngress || r.Only == networkingv1.PolicyTypeEgress {
		only = "kube.Side" + string(r.Only)
	}
	fields := [][2]string{{"Description:", description}, {"From:", r.From}, {"To:", r.To}, {"Ports:", r.Ports}, {"Only:", only}}
	width := 0
	for _, field := range fields {
		if field[1] != "" {
			width = max(width, len(field[0]))
		}
	}
	var text strings.Builder
	fmt.Fprintf(&text, "kube.NewPolicyRule(%s, %q, kube.PolicyRuleProps{\n", r.Scope, r.ID)
	for _, field := range fields {
		if field[1] != "" {
			fmt.Fprintf(&text, "\t%-*s %s,\n", width, field[0], field[1])
		}
	}
	return text.String() + "})"
}
