package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

// question is explain's --from, --to and --port. With neither ports nor a name it is about any port.
type question struct {
	from, to endpointName
	ports    portset.Set
	// portName is resolved at the destination, on portProtocol if that is given.
	portName, portProtocol string
}

func parseQuestion(from, to, port string) (q question, err error) {
	if q.from, err = parseOneEndpoint("from", from); err != nil {
		return q, err
	}
	if q.to, err = parseOneEndpoint("to", to); err != nil {
		return q, err
	}
	if q.from.addresses.IsValid() && q.to.addresses.IsValid() {
		return q, errors.New("--from and --to are both addresses, and no policy lies between two addresses; make one a workload")
	}
	if port == "" {
		return q, nil
	}
	name, protocol, err := portset.CutProtocol(port)
	if err == nil && name != "all" && len(validation.IsValidPortName(name)) == 0 {
		if q.portName = name; name != port {
			q.portProtocol = string(protocol)
		}
		return q, nil
	}
	if q.ports, err = portset.Parse(port); err != nil {
		return q, fmt.Errorf("--port: %w", err)
	}
	return q, nil
}

func parseOneEndpoint(flag, text string) (endpointName, error) {
	name, err := parseEndpoint(flag, text)
	if err == nil && name.namespace != "" && name.labels == nil {
		err = fmt.Errorf("--%s: %s is many pods; name one workload, or a pod's labels as %s/{LABEL=VALUE}, or use paddock list", flag, text, name.namespace)
	}
	return name, err
}

func (q question) answer(engines []*reach.Engine) (e *reach.Engine, x reach.Explanation, err error) {
	if e, err = q.engine(engines); err != nil {
		return nil, x, err
	}
	from, fromErr := q.from.endpoint("from", e)
	to, toErr := q.to.endpoint("to", e)
	if err = cmp.Or(fromErr, toErr); err != nil {
		return nil, x, err
	}
	ports := q.ports
	switch {
	case q.portName != "":
		ports, err = q.resolvePort(to)
	case ports.IsEmpty():
		ports = tellingPorts(e.Access(from, to), to)
	}
	return e, e.Explain(from, to, ports), err
}

// engine gives the one cluster that holds both ends.
func (q question) engine(engines []*reach.Engine) (*reach.Engine, error) {
	candidates := slices.Clone(engines)
	for i, name := range []endpointName{q.from, q.to} {
		if !name.isWorkload() {
			continue
		}
		if !slices.ContainsFunc(engines, name.isIn) {
			return nil, name.notFound([]string{"from", "to"}[i], engines)
		}
		candidates = slices.DeleteFunc(candidates, func(e *reach.Engine) bool { return !name.isIn(e) })
	}
	switch len(candidates) {
	case 0:
		return nil, fmt.Errorf("%s and %s are in different clusters, which see each other only as addresses; give one end's address", q.from.text, q.to.text)
	case 1:
		return candidates[0], nil
	}
	var names []string
	for _, e := range candidates {
		names = append(names, cmp.Or(e.Cluster.Name, "(unnamed)"))
	}
	return nil, fmt.Errorf("several clusters have both ends; add --cluster with one of %s", strings.Join(names, ", "))
}

func (n endpointName) endpoint(flag string, e *reach.Engine) (reach.Endpoint, error) {
	switch {
	case n.addresses.IsValid():
		return reach.Endpoint{Addresses: n.addresses}, nil
	case !n.isWorkload():
		return e.Pod(n.namespace, n.labels).Endpoint(), nil
	}
	found := e.Find(n.text)
	if len(found) == 1 {
		return found[0].Endpoint(), nil
	}
	const most = 8
	var names []string
	for _, w := range found[:min(len(found), most)] {
		names = append(names, w.String())
	}
	if len(found) > most {
		names = append(names, "...")
	}
	return reach.Endpoint{}, fmt.Errorf("--%s: %q is %d workloads; choose from %s", flag, n.text, len(found), strings.Join(names, ", "))
}

func (q question) resolvePort(to reach.Endpoint) (ports portset.Set, err error) {
	var names []string
	if to.Workload != nil {
		for _, port := range to.Workload.Ports() {
			protocol := load.Readable(string(port.Protocol))
			switch {
			case port.Name == q.portName && cmp.Or(q.portProtocol, protocol) == protocol && port.Access().Sure.IsEmpty():
				return ports, fmt.Errorf("--port: the number of port %s of %s is unknown; give a number", q.portName, to.Short())
			case port.Name == q.portName && cmp.Or(q.portProtocol, protocol) == protocol:
				return port.Access().Sure, nil
			case port.Name != "" && q.portProtocol != "":
				names = append(names, load.Readable(port.Name)+"/"+strings.ToLower(protocol))
			case port.Name != "":
				names = append(names, load.Readable(port.Name))
			}
		}
	}
	given, hint := strings.TrimSuffix(q.portName+"/"+strings.ToLower(q.portProtocol), "/"), "give its number"
	if len(names) > 0 {
		hint = suggest(given, names)
	}
	return ports, fmt.Errorf("--port: %s has no port named %q; %s", to.Short(), given, hint)
}

// tellingPorts gives the ports whose verdict is that of "any port": those that are allowed, or else those
// that may be, or else the destination's own, for the suggested rule.
func tellingPorts(access reach.Access, to reach.Endpoint) portset.Set {
	var declared portset.Set
	if to.Workload != nil {
		for _, port := range to.Workload.Ports() {
			declared = declared.Union(port.Access().Sure)
		}
	}
	for _, ports := range []portset.Set{access.Sure, access.Possible, declared} {
		if !ports.IsEmpty() {
			return ports
		}
	}
	return portset.All()
}
