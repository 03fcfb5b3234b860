package kube

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/aws/constructs-go/constructs/v10"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/record"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

// importBlock takes a live object into Terraform's state at a resource's address.
type importBlock struct {
	to *resource
	id string
}

var (
	instanceKey     = regexp.MustCompile(`\[("([^"\\]|\\.)*"|\d+)\]`)
	resourceAddress = regexp.MustCompile(`^(module\.[\pL_][\pL\pN_-]*\.)*[\pL_][\pL\pN_-]*\.[\pL_][\pL\pN_-]*$`)
)

// Forget drops resources or whole modules from the state of the stack around scope, and leaves their
// objects in the cluster, by writing removed blocks. Use it with Adopt or Replaces on a state that knows
// the same objects under other addresses, such as "module.net.kubernetes_network_policy.web". Terraform
// forgets all instances of a resource together, so an instance key is ignored.
func Forget(scope constructs.Construct, addresses ...string) {
	o := &object{place: locate(scope), at: callSite()}
	if o.stack == nil {
		o.errorf("Forget was called outside any stack; pass the stack whose state holds the addresses")
		return
	}
	for _, given := range addresses {
		address := instanceKey.ReplaceAllString(given, "")
		if !resourceAddress.MatchString(address) {
			o.errorf("%q is not the address of a resource or a module; copy it from terraform state list", given)
		}
		o.stack.forgotten = append(o.stack.forgotten, address)
	}
}

// replace has Terraform delete a live policy, and only once the stack's own exist. Terraform deletes
// only what it manages, so the policy is imported at the address of one that selects no pod. The names
// differ, which makes that a replacement, and the barrier holds back its second half.
func (n *Namespace) replace(old string) {
	n.check(func(p *apicheck.Problems) { p.Within("Replaces", func() { p.Name("NetworkPolicy", old) }) })
	n.project.replaced[objectKey{n.location.Name, "NetworkPolicy", n.name, old}] = n
	r := n.baselinePolicy(shorten(record.BaselineReplaced+"."+old, 240), record.BaselineReplaced, networkingv1.NetworkPolicySpec{
		PodSelector: metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
			{Key: record.Prefix + "matches", Operator: metav1.LabelSelectorOpExists},
			{Key: record.Prefix + "matches", Operator: metav1.LabelSelectorOpDoesNotExist},
		}},
		PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress},
	})
	n.stack.imports = append(n.stack.imports, importBlock{to: r, id: n.name + "/" + old})
}

// checkReplaced finds policies that are both declared and to be deleted.
func (p *project) checkReplaced() {
	for key, n := range p.replaced {
		if other := p.names[key]; other != nil {
			other.errorf("its policy %q is also in Replaces of %s, which deletes it; give it another name, or Adopt it instead", key.name, n.path)
		}
	}
}

// removals gives the forgotten addresses, without those that the stack still declares: an object that
// keeps its address stays in the state as it is.
func (s *stack) removals() []string {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(s.forgotten))), func(address string) bool {
		return slices.ContainsFunc(s.resources, func(r *resource) bool { return r.address() == address })
	})
}

// adoptions writes the import and removed blocks. CDKTF's ImportFrom would run terraform at synth,
// once for each resource.
func (s *stack) adoptions() {
	slices.SortFunc(s.imports, func(a, b importBlock) int { return cmp.Compare(a.to.address(), b.to.address()) })
	var imports, removals []any
	for _, i := range s.imports {
		imports = append(imports, map[string]any{"to": i.to.address(), "id": tftext.Escape(i.id)})
	}
	for _, address := range s.removals() {
		removals = append(removals, map[string]any{"from": address, "lifecycle": map[string]any{"destroy": false}})
	}
	if imports != nil {
		s.fragment["import"] = imports
	}
	if removals != nil {
		s.fragment["removed"] = removals
	}
}
