package tfblock

import (
	"encoding/base64"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Unknown stands in Decode's input for any attribute, element, block or list of blocks whose value
// cannot be read.
type Unknown struct {
	// Reason completes "the value is ...", as in "known only at apply".
	Reason string
}

// UnknownText is what Decode puts in a string whose value is Unknown. No real value equals it.
const UnknownText = "\x00unknown"

// Gap is a place in a decoded object whose value is Unknown. The object holds UnknownText there if
// the place is a string, and the zero value otherwise, which must not be read as "empty".
type Gap struct {
	// Field is the place in Kubernetes' words: spec.ingress[0].from[1].ipBlock.cidr.
	Field string
	// Attribute is the place in the provider's words: spec.ingress[0].from[1].ip_block.cidr.
	Attribute string
	Reason    string
}

// Decoded is the result of Decode.
type Decoded struct {
	Object Object
	Gaps   []Gap
	// Foreign holds the paths of names that the schema lacks: misspellings, Terraform's own arguments,
	// or the additions of a later provider.
	Foreign []string
	// Dropped holds the paths of match_expressions that the provider does not send, because the first
	// of them is empty.
	Dropped []string
}

// zeroMeansUnset holds the numbers that plans and state give as 0 when they were left out.
var zeroMeansUnset = map[string]bool{
	"active_deadline_seconds": true, "average_utilization": true, "end_port": true, "min_domains": true,
}

// Decode reads a resource's body, as Encode, a configuration, a plan or a state gives it: a nested
// block may be an object or a list of them, and a number may be a string.
func (t *Type) Decode(body map[string]any) (Decoded, error) {
	value := reflect.New(t.goType)
	d := decoder{Decoded: Decoded{Object: value.Interface().(Object)}}
	d.Object.GetObjectKind().SetGroupVersionKind(t.Kind)
	d.block(t.mapping(), body, value.Elem(), place{})
	return d.Decoded, d.err
}

type decoder struct {
	Decoded
	err error
}

type place struct{ field, attribute string }

func (p place) child(f *field) place {
	return place{join(p.field, f.jsonName), join(p.attribute, f.name)}
}

func (p place) at(key string) place {
	return place{p.field + "[" + key + "]", p.attribute + "[" + key + "]"}
}

// fail leaves the value out of the message: it may be a secret.
func (d *decoder) fail(at place, want string) {
	if d.err == nil {
		d.err = fmt.Errorf("%s must be %s", at.attribute, want)
	}
}

func (d *decoder) unknown(raw any, at place) bool {
	unknown, ok := raw.(Unknown)
	if ok {
		d.Gaps = append(d.Gaps, Gap{at.field, at.attribute, unknown.Reason})
	}
	return ok
}

func (d *decoder) block(m *mapping, raw any, into reflect.Value, at place) {
	if raw == nil || d.unknown(raw, at) {
		return
	}
	body, ok := asMap(raw)
	if !ok {
		d.fail(at, "a block")
		return
	}
	for _, name := range slices.Sorted(maps.Keys(body)) {
		f := m.byName[name]
		switch {
		case f == nil:
			_, attribute := m.schema.Attributes[name]
			if _, block := m.schema.Blocks[name]; !attribute && !block {
				d.Foreign = append(d.Foreign, join(at.attribute, name))
			}
		case body[name] == nil:
		case f.nested != nil:
			d.nested(f, body[name], into.FieldByIndex(f.index), at.child(f))
		default:
			d.attribute(f, body[name], into.FieldByIndex(f.index), at.child(f))
		}
	}
}

func (d *decoder) nested(f *field, raw any, into reflect.Value, at place) {
	if d.unknown(raw, at) {
		return
	}
	items, ok := asList(raw)
	if !ok {
		items = []any{raw}
	}
	switch {
	case len(items) == 0:
	case f.name == "match_expressions" && isBlank(items[0]):
		if len(items) > 1 {
			d.Dropped = append(d.Dropped, at.attribute)
		}
	case into.Kind() == reflect.Slice:
		into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
		for i, item := range items {
			d.block(f.nested, item, into.Index(i), at.at(strconv.Itoa(i)))
		}
	default:
		d.block(f.nested, items[0], allocate(into), at)
	}
}

func (d *decoder) attribute(f *field, raw any, into reflect.Value, at place) {
	switch kind := into.Kind(); {
	case kind != reflect.Map && kind != reflect.Slice:
		if raw != "" && (!zeroMeansUnset[f.name] || asText(raw) != "0") {
			d.scalar(f, raw, into, at)
		}
	case d.unknown(raw, at):
	case kind == reflect.Map:
		d.entries(f, raw, into, at)
	default:
		items, ok := asList(raw)
		if !ok {
			d.fail(at, "a list")
		}
		for i, item := range items {
			into.Set(reflect.Append(into, reflect.Zero(into.Type().Elem())))
			d.scalar(f, item, into.Index(i), at.at(strconv.Itoa(i)))
		}
	}
}

func (d *decoder) entries(f *field, raw any, into reflect.Value, at place) {
	entries, ok := asMap(raw)
	if !ok {
		d.fail(at, "a map")
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if entries[key] == nil {
			continue
		}
		if into.IsNil() {
			into.Set(reflect.MakeMap(into.Type()))
		}
		value := reflect.New(into.Type().Elem()).Elem()
		d.scalar(f, entries[key], value, at.at(key))
		into.SetMapIndex(reflect.ValueOf(key).Convert(into.Type().Key()), value)
	}
}

func (d *decoder) scalar(f *field, raw any, into reflect.Value, at place) {
	text := asText(raw)
	if d.unknown(raw, at) {
		if goType := elementType(into.Type()); goType.Kind() != reflect.String && goType != reflect.TypeFor[intstr.IntOrString]() {
			return
		}
		text = UnknownText
	} else if kind := reflect.ValueOf(raw).Kind(); kind == reflect.Map || kind == reflect.Slice {
		d.fail(at, "a single value")
		return
	}
	if want := parseScalar(f, text, allocate(into)); want != "" {
		d.fail(at, want)
	}
}

// parseScalar sets into from text, or says what text should have been.
func parseScalar(f *field, text string, into reflect.Value) (want string) {
	var err error
	switch target := into.Addr().Interface().(type) {
	case *intstr.IntOrString:
		*target = intstr.Parse(text)
	case *resource.Quantity:
		*target, err = ParseQuantity(text)
		want = "a quantity"
	case *[]byte:
		*target, err = base64.StdEncoding.DecodeString(text)
		want = "base64"
	default:
		switch {
		case into.CanInt():
			base := 10
			if octal[f.name] {
				base = 8
			}
			var number int64
			number, err = strconv.ParseInt(text, base, into.Type().Bits())
			into.SetInt(number)
			want = "a whole number"
		case into.Kind() == reflect.Bool:
			var truth bool
			truth, err = strconv.ParseBool(text)
			into.SetBool(truth)
			want = "true or false"
		default:
			into.SetString(text)
		}
	}
	if err == nil {
		return ""
	}
	return want
}
