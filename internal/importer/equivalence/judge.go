package equivalence

import (
	"go4.org/netipx"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// judge puts made-up pods to the reachability engine.
type judge struct {
	policies  []*networkingv1.NetworkPolicy
	direction networkingv1.PolicyType
	engine    *reach.Engine
}

// allows gives the ports that a pod's own side lets through with a peer. The destination declares the
// named port, if there is one.
func (j *judge) allows(pod Pod, peer Peer, named *NamedPort) portset.Set {
	if j.engine == nil {
		objects := make([]tfblock.Object, len(j.policies))
		for i, policy := range j.policies {
			objects[i] = policy
		}
		j.engine = reach.FromObjects(objects...)
	}
	var ports []reach.ContainerPort
	if named != nil {
		ports = append(ports, reach.ContainerPort{Name: named.Name, Protocol: named.Protocol, Port: named.Number})
	}
	place := func(pod Pod) reach.Endpoint {
		return j.engine.PodIn(reach.NewNamespace(pod.Namespace, pod.NamespaceLabels), pod.Labels, ports...).Endpoint()
	}
	near, far := place(pod), reach.Endpoint{Addresses: netipx.IPRangeFrom(peer.Address, peer.Address)}
	if !peer.Address.IsValid() {
		far = place(peer.Pod)
	}
	if j.direction == networkingv1.PolicyTypeIngress {
		return j.engine.Explain(far, near, portset.All()).Ingress.Access.Sure
	}
	return j.engine.Explain(near, far, portset.All()).Egress.Access.Sure
}
