package kube

import (
	"cmp"

	"github.com/aws/constructs-go/constructs/v10"

	"github.com/paddock-cdk/paddock/generated/kubernetes/networkpolicyv1"
)

// Side is one of the two places where a connection is checked.
type Side string

// The sides of a rule.
const (
	// SideEgress is at the source.
	SideEgress Side = "Egress"
	// SideIngress is at the destination.
	SideIngress Side = "Ingress"
)

// PolicyRuleProps is one connection to allow.
type PolicyRuleProps struct {
	// Name starts the names of the rule's policies. Left out, the construct's path below its namespace;
	// within PolicyRules, "<from>-to-<to>" and any ports.
	Name string
	// Description says why the connection is needed. It is put on the policies, and shown by paddock explain.
	Description string
	// From opens the connection, and To accepts it. Both are required. Replies need no rule.
	From, To Peer
	// Ports are the destination's ports. Left out, all that it declares; an empty list is an error.
	Ports []Port
	// Only limits the rule to one side. Left out, it writes both where it can.
	Only Side
	// Labels and Annotations are put on the rule's policies.
	Labels      Labels
	Annotations map[string]string
	// Adopt takes over live policies of the same names. Remove it after the first apply.
	Adopt bool
}

// PolicyRule allows one connection. It writes an egress policy at the source and an ingress policy at
// the destination, each where that end lies in a namespace that the app declares as closed in that
// direction. So a rule closes nothing.
type PolicyRule struct {
	constructs.Construct
	object
	rule *rule
}

// NewPolicyRule allows a connection. Its policies are made at synth, when all namespaces are known.
func NewPolicyRule(scope constructs.Construct, id string, props PolicyRuleProps) *PolicyRule {
	r := &PolicyRule{object: object{name: id}}
	r.declareInNamespace(r, scope, id)
	r.nameAs("PolicyRule", props.Name)
	r.rule = &rule{name: r.name}
	r.addRule(r.rule, props)
	return r
}

// EachPolicy has visit called at synth with the binding of each of the rule's policies, for overrides,
// lifecycle, outputs and moves. Under LayoutPerWorkload, other rules share those policies.
func (r *PolicyRule) EachPolicy(visit func(networkpolicyv1.NetworkPolicyV1)) {
	r.rule.addVisitor(&r.object, visit)
}

// PolicyRulesProps is several connections to allow.
type PolicyRulesProps struct {
	// Rules may not be empty. A rule with a Name can move to a PolicyRule of its own with no change.
	Rules []PolicyRuleProps
}

// PolicyRules is a list of rules in one construct. Each is written as a PolicyRule would be.
type PolicyRules struct {
	constructs.Construct
	object
	rules []*rule
}

// NewPolicyRules allows several connections.
func NewPolicyRules(scope constructs.Construct, id string, props PolicyRulesProps) *PolicyRules {
	all := &PolicyRules{object: object{name: id}}
	all.declareInNamespace(all, scope, id)
	if len(props.Rules) == 0 {
		all.errorf("the list of rules is empty; give at least one, or leave the construct out")
	}
	for i, entry := range props.Rules {
		// Each entry speaks for itself in messages, and shares the list's construct.
		o := &object{place: all.place, at: all.at}
		o.below = cmp.Or(entry.Name, connectionName(entry, all.namespace))
		o.path = entryPath(all.path, i, o.below)
		o.nameAs("PolicyRule", entry.Name)
		r := &rule{name: o.name}
		all.rules = append(all.rules, r)
		o.addRule(r, entry)
	}
	return all
}

// EachPolicy is [PolicyRule.EachPolicy] for every rule of the list.
func (all *PolicyRules) EachPolicy(visit func(networkpolicyv1.NetworkPolicyV1)) {
	for _, r := range all.rules {
		r.addVisitor(&all.object, visit)
	}
}
