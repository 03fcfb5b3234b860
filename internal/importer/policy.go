package importer

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/load"
)

type direction = networkingv1.PolicyType

const (
	ingress = networkingv1.PolicyTypeIngress
	egress  = networkingv1.PolicyTypeEgress
)

var directions = []direction{ingress, egress}

// policy is one of the source's policies.
type policy struct {
	object *load.Object
	name   string
	// live is false when no cluster can hold a policy of this name, so that there is none to take over.
	live bool
	// spec means what the source's does, in the form that kube.NewNetworkPolicy takes.
	spec networkingv1.NetworkPolicySpec
	// stays says, for a direction that does not become rules, why not.
	stays map[direction]string
}

// entry is one element of a policy's ingress or egress list.
type entry struct {
	peers []networkingv1.NetworkPolicyPeer
	ports []networkingv1.NetworkPolicyPort
}

func (e entry) allowsAll() bool { return len(e.peers)+len(e.ports) == 0 }

func entriesOf(spec *networkingv1.NetworkPolicySpec, d direction) (entries []entry) {
	if d == ingress {
		for _, r := range spec.Ingress {
			entries = append(entries, entry{r.From, r.Ports})
		}
		return entries
	}
	for _, r := range spec.Egress {
		entries = append(entries, entry{r.To, r.Ports})
	}
	return entries
}

func addEntry(spec *networkingv1.NetworkPolicySpec, d direction, e entry) {
	if d == ingress {
		spec.Ingress = append(spec.Ingress, networkingv1.NetworkPolicyIngressRule{From: e.peers, Ports: e.ports})
	} else {
		spec.Egress = append(spec.Egress, networkingv1.NetworkPolicyEgressRule{To: e.peers, Ports: e.ports})
	}
}

func (pol *policy) closes(d direction) bool { return slices.Contains(pol.spec.PolicyTypes, d) }

func (p *plan) readPolicy(o *load.Object, source *networkingv1.NetworkPolicy) *policy {
	pol := &policy{object: o, name: source.Name, spec: *source.Spec.DeepCopy(), stays: map[direction]string{}}
	var found apicheck.Problems
	found.Subdomain("name", source.Name)
	if pol.live = len(found) == 0; !pol.live {
		pol.name = cmp.Or(slug(source.Name), slug(source.GenerateName), "policy")
		p.warn(o, fmt.Sprintf("no live policy can have the name %q, so none is taken over", source.Name), useState)
	}
	if o.NamespaceOmitted && o.Resource == nil && source.Namespace == "default" {
		p.namespace(source.Namespace).guessed = true
	}
	p.stateTypes(pol)
	for _, d := range directions {
		for _, e := range entriesOf(&pol.spec, d) {
			for _, peer := range e.peers {
				p.maskHostBits(o, peer.IPBlock)
			}
		}
	}
	p.check(o, func(found *apicheck.Problems) { found.NetworkPolicy(&pol.spec) })
	return pol
}

// stateTypes spells out the policy types as the API server defaults them, and drops the rules that
// they make Kubernetes ignore.
func (p *plan) stateTypes(pol *policy) {
	spec := &pol.spec
	if len(spec.PolicyTypes) == 0 {
		if spec.PolicyTypes = []direction{ingress}; len(spec.Egress) > 0 {
			spec.PolicyTypes = append(spec.PolicyTypes, egress)
		}
	}
	spec.PolicyTypes = slices.Compact(spec.PolicyTypes)
	for _, d := range directions {
		if !pol.closes(d) && len(entriesOf(spec, d)) > 0 {
			p.warn(pol.object, fmt.Sprintf("its %s rules are left out: policyTypes lacks %s, so Kubernetes ignores them", lower(d), d), "")
		}
	}
	*spec = only(*spec, spec.PolicyTypes...)
}

// only gives a spec's part for some directions.
func only(spec networkingv1.NetworkPolicySpec, kept ...direction) networkingv1.NetworkPolicySpec {
	if !slices.Contains(kept, ingress) {
		spec.Ingress = nil
	}
	if !slices.Contains(kept, egress) {
		spec.Egress = nil
	}
	spec.PolicyTypes = kept
	return spec
}

// maskHostBits writes 192.0.2.5/24 as 192.0.2.0/24, which is how the API server and the engine read it.
func (p *plan) maskHostBits(o *load.Object, block *networkingv1.IPBlock) {
	if block == nil {
		return
	}
	mask := func(cidr *string) {
		if prefix, err := netip.ParsePrefix(*cidr); err == nil && prefix != prefix.Masked() {
			p.warn(o, fmt.Sprintf("%s has host bits set, and is written as %s", *cidr, prefix.Masked()), "check that the whole network is meant")
			*cidr = prefix.Masked().String()
		}
	}
	mask(&block.CIDR)
	for i := range block.Except {
		mask(&block.Except[i])
	}
}
