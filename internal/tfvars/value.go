package tfvars

import (
	"fmt"
	"math"
	"math/big"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/paddock-cdk/paddock/internal/diag"
)

// Value is a variable or a part of one. Its methods convert it as Terraform would. For a value that is
// missing or of another type, they add to the file's problems and give the zero value.
type Value struct {
	file       *File
	path, name string
	line       int
	value      cty.Value
	// expression is nil within a computed value, whose parts all get its line.
	expression hcl.Expression
	// siblings holds the lines of the names beside this one.
	siblings map[string]int
	// broken marks a value whose problem has been reported.
	broken bool
}

func (v Value) placed(line int) Value {
	v.line = line
	v.file.Places[v.path] = diag.Position{File: v.file.name, Line: line}
	return v
}

func (v Value) fail(summary, fix string) {
	v.file.Problems = append(v.file.Problems, diag.Diagnostic{Position: v.file.Places[v.path], Subject: v.path, Summary: summary, Fix: fix})
}

// Given reports whether the value is there, and is not null.
func (v Value) Given() bool { return v.broken || !v.value.IsNull() }

// present reports a value that is missing.
func (v Value) present() bool {
	if !v.Given() {
		fix, line := misspelling(v.name, v.siblings)
		if _, isNull := v.siblings[v.name]; fix == "" || isNull {
			fix, line = "it is required", v.line
		}
		v.placed(line).fail("it is not set", fix)
	}
	return v.Given() && !v.broken
}

func (v Value) mistyped(want string) {
	kind := "a " + v.value.Type().FriendlyName()
	switch t := v.value.Type(); {
	case t.IsTupleType() || t.IsListType():
		kind = "a list"
	case t.IsObjectType() || t.IsMapType():
		kind = "an object"
	}
	v.fail("it is "+kind, "give "+want)
}

// Text gives a string.
func (v Value) Text() string {
	if !v.present() {
		return ""
	}
	if v.value.Type() != cty.Number || printable(v.value.AsBigFloat()) {
		if text, err := convert.Convert(v.value, cty.String); err == nil {
			return text.AsString()
		}
	}
	v.mistyped("a string, in double quotes")
	return ""
}

// printable is false for a number such as 1e99999999, whose digits would take all the memory.
func printable(number *big.Float) bool {
	exponent := number.MantExp(nil)
	return !number.IsInf() && -1024 < exponent && exponent < 1024
}

// Int gives a whole number.
func (v Value) Int() int {
	if !v.present() {
		return 0
	}
	number, err := convert.Convert(v.value, cty.Number)
	if err != nil {
		v.mistyped("a number, with no unit or separators")
		return 0
	}
	whole, _ := number.AsBigFloat().Int64()
	switch {
	case whole > math.MaxInt32 || whole < math.MinInt32:
		v.fail("the number is too large", "check its unit")
	case !number.AsBigFloat().IsInt():
		v.fail("it is not a whole number", "leave out the fraction")
	default:
		return int(whole)
	}
	return 0
}

// List gives the elements of a list.
func (v Value) List() (elements []Value) {
	if !v.present() {
		return nil
	}
	if t := v.value.Type(); !t.IsTupleType() && !t.IsListType() {
		v.mistyped("a list, in square brackets")
		return nil
	}
	var written []hcl.Expression
	if v.expression != nil {
		written, _ = hcl.ExprList(v.expression)
	}
	for i, value := range v.value.AsValueSlice() {
		element, line := Value{file: v.file, path: fmt.Sprintf("%s[%d]", v.path, i), value: value}, v.line
		if i < len(written) {
			element.expression, line = written[i], written[i].Range().Start.Line
		}
		elements = append(elements, element.placed(line))
	}
	return elements
}

// Field gives an attribute of an object, which may be missing.
func (v Value) Field(name string) Value {
	field := Value{file: v.file, path: v.path + "." + name, name: name, siblings: map[string]int{}, broken: true}
	if !v.present() {
		return field.placed(v.line)
	}
	if t := v.value.Type(); !t.IsObjectType() && !t.IsMapType() {
		v.mistyped("an object, in braces")
		return field.placed(v.line)
	}
	field.value, field.broken = v.value.AsValueMap()[name], false
	var written []hcl.KeyValuePair
	if v.expression != nil {
		written, _ = hcl.ExprMap(v.expression)
	}
	line := v.line
	for _, pair := range written {
		if key, _ := pair.Key.Value(nil); key.Type() == cty.String {
			field.siblings[key.AsString()] = pair.Key.Range().Start.Line
			if key.AsString() == name {
				field.expression, line = pair.Value, pair.Key.Range().Start.Line
			}
		}
	}
	return field.placed(line)
}
