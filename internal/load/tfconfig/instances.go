package tfconfig

import (
	"cmp"
	"iter"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/paddock-cdk/paddock/internal/diag"
)

// Instance is an instance of a managed resource.
type Instance struct {
	// Key is [0], ["a"], or empty.
	Type, Name, Key string
	// Doubt says why the instances cannot be counted. This one then stands for them all.
	Doubt string
	// Provider is the key of its provider configuration, such as "kubernetes.east".
	Provider  string
	DependsOn []string
	Position  diag.Position

	instance *instance
}

// Instances yields the instances of every managed resource, in the order of the files.
func (m *Module) Instances() iter.Seq[Instance] {
	return func(yield func(Instance) bool) {
		for _, b := range m.resources {
			provider, _, _ := strings.Cut(b.typ, "_")
			result := Instance{Type: b.typ, Name: b.name, Provider: cmp.Or(bare(b.body.Get("provider").Text()), provider), Position: b.position}
			for _, address := range b.body.Get("depends_on").Texts() {
				address, _, _ = strings.Cut(bare(address), "[")
				result.DependsOn = append(result.DependsOn, address)
			}
			expanded := b.expand()
			if expanded.unknown != "" {
				result.Doubt = "its " + expanded.argument + " is " + expanded.unknown
			}
			for _, i := range expanded.instances {
				if result.Key, result.instance = i.key, i; !yield(result) {
					return
				}
			}
		}
	}
}

// bare takes the "${" and "}" off an address, which CDKTF sometimes writes.
func bare(address string) string { return strings.TrimSuffix(strings.TrimPrefix(address, "${"), "}") }

// Key spells a for_each key as it stands in an address.
func Key(name string) string {
	return "[" + string(hclwrite.TokensForValue(cty.StringVal(name)).Bytes()) + "]"
}

type instance struct {
	scope
	key, name string
	result    once[Configured]
}

type expansion struct {
	// argument is "count", "for_each" or empty.
	argument  string
	instances []*instance
	// unknown is why the argument is.
	unknown string
}

func (b *block) expand() expansion {
	return resolve(b, &b.instances, expansion{unknown: ReasonApply}, func() expansion {
		s := scope{block: b}
		if count := b.body.Get("count"); count.Exists() {
			return s.count(s.evaluate(count))
		}
		if collection := b.body.Get("for_each"); collection.Exists() {
			return s.forEach(s.evaluate(collection))
		}
		return expansion{instances: []*instance{{scope: s}}}
	})
}

func (s scope) count(marked cty.Value) expansion {
	e := expansion{argument: "count"}
	value, _ := marked.UnmarkDeep()
	if !value.IsKnown() {
		e.unknown = reasonOf(marked, ReasonApply)
		e.instances = []*instance{{scope: s.with("count", map[string]cty.Value{"index": unknown(e.unknown)})}}
		return e
	}
	value, err := convert.Convert(value, cty.Number)
	if err != nil || value.IsNull() || !value.AsBigFloat().IsInt() || value.AsBigFloat().Sign() < 0 {
		s.fail(s.body.Get("count"), "count must be a whole number, zero or more", "")
		return e
	}
	count, _ := value.AsBigFloat().Int64()
	if !s.allows(count) {
		return e
	}
	for index := range count {
		e.instances = append(e.instances, &instance{
			scope: s.with("count", map[string]cty.Value{"index": cty.NumberIntVal(index)}), key: "[" + strconv.FormatInt(index, 10) + "]",
		})
	}
	return e
}

func (s scope) forEach(marked cty.Value) expansion {
	e := expansion{argument: "for_each"}
	collection, marks := marked.Unmark()
	keyed := collection.Type().IsMapType() || collection.Type().IsObjectType()
	if !collection.IsKnown() || !keyed && !collection.IsWhollyKnown() {
		e.unknown = reasonOf(marked, ReasonApply)
		e.instances = []*instance{{scope: s.with("each", unknownElement(e.unknown))}}
		return e
	}
	invalid := func() expansion {
		s.fail(s.body.Get("for_each"), "for_each must be a map, or a set of strings", "")
		return expansion{argument: "for_each"}
	}
	if collection.IsNull() || !collection.CanIterateElements() {
		return invalid()
	}
	if !s.allows(int64(collection.LengthInt())) {
		return e
	}
	seen := map[string]bool{}
	for key, value := range collection.Elements() {
		if !keyed {
			key, _ = value.Unmark()
		}
		if key.Type() != cty.String || key.IsNull() {
			return invalid()
		}
		if name := key.AsString(); !seen[name] {
			seen[name] = true
			each := s.with("each", map[string]cty.Value{"key": key, "value": value.WithMarks(marks)})
			e.instances = append(e.instances, &instance{scope: each, key: Key(name), name: name})
		}
	}
	return e
}

func unknownElement(why string) map[string]cty.Value {
	return map[string]cty.Value{"key": unknown(why), "value": unknown(why)}
}

// instanceCost is what an instance weighs in values, before any of its own.
const instanceCost = 10

func (s scope) allows(instances int64) bool {
	if instances > MaxInstances {
		s.module.budget.exceed(s.block, "it has more than %d instances", MaxInstances)
		return false
	}
	return s.module.budget.spend(s.block, int(instances)*instanceCost)
}
