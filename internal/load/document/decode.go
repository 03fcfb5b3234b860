package document

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// Decoder fills structs from nodes, by their json tags. The zero value works, and can be used again.
type Decoder struct {
	// Skip names top-level fields that are not read.
	Skip []string
	// UnknownLists gives an unknown list of strings the one element tfblock.UnknownText.
	UnknownLists bool

	result Result
	path   []step
}

// Result is what a Decoder has to say besides the value.
type Result struct {
	// Errors holds the values that have the wrong type.
	Errors []*Error
	// Gaps holds the unknown values of FromValue, with Field and Reason set.
	Gaps []tfblock.Gap
	// Strays holds the keys that name no field.
	Strays []Stray
	// Repeats holds the fields that are given twice. The last one counts.
	Repeats []Place
	// QuotedPorts holds the numbers in quotes where a number or a name may stand. They count as numbers.
	QuotedPorts []Place
	// Templates holds the names, labels and addresses that contain "{{".
	Templates []Place
}

// Place is a field, such as spec.ingress[0].from, and its line.
type Place struct {
	Field string
	Line  int
}

// Stray is a key that names no field, and the fields that there are.
type Stray struct {
	Place
	Key   string
	Known []string
}

// step is a field's name, a map's key, or a list's index.
type step struct {
	name  string
	index int
}

const (
	fieldStep = -1
	keyStep   = -2
)

// Decode fills the struct that into points to.
func (d *Decoder) Decode(node *yaml.Node, into any) Result {
	d.result, d.path = Result{}, d.path[:0]
	d.value(node, reflect.ValueOf(into).Elem())
	return d.result
}

func (d *Decoder) place(node *yaml.Node) Place {
	var field strings.Builder
	for _, s := range d.path {
		switch s.index {
		case fieldStep:
			field.WriteString("." + s.name)
		case keyStep:
			field.WriteString("[" + s.name + "]")
		default:
			field.WriteString("[" + strconv.Itoa(s.index) + "]")
		}
	}
	return Place{strings.TrimPrefix(field.String(), "."), node.Line}
}

func (d *Decoder) fail(node *yaml.Node, want, fix string) {
	d.result.Errors = append(d.result.Errors, &Error{node.Line, d.place(node).Field + " must be " + want, fix})
}

func (d *Decoder) within(s step, node *yaml.Node, into reflect.Value) {
	d.path = append(d.path, s)
	d.value(node, into)
	d.path = d.path[:len(d.path)-1]
}

func (d *Decoder) value(node *yaml.Node, into reflect.Value) {
	if node = Resolve(node); IsNull(node) {
		return
	}
	if node.Kind == unknownNode {
		d.unknown(node, into)
		return
	}
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	switch into.Kind() {
	case reflect.Struct:
		if !d.special(node, into) {
			d.fields(node, into)
		}
	case reflect.Map:
		d.entries(node, into)
	case reflect.Slice:
		d.items(node, into)
	default:
		d.scalar(node, into)
	}
}

func (d *Decoder) fields(node *yaml.Node, into reflect.Value) {
	if node.Kind != yaml.MappingNode {
		d.fail(node, "a mapping", mappingFix(node))
		return
	}
	layout, pairs := layoutOf(into.Type()), Pairs(node)
	var seen uint64
	for i := 0; i < len(pairs); i += 2 {
		key := Resolve(pairs[i])
		if len(d.path) == 0 && slices.Contains(d.Skip, key.Value) || key.Value == "managedFields" {
			continue
		}
		d.path = append(d.path, step{key.Value, fieldStep})
		if f, ok := layout.fields[key.Value]; !ok {
			d.stray(key, layout)
		} else {
			target := into.FieldByIndex(f.index)
			if seen&f.bit != 0 {
				d.result.Repeats = append(d.result.Repeats, d.place(key))
				target.SetZero()
			}
			seen |= f.bit
			d.value(pairs[i+1], target)
		}
		d.path = d.path[:len(d.path)-1]
	}
}

func (d *Decoder) stray(key *yaml.Node, layout *layout) {
	if key.Kind == yaml.ScalarNode {
		d.result.Strays = append(d.result.Strays, Stray{d.place(key), key.Value, layout.names})
	} else {
		d.result.Templates = append(d.result.Templates, d.place(key)) // YAML reads {{ x }} as a key that is a mapping.
	}
}

func mappingFix(node *yaml.Node) string {
	if node.Kind == yaml.SequenceNode {
		return `remove the "-" before its keys`
	}
	return `write its keys as "key: value", or {} for none`
}

func (d *Decoder) entries(node *yaml.Node, into reflect.Value) {
	if node.Kind != yaml.MappingNode {
		d.fail(node, "a mapping", mappingFix(node))
		return
	}
	pairs := Pairs(node)
	into.Set(reflect.MakeMapWithSize(into.Type(), len(pairs)/2))
	key, value := reflect.New(into.Type().Key()).Elem(), reflect.New(into.Type().Elem()).Elem()
	for i := 0; i < len(pairs); i += 2 {
		name := Resolve(pairs[i])
		if name.Kind != yaml.ScalarNode {
			d.stray(name, nil)
			continue
		}
		key.SetString(name.Value)
		value.SetZero()
		d.within(step{name.Value, keyStep}, pairs[i+1], value)
		into.SetMapIndex(key, value)
	}
}

func (d *Decoder) items(node *yaml.Node, into reflect.Value) {
	if into.Type().Elem().Kind() == reflect.Uint8 {
		return // Binary data says nothing about who reaches whom.
	}
	if node.Kind != yaml.SequenceNode {
		d.fail(node, "a list", `start each item with "- "`)
		return
	}
	into.Grow(len(node.Content))
	into.SetLen(len(node.Content))
	for i, item := range node.Content {
		d.within(step{index: i}, item, into.Index(i))
	}
}

// layout finds a struct's fields by their names in JSON.
type layout struct {
	fields map[string]structField
	names  []string
}

type structField struct {
	index []int
	// bit tells the field from the others. No type of k8s.io/api has more than 64.
	bit uint64
}

var layouts sync.Map

func layoutOf(goType reflect.Type) *layout {
	if known, ok := layouts.Load(goType); ok {
		return known.(*layout)
	}
	l := &layout{fields: map[string]structField{}}
	l.add(goType, nil)
	l.names = slices.Sorted(maps.Keys(l.fields))
	layouts.Store(goType, l)
	return l
}

func (l *layout) add(goType reflect.Type, prefix []int) {
	for f := range goType.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		index := slices.Concat(prefix, f.Index)
		if name == "" && f.Anonymous {
			l.add(f.Type, index)
		} else if name != "" && name != "-" {
			l.fields[name] = structField{index, 1 << len(l.fields)}
		}
	}
}
