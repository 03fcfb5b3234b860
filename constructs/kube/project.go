package kube

import (
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/internal/diag"
)

// internalID is the id of the constructs that Paddock keeps in the app and in each stack.
const internalID = "@paddock"

// project is all that one app has declared. It hangs in the app's tree, so apps share nothing.
type project struct {
	constructs.Construct
	app      cdktf.App
	problems diag.List
	notes    []string

	stacks     []*stack
	namespaces []*Namespace
	rules      []*rule
	// names holds who declared each Kubernetes object.
	names map[objectKey]*object
	// defaultClasses holds each cluster's default IngressClass.
	defaultClasses map[string]*IngressClass
	// replaced holds the live policies that a namespace deletes.
	replaced map[objectKey]*Namespace
	// late holds the work that needs the whole app. It runs once, before rules become policies.
	late []func()
	// outputChecks judge the JSON that was written to a folder.
	outputChecks []func(outdir string) diag.List

	finished bool
	backup   *backup
}

type objectKey struct{ cluster, kind, namespace, name string }

// projectOf finds the app's project, or starts it.
func projectOf(app cdktf.App) *project {
	if found, ok := app.Node().TryFindChild(jsii.String(internalID)).(*project); ok {
		return found
	}
	p := &project{
		app: app, names: map[objectKey]*object{},
		defaultClasses: map[string]*IngressClass{}, replaced: map[objectKey]*Namespace{},
	}
	constructs.NewConstruct_Override(p, app, jsii.String(internalID))
	app.Node().AddValidation(&validation{p.checkOutput})
	return p
}

// Problems gives what has been found so far. jsii accepts only types with an exported method.
func (p *project) Problems() diag.List { return p.problems }

// stackOf finds what Paddock keeps for a stack, or starts it.
func (p *project) stackOf(terraformStack cdktf.TerraformStack, path string) *stack {
	for _, s := range p.stacks {
		if s.path == path || s.terraform == terraformStack {
			return s
		}
	}
	s := newStack(p, terraformStack, path)
	p.stacks = append(p.stacks, s)
	return s
}

// allStacks lists the app's stacks without visiting what they hold.
func allStacks(scope constructs.IConstruct) []cdktf.TerraformStack {
	var stacks []cdktf.TerraformStack
	for _, child := range *scope.Node().Children() {
		if *cdktf.TerraformStack_IsStack(child) {
			stacks = append(stacks, cdktf.TerraformStack_Of(child))
		} else {
			stacks = append(stacks, allStacks(child)...)
		}
	}
	return stacks
}

// validation is a CDKTF validation made from a function.
type validation struct{ check func() diag.List }

// Validate is called by CDKTF.
func (v *validation) Validate() *[]*string {
	messages := []*string{}
	for _, problem := range v.check().Sorted() {
		messages = append(messages, jsii.String(problem.Error()))
	}
	return &messages
}
