package kube

import (
	"fmt"
	"slices"

	"github.com/aws/constructs-go/constructs/v10"

	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/bridge"
	"github.com/paddock-cdk/paddock/internal/diag"
)

func init() {
	bridge.Enter = func(self, scope any, id string) bridge.Host {
		h, construct := &host{}, self.(constructs.Construct)
		parent, _ := scope.(constructs.Construct) // Nil is reported by enter.
		h.enter(construct, parent, id, func(scope constructs.Construct, id *string) { constructs.NewConstruct_Override(construct, scope, id) })
		return h
	}
	bridge.Proxied = func(label string, address, pods any, ports map[int]int) any {
		return proxied(label, address.(Peer), pods.(Peer), ports)
	}
}

// host is the bridge.Host of one construct of package onprem.
type host struct{ object }

func (h *host) Errorf(format string, args ...any) { h.errorf(format, args...) }

func (h *host) CallErrorf(format string, args ...any) {
	(&object{place: h.place, at: callSite()}).errorf(format, args...)
}

func (h *host) Report(problems diag.List) {
	h.project.problems = append(h.project.problems, problems...)
}

func (h *host) Notef(cluster, format string, args ...any) {
	if stacks := h.stacksOf(cluster); len(stacks) > 0 {
		stacks[0].note(fmt.Sprintf(format, args...))
	}
}

func (h *host) CheckPeer(prop string, peer any) bool {
	return h.check(func(p *apicheck.Problems) { resolve(p, prop, peer.(Peer)) })
}

func (h *host) ClusterOf(scope any) string {
	construct, _ := scope.(constructs.Construct)
	if there := (object{place: locate(construct)}); there.stack != nil {
		return there.cluster().Name
	}
	return ""
}

func (h *host) Describe(balancer bridge.LoadBalancer, finish func([]any, []bridge.AddressRequest)) {
	l := ledgersOf(h.project).of(balancer.Cluster)
	if other := l.describedBy; other != nil {
		if other.path != h.path {
			h.errorf("the cluster %q is also described by %s (%s); share one description, or give one of them a Cluster.Name",
				balancer.Cluster, other.path, other.at)
		}
		return
	}
	l.describedBy, l.balancer = &h.object, balancer
	h.project.late = append(h.project.late, func() {
		var stacks []any
		for _, s := range h.stacksOf(balancer.Cluster) {
			stacks = append(stacks, s.terraform)
		}
		var requests []bridge.AddressRequest
		for _, r := range l.contenders() {
			requests = append(requests, bridge.AddressRequest{Service: r.service.path, Pool: r.pool.Name, Address: r.address})
		}
		finish(stacks, requests)
	})
}

func (h *host) stacksOf(cluster string) []*stack {
	return slices.DeleteFunc(slices.Clone(h.project.stacks), func(s *stack) bool {
		return s != h.stack &&
			!slices.ContainsFunc(s.providers, func(p *Provider) bool { return p.location.Name == cluster }) &&
			!slices.ContainsFunc(s.namespaces, func(n *Namespace) bool { return n.location.Name == cluster })
	})
}

// proxied is a virtual address along with the pods behind it, which are what most network plugins see.
func proxied(label string, address, pods Peer, ports map[int]int) Peer {
	translate := func(_ *apicheck.Problems, port Port) Port {
		for dialed, target := range ports {
			if port.String() == TCP(dialed).String() {
				return TCP(target)
			}
		}
		return port
	}
	return peerFunc(func(p *apicheck.Problems) []endpoint {
		// The address has no label, or a rule's name would say everything twice.
		front, behind := named("", address).endpoints(p), named(label, pods).endpoints(p)
		for i := range behind {
			behind[i].ports, behind[i].translate = nil, translate
			for _, port := range front[0].ports {
				behind[i].ports = append(behind[i].ports, translate(p, port))
			}
		}
		return append(front, behind...)
	})
}
