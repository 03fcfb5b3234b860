package kube

import (
	"fmt"
	"net/netip"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/paddock-cdk/paddock/internal/apicheck"
)

// checkGrants reports pods whose account has a role that they cannot use.
func (c *controller) checkGrants() {
	if len(c.account.grants) == 0 {
		return
	}
	report := func(problem, fix string) {
		c.stack.note(fmt.Sprintf("%s (%s) is granted a role by %s, but %s; %s", c.path, c.at, c.account.grants[0].path, problem, fix))
	}
	if mounted := c.template.Spec.AutomountServiceAccountToken; mounted != nil && !*mounted {
		report("has no token", "set MountToken on its Pod")
	}
	if c.namespace.isolation.closes(egress) && !c.template.Spec.HostNetwork && !c.mayReachAPIServer() {
		report("cannot reach the API server", "add AllowTo(cluster.APIServer()), with the Cluster's APIServerAddresses set")
	}
}

// mayReachAPIServer gives the benefit of the doubt to whatever is not known at synth.
func (c *controller) mayReachAPIServer() bool {
	selects := func(selector metav1.LabelSelector) bool {
		compiled, err := metav1.LabelSelectorAsSelector(&selector)
		return err != nil || compiled.Matches(labels.Set(c.template.Labels))
	}
	var entries []entry
	for _, r := range c.project.rules {
		if r.props.Only != SideIngress && r.owner.cluster().Name == c.cluster().Name && slices.ContainsFunc(r.from, func(e endpoint) bool {
			return e.kind == podsInNamespace && e.namespace == c.namespace.name && selects(e.pods)
		}) {
			entries = append(entries, r.egressEntries(c.namespace.name)...)
		}
	}
	for _, r := range c.stack.resources {
		if policy, ok := r.object.(*networkingv1.NetworkPolicy); ok && r != c.namespace.allowAll && policy.Namespace == c.namespace.name && selects(policy.Spec.PodSelector) {
			for _, rule := range policy.Spec.Egress {
				entries = append(entries, entry{rule.To, rule.Ports})
			}
		}
	}
	cluster := *c.cluster()
	if len(cluster.APIServerAddresses) == 0 {
		cluster.APIServerAddresses = []string{"0.0.0.0/0", "::/0"}
	}
	for _, server := range resolve(new(apicheck.Problems), "", cluster.APIServer()) {
		if slices.ContainsFunc(entries, func(e entry) bool { return e.mayCover(server) }) {
			return true
		}
	}
	return false
}

func (e entry) mayCover(server endpoint) bool {
	address := len(e.peers) == 0 || slices.ContainsFunc(e.peers, func(peer networkingv1.NetworkPolicyPeer) bool {
		return peer.IPBlock != nil && slices.ContainsFunc(server.blocks, func(b networkingv1.IPBlock) bool { return mayOverlap(peer.IPBlock, b.CIDR) })
	})
	port := len(e.ports) == 0 || slices.ContainsFunc(e.ports, func(open networkingv1.NetworkPolicyPort) bool {
		return (open.Protocol == nil || *open.Protocol == ProtocolTCP) && slices.ContainsFunc(server.ports, func(p Port) bool {
			return open.Port == nil || open.Port.IntValue() == p.first ||
				open.EndPort != nil && open.Port.IntValue() <= p.first && p.first <= int(*open.EndPort)
		})
	})
	return address && port
}

func mayOverlap(block *networkingv1.IPBlock, cidr string) bool {
	allowed, allowedErr := netip.ParsePrefix(block.CIDR)
	server, serverErr := netip.ParsePrefix(cidr)
	if allowedErr != nil || serverErr != nil {
		return true
	}
	return allowed.Overlaps(server) && !slices.ContainsFunc(block.Except, func(except string) bool {
		hole, err := netip.ParsePrefix(except)
		return err == nil && hole.Bits() <= server.Bits() && hole.Contains(server.Addr())
	})
}
