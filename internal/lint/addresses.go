package lint

import (
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/addrset"
)

func blocks(cidrs ...string) (set addrset.Set) {
	for _, cidr := range cidrs {
		if prefix, err := netip.ParsePrefix(strings.TrimSpace(cidr)); err == nil {
			set = set.Union(addrset.OfPrefix(prefix))
		}
	}
	return set
}

// private is where nodes and pods have their addresses, nearly always.
var private = blocks("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "fc00::/7")

func (l *linter) checkClientAddresses() {
	for _, w := range l.engine.Workloads() {
		for _, e := range l.exposed[w] {
			spec := &e.service.Spec
			if !e.isExternal() || spec.ExternalTrafficPolicy == corev1.ServiceExternalTrafficPolicyLocal || w.Closed(reach.Ingress) != reach.Yes ||
				e.service.Annotations["service.beta.kubernetes.io/aws-load-balancer-nlb-target-type"] == "ip" || isUndecided(e) {
				continue
			}
			var allowed addrset.Set
			var related []Related
			for _, p := range w.Policies(reach.Ingress) {
				for _, entry := range p.Entries[reach.Ingress] {
					for _, peer := range entry.Peers {
						if !peer.PossibleAddresses.IsEmpty() && !isDerived(entry) && entry.Ports.At(w).Possible.Overlaps(e.target) {
							at, _ := entry.Place()
							allowed, related = allowed.Union(peer.PossibleAddresses), append(related, Related{at, "allowed by " + entry.Subject()})
						}
					}
				}
			}
			clients := allowed.Subtract(private)
			// A private block is the clients' too if the load balancer lists it, and it is too small to hold the cluster.
			for _, cidr := range spec.LoadBalancerSourceRanges {
				if prefix, err := netip.ParsePrefix(cidr); err == nil && prefix.Bits() > 16 && blocks(spec.LoadBalancerSourceRanges...).Covers(allowed) {
					clients = clients.Union(allowed.Intersect(blocks(cidr)))
				}
			}
			// Whoever admits the nodes and nearly everything else is not telling clients apart.
			if clients.IsEmpty() || allowed.Overlaps(private) && allowed.Covers(blocks("1.0.0.0/8", "200.0.0.0/8")) {
				continue
			}
			l.report(clientAddress, objectSubject(e.object), w.String(),
				"hands its traffic to %s from a node's address, but policies there admit clients by their own, %s; set externalTrafficPolicy: Local",
				w, list(strings.Split(clients.String(), ", "))).Related = slices.Compact(related)
		}
	}
}

// isUndecided reports whether the traffic policy is set to something unknown. A plan also leaves it
// unknown when it is not set at all, and it is then Cluster.
func isUndecided(e exposedPort) bool {
	gap, found := e.object.GapAt("spec.externalTrafficPolicy")
	return found && (e.object.Input == nil || e.object.Input.Format != load.FormatPlan || gap.Field != "spec.externalTrafficPolicy")
}

// usualRanges are those that common installers give to pods and Services.
var usualRanges = []struct {
	cidr, what string
	// exact is for a range that is also common outside clusters.
	exact bool
}{
	{"10.244.0.0/16", "the usual range of pods", false}, {"10.42.0.0/16", "the range of pods in k3s and RKE2", true},
	{"10.96.0.0/12", "the usual range of Services", true}, {"10.43.0.0/16", "the range of Services in k3s and RKE2", true},
	{"10.96.0.1/32", "the usual address of the Service called kubernetes", true},
}

func (l *linter) checkPodAddresses() {
	inside, hosts := map[netip.Addr]string{}, addrset.Set{}
	var addresses []netip.Addr
	note := func(text, what string) {
		if address, err := netip.ParseAddr(text); err == nil {
			inside[address], addresses = what, append(addresses, address)
		}
	}
	for object, pod := range objectsOf[corev1.Pod](l) {
		if host, err := netip.ParseAddr(pod.Status.HostIP); err == nil && !hosts.Contains(host) {
			hosts = hosts.Union(addrset.OfPrefix(netip.PrefixFrom(host, host.BitLen())))
		}
		if !pod.Spec.HostNetwork && pod.Status.PodIP != pod.Status.HostIP {
			note(pod.Status.PodIP, object.String())
		}
	}
	for object, service := range objectsOf[corev1.Service](l) {
		note(service.Spec.ClusterIP, object.String())
	}
	const fix = "; whether an address matches inside the cluster depends on the network plugin, so use selectors, or for the API server its endpoints' addresses"
	for entry := range l.entries() {
		peers, _, _ := written(entry)
		for i, peer := range peers {
			set := entry.Peers[i].Addresses
			// A NodeLocal cache does answer on the resolver's Service address. A block that holds nodes, or a
			// whole private range, is about more than pods.
			if peer.IPBlock == nil || set.IsEmpty() || entry.Ports.Sure.Covers(udpDNS) && !entry.Ports.Sure.IsAll() ||
				set.Overlaps(hosts) || set.Covers(blocks("10.0.0.0/8")) || !private.Covers(set) {
				continue
			}
			if at := slices.IndexFunc(addresses, set.Contains); at >= 0 {
				l.report(podAddress, entrySubject(entry), peer.IPBlock.CIDR, "names %s, which holds the address of %s"+fix, peer.IPBlock.CIDR, inside[addresses[at]])
				continue
			}
			for _, usual := range usualRanges {
				if whole := blocks(usual.cidr); whole.Equal(set) || !usual.exact && whole.Covers(set) {
					l.report(podAddress, entrySubject(entry), peer.IPBlock.CIDR, "names %s, within %s"+fix, peer.IPBlock.CIDR, usual.what)
				}
			}
		}
	}
}
