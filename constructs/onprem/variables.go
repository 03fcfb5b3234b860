package onprem

import (
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/internal/bridge"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

const (
	// holderID is the id of the construct that holds a stack's variables.
	holderID = "@onprem"
	// poolsLocal maps each pool's name to its CIDRs.
	poolsLocal = "paddock_pools"
)

// variables is a description in Terraform variables. A variable belongs to one stack, but a description is
// declared before its stacks, and serves several: so each stack that refers to it gets its own set.
type variables struct {
	host bridge.Host
	// declared holds the paths of the stacks that have the variables.
	declared map[string]bool
	// demands are the validations that follow from the app's Services and rules, by variable.
	demands map[string][]validation
}

func newVariables(host bridge.Host) *variables {
	return &variables{host: host, declared: map[string]bool{}}
}

// reference is a Terraform expression that needs the variables.
type reference struct {
	variables *variables
	source    string
}

// Produce is called by CDKTF for each use of the reference.
func (r *reference) Produce(context cdktf.IResolveContext) any {
	r.variables.declareIn(cdktf.TerraformStack_Of(context.Scope()))
	if bare := context.SuppressBraces(); bare != nil && *bare {
		return r.source
	}
	return "${" + r.source + "}"
}

func (v *variables) refer(source string) cdktf.IResolvable {
	return cdktf.Lazy_AnyValue(&reference{v, source}, nil)
}

func (v *variables) text(name string) string { return *cdktf.Token_AsString(v.refer("var."+name), nil) }

func (v *variables) list(source string) []string {
	return []string{*(*cdktf.Token_AsList(v.refer(source), nil))[0]}
}

func (v *variables) poolCIDRs(name string) []string {
	return v.list("local." + poolsLocal + "[" + tftext.Expression(name) + "]")
}

func (v *variables) description() (d Description) {
	for _, each := range d.texts() {
		*each.value = v.text(each.name)
	}
	d.AdminUserEmails = v.list("var." + adminEmails)
	return d
}

func (v *variables) declareIn(stack cdktf.TerraformStack) {
	path := *stack.Node().Path()
	if v.declared[path] {
		return
	}
	v.declared[path] = true
	if stack.Node().TryFindChild(jsii.String(holderID)) != nil {
		v.host.Errorf("the stack %s has the variables of another cluster; give each its own stack, or describe one with File", path)
		return
	}
	holder := constructs.NewConstruct(stack, jsii.String(holderID))
	declare := func(name, kind, about string, fallback any, checks []validation) {
		if theirs, ok := stack.Node().TryFindChild(&name).(cdktf.TerraformVariable); ok && *theirs.FriendlyUniqueId() == name {
			v.host.Errorf("the stack %s declares the variable %s too; remove that one, and take its value from Description()", path, name)
		}
		var blocks []*cdktf.TerraformVariableValidationConfig
		for _, check := range append(checks, v.demands[name]...) {
			blocks = append(blocks, check.block())
		}
		cdktf.NewTerraformVariable(holder, &name, &cdktf.TerraformVariableConfig{
			Type: &kind, Description: &about, Default: fallback, Nullable: jsii.Bool(false), Validation: &blocks,
		}).OverrideLogicalId(&name)
	}
	var d Description
	for _, each := range d.texts() {
		var fallback any
		if each.fallback != "" {
			fallback = each.fallback
		}
		declare(each.name, "string", each.about, fallback, textValidations(each.name))
	}
	for _, each := range d.numbers() {
		declare(each.name, "number", each.about, each.fallback, numberValidations(each.name))
	}
	declare(adminEmails, "list(string)", "The administrators' e-mail addresses.", nil, emailValidations())
	declare(addressPools, "list(object({ name = string, addresses = list(string) }))",
		"MetalLB's pools. An address is a CIDR (/32 for one) or a hyphenated range.", nil, poolValidations())
	stack.AddOverride(jsii.String("locals."+poolsLocal), "${"+poolCIDRsExpression()+"}")
}
