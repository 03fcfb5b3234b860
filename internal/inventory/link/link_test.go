package link

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"go4.org/netipx"

	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

// randomCluster gives one manifest for each object. Some clusters have enough workloads for a selector to be wide.
func randomCluster(r *rand.Rand, workloads int) (manifests []string) {
	pick := func(words ...string) string { return words[r.IntN(len(words))] }
	list := func(most int, words ...string) string {
		items := make([]string, r.IntN(most+1))
		for i := range items {
			items[i] = pick(words...)
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	for _, name := range []string{"a", "b"} {
		manifests = append(manifests, fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {team: %s}}}", name, pick("p", "q")))
	}
	for i := range workloads {
		manifests = append(manifests, fmt.Sprintf(
			"{apiVersion: v1, kind: Pod, metadata: {name: w%d, namespace: %s, labels: {app: %s}}, spec: {containers: [{name: c, ports: [{name: http, containerPort: %s}]}]}}",
			i, []string{"a", "b"}[i%2], pick("u", "u", "u", "v", "w"), pick("1", "2")))
	}
	for i := range 6 {
		side := pick("ingress", "egress")
		entry := func() string {
			peers := list(2, "{podSelector: {}}", "{namespaceSelector: {}}", "{podSelector: {matchLabels: {app: u}}}",
				"{namespaceSelector: {matchLabels: {team: p}}}", "{namespaceSelector: {}, podSelector: {matchLabels: {app: u}}}",
				"{namespaceSelector: {}, podSelector: {matchLabels: {app: v}}}",
				"{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}", "{ipBlock: {cidr: 10.1.0.0/16}}", "{ipBlock: {cidr: 0.0.0.0/0}}")
			ports := list(2, "{port: 1}", "{port: 2, endPort: 3}", "{port: http}", "{protocol: UDP}")
			return fmt.Sprintf("{%s: %s, ports: %s}", map[string]string{"ingress": "from", "egress": "to"}[side], peers, ports)
		}
		manifests = append(manifests, fmt.Sprintf(
			"{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: p%d, namespace: %s}, spec: {podSelector: %s, policyTypes: [%s], %s: %s}}",
			i, pick("a", "b"), pick("{}", "{matchLabels: {app: u}}", "{matchLabels: {app: v}}"), strings.ToUpper(side[:1])+side[1:], side, list(2, entry(), entry())))
	}
	return manifests
}

func networkOf(t *testing.T, manifests []string) *Network {
	t.Helper()
	model, err := load.Text("---\n" + strings.Join(manifests, "\n---\n"))
	if err != nil {
		t.Fatal(err)
	}
	return New(reach.New(model.Clusters[0]))
}

func sizeFor(seed uint64) int {
	if seed%10 == 0 {
		return 60
	}
	return 5
}

// holds reports whether a peer stands for an endpoint, of either state.
func (p Peer) holds(end reach.Endpoint) bool {
	switch {
	case p.Workload != nil:
		return end.Workload != nil && p.Workload.String() == end.Workload.String()
	case p.Pods != nil:
		return end.Workload != nil && p.Pods.Matches(end.Workload) == reach.Yes
	}
	return p.Anywhere || end.Workload == nil && p.Addresses.Contains(end.Addresses.From())
}

func (l Link) portsAt(destination reach.Endpoint) portset.Set {
	return l.Ports.Union(reach.Ports{Named: l.NamedPorts}.At(destination.Workload).Sure)
}

// told works a connection out from links alone, as the package's comment says a reader can.
func told(n *Network, from, to reach.Endpoint) portset.Set {
	var named, sent, taken portset.Set
	for _, l := range n.Links {
		switch w, d, far := l.Side(); {
		case w != from.Workload && w != to.Workload || !l.From.holds(from) || !l.To.holds(to):
		case far.Workload != nil || from.Workload == nil || to.Workload == nil:
			named = named.Union(l.portsAt(to))
		case far.Pods != nil && !n.IsWide(far.Pods):
		case d == reach.Egress:
			sent = sent.Union(l.portsAt(to))
		default:
			taken = taken.Union(l.portsAt(to))
		}
	}
	return named.Union(sent.Intersect(taken))
}

func TestLinksTellEveryConnectionAndNoOther(t *testing.T) {
	for seed := range uint64(200) {
		manifests := randomCluster(rand.New(rand.NewPCG(seed, 0)), sizeFor(seed))
		n := networkOf(t, manifests)
		var ends []reach.Endpoint
		for _, text := range []string{"10.0.0.1", "10.1.0.1", "192.0.2.1", "2001:db8::1"} {
			ends = append(ends, reach.Endpoint{Addresses: netipx.IPRangeFrom(netip.MustParseAddr(text), netip.MustParseAddr(text))})
		}
		for i, w := range n.Engine.Workloads() {
			if i < 5 || i%7 == 0 {
				ends = append(ends, w.Endpoint())
			}
		}
		for _, from := range ends {
			for _, to := range ends {
				if got, want := told(n, from, to), n.Engine.Access(from, to).Sure; from.Workload != to.Workload && !got.Equal(want) {
					t.Fatalf("seed %d: links give %s -> %s %s, want %s\n%s", seed, from, to, got, want, strings.Join(manifests, "\n"))
				}
			}
		}
		for _, l := range n.Links {
			if len(n.Causes(l)) == 0 {
				t.Fatalf("seed %d: %s -> %s has no cause", seed, l.From, l.To)
			}
		}
	}
}

func TestCompareShowsEveryChange(t *testing.T) {
	changes := 0
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 1))
		manifests, other := randomCluster(r, sizeFor(seed)), randomCluster(r, sizeFor(seed))
		before := networkOf(t, manifests)
		for _, i := range []int{r.IntN(4), len(manifests) - 1 - r.IntN(6)}[r.IntN(2):][:1] {
			manifests[i] = other[i]
		}
		after := networkOf(t, manifests)
		difference := reach.Diff(before.Engine, after.Engine)
		compared := slices.DeleteFunc(Compare(before, after, difference), func(c Compared) bool { return c.Change == Kept })
		for change := range difference.Connections() {
			changes++
			from, to, want := change.From, change.To, Opened
			if !change.Opens() {
				from.Workload, to.Workload, want = difference.Counterpart(from.Workload), difference.Counterpart(to.Workload), Closed
			}
			var shown portset.Set
			for _, c := range compared {
				if c.Change == want && c.From.holds(from) && c.To.holds(to) {
					shown = shown.Union(c.portsAt(to))
				}
			}
			if !shown.Covers(change.Ports) {
				t.Fatalf("seed %d: %s is shown only on %s\n%s", seed, change, shown, strings.Join(manifests, "\n"))
			}
		}
		if difference.IsEmpty() && len(compared) > 0 {
			t.Fatalf("seed %d: nothing changes, yet %s -> %s is %s", seed, compared[0].From, compared[0].To, compared[0].Change)
		}
	}
	if changes < 1000 {
		t.Errorf("only %d changes were tried", changes)
	}
}

func TestAnOpenClusterIsNotLinkedByThePair(t *testing.T) {
	for name, policy := range map[string]string{
		"no policy":     "podSelector: {matchLabels: {app: none}}",
		"own namespace": "podSelector: {}, ingress: [{from: [{podSelector: {}}]}], egress: [{to: [{podSelector: {}}]}]",
		"one label":     "podSelector: {}, ingress: [{from: [{podSelector: {matchLabels: {app: u}}}]}], egress: [{to: [{podSelector: {matchLabels: {app: u}}}]}]",
	} {
		manifests := []string{"{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: p}, spec: {" + policy + "}}"}
		for i := range 200 {
			manifests = append(manifests, fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {name: w%d, labels: {app: u}}}", i))
		}
		if got := len(networkOf(t, manifests).Links); got != 400 {
			t.Errorf("%s: %d links, want two for each of 200 workloads", name, got)
		}
	}
}
