package tfconfig

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load/document"
)

func (b *block) variable() cty.Value {
	fields := b.body.Fields()
	value, assigned := b.module.assigned[b.name]
	fallback, hasDefault := fields["default"]
	switch {
	case fields["sensitive"].IsTrue() || fields["ephemeral"].IsTrue():
		value = unknown(ReasonSensitive)
	case assigned:
	case hasDefault:
		value = typed(fallback.Value()) // Not a template, unlike other arguments.
	default:
		value = unknown("taken from " + b.address + ", which has no default")
	}
	constraint := fields["type"].Text()
	if constraint == "" || nestsTooDeep("${"+constraint+"}") {
		return value
	}
	expression, problems := hclsyntax.ParseExpression([]byte(constraint), "", hcl.InitialPos)
	if problems.HasErrors() {
		return value
	}
	want, defaults, problems := typeexpr.TypeConstraintWithDefaults(expression)
	if problems.HasErrors() {
		return value
	}
	if defaults != nil && !value.IsNull() {
		value = defaults.Apply(value)
	}
	converted, err := convert.Convert(value, want)
	if err != nil {
		return unknown("taken from " + b.address + ", whose value does not fit its type")
	}
	return converted
}

// Assign reads a .tfvars or .tfvars.json file, whose values replace defaults and earlier assignments.
func (m *Module) Assign(file string, text []byte) {
	fail := func(line int, summary string) {
		m.Problems = append(m.Problems, diag.Diagnostic{Position: diag.Position{File: file, Line: line}, Summary: summary, Fix: "terraform validate says more"})
	}
	if strings.HasSuffix(file, ".json") {
		values, err := document.ParseJSON(text)
		if err != nil {
			fail(err.Line, err.Summary)
		}
		for _, root := range values {
			for name, value := range root.Members() {
				m.assigned[name] = typed(value.Value())
			}
		}
		return
	}
	if nestsTooDeep("${" + string(text) + "}") {
		fail(0, "values nest too deep")
		return
	}
	parsed, problems := hclsyntax.ParseConfig(text, file, hcl.InitialPos)
	if problems.HasErrors() {
		fail(problems[0].Subject.Start.Line, "invalid variables: "+strings.ToLower(problems[0].Summary))
		return
	}
	for name, attribute := range parsed.Body.(*hclsyntax.Body).Attributes {
		value, problems := attribute.Expr.Value(nil)
		if problems.HasErrors() {
			fail(attribute.SrcRange.Start.Line, "invalid variables: "+strings.ToLower(problems[0].Summary))
			continue
		}
		m.assigned[name] = value
	}
}
