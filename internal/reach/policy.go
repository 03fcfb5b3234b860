package reach

import (
	"cmp"
	"slices"
	"strconv"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/record"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// Policy is a compiled NetworkPolicy, or something that counts as one.
type Policy struct {
	// Namespace and Name may be tfblock.UnknownText.
	Namespace, Name string
	// Object and Value are nil when the policy is Assumed, or stands for a load.Opaque.
	Object *load.Object
	Value  *networkingv1.NetworkPolicy
	// Assumed is the recorded isolation of an existing namespace, for a policy that stands for its
	// owner's baseline. It is empty for any other.
	Assumed  string
	Position diag.Position
	// Doubt says why the policy may not exist.
	Doubt string

	// Selects is the pods that the policy applies to.
	Selects *PodSet
	// Governs says, by Direction, whether the policy exists and closes that direction.
	Governs [2]Verdict
	// Entries is by Direction. Those of a direction that the policy does not govern allow nothing.
	Entries [2][]*Entry

	sources map[string]record.Source
	// order is the index of the policy in Engine.Policies.
	order int
}

// String gives "namespace/name".
func (p *Policy) String() string { return readable(p.Namespace + "/" + p.Name) }

// Source gives the Go that declared the policy's resource, or zero.
func (p *Policy) Source() record.Source {
	if p.Object == nil {
		return record.Source{}
	}
	return p.Object.Source
}

// Entry is one element of a policy's ingress or egress list.
type Entry struct {
	Policy    *Policy
	Direction Direction
	// Index is the entry's place in its list. One entry stands for the whole of a list that is unknown.
	Index int
	// Peers follows the entry's from or to list. An empty list gives one Peer that is Anywhere, and an
	// unknown list one that may be anything.
	Peers []Peer
	Ports Ports

	gaps []tfblock.Gap
}

// String gives "namespace/name ingress[0]".
func (e *Entry) String() string {
	return e.Policy.String() + " " + e.Direction.String() + "[" + strconv.Itoa(e.Index) + "]"
}

// Rule gives the PolicyRule that wrote the entry, in either layout.
func (e *Entry) Rule() (record.Rule, bool) {
	if e.Policy.Value == nil {
		return record.Rule{}, false
	}
	rule, ok := record.RuleOf(e.Policy.Namespace, e.Policy.Value.Annotations, e.Direction.PolicyType(), e.Index)
	return record.Rule{Namespace: readable(rule.Namespace), Name: readable(rule.Name), Description: readable(rule.Description)}, ok
}

// Source gives the Go that declared the entry's rule, or else its policy, or zero.
func (e *Entry) Source() record.Source {
	if rule, ok := e.Rule(); ok {
		if source, ok := e.Policy.sources[record.RuleKey(rule.String())]; ok {
			return source
		}
	}
	return e.Policy.Source()
}

func (e *Engine) compile(object *load.Object, value *networkingv1.NetworkPolicy) *Policy {
	p := &Policy{
		Namespace: namespaceOf(object), Name: cmp.Or(value.Name, value.GenerateName+"*"), Object: object, Value: value,
		Position: object.Position, Doubt: object.Doubt, sources: e.Cluster.Sources,
	}
	e.compileSpec(p, &value.Spec, place{gaps: object.Gaps}.field("spec"))
	return p
}

func (e *Engine) compileSpec(p *Policy, spec *networkingv1.NetworkPolicySpec, at place) {
	p.Selects = e.podSet(p.Namespace, Selector{}, selectorAt(&spec.PodSelector, at.field("podSelector")))
	add := func(d Direction, peers []networkingv1.NetworkPolicyPeer, ports []networkingv1.NetworkPolicyPort, at place) {
		p.Entries[d] = append(p.Entries[d], &Entry{
			Policy: p, Direction: d, Index: len(p.Entries[d]), gaps: at.gaps,
			Peers: e.peersAt(p.Namespace, peers, at.field([...]string{"from", "to"}[d])),
			Ports: portsAt(ports, at.field("ports")),
		})
	}
	for i, rule := range spec.Ingress {
		add(Ingress, rule.From, rule.Ports, at.field("ingress").index(i))
	}
	for i, rule := range spec.Egress {
		add(Egress, rule.To, rule.Ports, at.field("egress").index(i))
	}
	for _, d := range Directions {
		if list := at.field(d.String()); list.unknown() {
			add(d, nil, nil, list)
		}
		if p.Governs[d] = governs(spec, d, at); p.Doubt != "" {
			p.Governs[d] = min(p.Governs[d], Maybe)
		}
	}
}

func governs(spec *networkingv1.NetworkPolicySpec, d Direction, at place) Verdict {
	switch types := spec.PolicyTypes; {
	case slices.Contains(types, d.PolicyType()):
		return Yes
	case slices.Contains(types, unknownText) || at.field("policyTypes").unknown():
		return Maybe
	case len(types) > 0:
		return No
	// The API server's defaults follow.
	case d == Ingress || len(spec.Egress) > 0:
		return Yes
	case at.field("egress").unknown():
		return Maybe
	}
	return No
}

// compileOpaque gives a policy that may say anything, since the object may be one.
func (e *Engine) compileOpaque(opaque load.Opaque) *Policy {
	p := &Policy{Namespace: cmp.Or(opaque.Namespace, unknownText), Name: unknownText, Position: opaque.Position, Doubt: "the manifest is " + opaque.Reason}
	if opaque.Resource != nil {
		p.Name = "(" + opaque.Resource.Address + ")"
	}
	e.compileSpec(p, &networkingv1.NetworkPolicySpec{}, place{gaps: []tfblock.Gap{{Reason: opaque.Reason}}})
	return p
}

// assumeBaselines gives a policy for each existing namespace that is said to be closed, unless the stack
// that creates it is in the input too.
func (e *Engine) assumeBaselines() (policies []*Policy) {
	done := map[string]bool{}
	for _, n := range e.Cluster.Record.Namespaces {
		done[n.Name] = done[n.Name] || !n.Existing
	}
	for _, n := range e.Cluster.Record.Namespaces {
		spec := networkingv1.NetworkPolicySpec{PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress, networkingv1.PolicyTypeEgress}}
		switch n.Isolation {
		case "Full":
		case "Ingress", "Egress":
			spec.PolicyTypes = []networkingv1.PolicyType{networkingv1.PolicyType(n.Isolation)}
		case "Permissive":
			spec.Ingress, spec.Egress = []networkingv1.NetworkPolicyIngressRule{{}}, []networkingv1.NetworkPolicyEgressRule{{}}
		default:
			continue
		}
		if !done[n.Name] {
			done[n.Name] = true
			p := &Policy{Namespace: n.Name, Name: "(baseline)", Assumed: n.Isolation}
			e.compileSpec(p, &spec, place{})
			policies = append(policies, p)
		}
	}
	return policies
}
