package portset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// IsWhole reports whether the range is every port of its protocol.
func (r Range) IsWhole() bool { return r.First == 1 && r.Last == Max }

// Numbers gives "443" or "8090-8092".
func (r Range) Numbers() string {
	if r.First == r.Last {
		return strconv.Itoa(int(r.First))
	}
	return strconv.Itoa(int(r.First)) + "-" + strconv.Itoa(int(r.Last))
}

// String gives "443/tcp", "8090-8092/udp" or "*/udp".
func (r Range) String() string {
	if r.IsWhole() {
		return "*" + Suffix(r.Protocol)
	}
	return r.Numbers() + Suffix(r.Protocol)
}

// Suffix gives "/tcp" and its kin.
func Suffix(protocol corev1.Protocol) string {
	if protocol == corev1.ProtocolTCP {
		return "/tcp"
	}
	return "/" + strings.ToLower(string(protocol))
}

// String gives "53/tcp, 53/udp", "all" or "none". Parse reads all but the last.
func (s Set) String() string {
	switch {
	case s.IsEmpty():
		return "none"
	case s.IsAll():
		return "all"
	}
	parts := make([]string, len(s.spans))
	for i, r := range s.Ranges() {
		parts[i] = r.String()
	}
	return strings.Join(parts, ", ")
}

// AppendJSON appends the set as {"TCP": ["80", "8090-8092"], "UDP": ["53"]}.
func (s Set) AppendJSON(out []byte) []byte {
	out = append(out, '{')
	var open corev1.Protocol
	for _, r := range s.Ranges() {
		switch open {
		case r.Protocol:
			out = append(out, ", "...)
		case "":
			out = append(out, `"`+r.Protocol+`": [`...)
		default:
			out = append(out, `], "`+r.Protocol+`": [`...)
		}
		open = r.Protocol
		out = append(out, `"`+r.Numbers()+`"`...)
	}
	if open != "" {
		out = append(out, ']')
	}
	return append(out, '}')
}

// MarshalJSON is AppendJSON for encoding/json.
func (s Set) MarshalJSON() ([]byte, error) { return s.AppendJSON(nil), nil }

// PolicyPorts gives the set as a policy would hold it. All ports give nil, and so does the empty set,
// which no policy can hold.
func (s Set) PolicyPorts() (ports []networkingv1.NetworkPolicyPort) {
	if s.IsAll() {
		return nil
	}
	for _, r := range s.Ranges() {
		port := networkingv1.NetworkPolicyPort{Protocol: &r.Protocol}
		if !r.IsWhole() {
			port.Port = new(intstr.FromInt32(r.First))
			if r.Last != r.First {
				port.EndPort = &r.Last
			}
		}
		ports = append(ports, port)
	}
	return ports
}

// Parse reads "all", or a list of "443", "53/udp", "8090-8092/udp" and "*/udp" separated by commas.
// The protocol defaults to TCP.
func Parse(text string) (Set, error) {
	var set Set
	for item := range strings.SplitSeq(text, ",") {
		one, err := parseItem(strings.TrimSpace(item))
		if err != nil {
			return Set{}, err
		}
		set = set.Union(one)
	}
	return set, nil
}

func parseItem(text string) (Set, error) {
	if text == "all" {
		return all, nil
	}
	numbers, protocol, err := CutProtocol(text)
	if err != nil {
		return Set{}, err
	}
	if numbers == "*" {
		return Of(protocol, 1, Max), nil
	}
	from, to, isRange := strings.Cut(numbers, "-")
	if !isRange {
		to = from
	}
	if from == "" || to == "" || strings.Trim(from+to, "0123456789") != "" {
		return Set{}, fmt.Errorf("%q is not a port; write it as 443, 53/udp, 8090-8092/udp, */udp or all", text)
	}
	first, firstErr := strconv.ParseUint(from, 10, 16)
	last, lastErr := strconv.ParseUint(to, 10, 16)
	switch {
	case firstErr != nil || lastErr != nil || first == 0 || last == 0:
		return Set{}, fmt.Errorf("port %s is outside 1-65535", numbers)
	case first > last:
		return Set{}, fmt.Errorf("the range %s is reversed; write %d-%d", numbers, last, first)
	}
	return Of(protocol, int32(first), int32(last)), nil
}

// CutProtocol splits "53/udp" at the slash. With no slash the protocol is TCP.
func CutProtocol(text string) (port string, protocol corev1.Protocol, err error) {
	port, suffix, found := strings.Cut(text, "/")
	if !found {
		return port, corev1.ProtocolTCP, nil
	}
	if protocol = corev1.Protocol(strings.ToUpper(suffix)); !slices.Contains(Protocols[:], protocol) {
		return "", "", fmt.Errorf("%q has no known protocol; end it with /tcp, /udp or /sctp", text)
	}
	return port, protocol, nil
}
