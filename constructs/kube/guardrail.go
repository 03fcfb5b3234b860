package kube

import (
	"cmp"
	"slices"

	"github.com/aws/constructs-go/constructs/v10"

	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/record"
)

// GuardrailProps is traffic that nothing in the app may allow.
type GuardrailProps struct {
	// Name is what messages call the guardrail. Left out, the construct's path below its namespace or stack.
	Name string
	// Description says why the traffic is forbidden. It is shown when the guardrail is broken.
	Description string
	// From may not open a connection to To. Both are required.
	From, To Peer
	// Ports are the destination's ports. Left out, every port, whether the destination declares it or not.
	Ports []Port
	// Except is traffic that the guardrail lets be. It allows nothing: that still takes a rule. Left
	// out, there is none.
	Except []GuardrailException
}

// GuardrailException is a part of a guardrail's traffic that may be allowed. It needs at least one field.
type GuardrailException struct {
	// From and To narrow the exception. Each left out, the guardrail's own.
	From, To Peer
	// Ports narrow it further. Left out, those that the exception's To declares, or else all.
	Ports []Port
}

// Guardrail makes synth fail if the app lets one set of peers reach another. It judges the Terraform
// JSON that synth writes, so overrides, raw bindings and open namespaces count as rules do. It closes
// nothing, and creates nothing in the cluster.
//
// A verdict that hangs on a value known only at apply is printed as a note. The guardrail travels with
// its stack into the plan, from which paddock check decides it.
type Guardrail struct {
	constructs.Construct
	object
	recorded record.Guardrail
	// ends holds the endpoints of From and To.
	ends []endpoint
	// inCluster is nil for a guardrail that holds in every cluster.
	inCluster *string
}

// NewGuardrail forbids traffic throughout the app. Within a namespace or a stack it holds in that
// cluster, and travels with that stack. With the app as its scope it travels with every stack, and holds
// in its peers' cluster, or in all if no peer is a construct.
func NewGuardrail(scope constructs.Construct, id string, props GuardrailProps) *Guardrail {
	g := &Guardrail{object: object{name: id}}
	g.enter(g, scope, id, func(scope constructs.Construct, id *string) { constructs.NewConstruct_Override(g, scope, id) })
	g.nameAs("Guardrail", props.Name)
	g.recorded = record.Guardrail{Name: g.name, Description: props.Description}
	if g.namespace != nil {
		g.recorded.Name = g.namespace.name + "/" + g.name
	}
	t := traffic{project: g.project}
	if g.stack != nil {
		t.cluster = &g.cluster().Name
	}
	sound := g.check(func(p *apicheck.Problems) {
		literal(p, "Description", props.Description)
		from, to := t.resolve(p, "From", props.From), t.resolve(p, "To", props.To)
		g.ends, g.recorded.Forbid = slices.Concat(from, to), connections(p, from, to, props.Ports, everyPortIfNone)
		if len(*p) == 0 && !slices.ContainsFunc(g.ends, func(e endpoint) bool { return e.kind != addressBlocks }) {
			p.Addf("From and To are both addresses, between which no policy stands; make one of them pods")
		}
		for i, exception := range props.Except {
			p.Within(entryIndex("Except", i), func() {
				g.recorded.Except = append(g.recorded.Except, exception.resolve(p, &t, to)...)
			})
		}
	})
	if g.inCluster = t.cluster; sound {
		g.project.late = append(g.project.late, g.record)
	}
	return g
}

func (e GuardrailException) resolve(p *apicheck.Problems, t *traffic, forbidden []endpoint) []record.Connection {
	if e.From == nil && e.To == nil && e.Ports == nil {
		p.Addf("it is empty, and would cover everything; give it From, To or Ports")
		return nil
	}
	from := t.resolve(p, "From", cmp.Or(e.From, Anywhere()))
	if e.To == nil {
		return connections(p, from, forbidden, e.Ports, everyPortIfNone)
	}
	return connections(p, from, t.resolve(p, "To", e.To), e.Ports, ownPortsIfAny)
}

// record writes the guardrail into the stacks that carry it, once all namespaces are known.
func (g *Guardrail) record() {
	p := g.project
	carried := false
	for _, s := range p.stacks {
		for _, cluster := range g.clustersIn(s) {
			key := objectKey{cluster: cluster, kind: "Guardrail", name: g.recorded.Name}
			if other := p.names[key]; other != nil && other != &g.object {
				g.errorf("Guardrail %q is also declared by %s (%s); give one of them another id or Name", g.name, other.path, other.at)
			}
			p.names[key] = &g.object
			entry := g.recorded
			entry.Cluster, entry.Elsewhere = cluster, g.elsewhere(s, cluster)
			s.record.Guardrails = append(s.record.Guardrails, entry)
			s.sources[record.GuardrailKey(entry.Name)] = g.source()
			carried = true
		}
	}
	if !carried {
		g.errorf("the app has no stack with a Kubernetes provider, so there is nothing to guard; add a NamespaceStack")
	}
	// The first guardrail asks on behalf of all, so that the output is read once.
	if key := (objectKey{kind: "Guardrail"}); p.names[key] == nil {
		p.names[key], p.outputChecks = &g.object, append(p.outputChecks, p.judgeOutput)
	}
}

// clustersIn names the clusters for which a stack carries the guardrail.
func (g *Guardrail) clustersIn(s *stack) (names []string) {
	if g.stack != nil {
		if g.stack == s {
			names = append(names, *g.inCluster)
		}
		return names
	}
	for _, n := range s.namespaces {
		names = append(names, n.location.Name)
	}
	if len(names) == 0 && len(s.providerKeys) > 0 {
		names = append(names, s.clusterOf(nil).Name)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return g.inCluster != nil && name != *g.inCluster })
}

// elsewhere names the namespaces of other stacks that the guardrail's peers may lie in.
func (g *Guardrail) elsewhere(s *stack, cluster string) (names []string) {
	for _, n := range g.project.namespaces {
		if n.stack != s && n.location.Name == cluster && slices.ContainsFunc(g.ends, func(e endpoint) bool {
			return e.kind != addressBlocks && (e.kind != podsInNamespace || e.namespace == n.name)
		}) {
			names = append(names, n.name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
