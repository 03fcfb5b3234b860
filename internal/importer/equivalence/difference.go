package equivalence

import (
	"fmt"
	"net/netip"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

// Difference is ports that only one of two sets allows between a pod and a peer, at the pod's side.
type Difference struct {
	// Opened says that the second set allows them; otherwise the first does.
	Opened    bool
	Direction networkingv1.PolicyType
	Pod       Pod
	Peer      Peer
	Ports     portset.Set
	// Named is the port that the destination must declare for the difference to show, or nil.
	Named *NamedPort
}

// Pod is a pod that could exist.
type Pod struct {
	Namespace               string
	Labels, NamespaceLabels map[string]string
}

// Peer is an address, or else a pod.
type Peer struct {
	Pod
	Address netip.Addr
}

// NamedPort is a port that a pod declares.
type NamedPort struct {
	Name     string
	Protocol corev1.Protocol
	Number   int32
}

func (p NamedPort) anyNumber() portset.Set { return portset.Of(p.Protocol, 1, portset.Max) }

// String gives "opens ingress of a pod {app=db} in shop from 192.0.2.0 on 5432/tcp".
func (d *Difference) String() string {
	verb, way := "closes", "from"
	if d.Opened {
		verb = "opens"
	}
	if d.Direction == networkingv1.PolicyTypeEgress {
		way = "to"
	}
	peer, ports := d.Peer.String(), d.Ports.String()
	if d.Peer.Address.IsValid() {
		peer = d.Peer.Address.String()
	}
	if d.Ports.IsAll() {
		ports = "all ports"
	}
	if d.Named != nil {
		ports += ", if that port is named " + d.Named.Name
	}
	return fmt.Sprintf("%s %s of %s %s %s on %s", verb, strings.ToLower(string(d.Direction)), d.Pod, way, peer, ports)
}

// String gives "a pod {app=db} in shop", and any other labels of its namespace.
func (p Pod) String() string {
	text := fmt.Sprintf("a pod {%s} in %s", labels.Set(p.Labels), p.Namespace)
	if len(p.NamespaceLabels) > 0 {
		text += fmt.Sprintf(" {%s}", labels.Set(p.NamespaceLabels))
	}
	return text
}
