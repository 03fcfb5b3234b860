package tfblock

import (
	"encoding/base64"
	"fmt"
	"reflect"
	"strconv"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Block is the body of a resource. A nested block is a Block, or a []Block where the provider allows
// several. An attribute is a string, int64, bool, []any of those, or map[string]string.
type Block map[string]any

// Child returns the single nested block at a path, making any that is missing.
func (b Block) Child(path ...string) Block {
	for _, name := range path {
		child, ok := b[name].(Block)
		if !ok {
			child = Block{}
			b[name] = child
		}
		b = child
	}
	return b
}

// Children returns the repeated nested blocks of one name.
func (b Block) Children(name string) []Block {
	children, _ := b[name].([]Block)
	return children
}

// Encode gives the block that configures an object. It also gives the path of every field that is set
// and that the provider cannot express, such as spec.template.spec.hostUsers.
func (t *Type) Encode(object Object) (block Block, unsupported []string) {
	var e encoder
	block = e.block(t.mapping(), reflect.ValueOf(object).Elem(), "")
	return block, e.unsupported
}

type encoder struct{ unsupported []string }

func (e *encoder) block(m *mapping, value reflect.Value, path string) Block {
	block := Block{}
	for _, f := range m.fields {
		v := value.FieldByIndex(f.index)
		empty := isEmpty(v)
		switch {
		case f.name == "":
			if !empty {
				e.unsupported = append(e.unsupported, join(path, f.jsonName))
			}
		case f.nested != nil:
			// A required block is written even when empty: an empty podSelector means every pod.
			if !empty || f.block.MinItems > 0 && v.Kind() == reflect.Struct {
				block[f.name] = e.nested(f, v, join(path, f.jsonName))
			}
		case !empty || f.attribute.Required && v.Kind() != reflect.Pointer:
			block[f.name] = encodeAttribute(f, v)
		}
	}
	return block
}

func (e *encoder) nested(f *field, v reflect.Value, path string) any {
	if v.Kind() != reflect.Slice {
		block := e.block(f.nested, reflect.Indirect(v), path)
		if f.block.MaxItems == 1 {
			return block
		}
		return []Block{block}
	}
	blocks := make([]Block, v.Len())
	for i := range blocks {
		blocks[i] = e.block(f.nested, v.Index(i), path+"["+strconv.Itoa(i)+"]")
	}
	return blocks
}

func isEmpty(v reflect.Value) bool {
	if v.Kind() == reflect.Slice || v.Kind() == reflect.Map {
		return v.Len() == 0
	}
	return v.IsZero()
}

func encodeAttribute(f *field, v reflect.Value) any {
	switch v.Kind() {
	case reflect.Map:
		entries := make(map[string]string, v.Len())
		for key, value := range v.Seq2() {
			entries[key.String()] = fmt.Sprint(encodeScalar(f, value))
		}
		return entries
	case reflect.Slice:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = encodeScalar(f, v.Index(i))
		}
		return items
	default:
		return encodeScalar(f, reflect.Indirect(v))
	}
}

func encodeScalar(f *field, v reflect.Value) any {
	switch {
	case v.Kind() == reflect.String:
		return v.String()
	case v.Kind() == reflect.Bool:
		return v.Bool()
	case v.CanInt() && f.attribute.element() == "number":
		return v.Int()
	case v.CanInt() && octal[f.name]:
		return "0" + strconv.FormatInt(v.Int(), 8)
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	}
	switch value := v.Interface().(type) {
	case resource.Quantity:
		// The canonical form, which is what the server stores: any other would plan a change forever.
		return resource.NewDecimalQuantity(*value.AsDec(), value.Format).String()
	case intstr.IntOrString:
		return value.String()
	case []byte:
		return base64.StdEncoding.EncodeToString(value)
	default:
		panic(fmt.Sprintf("no conversion from %s to the attribute %s", v.Type(), f.name))
	}
}
