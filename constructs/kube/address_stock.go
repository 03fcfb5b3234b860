package kube

import (
	"fmt"
	"iter"
	"net/netip"
	"slices"

	"go4.org/netipx"
)

// poolStock is a pool whose addresses are known, and the Services that draw on it.
type poolStock struct {
	name    string
	spans   []netipx.IPRange
	givenBy *object
	// ingress is the cluster's ingress address, if it is in this pool.
	ingress netip.Addr
	fixed   []fixedAddress
	// floating holds the Services that take whichever address MetalLB gives.
	floating []*Service
}

// fixedAddress has the zero address for a token.
type fixedAddress struct {
	service *Service
	address netip.Addr
}

func (pool *poolStock) set() *netipx.IPSet {
	var builder netipx.IPSetBuilder
	for _, span := range pool.spans {
		builder.AddRange(span)
	}
	set, _ := builder.IPSet() // Only invalid ranges fail it.
	return set
}

func (pool *poolStock) String() string { return poolStocks{pool}.String() }

// offers yields what MetalLB would give Services with no fixed address, in its order: each span from its
// start. They get IPv4 addresses, unless the pool has none.
func (pool *poolStock) offers() iter.Seq[netip.Addr] {
	return func(yield func(netip.Addr) bool) {
		family, seen := slices.ContainsFunc(pool.spans, isIPv4), map[netip.Addr]bool{pool.ingress: true}
		for _, span := range pool.spans {
			for address := span.From(); isIPv4(span) == family && span.Contains(address); address = address.Next() {
				if !seen[address] && !yield(address) {
					return
				}
				seen[address] = true
			}
		}
	}
}

// offer goes through the pool until it has found so many free addresses. It gives how many it found, and
// the fixed ones that it passed on the way.
func (pool *poolStock) offer(wanted int) (found int, passed []fixedAddress) {
	for address := range pool.offers() {
		if found == wanted {
			break
		}
		if i := slices.IndexFunc(pool.fixed, func(f fixedAddress) bool { return f.address == address }); i >= 0 {
			passed = append(passed, pool.fixed[i])
		} else {
			found++
		}
	}
	return found, passed
}

// needy gives the Services of the pool whose addresses are not known at synth.
func (pool *poolStock) needy() []*Service {
	services := slices.Clone(pool.floating)
	for _, f := range pool.fixed {
		if !f.address.IsValid() {
			services = append(services, f.service)
		}
	}
	return services
}

// checkRoom reports the Services that the pool has no address for, and whether there were none.
func (pool *poolStock) checkRoom() bool {
	needy := pool.needy()
	found, passed := pool.offer(len(needy))
	holders := pathsOf(needy[:found])
	for _, f := range passed {
		holders = append(holders, f.service.path)
	}
	if pool.ingress.IsValid() {
		holders = slices.Insert(holders, 0, "the cluster's ingress")
	}
	for _, s := range needy[found:] {
		s.errorf("the pool %s has no address left: %s is taken by %s; use another pool, or widen this one", pool.name, pool, list(holders))
	}
	return found == len(needy)
}

// checkRaces reports what depends on the order in which Services are created. Those of anywhere name no pool.
func (pool *poolStock) checkRaces(anywhere []*Service) {
	if !slices.ContainsFunc(pool.spans, isIPv4) {
		anywhere = nil
	}
	rivals := slices.Concat(pool.floating, anywhere)
	found, passed := pool.offer(len(rivals))
	for _, f := range passed {
		f.service.errorf("MetalLB hands out the pool %s from its start, and could first give %s to %s; fix an address nearer the pool's end, or give every Service one",
			pool.name, f.address, list(pathsOf(rivals)))
	}
	if found < len(rivals) && len(pool.floating) > 0 {
		for _, s := range anywhere {
			s.errorf("it names no pool, so it could take the last address of the pool %s from %s; give it a Pool", pool.name, list(pathsOf(pool.floating)))
		}
	}
}

type poolStocks []*poolStock

func (pools poolStocks) find(match func(*poolStock) bool) *poolStock {
	if i := slices.IndexFunc(pools, match); i >= 0 {
		return pools[i]
	}
	return nil
}

func (pools poolStocks) named(name string) *poolStock {
	return pools.find(func(pool *poolStock) bool { return pool.name == name })
}

func (pools poolStocks) holding(address netip.Addr) *poolStock {
	return pools.find(func(pool *poolStock) bool { return pool.set().Contains(address) })
}

func (pools poolStocks) names() (names []string) {
	for _, pool := range pools {
		names = append(names, pool.name)
	}
	return names
}

func (pools poolStocks) String() string {
	var spans []string
	for _, pool := range pools {
		for _, span := range pool.spans {
			text := fmt.Stringer(span)
			if span.From() == span.To() {
				text = span.From()
			}
			spans = append(spans, text.String())
		}
	}
	return list(spans)
}

// check reports a shortage, or else the races, which a shortage would only repeat.
func (pools poolStocks) check(anywhere []*Service) {
	roomy, spare := true, 0
	for _, pool := range pools {
		roomy = pool.checkRoom() && roomy
		if needy := len(pool.needy()); slices.ContainsFunc(pool.spans, isIPv4) {
			found, _ := pool.offer(needy + len(anywhere))
			spare += max(0, found-needy)
		}
	}
	for _, s := range anywhere[min(spare, len(anywhere)):] {
		s.errorf("none of the cluster's pools has an address left, counting its ingress address; widen one of %s", list(pools.names()))
	}
	if roomy && spare >= len(anywhere) {
		for _, pool := range pools {
			pool.checkRaces(anywhere)
		}
	}
}

func pathsOf(services []*Service) (paths []string) {
	for _, s := range services {
		paths = append(paths, s.path)
	}
	return paths
}
