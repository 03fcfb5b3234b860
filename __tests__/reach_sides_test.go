package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"go4.org/netipx"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

func TestRandomAppsReachExactlyWhatTheyDeclare(t *testing.T) {
	t.Parallel()
	var ruled int
	for seed := range uint64(16) {
		var engines []*reach.Engine
		var reasons [][]string
		for _, layout := range []kube.Layout{kube.LayoutPerRule, kube.LayoutPerWorkload} {
			var a *sidesApp
			model, err := load.Paths([]string{synth(t, func(app cdktf.App) { a = newSidesApp(app, seed, layout) })}, load.Options{})
			if err != nil || len(model.Clusters) != 1 {
				t.Fatalf("seed %d, %s: want one cluster: %v", seed, layout, err)
			}
			e := reach.New(model.Clusters[0])
			if problem := a.compareWith(e); problem != "" {
				t.Fatalf("seed %d, %s: %s", seed, layout, problem)
			}
			engines, reasons = append(engines, e), append(reasons, sidesReasons(e))
		}
		if d := reach.Diff(engines[0], engines[1]); !d.IsEmpty() {
			t.Errorf("seed %d: the layouts differ: %v %v", seed, slices.Collect(d.Connections()), slices.Collect(d.Exposures()))
		}
		if !slices.Equal(reasons[0], reasons[1]) {
			t.Errorf("seed %d: the layouts explain differently:\n%q\n%q", seed, reasons[0], reasons[1])
		}
		ruled += len(reasons[0])
	}
	if ruled < 150 {
		t.Errorf("rules account for only %d sides of connections, too few to show much", ruled)
	}
}

// compareWith describes the first packet on which a side of the engine departs from what was declared.
func (a *sidesApp) compareWith(e *reach.Engine) string {
	if len(e.Workloads()) != 6 {
		return fmt.Sprint("the workloads are ", e.Workloads())
	}
	endpoint := func(h sidesHost) reach.Endpoint {
		switch {
		case h.address.IsValid():
			return reach.Endpoint{Addresses: netipx.IPRangeFrom(h.address, h.address)}
		case h.construct == nil:
			return e.Pod(h.namespace, h.labels(), reach.ContainerPort{Name: "http", Port: int32(h.http)}).Endpoint()
		}
		return e.Find(h.namespace + "/" + h.name)[0].Endpoint()
	}
	for _, from := range a.hosts {
		for _, to := range a.hosts {
			both := e.Explain(endpoint(from), endpoint(to), portset.All())
			for _, protocol := range portset.Protocols {
				for _, port := range []int{9, 53, 79, 80, 81, 82, 83, 84} {
					packet, set := sidesPacket{protocol, port}, portset.One(protocol, int32(port))
					out, in := a.declares(kube.SideEgress, from, to, packet), a.declares(kube.SideIngress, from, to, packet)
					is := func(access reach.Access, want bool) bool {
						return access.Sure.Covers(set) == want && access.Possible.Covers(set) == want
					}
					if !is(both.Egress.Access, out) || !is(both.Ingress.Access, in) || !is(both.Access, out && in) {
						return fmt.Sprintf("the rules declare egress %t and ingress %t, but:\n%s", out, in, e.Explain(both.From, both.To, set))
					}
				}
			}
		}
	}
	return ""
}

// sidesReasons gives the rule and the construct behind each side of each connection.
func sidesReasons(e *reach.Engine) (reasons []string) {
	for c := range e.Connections() {
		for _, g := range e.Explain(c.From, c.To, c.Ports).Grants() {
			if rule, ok := g.Entry.Rule(); ok {
				reasons = append(reasons, fmt.Sprint(c, g.Entry.Direction, rule, g.Entry.Source()))
			}
		}
	}
	slices.Sort(reasons)
	return reasons
}
