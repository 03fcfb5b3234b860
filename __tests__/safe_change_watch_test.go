package e2e

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// meshAccess is the ports that each "from -> to" has in one state of the cluster.
type meshAccess map[string]portset.Set

// accessUnder runs the engine on some policies, among the mesh's pods, a pod that no rule names, the
// resolver, and a pod of another namespace.
func accessUnder(namespace string, policies map[string]*networkingv1.NetworkPolicy) meshAccess {
	pod := func(namespace, name string, labels map[string]string) tfblock.Object {
		return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: labels}}
	}
	objects := []tfblock.Object{
		pod(namespace, "unnamed", nil), pod("elsewhere", "stranger", nil), pod("kube-system", "dns", map[string]string{"k8s-app": "kube-dns"}),
	}
	for i := range meshSize {
		objects = append(objects, pod(namespace, fmt.Sprint("w", i), meshLabels(i)))
	}
	for _, policy := range policies {
		objects = append(objects, policy)
	}
	access := meshAccess{}
	for c := range reach.FromObjects(objects...).Connections() {
		access[c.From.String()+" -> "+c.To.String()] = c.Ports
	}
	return access
}

// passage is what an apply did to connections on its way.
type passage struct {
	// changes counts the states between start and end.
	changes int
	// kept counts the pairs that have some port both before and after.
	kept int
	// dropped and opened describe each breach of make before break.
	dropped, opened []string
}

// watchPassage runs the engine on every state that a namespace's policies pass through during change.
func watchPassage(t testing.TB, namespace string, change func()) (p passage) {
	t.Helper()
	initial, stop := watch[networkingv1.NetworkPolicy](t, shared, namespace)
	change()
	events := stop()

	live := map[string]*networkingv1.NetworkPolicy{}
	for _, policy := range initial {
		live[policy.Name] = &policy
	}
	states := []meshAccess{accessUnder(namespace, live)}
	for _, e := range events {
		if live[e.Object.Name] = &e.Object; e.Type == "DELETED" {
			delete(live, e.Object.Name)
		}
		states = append(states, accessUnder(namespace, live))
	}
	before, after := states[0], states[len(events)]
	for pair, ports := range before {
		if ports.Overlaps(after[pair]) {
			p.kept++
		}
	}
	p.changes = len(events)
	for i, e := range events {
		state, moment := states[i+1], fmt.Sprintf("after %s %s", e.Type, e.Object.Name)
		for pair, ports := range before {
			if missing := ports.Intersect(after[pair]).Subtract(state[pair]); !missing.IsEmpty() {
				p.dropped = append(p.dropped, fmt.Sprint(moment, ": ", pair, " ", missing))
			}
		}
		for pair, ports := range state {
			if extra := ports.Subtract(before[pair].Union(after[pair])); !extra.IsEmpty() {
				p.opened = append(p.opened, fmt.Sprint(moment, ": ", pair, " ", extra))
			}
		}
	}
	return p
}

// expectSafe fails the test if a connection was dropped or opened, or if too little happened to tell.
func (p passage) expectSafe(t testing.TB, what string, leastChanges int) {
	t.Helper()
	if p.changes < leastChanges || p.kept == 0 {
		t.Errorf("%s: saw %d changes, want at least %d, and %d lasting connections", what, p.changes, leastChanges, p.kept)
	}
	if len(p.dropped) > 0 {
		t.Errorf("%s dropped connections %d times, first %s", what, len(p.dropped), p.dropped[0])
	}
	if len(p.opened) > 0 {
		t.Errorf("%s opened connections %d times, first %s", what, len(p.opened), p.opened[0])
	}
}
