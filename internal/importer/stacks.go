package importer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load"
)

// stack is a Terraform stack to declare. Objects that share a state go on sharing one.
type stack struct {
	id string
	// input is the Terraform project that the stack takes over, or nil.
	input      *load.Input
	namespaces []*namespace
	classes    []*load.Object
	// taken holds the old addresses of what the file declares, and others those of all else in the state.
	taken, others []string
}

func (p *plan) makeStacks() {
	ids := names{}
	stackFor := func(input *load.Input) *stack {
		if i := slices.IndexFunc(p.stacks, func(s *stack) bool { return input != nil && s.input == input }); i >= 0 {
			return p.stacks[i]
		}
		p.stacks = append(p.stacks, &stack{input: input})
		return p.stacks[len(p.stacks)-1]
	}
	for _, n := range p.namespaces {
		s := stackFor(p.stateOf(n))
		s.namespaces = append(s.namespaces, n)
	}
	var loose *stack
	if len(p.stacks) == 1 {
		loose = p.stacks[0]
	}
	for _, class := range p.classes {
		s := loose
		if class.Resource != nil {
			s = stackFor(class.Input)
		} else if s == nil {
			loose = stackFor(nil)
			s = loose
		}
		s.classes = append(s.classes, class)
	}
	for _, s := range p.stacks {
		s.id = ids.take(s.name(), "-")
		if s.input != nil {
			p.forget(s)
		}
	}
}

var stackID = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

// name keeps that of a CDKTF stack, from which its default state file is named.
func (s *stack) name() string {
	switch {
	case s.input != nil && stackID.MatchString(s.input.Stack):
		return s.input.Stack
	case len(s.namespaces) == 1:
		return s.namespaces[0].name
	case len(s.namespaces) == 0:
		return "ingress-classes"
	}
	return "network"
}

// objects gives what the file takes over in a namespace.
func (n *namespace) objects() (objects []*load.Object) {
	if n.object != nil {
		objects = append(objects, n.object)
	}
	for _, pol := range n.policies {
		objects = append(objects, pol.object)
	}
	return objects
}

// stateOf gives the Terraform project that holds a namespace's objects, or nil.
func (p *plan) stateOf(n *namespace) (input *load.Input) {
	for _, o := range n.objects() {
		if o.Resource == nil {
			continue
		}
		if input != nil && o.Input != input {
			p.refuse(o, fmt.Sprintf("%s also holds part of the namespace %s, and one stack cannot take over two states", input.File, n.name),
				"import the state that holds its policies on its own")
			break
		}
		input = o.Input
	}
	return input
}

// forget lists every resource of the old state. Terraform would destroy any that was left out.
func (p *plan) forget(s *stack) {
	objects := slices.Clone(s.classes)
	for _, n := range s.namespaces {
		objects = append(objects, n.objects()...)
	}
	taken := map[*load.Resource]bool{}
	for _, o := range objects {
		if o.Resource == nil {
			continue
		}
		taken[o.Resource] = true
		if actions := o.Resource.Actions; slices.Contains(actions, "create") || slices.Contains(actions, "update") {
			p.warn(o, "the plan changes it, so the live object is not as imported", "apply the plan first")
		}
	}
	for _, r := range s.input.Resources {
		switch address := withoutKeys(r.Address); {
		case strings.HasPrefix(address, "terraform_data.paddock_"):
			// The new stack has these too.
		case taken[r]:
			s.taken = append(s.taken, address)
		default:
			s.others = append(s.others, address)
		}
	}
	slices.Sort(s.taken)
	slices.Sort(s.others)
	s.taken, s.others = slices.Compact(s.taken), slices.Compact(s.others)
	p.checkAddresses(s)

	at := diag.Position{File: s.input.File}
	if len(s.others) > 0 {
		p.warnings = append(p.warnings, diag.Diagnostic{
			Position: at, Summary: "the state also holds " + list(s.others) + ", which the stack leaves running and stops managing",
			Fix: "to go on managing them, keep the old project and give the stack a state of its own",
		})
	}
	if s.input.Format == load.FormatConfiguration {
		p.warnings = append(p.warnings, diag.Diagnostic{
			Position: at, Summary: "a configuration may not show all that its state holds, and the stack would destroy the rest",
			Fix: "import the state, or read the first plan closely",
		})
	}
}

var instanceKey = regexp.MustCompile(`\[("([^"\\]|\\.)*"|\d+)\]`)

func withoutKeys(address string) string { return instanceKey.ReplaceAllString(address, "") }

var resourceTypes = map[string]string{
	"Namespace": "kubernetes_namespace_v1", "NetworkPolicy": "kubernetes_network_policy_v1", "IngressClass": "kubernetes_ingress_class_v1",
}

// addressOf gives the Terraform address that package kube gives an object.
func addressOf(kind, namespace, name string) string {
	id := strings.ReplaceAll(strings.TrimPrefix(namespace+"_"+name, "_"), ".", "_")
	if id[0] <= '9' {
		id = "_" + id
	}
	return resourceTypes[kind] + "." + id
}

// checkAddresses refuses a state that holds one object where another is to go. Terraform would skip the
// import, and replace the one with the other.
func (p *plan) checkAddresses(s *stack) {
	held := map[string]*load.Resource{}
	for _, r := range s.input.Resources {
		held[withoutKeys(r.Address)] = r
	}
	check := func(o *load.Object, address string, adopted bool) {
		if r := held[address]; r != nil && (!adopted || r != o.Resource || r.Key != "") {
			p.refuse(o, "the stack needs the address "+address+", where the state holds something else",
				"give that resource another name with terraform state mv, and import again")
		}
	}
	for _, class := range s.classes {
		check(class, addressOf(class.Kind, "", class.Value.GetName()), true)
	}
	for _, n := range s.namespaces {
		if n.whyNotAdopted() == "" {
			check(n.object, addressOf("Namespace", "", n.name), true)
		}
		for _, kept := range n.kept {
			check(kept.source.object, addressOf("NetworkPolicy", n.name, kept.name), kept.adopt)
		}
	}
}

// list joins items for a message, and counts those past the first few.
func list(items []string) string {
	const shown = 3
	if len(items) > shown+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
	}
	return strings.Join(items, ", ")
}
