package tfconfig

import (
	"reflect"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// cty walks every argument of a call, several times over. A box hides an argument from that walk, so
// that lookup(local.big, each.key) costs no more than local.big[each.key].
var box = cty.Capsule("argument", reflect.TypeFor[cty.Value]())

// boxed is an expression whose value comes in a box.
type boxed struct{ *hclsyntax.ParenthesesExpr }

func (b boxed) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	value, problems := b.Expression.Value(context)
	return cty.CapsuleVal(box, &value), problems
}

func boxArguments(call *hclsyntax.FunctionCallExpr) {
	for i, argument := range call.Args {
		if !call.ExpandFinal || i < len(call.Args)-1 {
			call.Args[i] = boxed{&hclsyntax.ParenthesesExpr{Expression: argument, SrcRange: argument.Range()}}
		}
	}
}

func unbox(args []cty.Value) []cty.Value {
	values := make([]cty.Value, len(args))
	for i, arg := range args {
		if values[i] = arg; arg.Type() == box {
			values[i] = *arg.EncapsulatedValue().(*cty.Value)
		}
	}
	return values
}

// shortcut answers the calls that need not read the whole of their collection.
func shortcut(name string, args []cty.Value) (cty.Value, bool) {
	if len(args) == 0 || !args[0].IsKnown() || args[0].IsNull() {
		return cty.NilVal, false
	}
	collection, marks := args[0].Unmark()
	keyed := collection.Type().IsMapType() || collection.Type().IsObjectType()
	ordered := collection.Type().IsListType() || collection.Type().IsTupleType()
	switch {
	case name == "length" && len(args) == 1 && (keyed || ordered):
		return cty.NumberIntVal(int64(collection.LengthInt())).WithMarks(marks), true
	case name == "lookup" && len(args) > 1 && keyed && !args[1].IsNull():
		value, err := lookup(args)
		return value, err == nil
	case name == "element" && len(args) == 2 && ordered && collection.LengthInt() > 0:
		position, positionMarks := args[1].Unmark()
		position, err := convert.Convert(position, cty.Number)
		if err != nil || !position.IsKnown() || position.IsNull() || !position.AsBigFloat().IsInt() || position.AsBigFloat().Sign() < 0 {
			return cty.NilVal, false
		}
		wrapped := position.Modulo(cty.NumberIntVal(int64(collection.LengthInt())))
		return collection.Index(wrapped).WithMarks(marks, positionMarks), true
	}
	return cty.NilVal, false
}
