package kube

import (
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/record"
)

// Isolation says in which directions a namespace is closed. Rules open single connections through it.
type Isolation string

// The modes of isolation.
const (
	// IsolationFull closes both directions. DNS stays open unless it is turned off.
	IsolationFull Isolation = "Full"
	// IsolationIngress closes incoming connections only.
	IsolationIngress Isolation = "Ingress"
	// IsolationEgress closes outgoing connections only.
	IsolationEgress Isolation = "Egress"
	// IsolationPermissive writes all that IsolationFull does, beneath one policy that allows everything.
	// It is the way into a live, open namespace.
	IsolationPermissive Isolation = "Permissive"
	// IsolationNone closes nothing.
	IsolationNone Isolation = "None"
)

const (
	ingress = networkingv1.PolicyTypeIngress
	egress  = networkingv1.PolicyTypeEgress
)

// closes takes a misspelt mode, which is reported once, for IsolationFull.
func (i Isolation) closes(direction networkingv1.PolicyType) bool {
	if i == IsolationIngress || i == IsolationEgress {
		return string(i) == string(direction)
	}
	return i != IsolationNone
}

// isolate writes the namespace's baseline policies.
func (n *Namespace) isolate(dns DNS) {
	var closed []networkingv1.PolicyType
	for _, direction := range []networkingv1.PolicyType{ingress, egress} {
		if n.isolation.closes(direction) {
			closed = append(closed, direction)
		}
	}
	if n.isolation == IsolationPermissive {
		n.allowAll = n.baselinePolicy(record.BaselineAllowAll, record.BaselineAllowAll, networkingv1.NetworkPolicySpec{
			PolicyTypes: closed,
			Ingress:     []networkingv1.NetworkPolicyIngressRule{{}},
			Egress:      []networkingv1.NetworkPolicyEgressRule{{}},
		})
	}
	if lookups := n.allowDNS(dns); lookups != nil {
		n.ready = append(n.ready, lookups)
	}
	if len(closed) > 0 {
		deny := n.baselinePolicy(record.BaselineDeny, record.BaselineDeny, networkingv1.NetworkPolicySpec{PolicyTypes: closed})
		n.becomeReady(deny)
	}
}

// becomeReady adds a resource that pods must wait for. It comes after the others, and stands for all.
func (n *Namespace) becomeReady(r *resource) {
	for _, earlier := range n.ready {
		if earlier != n.resource { // Every resource needs that already.
			r.needs = append(r.needs, earlier)
		}
	}
	n.ready = append(n.ready, r)
}

// baselinePolicy writes a policy of the namespace's own. The prefix keeps its name clear of a live
// namespace's policies, of which one is nearly always called default-deny.
func (n *Namespace) baselinePolicy(name, role string, spec networkingv1.NetworkPolicySpec) *resource {
	policy := &networkingv1.NetworkPolicy{Spec: spec, ObjectMeta: metav1.ObjectMeta{
		Name: "paddock-" + name, Namespace: n.name, Annotations: map[string]string{record.BaselineAnnotation: role},
	}}
	return bindPeers(&n.object, draft{object: policy, id: policy.Name})
}
