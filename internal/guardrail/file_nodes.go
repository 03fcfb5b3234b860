package guardrail

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load/document"
)

func (p *parser) errorf(node *yaml.Node, format string, args ...any) {
	p.problems = append(p.problems, diag.Diagnostic{
		Position: diag.Position{File: p.file, Line: node.Line}, Summary: fmt.Sprintf(format, args...),
	})
}

// follow gives the node that an alias stands for.
func (p *parser) follow(node *yaml.Node) *yaml.Node {
	node = document.Resolve(node)
	// YAML reads the selector "!legacy" as a tag, and would drop it.
	if strings.HasPrefix(node.Tag, "!") && !strings.HasPrefix(node.Tag, "!!") {
		p.errorf(node, "%q is read as a YAML tag; put the value in quotes", node.Tag)
	}
	return node
}

// fields reads a mapping with the given keys, or with any if none is given. It gives nil for anything else.
func (p *parser) fields(node *yaml.Node, what string, known ...string) map[string]*yaml.Node {
	if node.Kind != yaml.MappingNode {
		p.errorf(node, "%s must be a mapping; its fields are %s", what, strings.Join(known, ", "))
		return nil
	}
	fields := map[string]*yaml.Node{}
	for i := 0; i+1 < len(node.Content); i += 2 {
		key, value := p.follow(node.Content[i]), p.follow(node.Content[i+1])
		switch {
		case key.Tag == "!!merge":
			p.errorf(key, "merge keys are not read; give a whole peer or list an anchor, and use its alias")
		case known != nil && !slices.Contains(known, key.Value):
			p.errorf(key, "%s has no field %q; %s", what, key.Value,
				cmp.Or(diag.DidYouMean(key.Value, known), "its fields are "+strings.Join(known, ", ")))
		case fields[key.Value] != nil:
			p.errorf(key, "%q is given twice; keep one", key.Value)
		default:
			fields[key.Value] = value
		}
	}
	return fields
}

// require reports whether a mapping has all the fields named.
func (p *parser) require(node *yaml.Node, fields map[string]*yaml.Node, what string, names ...string) bool {
	fixes := map[string]string{
		"version": `start it with "version: ` + fileVersion + `"`, "guardrails": "list them under that key",
		"name": "give it one, by which findings refer to it",
	}
	complete := fields != nil
	for _, name := range names {
		if fields != nil && fields[name] == nil {
			p.errorf(node, "%s has no %q; %s", what, name, cmp.Or(fixes[name], `give a peer, or "anywhere" if you mean everything`))
			complete = false
		}
	}
	return complete
}

// items reads a list, or a single item in place of one. A field that is left out has none.
func (p *parser) items(node *yaml.Node, what string) (items []*yaml.Node) {
	switch {
	case node == nil:
	case document.IsNull(node) || node.Kind == yaml.SequenceNode && len(node.Content) == 0:
		p.errorf(node, "%s is empty; give it a value, or leave it out", what)
	case node.Kind != yaml.SequenceNode:
		items = append(items, node)
	default:
		for _, item := range node.Content {
			items = append(items, p.follow(item))
		}
	}
	return items
}

// text reads a scalar as it was typed, so that 1.10 and no stay what they look like.
func (p *parser) text(node *yaml.Node, what string) (string, bool) {
	switch {
	case node == nil:
	case node.Kind != yaml.ScalarNode:
		p.errorf(node, "%s must be a single value, not a list or a mapping", what)
	case document.IsNull(node) || strings.TrimSpace(node.Value) == "":
		p.errorf(node, "%s is empty; give it a value, or leave it out", what)
	default:
		return strings.TrimSpace(node.Value), true
	}
	return "", false
}

// report adds what one of apicheck's validators found.
func (p *parser) report(node *yaml.Node, found []string) {
	for _, problem := range found {
		p.errorf(node, "%s", problem)
	}
}
