package reach_test

import (
	"net/netip"
	"slices"
	"testing"

	"go4.org/netipx"
	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

// The probes lie on both sides of every edge that a random cluster can have.
var probePackets, probeAddresses = func() (packets []packet, hosts []host) {
	for _, protocol := range portset.Protocols {
		for _, port := range []int32{1, 2, 3, 4, 5, 6, 65535} {
			packets = append(packets, packet{protocol, port})
		}
	}
	var addresses []netip.Addr
	for _, cidr := range someCIDRs {
		r := netipx.RangeOfPrefix(netip.MustParsePrefix(cidr))
		addresses = append(addresses, r.From(), r.To(), r.From().Prev(), r.To().Next())
	}
	slices.SortFunc(addresses, netip.Addr.Compare)
	for _, address := range slices.Compact(addresses)[1:] {
		hosts = append(hosts, host{name: address.String(), address: address})
	}
	return packets, hosts
}()

func (p packet) set() portset.Set { return portset.One(p.protocol, p.port) }

type flow struct {
	from, to string
	packet
}

// eachProbe calls visit with each probe that a row of a listing covers.
func eachProbe(from, to reach.Endpoint, set portset.Set, visit func(flow)) {
	names := func(e reach.Endpoint) (names []string) {
		if e.Workload != nil {
			return []string{e.Workload.Name}
		}
		for _, h := range probeAddresses {
			if e.Addresses.Contains(h.address) {
				names = append(names, h.name)
			}
		}
		return names
	}
	for _, source := range names(from) {
		for _, destination := range names(to) {
			for _, p := range probePackets {
				if set.Covers(p.set()) {
					visit(flow{source, destination, p})
				}
			}
		}
	}
}

// listed gives the verdict of Connections on each probe; one that is missing is Denied.
func listed(t *testing.T, e *reach.Engine) map[flow]reach.Verdict {
	verdicts := map[flow]reach.Verdict{}
	for c := range e.Connections() {
		eachProbe(c.From, c.To, c.Ports, func(f flow) {
			if verdicts[f] != reach.Denied {
				t.Fatalf("%v is listed twice", f)
			}
			verdicts[f] = c.Verdict
		})
	}
	return verdicts
}

func (o oracle) eachPair(visit func(from, to host)) {
	hosts := slices.Concat(o.pods, probeAddresses)
	for _, from := range hosts {
		for _, to := range hosts {
			if from.name != to.name && (from.pod != nil || to.pod != nil) {
				visit(from, to)
			}
		}
	}
}

func (h host) endpoint(e *reach.Engine) reach.Endpoint {
	if h.pod == nil {
		return reach.Endpoint{Addresses: netipx.IPRangeFrom(h.address, h.address)}
	}
	return e.Find(h.name)[0].Endpoint()
}

func TestAgreesWithObviousEvaluator(t *testing.T) {
	t.Parallel()
	var seen [3]int
	for seed := range uint64(250) {
		cluster := randomCluster(seed, 0, 0)
		e, o := reach.New(cluster), newOracle(cluster)
		verdicts := listed(t, e)
		o.eachPair(func(from, to host) {
			access := e.Access(from.endpoint(e), to.endpoint(e))
			for _, p := range probePackets {
				want := reach.Denied
				if o.allows(from, to, p) {
					want = reach.Allowed
				}
				seen[want]++
				if got, single := verdicts[flow{from.name, to.name, p}], access.Verdict(p.set()); got != want || single != want {
					t.Fatalf("seed %d: %s -> %s %v is listed as %s and answered as %s, want %s", seed, from.name, to.name, p, got, single, want)
				}
			}
		})
	}
	if total := seen[reach.Allowed] + seen[reach.Denied]; min(seen[reach.Allowed], seen[reach.Denied]) < total/5 {
		t.Errorf("the clusters are too one-sided to show much: %v", seen)
	}
}

func TestNoFillingContradictsASureVerdict(t *testing.T) {
	t.Parallel()
	var seen [3]int
	for seed := range uint64(200) {
		holes := []float64{0.01, 0.03, 0.1}[seed%3]
		e := reach.New(randomCluster(seed, holes, 0))
		verdicts := listed(t, e)
		for filling := uint64(1); filling <= 4; filling++ {
			o := newOracle(randomCluster(seed, holes, filling))
			o.eachPair(func(from, to host) {
				for _, p := range probePackets {
					got := verdicts[flow{from.name, to.name, p}]
					if seen[got]++; got != reach.Unknown && o.allows(from, to, p) != (got == reach.Allowed) {
						t.Fatalf("seed %d: %s -> %s %v is %s, but not under filling %d", seed, from.name, to.name, p, got, filling)
					}
				}
			})
		}
	}
	// An engine that always said "unknown" would never be contradicted.
	if total := seen[0] + seen[1] + seen[2]; slices.Min(seen[:]) < total/10 {
		t.Errorf("denied, unknown and allowed should each be a tenth of the verdicts or more: %v", seen)
	}
}

func TestExplanationsAccountForTheirVerdicts(t *testing.T) {
	t.Parallel()
	for seed := range uint64(100) {
		e := reach.New(randomCluster(seed, 0.03, 0))
		for c := range e.Connections() {
			x := e.Explain(c.From, c.To, c.Ports)
			if x.Verdict != c.Verdict || x.Verdict != min(x.Egress.Verdict, x.Ingress.Verdict) {
				t.Fatalf("seed %d: %s is explained as\n%s", seed, c, x)
			}
			for _, side := range []reach.Side{x.Egress, x.Ingress} {
				var granted portset.Set
				for _, g := range side.Grants {
					granted = granted.Union(g.Access.Possible)
				}
				if side.Workload != nil && side.Workload.Closed(side.Direction) == reach.Yes && !granted.Covers(c.Ports) {
					t.Fatalf("seed %d: no entry accounts for some ports of\n%s", seed, x)
				}
				if (side.Verdict == reach.Unknown) != (len(side.Doubts) > 0) {
					t.Fatalf("seed %d: an unknown verdict, and no other, needs a reason:\n%s", seed, x)
				}
			}
		}
	}
}

// strangers are pods that no random cluster holds, with every mix of the labels that it asks about.
func strangers() (hosts []host) {
	values := append([]string{"other", "absent"}, someValues...)
	for _, namespace := range append([]string{"elsewhere"}, someNamespaces...) {
		for i := range len(values) * len(values) {
			pod := &corev1.PodTemplateSpec{}
			pod.Labels = map[string]string{}
			for k, value := range []string{values[i/len(values)], values[i%len(values)]} {
				if value != "absent" {
					pod.Labels[someKeys[k]] = value
				}
			}
			hosts = append(hosts, host{namespace: namespace, pod: pod})
		}
	}
	return hosts
}

func TestPodsOutsideTheInput(t *testing.T) {
	t.Parallel()
	for seed := range uint64(40) {
		cluster := randomCluster(seed, 0, 0)
		e, o := reach.New(cluster), newOracle(cluster)
		for _, own := range o.pods {
			w := own.endpoint(e)
			exposures := e.ExposuresOf(w.Workload)
			for _, far := range strangers() {
				pod := e.Pod(far.namespace, far.pod.Labels)
				var exposed, named [2]portset.Set
				for _, x := range exposures {
					if x.Peer.Matches(pod) == reach.Yes {
						exposed[x.Direction] = exposed[x.Direction].Union(x.Ports)
					}
				}
				// What is not exposure must come from a peer that names workloads of the input.
				for _, d := range reach.Directions {
					for _, policy := range w.Workload.Policies(d) {
						for _, entry := range policy.Entries[d] {
							if slices.ContainsFunc(entry.Peers, func(p reach.Peer) bool {
								return p.Pods != nil && p.Pods.Matches(pod) == reach.Yes && !p.Pods.Pods.IsEverything() && len(p.Pods.Workloads()) > 0
							}) {
								named[d] = named[d].Union(entry.Ports.At(w.Workload).Sure)
							}
						}
					}
				}
				in, out := e.Access(pod.Endpoint(), w).Sure, e.Access(w, pod.Endpoint()).Sure
				for _, p := range probePackets {
					if in.Covers(p.set()) != o.allows(far, own, p) || out.Covers(p.set()) != o.allows(own, far, p) {
						t.Fatalf("seed %d: %s and %s disagree with the oracle on %v", seed, w, pod, p)
					}
					for d, want := range []bool{o.sideAllows("Ingress", own, far, own, p), o.sideAllows("Egress", own, far, far, p)} {
						if got := exposed[d].Covers(p.set()); got != want && (got || !named[d].Covers(p.set())) {
							t.Fatalf("seed %d: %s of %s with %s on %v: exposed is %t in %v", seed, reach.Direction(d), w, pod, p, got, exposures)
						}
					}
				}
			}
		}
	}
}
