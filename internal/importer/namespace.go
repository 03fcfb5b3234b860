package importer

import (
	"fmt"
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/labelset"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/record"
)

// maxOpenSelectors is how many selectors it may take to name the pods that no policy selects. Past it
// the rule that keeps them open is harder to read than the policies.
const maxOpenSelectors = 12

// namespace is one namespace of the source, and what the file declares in it.
type namespace struct {
	name string
	// object is nil when the input does not hold the Namespace.
	object *load.Object
	// guessed says that some policies are here only because they name no namespace.
	guessed   bool
	policies  []*policy
	workloads []*workload

	// closed holds the directions that the namespace's Isolation closes.
	closed map[direction]bool
	// unselected holds, for those, the pods that no policy of the source closed.
	unselected map[direction][]peer
	// egressLeftOpen says that the source's policies close egress only to allow all of it.
	egressLeftOpen bool
	// dns is nil for kube.NoDNS.
	dns   *rule
	rules []*rule
	kept  []*keptPolicy
}

// keptPolicy is a policy, or one direction of it, that stays a NetworkPolicy.
type keptPolicy struct {
	source   *policy
	id, name string
	spec     networkingv1.NetworkPolicySpec
	why      string
	// adopt keeps the live object. Half a policy gets a new one instead: an edit in place could land
	// before the rules that take over the other half.
	adopt bool
}

// isolate decides, for each direction, whether rules can take over from the policies. A rule writes a
// side only in a closed namespace, so where the source leaves some pods open, the namespace is closed
// and one more rule opens those again.
func (p *plan) isolate(n *namespace, keep bool) {
	n.closed, n.unselected = map[direction]bool{}, map[direction][]peer{}
	for _, d := range directions {
		closing := slices.DeleteFunc(slices.Clone(n.policies), func(pol *policy) bool { return !pol.closes(d) })
		stay := func(why string) {
			for _, pol := range closing {
				pol.stays[d] = why
			}
		}
		switch {
		case len(closing) == 0:
		case keep:
			stay("")
		case slices.ContainsFunc(n.policies, isBaseline):
			stay("Paddock's own baseline is live in this namespace, and Isolation would write it a second time.")
		case d == egress && !slices.ContainsFunc(closing, limitsEgress):
			n.egressLeftOpen = true
		case !n.close(d, closing):
			stay(fmt.Sprintf("Rules need the namespace closed for %s, and it would take more than %d selectors to keep open the pods that no policy selects.",
				lower(d), maxOpenSelectors))
		}
	}
	for _, pol := range n.policies {
		n.keepWhatStays(pol)
	}
	if n.guessed {
		p.warnings = append(p.warnings, diag.Diagnostic{
			Summary: "policies that name no namespace are taken to be in default", Fix: "pass --namespace if they are elsewhere",
		})
	}
}

func isBaseline(pol *policy) bool {
	return slices.Contains([]string{"paddock-" + record.BaselineDeny, "paddock-" + record.BaselineDNS}, pol.name) ||
		strings.HasPrefix(pol.name, "paddock-"+record.BaselineReplaced+".")
}

// limitsEgress is false for the egress: [{}] that policies carry as boilerplate. One that says so of
// the whole namespace does it on purpose, and becomes a rule.
func limitsEgress(pol *policy) bool {
	return selectsAll(pol.spec.PodSelector) || !slices.ContainsFunc(entriesOf(&pol.spec, egress), entry.allowsAll)
}

func (n *namespace) close(d direction, closing []*policy) bool {
	selected := make([]labelset.Set, len(closing))
	for i, pol := range closing {
		selected[i] = labelset.Of(pol.spec.PodSelector)
	}
	rest, ok := labelset.Complement(selected, maxOpenSelectors)
	if !ok {
		return false
	}
	n.closed[d] = true
	for _, selector := range rest {
		n.unselected[d] = append(n.unselected[d], podsOf(n.name, selector))
	}
	for _, pol := range closing {
		if d == egress && slices.ContainsFunc(entriesOf(&pol.spec, d), namesPortAtAddress) {
			pol.stays[d] = "It names a port at an address, which a rule refuses: only a pod gives such a name a number."
		}
	}
	return true
}

func namesPortAtAddress(e entry) bool {
	return slices.ContainsFunc(e.ports, isNamed) &&
		slices.ContainsFunc(e.peers, func(peer networkingv1.NetworkPolicyPeer) bool { return peer.IPBlock != nil })
}

func isNamed(port networkingv1.NetworkPolicyPort) bool {
	return port.Port != nil && port.Port.Type == intstr.String
}

func (n *namespace) keepWhatStays(pol *policy) {
	var staying []direction
	var reasons []string
	for _, d := range pol.spec.PolicyTypes {
		if why, stays := pol.stays[d]; stays {
			staying, reasons = append(staying, d), append(reasons, why)
		}
	}
	if len(staying) == 0 {
		return
	}
	kept := &keptPolicy{source: pol, name: pol.name, spec: only(pol.spec, staying...), why: strings.Join(slices.Compact(reasons), " ")}
	if len(staying) == len(pol.spec.PolicyTypes) {
		kept.adopt = pol.live
	} else {
		kept.name = shorten(pol.name) + "-" + lower(staying[0])
		kept.why = fmt.Sprintf("The %s of %s. %s", lower(staying[0]), pol.name, kept.why)
	}
	n.kept = append(n.kept, kept)
}

// replaced gives the live policies that the first apply deletes.
func (n *namespace) replaced() (names []string) {
	for _, pol := range n.policies {
		if pol.live && !slices.ContainsFunc(n.kept, func(k *keptPolicy) bool { return k.source == pol && k.adopt }) {
			names = append(names, pol.name)
		}
	}
	return names
}

// whyNotAdopted says why the Namespace object is left alone, or gives "".
func (n *namespace) whyNotAdopted() string {
	switch {
	case slices.Contains([]string{"default", "kube-system", "kube-public", "kube-node-lease"}, n.name):
		return "it belongs to Kubernetes"
	case n.object == nil:
		return "the input did not hold it"
	case ownerOf(n.object.Value) != "":
		return "it belongs to " + ownerOf(n.object.Value)
	}
	return ""
}
