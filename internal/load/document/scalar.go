package document

import (
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// literal holds the fields in which "{{" can only be a template that nobody rendered.
var literal = map[string]bool{
	"name": true, "namespace": true, "labels": true, "matchLabels": true, "selector": true, "key": true, "values": true,
	"cidr": true, "except": true, "port": true, "protocol": true, "policyTypes": true,
}

// booleans are those of YAML 1.1, which kubectl reads.
var booleans = map[string]bool{"true": true, "yes": true, "y": true, "on": true, "false": false, "no": false, "n": false, "off": false}

// single reports whether a node is a scalar, and objects if it is not.
func (d *Decoder) single(node *yaml.Node) bool {
	if node.Kind != yaml.ScalarNode {
		d.fail(node, "a single value", "quote it if it is text")
		return false
	}
	if strings.Contains(node.Value, "{{") {
		last := len(d.path) - 1
		for d.path[last].index != fieldStep {
			last--
		}
		if literal[d.path[last].name] {
			d.result.Templates = append(d.result.Templates, d.place(node))
		}
	}
	return true
}

func (d *Decoder) scalar(node *yaml.Node, into reflect.Value) {
	switch {
	case !d.single(node):
	case into.Kind() == reflect.String:
		into.SetString(node.Value)
	case into.Kind() == reflect.Bool:
		truth, ok := booleans[strings.ToLower(node.Value)]
		if into.SetBool(truth); !ok {
			d.fail(node, "true or false", "")
		}
	case into.CanInt():
		number, ok := integer(node.Value, into.Type().Bits())
		if into.SetInt(number); !ok {
			d.fail(node, "a whole number of at most "+strconv.Itoa(into.Type().Bits())+" bits", "")
		}
	}
}

// integer also reads 0644, 0x50 and 80.0, as kubectl does.
func integer(text string, bits int) (int64, bool) {
	if number, err := strconv.ParseInt(text, 0, bits); err == nil {
		return number, true
	}
	number, err := strconv.ParseFloat(text, 64)
	return int64(number), err == nil && number == math.Trunc(number) && math.Abs(number) < math.Ldexp(1, bits-1)
}

// special reads the structs that are written as scalars, and reports whether into is one.
func (d *Decoder) special(node *yaml.Node, into reflect.Value) bool {
	switch target := into.Addr().Interface().(type) {
	case *intstr.IntOrString:
		if d.single(node) {
			*target = d.numberOrName(node)
		}
	case *resource.Quantity:
		var err error
		if *target, err = tfblock.ParseQuantity(node.Value); d.single(node) && err != nil {
			d.fail(node, "a quantity", "write it like 500m or 2Gi")
		}
	case *metav1.Time:
		// The server overwrites the times in a manifest, so one that is malformed does no harm.
		target.Time, _ = time.Parse(time.RFC3339, node.Value)
	default:
		return false
	}
	return true
}

func (d *Decoder) numberOrName(node *yaml.Node) intstr.IntOrString {
	if node.Tag == "!!int" || node.Tag == "!!float" {
		number, ok := integer(node.Value, 32)
		if !ok {
			d.fail(node, "a name or a whole number of at most 32 bits", "")
		}
		return intstr.FromInt32(int32(number))
	}
	value := intstr.Parse(node.Value)
	if value.Type == intstr.Int && node.Tag == "!!str" {
		d.result.QuotedPorts = append(d.result.QuotedPorts, d.place(node))
	}
	return value
}

// unknown leaves a place as tfblock.Decode would.
func (d *Decoder) unknown(node *yaml.Node, into reflect.Value) {
	d.result.Gaps = append(d.result.Gaps, tfblock.Gap{Field: d.place(node).Field, Reason: node.Value})
	goType := into.Type()
	if goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	var value reflect.Value
	switch {
	case goType.Kind() == reflect.String:
		value = reflect.ValueOf(tfblock.UnknownText).Convert(goType)
	case goType == reflect.TypeFor[intstr.IntOrString]():
		value = reflect.ValueOf(intstr.FromString(tfblock.UnknownText))
	case goType == reflect.TypeFor[[]string]() && d.UnknownLists:
		value = reflect.ValueOf([]string{tfblock.UnknownText})
	default:
		return
	}
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(goType))
	}
	reflect.Indirect(into).Set(value)
}
