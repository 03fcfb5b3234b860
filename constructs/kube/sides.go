package kube

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aws/jsii-runtime-go"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/record"
)

// side is a rule's part at one set of pods, in one direction.
type side struct {
	rule      *rule
	direction networkingv1.PolicyType
	namespace *Namespace
	pods      metav1.LabelSelector
	label     string
	entries   []entry
	// suffix tells apart the sides that one rule has in one namespace and direction.
	suffix string
}

// expandRules works out every rule's sides, and packs them into policies.
func (p *project) expandRules() []*policy {
	owners := p.namespaceOwners()
	var sides []*side
	away := map[[2]*stack][]string{}
	for _, r := range p.rules {
		own := r.sides(owners)
		sides = append(sides, own...)
		for _, s := range own {
			s.namespace.stack.sources[record.RuleKey(r.String())] = r.owner.source()
			if key := [2]*stack{r.owner.stack, s.namespace.stack}; key[0] != key[1] {
				away[key] = append(away[key], r.name)
			}
		}
	}
	for _, home := range p.stacks {
		for _, other := range p.stacks {
			if rules := slices.Compact(away[[2]*stack{home, other}]); len(rules) > 0 {
				home.note(fmt.Sprintf("deploy the stack %s too: it holds a side of %s", other.path, list(rules)))
			}
		}
	}
	return pack(sides)
}

// note tells the user something at synth that is no problem.
func (s *stack) note(message string) {
	s.project.notes = append(s.project.notes, s.path+": "+message)
	// Not through cdktf.Annotations, whose stack trace would make each manifest differ.
	s.node.AddMetadata(jsii.String("@cdktf/info"), message, nil)
}

// namespaceOwners gives, by cluster and name, the construct that speaks for each namespace: the one that
// creates it, or else the first.
func (p *project) namespaceOwners() map[[2]string]*Namespace {
	owners := map[[2]string]*Namespace{}
	for _, n := range p.namespaces {
		key := [2]string{n.location.Name, n.name}
		other := owners[key]
		if other == nil || other.existing && !n.existing {
			owners[key] = n
		}
		if other != nil && (other.existing || n.existing) &&
			(other.isolation.closes(ingress) != n.isolation.closes(ingress) || other.isolation.closes(egress) != n.isolation.closes(egress)) {
			n.errorf("its isolation is %s, but %s (%s) says %s of the same namespace; make them agree", n.isolation, other.path, other.at, other.isolation)
		}
	}
	return owners
}

// sides gives the sides that a rule writes. It records those that are left to someone else.
func (r *rule) sides(owners map[[2]string]*Namespace) []*side {
	var sides []*side
	var reasons []string
	for _, direction := range []networkingv1.PolicyType{egress, ingress} {
		ends, role := r.from, "source"
		if direction == ingress {
			ends, role = r.to, "destination"
		}
		if r.props.Only != "" && string(r.props.Only) != string(direction) {
			reasons = append(reasons, "Only leaves out the "+role+"'s side")
			continue
		}
		for _, same := range groupBy(ends, podsKey) {
			e := same[0]
			switch n := r.namespaceAt(e, owners); {
			case e.kind == addressBlocks:
				reasons = append(reasons, "the "+role+" is an address")
			case e.kind != podsInNamespace:
				reasons = append(reasons, "the "+role+" does not lie in one namespace")
			case n == nil:
				reasons = append(reasons, fmt.Sprintf("the app does not declare the %s's namespace %s", role, e.namespace))
				r.leave(direction, same)
			case !n.isolation.closes(direction):
				reasons = append(reasons, fmt.Sprintf("%s is open for %s", n.name, strings.ToLower(string(direction))))
			case direction == ingress:
				sides = append(sides, &side{r, direction, n, e.pods, e.label, []entry{r.ingressEntry(same)}, ""})
			default:
				sides = append(sides, &side{r, direction, n, e.pods, e.label, r.egressEntries(n.name), ""})
			}
		}
	}
	if len(sides) == 0 && !r.derived {
		r.owner.errorf("the rule can write neither side: %s; close one end's namespace, declare it with Existing, or remove the rule",
			strings.Join(slices.Compact(reasons), ", and "))
	}
	tellApart(sides)
	return sides
}

// podsKey is equal for endpoints that name the same pods.
func podsKey(e endpoint) string { return fmt.Sprint(e.kind, e.namespace, "/", selectorKey(e.pods)) }

func selectorKey(selector metav1.LabelSelector) string { return selector.String() }

// namespaceAt gives the construct whose stack receives the policy for an endpoint, or nil.
func (r *rule) namespaceAt(e endpoint, owners map[[2]string]*Namespace) *Namespace {
	switch own := r.owner.namespace; {
	case e.kind != podsInNamespace:
		return nil
	case e.namespace == own.name:
		return own
	case e.home != nil && !e.home.stray:
		return e.home
	default:
		return owners[[2]string{own.location.Name, e.namespace}]
	}
}

// leave records a side for the owner of a namespace outside the app.
func (r *rule) leave(direction networkingv1.PolicyType, same []endpoint) {
	if r.baseline {
		return
	}
	s := r.owner.stack
	s.sources[record.RuleKey(r.String())] = r.owner.source()
	from, to := same, r.to
	if direction == ingress {
		from, to = r.from, same
	}
	for _, group := range groupBy(to, func(e endpoint) string { return fmt.Sprint(e.ports) }) {
		s.record.LeftSides = append(s.record.LeftSides, record.LeftSide{
			Rule: r.String(), Cluster: r.owner.cluster().Name, Namespace: same[0].namespace, Direction: direction,
			Connection: record.Connection{From: recordPeers(from), To: recordPeers(group), Ports: policyPorts(group[0].ports)},
		})
	}
}

// tellApart gives a suffix to sides that would share a name, as those of an AnyOf do.
func tellApart(sides []*side) {
	for _, group := range groupBy(sides, func(s *side) string { return s.namespace.name + "/" + string(s.direction) }) {
		if len(group) == 1 {
			continue
		}
		for _, alike := range groupBy(group, func(s *side) string { return s.label }) {
			for _, s := range alike {
				if s.suffix = "." + s.label; len(alike) > 1 {
					s.suffix += hashOf(selectorKey(s.pods))
				}
			}
		}
	}
}
