package tfconfig

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// variables gives the part of the module that some references need, and evaluates no more.
func (s scope) variables(references []hcl.Traversal) map[string]cty.Value {
	// For each address, the attributes read from it; "" stands for the whole.
	wanted := map[string][]string{}
	root := map[string]any{}
	for _, reference := range references {
		if value, ok := s.iterators[reference.RootName()]; ok {
			root[reference.RootName()] = value
		} else if address, attribute := split(reference); address != "" {
			wanted[address] = append(wanted[address], attribute)
		}
	}
	for address, attributes := range wanted {
		names, parent := strings.Split(address, "."), root
		for _, name := range names[:len(names)-1] {
			child, ok := parent[name].(map[string]any)
			if !ok {
				child = map[string]any{}
				parent[name] = child
			}
			parent = child
		}
		value := s.module.lookup(address, attributes)
		// Text is copied wherever it is used, so a template pays for it before it grows.
		if bare, _ := value.Unmark(); bare.Type() == cty.String {
			for range attributes {
				if !s.module.budget.charge(s.block, value) {
					value = unknown("past the limits")
				}
			}
		}
		parent[names[len(names)-1]] = value
	}
	return objects(root)
}

func objects(tree map[string]any) map[string]cty.Value {
	values := make(map[string]cty.Value, len(tree))
	for name, child := range tree {
		if value, ok := child.(cty.Value); ok {
			values[name] = value
		} else {
			values[name] = cty.ObjectVal(objects(child.(map[string]any)))
		}
	}
	return values
}

// split gives the address that a reference starts with, and the attribute that it reads there.
func split(reference hcl.Traversal) (address, attribute string) {
	length := 2
	if name := reference.RootName(); name == "data" || name == "ephemeral" {
		length = 3
	}
	if len(reference) < length {
		return "", ""
	}
	address = reference.RootName()
	for _, step := range reference[1:length] {
		name, ok := step.(hcl.TraverseAttr)
		if !ok {
			return "", ""
		}
		address += "." + name.Name
	}
	for _, step := range reference[length:min(length+2, len(reference))] { // An instance key may come first.
		if name, ok := step.(hcl.TraverseAttr); ok {
			return address, name.Name
		}
	}
	return address, ""
}

func (m *Module) lookup(address string, attributes []string) cty.Value {
	b := m.blocks[address]
	kind, _, _ := strings.Cut(address, ".")
	switch {
	case kind == "ephemeral":
		return unknown(ReasonSensitive)
	case kind == "module":
		return unknown("an output of " + address + ", which only a plan shows")
	case kind == "path" || kind == "terraform":
		return unknown("taken from " + address + ", which only a plan shows")
	case b == nil:
		return unknown("taken from " + address + ", which this input does not declare")
	case kind == "var":
		return resolve(b, &b.value, cty.DynamicVal, b.variable)
	case kind == "local":
		return resolve(b, &b.value, cty.DynamicVal, func() cty.Value { return scope{block: b}.evaluate(b.body) })
	}
	slices.Sort(attributes)
	return b.resource(slices.Compact(slices.Clone(attributes)))
}
