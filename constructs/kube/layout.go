package kube

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/generated/kubernetes/networkpolicyv1"
	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/record"
)

// Layout says how the rules that land in a namespace are packed into policies. Both layouts allow the
// same connections, and a switch either way drops none.
type Layout string

// The layouts.
const (
	// LayoutPerRule writes a policy for each side of each rule, so a plan shows exactly which rule changes.
	LayoutPerRule Layout = "PerRule"
	// LayoutPerWorkload writes one policy for each set of selected pods, which is much faster to
	// synthesize and to apply. A change of rules then edits policies in place, so a connection that moves
	// from one set of pods to another, such as to the whole namespace, needs two applies.
	LayoutPerWorkload Layout = "PerWorkload"
)

// policy is the sides that one NetworkPolicy holds. They all select the same pods.
type policy struct {
	name   string
	sides  []*side
	packed bool
	// after holds the policies that must exist first; they are also written first.
	after    []*policy
	resource *resource
}

func pack(sides []*side) []*policy {
	var policies []*policy
	var shared []*side
	for _, s := range sides {
		// An adopted rule keeps the policies that it adopts.
		if s.namespace.layout == LayoutPerWorkload && !s.rule.props.Adopt {
			shared = append(shared, s)
			continue
		}
		name := s.rule.name + "-" + strings.ToLower(string(s.direction)) + s.suffix
		if home := s.rule.owner.namespace.name; home != s.namespace.name {
			name = home + "." + name
		}
		policies = append(policies, &policy{name: name, sides: []*side{s}})
	}
	var packed []*policy
	for _, group := range groupBy(shared, func(s *side) string { return s.namespace.packKey() + selectorKey(s.pods) }) {
		// By name, so that reordering code plans no change.
		slices.SortStableFunc(group, func(a, b *side) int { return cmp.Compare(a.rule.String(), b.rule.String()) })
		packed = append(packed, &policy{name: packedName(group[0].namespace, group[0].pods), sides: group, packed: true})
	}
	for _, alike := range groupBy(packed, func(p *policy) string { return p.sides[0].namespace.packKey() + p.name }) {
		for _, p := range alike {
			if len(alike) > 1 {
				p.name += hashOf(selectorKey(p.sides[0].pods))
			}
		}
	}
	return openersFirst(append(policies, packed...))
}

// packKey is equal for constructs whose packed policies would take the same names, as when a stack
// declares one existing namespace twice.
func (n *Namespace) packKey() string {
	return fmt.Sprintf("%q %q %s %t ", n.stack.path, n.location.Name, n.name, n.existing)
}

// packedName depends on the selector alone, and not on which peers happened to name those pods.
func packedName(n *Namespace, pods metav1.LabelSelector) string {
	name := "rules." + cmp.Or(describeSelector(pods), "all-pods")
	if n.existing {
		// Other teams' stacks may have rules for the same pods.
		name = cmp.Or(slug(n.stack.path), "stack") + "." + name
	}
	return name
}

// write makes the policy's binding, in the stack of the namespace that it lands in.
func (p *policy) write() {
	first := p.sides[0]
	n, owner := first.namespace, first.rule.owner
	object := &networkingv1.NetworkPolicy{
		ObjectMeta: metav1.ObjectMeta{Name: shorten(p.name, apicheck.NameLimit("NetworkPolicy")), Namespace: n.name},
		Spec:       networkingv1.NetworkPolicySpec{PodSelector: first.pods},
	}
	object.Labels = p.gather("label", func(props PolicyRuleProps) map[string]string { return props.Labels })
	object.Annotations = p.gather("annotation", func(props PolicyRuleProps) map[string]string { return props.Annotations })
	for _, direction := range []networkingv1.PolicyType{ingress, egress} {
		p.fill(object, direction)
	}
	owner.check(func(found *apicheck.Problems) { found.AnnotationsSize(object.Annotations) })

	in := n.place
	if !p.packed && owner.stack == n.stack {
		in.self = owner.self
	}
	id := object.Name
	if in.self == owner.self && owner.namespace != n {
		id += "." + n.name
	}
	r := bindPeers(owner, draft{object: object, id: id, in: &in, adopt: first.rule.props.Adopt})
	// Nothing reads a rule's policy again, and a fleet has tens of thousands.
	r.ofRules, r.object, p.resource = true, nil, r
	p.order()
	for i, s := range p.sides {
		if i > 0 && s.rule == p.sides[i-1].rule {
			continue
		}
		for _, visit := range s.rule.visitors {
			visit(handOut[networkpolicyv1.NetworkPolicyV1](r))
		}
	}
	if r.handedOut || r.hasTokens {
		n.stack.prepareAgain = true
	}
}

// gather joins the labels or the annotations of the policy's rules, which must agree.
func (p *policy) gather(what string, of func(PolicyRuleProps) map[string]string) (all map[string]string) {
	for _, s := range p.sides {
		own := of(s.rule.props)
		for _, key := range sortedKeys(own) {
			if value, taken := all[key]; taken && value != own[key] {
				other := p.sides[slices.IndexFunc(p.sides, func(other *side) bool {
					theirs, set := of(other.rule.props)[key]
					return set && theirs == value
				})].rule.owner
				s.rule.owner.errorf("its %s %q differs from that of %s (%s), with which it shares a policy; make them agree, or use LayoutPerRule",
					what, key, other.path, other.at)
			}
		}
		all = merged(own, all)
	}
	return all
}

// fill adds the entries of one direction, with the annotations that lead back to their rules.
func (p *policy) fill(object *networkingv1.NetworkPolicy, direction networkingv1.PolicyType) {
	spec, notes := &object.Spec, map[string]string{}
	var rules []string
	for _, s := range p.sides {
		if s.direction != direction {
			continue
		}
		props := s.rule.props
		for _, e := range s.entries {
			if direction == ingress {
				spec.Ingress = append(spec.Ingress, networkingv1.NetworkPolicyIngressRule{From: e.peers, Ports: e.ports})
			} else {
				spec.Egress = append(spec.Egress, networkingv1.NetworkPolicyEgressRule{To: e.peers, Ports: e.ports})
			}
			if p.packed && props.Description != "" {
				notes[record.PackedDescription(direction, len(rules))] = props.Description
			}
			rules = append(rules, s.rule.String())
		}
	}
	if rules == nil {
		return
	}
	spec.PolicyTypes = append(spec.PolicyTypes, direction)
	if r := p.sides[0].rule; p.packed {
		notes[record.PackedAnnotation(direction)] = strings.Join(rules, ",")
	} else {
		notes[record.RuleAnnotation] = r.name
		if r.props.Description != "" {
			notes[record.DescriptionAnnotation] = r.props.Description
		}
		if home := r.owner.namespace.name; home != object.Namespace {
			notes[record.RuleNamespaceAnnotation] = home
		}
	}
	object.Annotations = merged(object.Annotations, notes)
}
