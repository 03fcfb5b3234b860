package tfconfig

import (
	"encoding/json"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// The reasons that every format shares.
const (
	ReasonApply     = "known only at apply"
	ReasonSensitive = "sensitive"
)

// reason marks an unknown value. It completes "the value is ...".
type reason string

// origin marks a value that was read from a resource instance.
type origin struct {
	module  *Module
	address string
}

func unknown(why string) cty.Value { return cty.DynamicVal.Mark(reason(why)) }

// reasonAmong picks the same one of several reasons every time, and sensitivity above all.
func reasonAmong(marks cty.ValueMarks, fallback string) string {
	var reasons []string
	for mark := range marks {
		if why, ok := mark.(reason); ok {
			reasons = append(reasons, string(why))
		}
	}
	switch {
	case reasons == nil:
		return fallback
	case slices.Contains(reasons, ReasonSensitive):
		return ReasonSensitive
	}
	return slices.Min(reasons)
}

// reasonOf says why a value, or some part of it, is unknown.
func reasonOf(value cty.Value, fallback string) string {
	_, marks := value.UnmarkDeep()
	return reasonAmong(marks, fallback)
}

// plain gives a value as decoded JSON, with tfblock.Unknown for what is unknown.
func plain(value cty.Value, inherited string) any {
	value, marks := value.Unmark()
	why := reasonAmong(marks, inherited)
	switch goType := value.Type(); {
	case !value.IsKnown():
		return tfblock.Unknown{Reason: why}
	case value.IsNull():
		return nil
	case goType == cty.String:
		return value.AsString()
	case goType == cty.Bool:
		return value.True()
	case hugeNumber(value):
		return tfblock.Unknown{Reason: "too large a number"}
	case goType == cty.Number:
		return json.Number(value.AsBigFloat().Text('f', -1))
	case goType.IsObjectType() || goType.IsMapType():
		entries := map[string]any{}
		for key, element := range value.Elements() {
			entries[key.AsString()] = plain(element, why)
		}
		return entries
	}
	items := []any{}
	for _, element := range value.Elements() {
		items = append(items, plain(element, why))
	}
	return items
}

// typed is the inverse of plain.
func typed(value any) cty.Value {
	switch value := value.(type) {
	case tfblock.Unknown:
		return unknown(value.Reason)
	case string:
		return cty.StringVal(value)
	case bool:
		return cty.BoolVal(value)
	case json.Number:
		if number, err := cty.ParseNumberVal(string(value)); err == nil && !hugeNumber(number) {
			return number
		}
		return unknown("too large a number")
	case map[string]any:
		attributes := make(map[string]cty.Value, len(value))
		for name, element := range value {
			attributes[name] = typed(element)
		}
		return cty.ObjectVal(attributes)
	case []any:
		items := make([]cty.Value, len(value))
		for i, element := range value {
			items[i] = typed(element)
		}
		return cty.TupleVal(items)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}
