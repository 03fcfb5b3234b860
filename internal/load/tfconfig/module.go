// Package tfconfig evaluates Terraform's JSON syntax as far as is possible without Terraform: with
// HCL's own parser and cty, but with no provider, no state and no access to files or the network.
//
// Two kinds of cty mark travel with values: an unknown carries the reason why it is unknown, and
// whatever was read from a resource carries that resource's address.
package tfconfig

import (
	"iter"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load/document"
)

// Module is a root module: one CDKTF stack, or the .tf.json files of one folder.
type Module struct {
	// Stack is CDKTF's name for the module, or empty.
	Stack string
	// Peers holds the modules whose outputs a terraform_remote_state may read.
	Peers []*Module
	// Calls holds the module blocks, which are not followed.
	Calls []Call
	// Problems grows as the module is read and evaluated.
	Problems diag.List

	// blocks is keyed as references are written: var.x, local.x, TYPE.x, data.TYPE.x, and output.x.
	blocks    map[string]*block
	resources []*block
	providers map[string]*block
	backend   document.JSON
	assigned  map[string]cty.Value
	templates map[string]*template
	budget    budget
}

// Call is a module block.
type Call struct {
	Name     string
	Position diag.Position
}

// block is a declaration, and what is known of its value so far.
type block struct {
	module             *Module
	address, typ, name string
	body               document.JSON
	position           diag.Position

	value     once[cty.Value]
	instances once[expansion]
	// partial caches a resource whose schema Paddock lacks, by the attributes that are read.
	partial map[string]*once[cty.Value]
}

// NewModule makes a module with no files.
func NewModule() *Module {
	return &Module{blocks: map[string]*block{}, providers: map[string]*block{}, assigned: map[string]cty.Value{}, templates: map[string]*template{}}
}

// Add reads the declarations of one file.
func (m *Module) Add(file string, root document.JSON) {
	declare := func(prefix, typ, name string, body document.JSON) *block {
		b := &block{module: m, address: prefix + typ + "." + name, typ: typ, name: name, body: body, position: diag.Position{File: file, Line: body.Line()}}
		if other := m.blocks[b.address]; other != nil {
			b.fail(body, "it is also declared at "+other.position.String(), "remove one; override files are read only through a plan")
		}
		m.blocks[b.address] = b
		return b
	}
	for section, content := range members(root) {
		for label, inner := range members(content) {
			switch section {
			case "variable":
				declare("", "var", label, only(inner))
			case "locals":
				declare("", "local", label, inner)
			case "output":
				declare("", "output", label, only(inner))
			case "module":
				m.Calls = append(m.Calls, Call{label, diag.Position{File: file, Line: inner.Line()}})
			case "resource":
				for name, body := range members(inner) {
					m.resources = append(m.resources, declare("", label, name, only(body)))
				}
			case "data":
				for name, body := range members(inner) {
					declare("data.", label, name, only(body))
				}
			case "provider":
				for body := range bodies(inner) {
					key := strings.TrimSuffix(label+"."+body.Get("alias").Text(), ".")
					m.providers[key] = &block{module: m, address: "provider." + key, body: body, position: diag.Position{File: file, Line: body.Line()}}
				}
			case "terraform":
				if label == "backend" {
					m.backend = only(inner)
				}
			}
		}
	}
	if name := root.Get("//", "metadata", "stackName").Text(); name != "" {
		m.Stack = name
	}
}

// bodies yields a block's bodies, which JSON may give as one object or as an array of them.
func bodies(value document.JSON) iter.Seq[document.JSON] {
	if value.IsArray() {
		return value.Elements()
	}
	return func(yield func(document.JSON) bool) { _ = value.Exists() && yield(value) }
}

func only(value document.JSON) document.JSON {
	for body := range bodies(value) {
		return body
	}
	return document.JSON{}
}

// members yields the members of each body, without comments.
func members(value document.JSON) iter.Seq2[string, document.JSON] {
	return func(yield func(string, document.JSON) bool) {
		for body := range bodies(value) {
			for name, member := range body.Members() {
				if name != "//" && !yield(name, member) {
					return
				}
			}
		}
	}
}

func (b *block) fail(at document.JSON, summary, fix string) {
	b.module.Problems = append(b.module.Problems, diag.Diagnostic{
		Position: diag.Position{File: b.position.File, Line: at.Line()}, Subject: b.address, Summary: summary, Fix: fix,
	})
}

// once is a result that is worked out when first asked for.
type once[T any] struct {
	result        T
	started, done bool
}

// resolve gives the result, or fallback for a block that refers to itself or lies too deep.
func resolve[T any](b *block, o *once[T], fallback T, compute func() T) T {
	switch m := b.module; {
	case o.done:
	case o.started:
		b.fail(b.body, "it depends on itself", "break the cycle")
		return fallback
	case m.budget.depth >= MaxChain:
		m.budget.exceed(b, "references form a chain longer than %d", MaxChain)
		return fallback
	default:
		o.started = true
		m.budget.depth++
		o.result = compute()
		m.budget.depth--
		o.done = true
	}
	return o.result
}
