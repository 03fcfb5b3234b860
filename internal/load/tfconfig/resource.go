package tfconfig

import (
	"encoding/json"
	"maps"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/paddock-cdk/paddock/internal/load/document"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

func (b *block) isData() bool { return strings.HasPrefix(b.address, "data.") }

// resource gives what a reference to a resource or a data source sees.
func (b *block) resource(attributes []string) cty.Value {
	resourceType, known := tfblock.Lookup(b.typ)
	switch {
	case b.typ == "terraform_remote_state":
		return resolve(b, &b.value, cty.DynamicVal, func() cty.Value { return b.collect(b.remoteState) })
	case known:
		return resolve(b, &b.value, cty.DynamicVal, func() cty.Value {
			return b.collect(func(i *instance) cty.Value { return b.kubernetes(resourceType, i) })
		})
	}
	key := strings.Join(attributes, " ")
	if b.partial == nil {
		b.partial = map[string]*once[cty.Value]{}
	}
	if b.partial[key] == nil {
		b.partial[key] = &once[cty.Value]{}
	}
	return resolve(b, b.partial[key], cty.DynamicVal, func() cty.Value {
		return b.collect(func(i *instance) cty.Value { return b.schemaless(i, attributes) })
	})
}

// collect gives one instance, a tuple of them for count, or an object for for_each.
func (b *block) collect(value func(*instance) cty.Value) cty.Value {
	from := func(address string, value cty.Value) cty.Value {
		if b.isData() {
			return value
		}
		return value.Mark(origin{b.module, address})
	}
	expanded := b.expand()
	if expanded.unknown != "" {
		return from(b.address, unknown(expanded.unknown))
	}
	list, named := []cty.Value{}, map[string]cty.Value{}
	for _, i := range expanded.instances {
		list = append(list, from(b.address+i.key, value(i)))
		named[i.name] = list[len(list)-1]
	}
	switch expanded.argument {
	case "count":
		return cty.TupleVal(list)
	case "for_each":
		return cty.ObjectVal(named)
	}
	return list[0]
}

func (b *block) reasonLeftOut() string {
	if b.isData() {
		return "read from " + b.address + ", which only a plan shows"
	}
	return ReasonApply
}

// schemaless gives the named attributes where they are configured. Without a schema there is no
// telling what else the resource has, so one that is used whole is unknown.
func (b *block) schemaless(i *instance, attributes []string) cty.Value {
	values := map[string]cty.Value{}
	for _, name := range attributes {
		if name == "" {
			return unknown(b.reasonLeftOut())
		}
		values[name] = unknown(b.reasonLeftOut())
		if source := b.body.Get(name); source.Exists() && (name == "manifest" || name == "input" || !mayBeBlock(source)) {
			// The round trip drops the marks of the resources behind this one.
			if value := plain(i.evaluate(source), ReasonApply); value != nil {
				values[name] = typed(value)
			}
		}
	}
	return cty.ObjectVal(values)
}

func mayBeBlock(source document.JSON) bool { return only(source).IsObject() }

// kubernetes gives an instance with its id, and with what is left out unknown.
func (b *block) kubernetes(resourceType *tfblock.Type, i *instance) cty.Value {
	schema := resourceType.Schema()
	body := complete(schema, i.configured().Body, b.reasonLeftOut())
	if b.isData() {
		for name := range schema.Blocks {
			if name != "metadata" {
				body[name] = tfblock.Unknown{Reason: b.reasonLeftOut()}
			}
		}
	}
	blocks, _ := body["metadata"].([]any)
	if len(blocks) != 1 {
		return typed(body)
	}
	metadata, ok := blocks[0].(map[string]any)
	if !ok {
		return typed(body)
	}
	body["id"] = metadata["name"]
	if namespace, namespaced := metadata["namespace"]; namespaced {
		if !only(b.body.Get("metadata")).Get("namespace").Exists() {
			namespace = "default"
			metadata["namespace"] = namespace
		}
		name, knownName := metadata["name"].(string)
		if text, known := namespace.(string); known && knownName {
			body["id"] = text + "/" + name
		} else if knownName {
			body["id"] = namespace
		}
	}
	return typed(body)
}

// complete copies a body with every name of its schema.
func complete(schema *tfblock.Schema, body map[string]any, why string) map[string]any {
	whole := map[string]any{}
	maps.Copy(whole, body)
	for name, attribute := range schema.Attributes {
		switch {
		case attribute.Sensitive:
			whole[name] = tfblock.Unknown{Reason: ReasonSensitive}
		case whole[name] == nil:
			whole[name] = tfblock.Unknown{Reason: why}
		default:
			whole[name] = conform(whole[name], attribute)
		}
	}
	for name, nested := range schema.Blocks {
		items, ok := whole[name].([]any)
		if !ok && whole[name] != nil {
			continue
		}
		completed := make([]any, len(items))
		for i, item := range items {
			completed[i] = item
			if inner, ok := item.(map[string]any); ok {
				completed[i] = complete(nested.Schema, inner, why)
			}
		}
		whole[name] = completed
	}
	return whole
}

// conform converts a value to its attribute's type, as Terraform does: port = 80 is read back as "80".
func conform(value any, attribute tfblock.Attribute) any {
	var want cty.Type
	if spelling, err := json.Marshal(attribute.Type); err != nil || want.UnmarshalJSON(spelling) != nil {
		return value
	}
	converted, err := convert.Convert(typed(value), want)
	if err != nil {
		return value
	}
	return plain(converted, ReasonApply)
}
