package kube

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"

	"github.com/paddock-cdk/paddock/internal/bridge"
	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

// ledgers holds each cluster's ledger. It hangs below the project.
type ledgers struct {
	constructs.Construct
	byCluster map[string]*ledger
}

// ledger is what one cluster's LoadBalancer Services ask for, in all stacks, and what there is to give.
type ledger struct {
	requests []addressRequest
	// describedBy is the construct that gave balancer, or nil.
	describedBy *object
	balancer    bridge.LoadBalancer
}

func ledgersOf(p *project) *ledgers {
	id := jsii.String("ledgers")
	if found, ok := p.Node().TryFindChild(id).(*ledgers); ok {
		return found
	}
	all := &ledgers{byCluster: map[string]*ledger{}}
	constructs.NewConstruct_Override(all, p, id)
	p.late = append(p.late, all.Settle)
	return all
}

func (all *ledgers) of(cluster string) *ledger {
	if all.byCluster[cluster] == nil {
		all.byCluster[cluster] = &ledger{}
	}
	return all.byCluster[cluster]
}

// Settle finds the Services that would wait for an address for ever. jsii accepts only types with an
// exported method.
func (all *ledgers) Settle() {
	for _, cluster := range sortedKeys(all.byCluster) {
		l := all.byCluster[cluster]
		for _, r := range l.requests {
			if r.pool.Name != "" || l.describedBy != nil {
				r.service.leavePoolAnnotation()
			}
		}
		l.requests = slices.DeleteFunc(l.requests, func(r addressRequest) bool { return all.isAbroad(r, l) })
		l.dropClashes()
		l.allot()
	}
}

// isAbroad reports a Service whose pool comes from the description of another cluster.
func (all *ledgers) isAbroad(r addressRequest, home *ledger) bool {
	has := func(l *ledger) bool {
		return slices.ContainsFunc(l.describedPools(), func(pool AddressPool) bool {
			return pool.Name == r.pool.Name && slices.Equal(pool.Addresses, r.pool.Addresses)
		})
	}
	for _, cluster := range sortedKeys(all.byCluster) {
		if l := all.byCluster[cluster]; has(l) && !has(home) {
			r.service.errorf("the pool %s is in cluster %q, and this is in %q; give its stack the Cluster() of %s",
				r.pool.Name, cluster, r.service.cluster().Name, l.describedBy.path)
			return true
		}
	}
	return false
}

func (l *ledger) describedPools() []AddressPool {
	if l.describedBy == nil {
		return nil
	}
	return l.balancer.Pools().([]AddressPool)
}

// dropClashes reports and forgets the requests for an address that is taken.
func (l *ledger) dropClashes() {
	holders := map[string][]addressRequest{}
	l.requests = slices.DeleteFunc(l.requests, func(r addressRequest) bool {
		if r.address == "" {
			return false
		}
		if r.address == l.balancer.IngressAddress {
			r.service.errorf("%s is the cluster's ingress address; give the Service another, or reach it through an Ingress", r.address)
			return true
		}
		if i := slices.IndexFunc(holders[r.address], func(other addressRequest) bool { return !r.mayShare(other) }); i >= 0 {
			other := holders[r.address][i].service
			r.service.errorf("the address %s is also taken by %s (%s); give one of them another", r.address, other.path, other.at)
			return true
		}
		holders[r.address] = append(holders[r.address], r)
		return false
	})
}

func (r addressRequest) mayShare(other addressRequest) bool {
	return r.sharingKey != "" && r.sharingKey == other.sharingKey && !slices.ContainsFunc(r.service.ports, func(ours servicePort) bool {
		return slices.ContainsFunc(other.service.ports, func(theirs servicePort) bool {
			return ours.Port == theirs.Port && ours.Protocol == theirs.Protocol
		})
	})
}

// contenders gives the requests that each use up one of MetalLB's addresses.
func (l *ledger) contenders() (found []addressRequest) {
	for _, r := range l.requests {
		if !r.foreign && (r.sharingKey == "" || !slices.ContainsFunc(found, func(other addressRequest) bool {
			return r.address == other.address && r.pool.Name == other.pool.Name && r.mayShare(other)
		})) {
			found = append(found, r)
		}
	}
	return found
}

// allot enters each request in its pool, and has the pools check that all can be met.
func (l *ledger) allot() {
	requests := l.contenders()
	pools := l.stock(requests)
	if address, err := netip.ParseAddr(l.balancer.IngressAddress); err == nil && pools.holding(address) != nil {
		pools.holding(address).ingress = address
	}
	var anywhere []*Service
	for _, r := range requests {
		address, err := netip.ParseAddr(r.address)
		switch pool, holder := pools.named(r.pool.Name), pools.holding(address); {
		case r.pool.Name != "" && pool == nil:
			// A token may turn out to be right, and a description gives one for a name that it has reported.
			if l.balancer.Complete && !tftext.HasToken(r.pool.Name) && !slices.ContainsFunc(r.pool.Addresses, tftext.HasToken) {
				r.service.errorf("the cluster has no pool %q; %s", r.pool.Name, cmp.Or(diag.DidYouMean(r.pool.Name, pools.names()), "it has "+list(pools.names())))
			}
		case r.address == "" && pool != nil:
			pool.floating = append(pool.floating, r.service)
		case r.address == "" && l.balancer.Complete:
			anywhere = append(anywhere, r.service)
		case err != nil:
			if pool != nil {
				pool.fixed = append(pool.fixed, fixedAddress{service: r.service})
			}
		case pool != nil && pool != holder:
			fix := "choose one of " + pool.String()
			if holder != nil {
				fix += fmt.Sprintf(", or the pool %s, which holds it", holder.name)
			}
			r.service.errorf("the address %s is outside the pool %s; %s", address, pool.name, fix)
		case holder != nil:
			holder.fixed = append(holder.fixed, fixedAddress{r.service, address})
		case l.balancer.Complete:
			r.service.errorf("the address %s is in none of the cluster's pools; choose one of %s", address, pools)
		}
	}
	pools.check(anywhere)
}

// stock gives the pools whose addresses are known: the description's, or else those that Services give.
func (l *ledger) stock(requests []addressRequest) (pools poolStocks) {
	for _, pool := range l.describedPools() {
		if spans := pool.spans(); spans != nil {
			pools = append(pools, &poolStock{name: pool.Name, spans: spans, givenBy: l.describedBy})
		}
	}
	for _, r := range requests {
		given := &poolStock{name: r.pool.Name, spans: r.pool.spans(), givenBy: &r.service.object}
		switch known := pools.named(given.name); {
		case given.spans == nil || tftext.HasToken(given.name):
		case known != nil && !given.set().Equal(known.set()):
			r.service.errorf("its pool %s is %s, but %s (%s) says %s; make them agree", given.name, given, known.givenBy.path, known.givenBy.at, known)
		case known == nil && !l.balancer.Complete:
			if i := slices.IndexFunc(pools, func(other *poolStock) bool { return other.set().Overlaps(given.set()) }); i >= 0 {
				r.service.errorf("its pool %s overlaps the pool %s of %s (%s); MetalLB takes an address in one pool only",
					given.name, pools[i].name, pools[i].givenBy.path, pools[i].givenBy.at)
			} else {
				pools = append(pools, given)
			}
		}
	}
	return pools
}
