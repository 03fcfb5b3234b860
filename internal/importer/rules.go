package importer

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/gocode"
	"github.com/paddock-cdk/paddock/internal/record"
)

// half is what one entry of a policy allows between its pods and one peer.
type half struct {
	direction direction
	from, to  peer
	// ports is nil for all traffic.
	ports []networkingv1.NetworkPolicyPort
	// source is nil for pods that are open because no policy selects them.
	source *policy
}

// rule is a PolicyRule to declare.
type rule struct {
	name     string
	from, to []peer
	// ports is nil for all traffic.
	ports []networkingv1.NetworkPolicyPort
	only  direction
	// keepsOpen is set on the rule for the pods that no policy selects.
	keepsOpen direction
	// target is the workload that the rule names as its destination, and inferred says that the rule
	// leaves its ports to it.
	target   *workload
	inferred bool

	// origin is the name of the first policy that the rule takes over from.
	origin              string
	description         string
	labels, annotations map[string]string
}

// makeRules gathers the halves by their two ends, and makes a rule of each such connection.
func (p *plan) makeRules() {
	bySide := map[side][]half{}
	var connections [][]half
	index := map[[2]string]int{}
	for _, n := range p.namespaces {
		for _, d := range directions {
			bySide[side{n.name, d}] = n.halves(d)
			for _, h := range bySide[side{n.name, d}] {
				if h.source == nil {
					continue
				}
				ends := [2]string{h.from.code, h.to.code}
				if _, ok := index[ends]; !ok {
					index[ends], connections = len(connections), append(connections, nil)
				}
				connections[index[ends]] = append(connections[index[ends]], h)
			}
		}
	}
	for _, halves := range connections {
		for _, r := range p.join(halves, bySide) {
			home := p.byName[r.to[0].namespace]
			if r.only != ingress && p.writes(r.from[0], egress) {
				home = p.byName[r.from[0].namespace]
			}
			home.rules = append(home.rules, r)
		}
	}
	for _, n := range p.namespaces {
		p.findDNS(n)
		for _, r := range n.rules {
			r.aimAt(n.workloadFor(r.to[0]))
		}
		if pods := n.unselected[ingress]; pods != nil {
			n.rules = append(n.rules, &rule{from: []peer{anywherePeer}, to: pods, keepsOpen: ingress})
		}
		if pods := n.unselected[egress]; pods != nil {
			n.rules = append(n.rules, &rule{from: pods, to: []peer{anywherePeer}, keepsOpen: egress})
		}
	}
}

// side is one direction of one namespace.
type side struct {
	namespace string
	direction direction
}

// halves gives all that the rules must allow in one direction.
func (n *namespace) halves(d direction) (halves []half) {
	add := func(pods, other peer, ports []networkingv1.NetworkPolicyPort, source *policy) {
		h := half{direction: d, from: pods, to: other, ports: ports, source: source}
		if d == ingress {
			h.from, h.to = other, pods
		}
		halves = append(halves, h)
	}
	for _, pol := range n.policies {
		if _, stays := pol.stays[d]; stays || !n.closed[d] {
			continue
		}
		pods := podsOf(n.name, pol.spec.PodSelector)
		for _, e := range entriesOf(&pol.spec, d) {
			for _, other := range peersOf(n.name, e.peers) {
				add(pods, other, slices.Clip(append([]networkingv1.NetworkPolicyPort(nil), e.ports...)), pol)
			}
		}
	}
	for _, pods := range n.unselected[d] {
		add(pods, anywherePeer, nil, nil)
	}
	return halves
}

// writes reports whether a rule puts a policy at one of its ends, unless Only stops it.
func (p *plan) writes(end peer, d direction) bool {
	return end.kind == podsInNamespace && p.byName[end.namespace] != nil && p.byName[end.namespace].closed[d]
}

// join makes rules of the halves that have the same two ends. A port gets both sides when the source
// allows it at both, be it through a wider entry. The other ports get a rule for their side alone.
func (p *plan) join(halves []half, bySide map[side][]half) (rules []*rule) {
	from, to := halves[0].from, halves[0].to
	everyPort := map[*rule]bool{}
	for _, h := range halves {
		far, farEnd := ingress, to
		if h.direction == ingress {
			far, farEnd = egress, from
		}
		for _, port := range eachPort(h.ports) {
			var limit direction
			allows := func(other half) bool {
				return coversPort(other.ports, port) && other.from.covers(from) && other.to.covers(to)
			}
			if p.writes(farEnd, far) && !slices.ContainsFunc(bySide[side{farEnd.namespace, far}], allows) {
				limit = h.direction
			}
			i := slices.IndexFunc(rules, func(r *rule) bool { return r.only == limit })
			if i < 0 {
				i, rules = len(rules), append(rules, &rule{from: []peer{from}, to: []peer{to}, only: limit})
			}
			r := rules[i]
			r.inherit(h.source)
			if port == nil {
				everyPort[r] = true
			} else if r.ports == nil || !coversPort(r.ports, port) {
				r.ports = append(r.ports, *port)
			}
		}
	}
	for r := range everyPort {
		r.ports = nil
	}
	return rules
}

// inherit adds a policy's labels and annotations. Where two policies disagree, the first holds.
func (r *rule) inherit(source *policy) {
	meta := source.object.Value
	r.origin = cmp.Or(r.origin, source.name)
	r.labels = merged(inheritable(meta.GetLabels()), r.labels)
	r.annotations = merged(inheritable(meta.GetAnnotations()), r.annotations)
	r.description = cmp.Or(r.description, meta.GetAnnotations()[record.DescriptionAnnotation])
}

// aimAt names a workload as the destination, unless that would turn a named port into a number.
func (r *rule) aimAt(w *workload) {
	if w != nil && !slices.ContainsFunc(r.ports, isNamed) {
		r.target, r.inferred = w, r.ports != nil && samePorts(r.ports, w.policyPorts())
	}
}

// findDNS hands a rule that lets all of a namespace's pods look up names over to the namespace's DNS.
func (p *plan) findDNS(n *namespace) {
	i := slices.IndexFunc(n.rules, func(r *rule) bool {
		from, to := r.from[0], r.to[0]
		return from.kind == podsInNamespace && selectsAll(from.pods) && !p.writes(to, ingress) && isDNS(r.ports) &&
			len(r.labels)+len(r.annotations)+len(r.description) == 0
	})
	if i >= 0 {
		n.dns = n.rules[i]
		n.rules = slices.Delete(n.rules, i, i+1)
	}
}

// defaultDNS is what a namespace allows when its DNS is left out.
func defaultDNS() *rule {
	resolver := podsOf("kube-system", metav1.LabelSelector{MatchLabels: map[string]string{"k8s-app": "kube-dns"}})
	return &rule{to: []peer{resolver}, ports: []networkingv1.NetworkPolicyPort{numbered(corev1.ProtocolUDP, 53), numbered(corev1.ProtocolTCP, 53)}}
}

func isDNS(ports []networkingv1.NetworkPolicyPort) bool {
	return ports != nil && !slices.ContainsFunc(ports, func(port networkingv1.NetworkPolicyPort) bool {
		return gocode.Port(port) != "kube.UDP(53)" && gocode.Port(port) != "kube.TCP(53)"
	})
}

// merged gives the entries of all maps, the later winning.
func merged(all ...map[string]string) map[string]string {
	result := map[string]string{}
	for _, entries := range all {
		maps.Copy(result, entries)
	}
	return result
}
