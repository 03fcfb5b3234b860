package cli

import (
	"fmt"
	"iter"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/addrset"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

// listFilter is list's --from, --to and --port.
type listFilter struct {
	from, to endpointNames
	ports    portset.Set
}

// endpointNames is any of its names, or with none, everything.
type endpointNames []endpointName

func parseListFilter(from, to, ports []string) (filter listFilter, err error) {
	if filter.from, err = parseEndpoints("from", from); err != nil {
		return filter, err
	}
	if filter.to, err = parseEndpoints("to", to); err != nil {
		return filter, err
	}
	if len(ports) == 0 {
		filter.ports = portset.All()
	}
	for _, text := range ports {
		set, err := portset.Parse(text)
		if err != nil {
			return filter, fmt.Errorf("--port: %w", err)
		}
		filter.ports = filter.ports.Union(set)
	}
	return filter, nil
}

func parseEndpoints(flag string, texts []string) (names endpointNames, err error) {
	for _, text := range texts {
		name, err := parseEndpoint(flag, text)
		if err != nil {
			return nil, err
		}
		names = append(names, name)
	}
	return names, nil
}

// check refuses a name that is nowhere in the input: an empty list would read as "nothing can".
func (names endpointNames) check(flag string, engines []*reach.Engine) error {
	for _, name := range names {
		if !name.addresses.IsValid() && !slices.ContainsFunc(engines, name.isIn) {
			return name.notFound(flag, engines)
		}
	}
	return nil
}

func (n endpointName) isIn(e *reach.Engine) bool {
	if n.isWorkload() {
		return len(e.Find(n.text)) > 0
	}
	if slices.ContainsFunc(e.Namespaces(), func(namespace *reach.Namespace) bool { return namespace.Name == n.namespace }) {
		return true
	}
	for x := range e.Exposures() {
		if x.Peer.Namespace == n.namespace {
			return true
		}
	}
	return false
}

func (names endpointNames) group(e *reach.Engine) reach.Group {
	if len(names) == 0 {
		return reach.Everything
	}
	var ranges addrset.Set
	chosen := map[*reach.Workload]bool{}
	for _, name := range names {
		ranges = ranges.Union(addrset.Of(name.addresses))
		if name.isWorkload() {
			for _, w := range e.Find(name.text) {
				chosen[w] = true
			}
		}
		selector := reach.NewSelector(&metav1.LabelSelector{MatchLabels: name.labels})
		for _, w := range e.Workloads() {
			if w.Namespace == name.namespace && selector.Matches(w.Labels()) != reach.No {
				chosen[w] = true
			}
		}
	}
	return reach.Group{Has: func(w *reach.Workload) bool { return chosen[w] }, Addresses: ranges.Ranges()}
}

// mayBeIn reports whether any of the names may be pods of a set.
func (names endpointNames) mayBeIn(e *reach.Engine, set *reach.PodSet) bool {
	return len(names) == 0 || slices.ContainsFunc(names, func(name endpointName) bool {
		// "namespace/*" is a pod with any labels.
		labels := reach.Labels{Values: name.labels, Partial: name.labels == nil}
		return name.namespace != "" && set.Holds(e.Namespace(name.namespace), labels) != reach.No
	})
}

func (f listFilter) connections(e *reach.Engine) iter.Seq[reach.Connection] {
	return func(yield func(reach.Connection) bool) {
		for c := range e.ConnectionsAmong(f.from.group(e), f.to.group(e)) {
			if c.Ports = c.Ports.Intersect(f.ports); !c.Ports.IsEmpty() && !yield(c) {
				return
			}
		}
	}
}

func (f listFilter) exposures(e *reach.Engine) iter.Seq[reach.Exposure] {
	own := [...]reach.Group{reach.Ingress: f.to.group(e), reach.Egress: f.from.group(e)}
	far := [...]endpointNames{reach.Ingress: f.from, reach.Egress: f.to}
	return func(yield func(reach.Exposure) bool) {
		for x := range e.Exposures() {
			x.Ports = x.Ports.Intersect(f.ports)
			// A name may stand for any port of its protocol.
			x.NamedPorts = slices.DeleteFunc(x.NamedPorts, func(named reach.NamedPort) bool { return !named.Possible().Overlaps(f.ports) })
			wanted := own[x.Direction].Has(x.Workload) && far[x.Direction].mayBeIn(e, x.Peer) && (!x.Ports.IsEmpty() || len(x.NamedPorts) > 0)
			if wanted && !yield(x) {
				return
			}
		}
	}
}
