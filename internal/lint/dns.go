package lint

import (
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/addrset"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

const openShiftDNS = "openshift-dns"

var (
	udpDNS = portset.One(corev1.ProtocolUDP, 53)
	// resolverAddresses are where NodeLocal DNSCache and kubeadm's resolver usually are.
	resolverAddresses = addrset.OfPrefix(netip.MustParsePrefix("169.254.20.10/32")).Union(addrset.OfPrefix(netip.MustParsePrefix("10.96.0.10/32")))
)

// lookups is what some entries allow of DNS.
type lookups struct {
	udp, tcp bool
	// byAddress says that an entry admits a resolver by its address, and wrongPort that one admits
	// OpenShift's on 53.
	byAddress, wrongPort bool
	// anything says that the pods may connect to something, and toPods to pods, which they find by name.
	anything, toPods bool
}

// dns is what is known of the resolver, while a namespace is checked.
type dns struct {
	resolver *reach.Workload
	// cached says that the cluster runs NodeLocal DNSCache.
	cached bool
	// thoughtOf says that some policy of the namespace allows lookups.
	thoughtOf bool
}

// checkDNS gives one finding for each policy that closes egress and leaves pods with no resolver.
func (l *linter) checkDNS() {
	d := dns{resolver: l.engine.Pod("kube-system", map[string]string{"k8s-app": "kube-dns"})}
	d.cached = slices.ContainsFunc(l.engine.Workloads(), func(w *reach.Workload) bool { return productOfLabels(w.Labels().Values) == "node-local-dns" })
	for _, held := range l.engine.Namespaces() {
		n := l.in(held.Name)
		// A Paddock namespace has DNS unless it was turned off, and an existing one has its owner's.
		if n.recorded != nil && n.recorded.Isolation != "Ingress" && n.recorded.Isolation != "None" || held.Name == tfblock.UnknownText {
			continue
		}
		var anywhere lookups
		for _, p := range n.policies {
			for _, entry := range p.Entries[reach.Egress] {
				l.addLookups(&anywhere, entry, d.resolver)
			}
		}
		d.thoughtOf = anywhere.udp
		for _, w := range n.workloads {
			if w.Closed(reach.Egress) == reach.Yes && !w.PodSpec().HostNetwork && !l.listening(w).Covers(udpDNS) {
				l.judgeLookups(w.Policies(reach.Egress), w, d)
			}
		}
		for _, p := range n.policies {
			if len(n.workloads) == 0 && p.Governs[reach.Egress] == reach.Yes && p.Selects.IsKnown() {
				others := slices.DeleteFunc(slices.Concat([]*reach.Policy{p}, n.policies, l.in(tfblock.UnknownText).policies), func(other *reach.Policy) bool {
					return other.Governs[reach.Egress] == reach.No || !l.mayHold(other.Selects, l.groupOf(p.Selects))
				})
				l.judgeLookups(others, nil, d)
			}
		}
	}
}

// judgeLookups is for a workload, or with nil for whatever the first policy selects.
func (l *linter) judgeLookups(policies []*reach.Policy, w *reach.Workload, d dns) {
	var found lookups
	var closer *reach.Policy
	for _, p := range policies {
		if baselineOf(p) != "" {
			return
		}
		if p.Value != nil && (w != nil || p.Selects.IsKnown() && l.pods(policies[0].Selects).Implies(l.pods(p.Selects))) {
			closer = widest(closer, p, reach.Egress)
		}
		for _, entry := range p.Entries[reach.Egress] {
			l.addLookups(&found, entry, d.resolver)
		}
	}
	// A rule's policy closes nothing: its namespace is closed by a baseline that the input lacks.
	if closer == nil || slices.ContainsFunc(closer.Entries[reach.Egress], byRule) {
		return
	}
	who := "its pods"
	if w != nil {
		who = w.String()
	}
	s, severity := objectSubject(closer.Object), Warning
	var f *Finding
	switch {
	case !found.udp && found.wrongPort:
		f, severity = l.report(dnsBlocked, s, "port", "leaves %s with no DNS: OpenShift's resolver listens on 5353, not 53; allow UDP and TCP 5353 to %s", who, openShiftDNS), Error
	case !found.udp:
		f = l.report(dnsBlocked, s, "", "closes egress, and no policy lets %s look up names; "+
			"allow UDP and TCP 53 to the pods k8s-app=kube-dns in kube-system, or to your resolver", who)
		if w != nil && found.toPods || found.tcp {
			severity = Error
		} else if !found.anything && d.thoughtOf {
			severity = Note // It may connect to nothing, so it has no use for names.
		}
	case !found.tcp:
		f = l.report(dnsBlocked, s, "tcp", "lets %s look up names over UDP only, so large answers fail; allow TCP 53 too", who)
	case d.cached && !found.byAddress:
		f = l.report(dnsBlocked, s, "cache", "lets %s reach the resolver's pods, but NodeLocal DNSCache answers from the host network; "+
			"allow UDP and TCP 53 to the cache's addresses too", who)
	default:
		return
	}
	f.Severity = severity
}

func (l *linter) addLookups(found *lookups, entry *reach.Entry, resolver *reach.Workload) {
	ports := entry.Ports.Possible
	for _, named := range entry.Ports.Named {
		if named.Name == "dns" || named.Name == "dns-tcp" {
			ports = ports.Union(portset.One(named.Protocol, 53)).Union(portset.One(named.Protocol, 5353))
		}
	}
	// A rule that names port 53 is meant for a resolver, though we may not know that one.
	meant := slices.ContainsFunc(ports.Ranges(), func(r portset.Range) bool { return r.First == 53 && r.Last == 53 })
	for _, peer := range entry.Peers {
		set, port := peer.Pods, int32(53)
		found.anything, found.toPods = true, found.toPods || set != nil
		switch {
		case peer.Anywhere || !peer.PossibleAddresses.IsEmpty() && (meant || peer.PossibleAddresses.Overlaps(resolverAddresses)):
			found.byAddress = found.byAddress || ports.Covers(udpDNS)
		case set == nil:
			continue
		case set.Namespace == openShiftDNS:
			port, found.wrongPort = 5353, found.wrongPort || meant
		case set.Matches(resolver) != reach.No || slices.ContainsFunc(l.workloads(set), func(w *reach.Workload) bool { return l.listening(w).Covers(udpDNS) }):
		case !meant || set.Namespace == entry.Policy.Namespace:
			continue
		}
		for _, number := range []int32{port, 5353} {
			// With no peers, 5353 reaches OpenShift's resolver too.
			if number == port || peer.Anywhere || set != nil && set.Namespace == "" {
				found.udp = found.udp || ports.Covers(portset.One(corev1.ProtocolUDP, number))
				found.tcp = found.tcp || ports.Covers(portset.One(corev1.ProtocolTCP, number))
			}
		}
	}
}
