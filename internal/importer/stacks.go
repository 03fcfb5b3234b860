package importer

import (
	"fmt"
	"regexp"
	"slices"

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
	// aliases holds those of the Kubernetes provider that the state refers to.
	aliases names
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
