package tfconfig

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/paddock-cdk/paddock/internal/load/document"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// Configured is an instance's evaluated arguments.
type Configured struct {
	// Body is decoded JSON that may hold tfblock.Unknown. Each block is a list.
	Body  map[string]any
	Links []Link
	// Strays holds the names that the provider's schema lacks.
	Strays []document.Stray
}

// Link says that an attribute refers to a resource instance.
type Link struct {
	// Path holds names and indexes.
	Path   []any
	Target string
}

// metaArguments belong to Terraform, in any resource.
var metaArguments = []string{"connection", "count", "depends_on", "for_each", "lifecycle", "provider", "provisioner", "timeouts"}

// Configured evaluates an instance: by its schema when tfblock knows the type, and otherwise only the
// arguments manifest and input. What the schema calls sensitive is left out.
func (i Instance) Configured() Configured { return i.instance.configured() }

func (i *instance) configured() Configured {
	return resolve(i.block, &i.result, Configured{}, func() Configured {
		r := &reader{}
		if resourceType, ok := tfblock.Lookup(i.typ); ok {
			r.Body = r.block(i.scope, resourceType.Schema(), i.body, nil)
			return r.Configured
		}
		r.Body = map[string]any{}
		for _, name := range []string{"manifest", "input"} {
			value := i.evaluate(i.body.Get(name))
			r.Body[name] = plain(value, ReasonApply)
			r.linkLeaves(i.module, value, []any{name})
		}
		return r.Configured
	})
}

type reader struct{ Configured }

func (r *reader) block(s scope, schema *tfblock.Schema, source document.JSON, path []any) map[string]any {
	body := map[string]any{}
	if !source.IsObject() && source.Exists() {
		s.fail(source, describe(path)+" must be a block", "write an object, or a dynamic block for a computed list")
	}
	// An unknown dynamic block can be settled only once all its siblings are known.
	doubts := map[string]doubt{}
	add := func(s scope, name string, source document.JSON) {
		items, _ := body[name].([]any)
		if s.iterators == nil || s.module.budget.spend(s.block, 1) {
			body[name] = append(items, r.block(s, schema.Blocks[name].Schema, source, slices.Concat(path, []any{name, len(items)})))
		}
	}
	for name, member := range source.Members() {
		attribute, isAttribute := schema.Attributes[name]
		_, isBlock := schema.Blocks[name]
		switch {
		case name == "//" || attribute.Sensitive || path == nil && slices.Contains(metaArguments, name):
		case isAttribute:
			value := s.evaluate(member)
			body[name] = plain(value, ReasonApply)
			r.link(s.module, value, slices.Concat(path, []any{name}))
		case isBlock:
			for item := range bodies(member) {
				add(s, name, item)
			}
		case name == "dynamic":
			for name, declarations := range members(member) {
				if _, ok := schema.Blocks[name]; !ok {
					r.stray(schema, path, name, declarations)
					continue
				}
				for declaration := range bodies(declarations) {
					if d, ok := s.dynamic(name, declaration, add); !ok {
						doubts[name] = d.join(doubts[name])
					}
				}
			}
		default:
			r.stray(schema, path, name, member)
		}
	}
	for name, d := range doubts {
		items, _ := body[name].([]any)
		body[name] = d.settle(items)
	}
	return body
}

func (r *reader) stray(schema *tfblock.Schema, path []any, name string, at document.JSON) {
	r.Strays = append(r.Strays, document.Stray{
		Place: document.Place{Field: describe(slices.Concat(path, []any{name})), Line: at.Line()},
		Key:   name, Known: slices.Concat(slices.Sorted(maps.Keys(schema.Attributes)), slices.Sorted(maps.Keys(schema.Blocks))),
	})
}

// describe gives the names in a path.
func describe(path []any) string {
	var names []string
	for _, step := range path {
		if name, ok := step.(string); ok {
			names = append(names, name)
		}
	}
	return cmp.Or(strings.Join(names, "."), "the resource")
}

func (r *reader) link(m *Module, value cty.Value, path []any) {
	if !value.ContainsMarked() {
		return
	}
	_, marks := value.UnmarkDeep()
	var targets []string
	for mark := range marks {
		if from, ok := mark.(origin); ok && from.module == m {
			targets = append(targets, from.address)
		}
	}
	slices.Sort(targets)
	for _, target := range targets {
		r.Links = append(r.Links, Link{path, target})
	}
}

// linkLeaves is link for a value with no schema to say where its attributes are.
func (r *reader) linkLeaves(m *Module, value cty.Value, path []any) {
	if value.IsMarked() || !value.IsKnown() || value.IsNull() || !value.CanIterateElements() {
		r.link(m, value, path)
		return
	}
	index := 0
	for key, element := range value.Elements() {
		var step any = index
		if index++; value.Type().IsObjectType() || value.Type().IsMapType() {
			step = key.AsString()
		}
		r.linkLeaves(m, element, slices.Concat(path, []any{step}))
	}
}

// ProviderArgument evaluates one argument of a provider configuration, as Configured would. It also
// gives the expression, by which two unknown values can be told apart.
func (m *Module) ProviderArgument(key, name string) (value any, expression string) {
	b := m.providers[key]
	if b == nil {
		return nil, ""
	}
	source := b.body.Get(name)
	return plain(scope{block: b}.evaluate(source), ReasonApply), bare(source.Text())
}
