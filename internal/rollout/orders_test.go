package rollout_test

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"go4.org/netipx"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
	"github.com/paddock-cdk/paddock/internal/rollout"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

func randomPolicy(random *rand.Rand, name string) *networkingv1.NetworkPolicy {
	direction := []networkingv1.PolicyType{ingress, ingress, egress}[random.IntN(3)]
	app := []string{"", "a", "b"}[random.IntN(3)]
	if random.IntN(4) == 0 {
		return closes(name, direction, app)
	}
	return allows(name, direction, app, []string{"*", "", "a", "b", "10.0.0.0/8"}[random.IntN(5)], [][]int{nil, {1}, {2}, {1, 2}}[random.IntN(4)]...)
}

// accessAt runs the engine on the state in which the changes in the bits of done have happened.
func accessAt(changes []change, done int) map[[2]string]portset.Set {
	objects := []tfblock.Object{pod("a", "a"), pod("b", "b"), pod("c", ""), &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "other", Name: "d"}}}
	for i, c := range changes {
		if version := []tfblock.Object{c.before, c.after}[done>>i&1]; version != nil {
			objects = append(objects, version)
		}
	}
	engine := reach.FromObjects(objects...)
	ends := []reach.Endpoint{addressEnd("10.0.0.1"), addressEnd("192.0.2.1")}
	for _, w := range engine.Workloads() {
		ends = append(ends, w.Endpoint())
	}
	access := map[[2]string]portset.Set{}
	for _, from := range ends {
		for _, to := range ends {
			access[[2]string{from.String(), to.String()}] = engine.Access(from, to).Sure
		}
	}
	return access
}

func addressEnd(text string) reach.Endpoint {
	address := netip.MustParseAddr(text)
	return reach.Endpoint{Addresses: netipx.IPRangeFrom(address, address)}
}

// tryEveryState is the slow, obvious way. Behind a barrier, deletions wait for all else.
func tryEveryState(changes []change, barrier bool) (drops, opens bool) {
	all, deletions := 1<<len(changes)-1, 0
	for i, c := range changes {
		if c.after == nil {
			deletions |= 1 << i
		}
	}
	before, after := accessAt(changes, 0), accessAt(changes, all)
	for done := 1; done < all; done++ {
		if barrier && done&deletions != 0 && done|deletions != all {
			continue
		}
		for pair, ports := range accessAt(changes, done) {
			drops = drops || !ports.Covers(before[pair].Intersect(after[pair]))
			opens = opens || !before[pair].Union(after[pair]).Covers(ports)
		}
	}
	return drops, opens
}

func TestWarningsAgreeWithTryingEveryState(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 8))
	outcomes := map[[2]bool]int{}
	for round := range 1000 {
		var changes []change
		for i := range 2 + random.IntN(3) {
			one, other := randomPolicy(random, fmt.Sprint("p", i)), randomPolicy(random, fmt.Sprint("p", i))
			changes = append(changes, []change{keeps(one), creates(one), deletes(one), edits(one, other)}[random.IntN(4)])
		}
		barrier := random.IntN(2) == 0
		drops, opens := tryEveryState(changes, barrier)
		outcomes[[2]bool{drops, opens}]++

		planned := append(slices.Clone(changes), keeps(pod("a", "a")), keeps(pod("b", "b")), keeps(pod("c", "")))
		if barrier {
			planned = withBarrier(planned...)
		}
		warnings := rollout.Warnings(modelOf(planned)).Error()
		saysDrops := strings.Contains(warnings, "may drop")
		saysOpens := strings.Contains(warnings, "which opens") || strings.Contains(warnings, "may allow")
		if saysDrops != drops || saysOpens != opens {
			t.Fatalf("round %d, barrier %t: drops %t and opens %t, but the warnings are:\n%s\nof %v", round, barrier, drops, opens, warnings, changes)
		}
	}
	if len(outcomes) < 4 {
		t.Errorf("the plans were not varied enough: %v", outcomes)
	}
}
