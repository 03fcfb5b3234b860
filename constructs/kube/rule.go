package kube

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/generated/kubernetes/networkpolicyv1"
	"github.com/paddock-cdk/paddock/internal/apicheck"
)

// rule is a connection to allow, checked and waiting for synth.
type rule struct {
	owner *object
	name  string
	props PolicyRuleProps
	from  []endpoint
	// to holds the destinations, each with the ports that the rule opens there.
	to       []endpoint
	visitors []func(networkpolicyv1.NetworkPolicyV1)
	// derived marks a rule that follows from another construct. It may turn out to need no policy.
	derived bool
	// baseline marks a rule that every namespace has, of which no other team needs to be told.
	baseline bool
}

func (r *rule) String() string { return r.owner.namespace.name + "/" + r.name }

// addRule checks a rule and keeps it for synth. It gives nil for a faulty one.
func (o *object) addRule(r *rule, props PolicyRuleProps) *rule {
	r.owner, r.props = o, props
	r.props.Labels, r.props.Annotations = merged(props.Labels), merged(props.Annotations)
	sound := o.check(func(p *apicheck.Problems) {
		r.from, r.to = o.resolveHere(p, "From", props.From), o.resolveHere(p, "To", props.To)
		checkPorts(p, props.Ports)
		for i := 0; i < len(r.to) && len(*p) == 0; i++ {
			r.to[i].ports = r.to[i].open(p, props.Ports)
		}
		apicheck.OneOf(p, "Only", props.Only, SideIngress, SideEgress)
		literal(p, "Only", string(props.Only))
		p.Labels(props.Labels)
		p.Annotations(props.Annotations)
	})
	if !sound || o.namespace.stray || !r.baseline && !o.claim("PolicyRule", o.namespace.name, r.name) {
		return nil
	}
	o.project.rules = append(o.project.rules, r)
	return r
}

// resolveHere is resolve, for peers that must be in the construct's own cluster.
func (o *object) resolveHere(p *apicheck.Problems, prop string, peer Peer) []endpoint {
	here := traffic{project: o.project, cluster: &o.cluster().Name}
	return here.resolve(p, prop, peer)
}

func (r *rule) addVisitor(o *object, visit func(networkpolicyv1.NetworkPolicyV1)) {
	switch caller := (&object{place: o.place, at: callSite()}); {
	case visit == nil:
		caller.errorf("EachPolicy was given nil; pass a function")
	case o.project.finished:
		caller.errorf("EachPolicy was called after synth began; call it before")
	default:
		r.visitors = append(r.visitors, func(policy networkpolicyv1.NetworkPolicyV1) {
			if err := attempt(func() { visit(policy) }); err != nil {
				caller.errorf("EachPolicy: %s", firstLine(err))
			}
		})
	}
}

// entry is one element of a policy's ingress or egress list.
type entry struct {
	peers []networkingv1.NetworkPolicyPeer
	ports []networkingv1.NetworkPolicyPort
}

// egressEntries gives the rule as a source in a namespace sees it: one entry for each set of ports.
func (r *rule) egressEntries(namespace string) []entry {
	var entries []entry
	for _, group := range groupBy(r.to, func(e endpoint) string { return fmt.Sprint(e.ports) }) {
		entries = append(entries, entry{policyPeers(group, namespace), policyPorts(group[0].ports)})
	}
	return entries
}

// ingressEntry gives the rule as one set of destination pods sees it. Several peers may name those pods.
func (r *rule) ingressEntry(same []endpoint) entry {
	var ports []Port
	for _, e := range same {
		ports = append(ports, e.ports...)
	}
	return entry{policyPeers(r.from, same[0].namespace), policyPorts(ports)}
}

// groupBy splits items by a key, keeping their order.
func groupBy[T any](items []T, key func(T) string) [][]T {
	if len(items) == 1 {
		return [][]T{items}
	}
	var groups [][]T
	index := map[string]int{}
	for _, item := range items {
		k := key(item)
		if _, ok := index[k]; !ok {
			index[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}

// connectionName names a rule that has no id. The ports keep two rules between one pair apart.
func connectionName(props PolicyRuleProps, home *Namespace) string {
	end := func(peer Peer) string {
		var labels []string
		for _, e := range resolve(new(apicheck.Problems), "", peer) {
			if e.kind == podsInNamespace && e.namespace != home.name && !strings.HasPrefix(e.label+"-", e.namespace+"-") {
				e.label = e.namespace + "-" + e.label
			}
			labels = append(labels, e.label)
		}
		return cmp.Or(slug(slices.Compact(labels)...), "peer")
	}
	words := []string{end(props.From), "to", end(props.To)}
	for _, port := range props.Ports {
		words = append(words, strings.ReplaceAll(port.String(), "*", "all"))
	}
	return slug(append(words, string(props.Only))...)
}

func entryPath(list string, index int, name string) string {
	return fmt.Sprintf("%s[%d] (%s)", list, index, name)
}
