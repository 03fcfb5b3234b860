package render

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/internal/inventory/link"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

// protocolSpan is PROTOCOL_SPAN of web/atlas.js.
const protocolSpan = 100000

func portsLabel(l link.Link) string {
	words := spellPorts(l.Ports)
	// The complement is shorter where a change leaves a few ports as they were.
	if rest := spellPorts(portset.All().Subtract(l.Ports)); len(rest) == 0 {
		words = []string{"all ports"}
	} else if len(rest) < len(words) {
		words = []string{"all but " + strings.Join(rest, ", ")}
	}
	for _, port := range l.NamedPorts {
		words = append(words, strings.TrimSuffix(port.String(), "/tcp"))
	}
	return strings.Join(words, ", ")
}

// spellPorts leaves out "/tcp", as Kubernetes does.
func spellPorts(ports portset.Set) (words []string) {
	for _, r := range ports.Ranges() {
		switch {
		case r.IsWhole():
			words = append(words, "all "+strings.ToLower(string(r.Protocol)))
		case r.Protocol == corev1.ProtocolTCP:
			words = append(words, r.Numbers())
		default:
			words = append(words, r.String())
		}
	}
	return words
}

func spansOf(ports portset.Set) (spans [][2]int32) {
	for _, r := range ports.Ranges() {
		offset := int32(slices.Index(portset.Protocols[:], r.Protocol)) * protocolSpan
		spans = append(spans, [2]int32{offset + r.First, offset + r.Last})
	}
	return spans
}

func bothProtocols(port int32) portset.Set {
	return portset.One(corev1.ProtocolTCP, port).Union(portset.One(corev1.ProtocolUDP, port))
}

// isDNS reports whether an arrow is only for looking up names. OpenShift's resolver listens on 5353.
func (a *arrow) isDNS() bool {
	ports := bothProtocols(53)
	if a.to.resolves {
		ports = ports.Union(bothProtocols(5353))
	}
	toResolver := a.to.Kind != kindWorkload || a.to.resolves
	return a.from.Kind == kindWorkload && toResolver && !a.Route && len(a.link.NamedPorts) == 0 && ports.Covers(a.link.Ports)
}
