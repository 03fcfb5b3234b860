package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

// sidesApp is a random app, and beside it what its rules declare, in terms that owe nothing to policies.
type sidesApp struct {
	*rand.Rand
	namespaces map[string]kube.NamespaceProps
	scopes     []constructs.Construct
	hosts      []sidesHost
	rules      []sidesRule
}

// sidesHost is a pod, or else an address.
type sidesHost struct {
	namespace, name, tier string
	// http is the number of the pod's port of that name. It also listens on UDP 9.
	http    int
	address netip.Addr
	// construct is nil for a pod that the app does not declare.
	construct kube.Peer
}

type sidesPacket struct {
	protocol kube.Protocol
	port     int
}

// sidesPeer is a peer that is no AnyOf.
type sidesPeer struct {
	peer  kube.Peer
	holds func(sidesHost) bool
	// namespace is set when the peer lies in one.
	namespace             string
	isWorkload, isAddress bool
}

type sidesRule struct {
	from, to []sidesPeer
	opens    func(sidesHost, sidesPacket) bool
	only     kube.Side
}

func sidesPick[T any](a *sidesApp, items ...T) T { return items[a.IntN(len(items))] }

var sidesNamespaces = []string{"one", "two", "three", "outside"}

func newSidesApp(app cdktf.App, seed uint64, layout kube.Layout) *sidesApp {
	a := &sidesApp{Rand: rand.New(rand.NewPCG(seed, 0)), namespaces: map[string]kube.NamespaceProps{}}
	var stack *kube.NamespaceStack
	for _, name := range sidesNamespaces[:3] {
		props := kube.NamespaceProps{
			Layout: layout, Existing: a.IntN(4) == 0, Labels: kube.Labels{"team": sidesPick(a, "red", "blue")},
			Isolation: sidesPick(a, kube.IsolationFull, kube.IsolationFull, kube.IsolationFull, kube.IsolationFull,
				kube.IsolationIngress, kube.IsolationEgress, kube.IsolationPermissive, kube.IsolationNone),
		}
		var scope constructs.Construct
		if stack == nil || a.IntN(2) == 0 {
			stack = kube.NewNamespaceStack(app, name, kube.NamespaceStackProps{Namespace: props})
			scope = stack
		} else {
			scope = kube.NewNamespace(stack, name, props)
		}
		a.namespaces[name], a.scopes = props, append(a.scopes, scope)
		a.addWorkload(scope, name, "a")
		a.addWorkload(scope, name, "b")
	}
	for _, namespace := range sidesNamespaces {
		a.hosts = append(a.hosts, sidesHost{namespace: namespace, name: "stranger", tier: sidesPick(a, "front", "back"), http: 81})
	}
	for _, address := range []string{"10.0.0.1", "10.1.0.1", "192.0.2.4", "192.0.2.5", "192.0.2.9", "192.0.2.10", "2001:db8::1", "fd00::1"} {
		a.hosts = append(a.hosts, sidesHost{address: netip.MustParseAddr(address)})
	}
	for range 10 {
		a.addRule()
	}
	return a
}

func (h sidesHost) labels() kube.Labels { return kube.Labels{"app": h.name, "tier": h.tier} }

func (a *sidesApp) addWorkload(scope constructs.Construct, namespace, name string) {
	h := sidesHost{namespace: namespace, name: name, tier: sidesPick(a, "front", "back"), http: 80 + a.IntN(3)}
	ports := []kube.Port{kube.TCP(h.http).Named("http"), kube.UDP(9)}
	if a.IntN(2) == 0 {
		h.construct = kube.NewExistingWorkload(scope, name, kube.ExistingWorkloadProps{Labels: h.labels(), Ports: ports})
	} else {
		h.construct = kube.NewDeployment(scope, name, kube.DeploymentProps{Pod: kube.Pod{Image: "example.com/app:1", Labels: h.labels(), Ports: ports}})
	}
	a.hosts = append(a.hosts, h)
}

func (a *sidesApp) peer() sidesPeer {
	w, namespace, tier := a.hosts[a.IntN(6)], sidesPick(a, sidesNamespaces...), sidesPick(a, "front", "back")
	workload := sidesPeer{peer: w.construct, namespace: w.namespace, isWorkload: true,
		holds: func(h sidesHost) bool { return h.namespace == w.namespace && h.name == w.name }}
	among := func(peer kube.Peer, addresses ...string) sidesPeer {
		return sidesPeer{peer: peer, isAddress: true, holds: func(h sidesHost) bool { return slices.Contains(addresses, h.address.String()) }}
	}
	return sidesPick(a, workload, workload, workload, workload, workload, workload,
		sidesPeer{peer: kube.InNamespace(namespace), namespace: namespace, holds: func(h sidesHost) bool { return h.namespace == namespace }},
		sidesPeer{peer: kube.Pods(namespace, kube.Labels{"tier": tier}), namespace: namespace,
			holds: func(h sidesHost) bool { return h.namespace == namespace && h.tier == tier }},
		sidesPeer{peer: kube.PodsMatching(namespace, kube.NotIn("tier", tier)), namespace: namespace,
			holds: func(h sidesHost) bool { return h.namespace == namespace && h.tier != tier }},
		sidesPeer{peer: kube.Select(kube.Labels{"team": "red"}, kube.In("tier", tier)),
			holds: func(h sidesHost) bool { return a.namespaces[h.namespace].Labels["team"] == "red" && h.tier == tier }},
		sidesPeer{peer: kube.AllPods(), holds: func(h sidesHost) bool { return h.namespace != "" }},
		sidesPeer{peer: kube.Anywhere(), holds: func(sidesHost) bool { return true }},
		sidesPick(a, among(kube.CIDR("10.0.0.0/8", "10.1.0.0/16"), "10.0.0.1"), among(kube.CIDR("fd00::/8"), "fd00::1")),
		among(kube.Addresses("192.0.2.5-192.0.2.9", "2001:db8::1"), "192.0.2.5", "192.0.2.9", "2001:db8::1"),
	)
}

func (a *sidesApp) peers() ([]sidesPeer, kube.Peer) {
	first, second := a.peer(), a.peer()
	if a.IntN(3) > 0 {
		return []sidesPeer{first}, first.peer
	}
	return []sidesPeer{first, second}, kube.AnyOf(first.peer, second.peer)
}

func (a *sidesApp) addRule() {
	r := sidesRule{only: sidesPick(a, "", "", "", "", kube.SideIngress, kube.SideEgress)}
	props := kube.PolicyRuleProps{Only: r.only}
	r.from, props.From = a.peers()
	r.to, props.To = a.peers()
	switch choice, first := a.IntN(6), 80+a.IntN(3); {
	case choice <= 1 && !slices.ContainsFunc(r.to, func(p sidesPeer) bool { return !p.isWorkload }):
		r.opens = func(h sidesHost, p sidesPacket) bool {
			return p == sidesPacket{"TCP", h.http} || p == sidesPacket{"UDP", 9}
		}
	case choice == 2 && !slices.ContainsFunc(r.to, func(p sidesPeer) bool { return p.isAddress }):
		props.Ports, r.opens = []kube.Port{kube.NamedPort("http", "TCP")}, func(h sidesHost, p sidesPacket) bool { return p == sidesPacket{"TCP", h.http} }
	case choice == 3:
		props.Ports, r.opens = []kube.Port{kube.AllPorts()}, func(sidesHost, sidesPacket) bool { return true }
	case choice == 4:
		props.Ports = []kube.Port{kube.AllPorts("UDP"), kube.SCTP(first)}
		r.opens = func(_ sidesHost, p sidesPacket) bool { return p.protocol == "UDP" || p == sidesPacket{"SCTP", first} }
	default:
		props.Ports = []kube.Port{kube.TCPRange(first, first+1)}
		r.opens = func(_ sidesHost, p sidesPacket) bool {
			return p.protocol == "TCP" && p.port >= first && p.port <= first+1
		}
	}
	// A rule that can write neither side is an error.
	writes := func(side kube.Side, ends []sidesPeer) bool {
		return slices.ContainsFunc(ends, func(p sidesPeer) bool { return (r.only == "" || r.only == side) && a.closes(p.namespace, side) })
	}
	if scope := sidesPick(a, a.scopes...); writes(kube.SideEgress, r.from) || writes(kube.SideIngress, r.to) {
		kube.NewPolicyRule(scope, fmt.Sprint("rule-", len(a.rules)), props)
		a.rules = append(a.rules, r)
	}
}

func (a *sidesApp) closes(namespace string, side kube.Side) bool {
	isolation := a.namespaces[namespace].Isolation
	return isolation == kube.IsolationFull || isolation == kube.IsolationPermissive || string(isolation) == string(side)
}

// declares says whether a packet should pass one side: it is open, or a rule names both ends, with the
// near one by a peer that lies in one namespace.
func (a *sidesApp) declares(side kube.Side, from, to sidesHost, packet sidesPacket) bool {
	near := map[kube.Side]sidesHost{kube.SideEgress: from, kube.SideIngress: to}[side]
	if !a.closes(near.namespace, side) || a.namespaces[near.namespace].Isolation == kube.IsolationPermissive {
		return true
	}
	names := func(peers []sidesPeer, h sidesHost, isNear bool) bool {
		return slices.ContainsFunc(peers, func(p sidesPeer) bool { return p.holds(h) && (!isNear || p.namespace != "") })
	}
	return slices.ContainsFunc(a.rules, func(r sidesRule) bool {
		return (r.only == "" || r.only == side) && r.opens(to, packet) &&
			names(r.from, from, side == kube.SideEgress) && names(r.to, to, side == kube.SideIngress)
	})
}
