package tfconfig

import (
	"fmt"
	"maps"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/paddock-cdk/paddock/internal/load/document"
)

// scope is where an expression stands: in a block, and within its count, each and dynamic iterators.
type scope struct {
	*block
	iterators map[string]cty.Value
}

func (s scope) with(name string, attributes map[string]cty.Value) scope {
	iterators := map[string]cty.Value{}
	maps.Copy(iterators, s.iterators)
	iterators[name] = cty.ObjectVal(attributes)
	return scope{s.block, iterators}
}

// evaluate reads a JSON expression, in which every string and every key is a template.
func (s scope) evaluate(source document.JSON) cty.Value {
	if s.iterators != nil && !s.module.budget.spend(s.block, 1) {
		return unknown("past the limits")
	}
	switch {
	case source.IsString():
		return s.template(source.Text(), source)
	case source.IsArray():
		var items []cty.Value
		for element := range source.Elements() {
			items = append(items, s.evaluate(element))
		}
		return cty.TupleVal(items)
	case !source.IsObject():
		return typed(source.Value())
	}
	attributes := map[string]cty.Value{}
	for name, member := range source.Members() {
		marked := s.template(name, member)
		key, _ := marked.UnmarkDeep()
		key, err := convert.Convert(key, cty.String)
		if err != nil || !key.IsKnown() || key.IsNull() {
			return unknown(reasonOf(marked, ReasonApply))
		}
		attributes[key.AsString()] = s.evaluate(member)
	}
	return cty.ObjectVal(attributes)
}

// template never guesses: whatever it cannot work out is unknown.
func (s scope) template(text string, at document.JSON) cty.Value {
	if !strings.Contains(text, "${") && !strings.Contains(text, "%{") {
		return cty.StringVal(text)
	}
	parsed := s.parse(text, at)
	if parsed == nil || !s.module.budget.spend(s.block, 1) {
		return unknown("invalid")
	}
	context := &hcl.EvalContext{Variables: s.variables(parsed.references), Functions: map[string]function.Function{}}
	for _, name := range parsed.functions {
		context.Functions[name] = s.function(name)
	}
	value, problems := parsed.expression.Value(context)
	if !s.module.budget.charge(s.block, value) {
		return unknown("past the limits")
	}
	if problems.HasErrors() {
		return unknown("not computable before the plan (" + strings.ToLower(problems[0].Summary) + ")")
	}
	if bare, _ := value.Unmark(); !bare.IsKnown() && reasonOf(value, "") == "" {
		// Some operations drop the marks of an unknown operand.
		for _, reference := range parsed.references {
			if used, problems := reference.TraverseAbs(context); !problems.HasErrors() && s.module.budget.read(s.block, used) && !used.IsWhollyKnown() {
				return value.Mark(reason(reasonOf(used, ReasonApply)))
			}
		}
		for _, name := range parsed.functions {
			if _, known := functions[name]; !known && !strings.HasPrefix(name, meter) {
				return value.Mark(reason(unevaluated(name)))
			}
		}
	}
	return value
}

// template is a parsed string, with what it needs.
type template struct {
	expression hclsyntax.Expression
	references []hcl.Traversal
	functions  []string
}

// The names of functions that give their argument back, and charge for it. No template can spell them.
const (
	// meter charges for a value that is made.
	meter = "#"
	// operand and branch charge for what an operator and a conditional read.
	operand, branch = "#operand", "#branch"
	// splat charges for a collection's elements, and not for what is within them.
	splat = "#splat"
)

func through(function string, inner hclsyntax.Expression) hclsyntax.Expression {
	if _, literal := inner.(*hclsyntax.LiteralValueExpr); literal && function != meter {
		return inner
	}
	return &hclsyntax.FunctionCallExpr{Name: function, Args: []hclsyntax.Expression{inner}}
}

// takesExpressions reports whether a function evaluates its own arguments.
func takesExpressions(function string) bool { return function == "try" || function == "can" }

func (s scope) parse(text string, at document.JSON) *template {
	if parsed, ok := s.module.templates[text]; ok {
		return parsed
	}
	s.module.templates[text] = nil
	if nestsTooDeep(text) {
		s.fail(at, fmt.Sprintf("an expression nests more than %d deep", document.MaxDepth), "move parts of it into locals")
		return nil
	}
	expression, problems := hclsyntax.ParseTemplate([]byte(text), "", hcl.InitialPos)
	if problems.HasErrors() {
		s.fail(at, "invalid expression: "+strings.ToLower(problems[0].Summary), `terraform validate says more; write "$${" for a literal "${"`)
		return nil
	}
	parsed := &template{expression: expression, references: expression.Variables()}
	_ = hclsyntax.VisitAll(expression, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			parsed.functions = append(parsed.functions, node.Name)
			if !takesExpressions(node.Name) {
				boxArguments(node)
			}
		case *hclsyntax.ForExpr:
			node.CollExpr, node.ValExpr = through(meter, node.CollExpr), through(meter, node.ValExpr)
		case *hclsyntax.ConditionalExpr:
			node.TrueResult, node.FalseResult = through(branch, node.TrueResult), through(branch, node.FalseResult)
		case *hclsyntax.BinaryOpExpr:
			node.LHS, node.RHS = through(operand, node.LHS), through(operand, node.RHS)
		case *hclsyntax.SplatExpr:
			node.Source = through(splat, node.Source)
		case *hclsyntax.LiteralValueExpr:
			if hugeNumber(node.Val) {
				node.Val = unknown("too large a number")
			}
		}
		return nil
	})
	s.module.templates[text] = parsed
	return parsed
}

// function gives a function that keeps to the budget. One that Paddock lacks returns an unknown.
func (s scope) function(name string) function.Function {
	if takesExpressions(name) {
		return functions[name]
	}
	return variadic(func(args []cty.Value) (cty.Value, error) { return s.apply(name, unbox(args)) })
}

func (s scope) apply(name string, args []cty.Value) (cty.Value, error) {
	budget := &s.module.budget
	affordable := func() bool { return budget.scan(s.block, comparisons(name, args)) && budget.read(s.block, args...) }
	switch {
	case (name == operand || name == branch) && affordable(), name == splat && budget.scan(s.block, elements(args[0])):
		return args[0], nil
	case !budget.spend(s.block, growth(name, args)):
		return cty.NilVal, errBudget
	}
	result, answered := shortcut(name, args)
	switch inner, known := functions[name]; {
	case answered:
	case name == meter:
		result = args[0]
	case !known:
		result = unknown(unevaluated(name))
	case !affordable():
		return cty.NilVal, errBudget
	default:
		var err error
		if result, err = call(inner, args); err != nil {
			return cty.NilVal, err
		}
	}
	if !budget.charge(s.block, result) || hugeNumber(result) {
		return cty.NilVal, errBudget
	}
	return result, nil
}

func unevaluated(function string) string {
	return "the result of " + function + "(), which Paddock does not evaluate"
}

// call converts the arguments, as HCL would have done for a direct call.
func call(f function.Function, args []cty.Value) (cty.Value, error) {
	parameters := f.Params()
	converted := make([]cty.Value, len(args))
	for i, arg := range args {
		want := cty.DynamicPseudoType
		if i < len(parameters) {
			want = parameters[i].Type
		} else if rest := f.VarParam(); rest != nil {
			want = rest.Type
		}
		var err error
		if converted[i], err = convert.Convert(arg, want); err != nil {
			return cty.NilVal, err
		}
	}
	return f.Call(converted)
}
