package kube

import (
	"reflect"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
)

// place is a construct's surroundings, kept in Go because every getter is a round trip to Node.
type place struct {
	self    constructs.Construct
	project *project
	// stack and namespace are the nearest above, or nil.
	stack     *stack
	namespace *Namespace
	path      string
	// below is the path from the namespace, or else from the stack, joined by "-".
	below string
}

// declared is any of Paddock's own constructs.
type declared interface{ base() *object }

// locate finds the surroundings of a scope.
func locate(scope constructs.Construct) place {
	if isNil(scope) {
		panic(callSite().String() + ": the scope is nil; pass a namespace, a stack or a construct within one")
	}
	if ours, ok := scope.(declared); ok {
		return ours.base().place
	}
	// Scopes also gives the real construct behind a struct that merely embeds one.
	scopes := *scope.Node().Scopes()
	here := place{self: scopes[0].(constructs.Construct), project: projectOf(cdktf.App_Of(scopes[0]))}
	for _, next := range scopes[1:] {
		if ours, ok := next.(declared); ok {
			here = ours.base().place
			continue
		}
		if here.stack != nil && here.stack.stray && *cdktf.TerraformStack_IsStack(next) {
			continue // The stand-in is no part of the user's path.
		}
		here = here.child(next.(constructs.Construct), *next.Node().Id())
		if *cdktf.TerraformStack_IsStack(next) {
			here.enterStack(cdktf.TerraformStack_Of(next))
		}
	}
	return here
}

func (p place) child(self constructs.Construct, id string) place {
	p.self = self
	p.path = strings.TrimPrefix(p.path+"/"+id, "/")
	if p.below == "" {
		p.below = id
	} else {
		p.below += "-" + id
	}
	return p
}

func (p *place) enterStack(terraformStack cdktf.TerraformStack) {
	p.stack, p.namespace, p.below = p.project.stackOf(terraformStack, p.path), nil, ""
}

// isNil also sees a nil pointer within an interface.
func isNil(value any) bool {
	v := reflect.ValueOf(value)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}
