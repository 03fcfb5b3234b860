package document

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// unknownNode is the kind of a node that stands for a tfblock.Unknown. Its Value is the reason.
const unknownNode yaml.Kind = 1 << 16

// Resolve follows an alias.
func Resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// IsNull reports whether a node is missing or null.
func IsNull(node *yaml.Node) bool {
	return node == nil || node.Kind == yaml.ScalarNode && node.Tag == "!!null"
}

// Pairs gives a mapping's keys and values in turn, with those that "<<" merges in.
func Pairs(node *yaml.Node) []*yaml.Node {
	if node == nil || node.Kind != yaml.MappingNode {
		return nil
	}
	for i := 0; i < len(node.Content); i += 2 {
		if node.Content[i].Tag == "!!merge" {
			return merged(node)
		}
	}
	return node.Content
}

func merged(node *yaml.Node) []*yaml.Node {
	var pairs, sources []*yaml.Node
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		switch value := Resolve(pair[1]); {
		case pair[0].Tag != "!!merge":
			seen[Resolve(pair[0]).Value] = true
			pairs = append(pairs, pair...)
		case value.Kind == yaml.SequenceNode:
			sources = append(sources, value.Content...)
		default:
			sources = append(sources, value)
		}
	}
	for _, source := range sources {
		for pair := range slices.Chunk(Pairs(Resolve(source)), 2) {
			if key := Resolve(pair[0]).Value; !seen[key] {
				seen[key] = true
				pairs = append(pairs, pair...)
			}
		}
	}
	return pairs
}

// Child gives the value at a path of keys, or nil.
func Child(node *yaml.Node, path ...string) *yaml.Node {
	for _, key := range path {
		pairs := Pairs(node)
		node = nil
		for i := 0; i < len(pairs); i += 2 {
			if pairs[i].Value == key {
				node = Resolve(pairs[i+1])
			}
		}
	}
	return node
}

// Scalar gives the text at a path of keys, or nothing.
func Scalar(node *yaml.Node, path ...string) string {
	if node = Child(node, path...); IsNull(node) || node.Kind != yaml.ScalarNode {
		return ""
	}
	return node.Value
}

// FromValue makes nodes, all on one line, of decoded JSON that may hold tfblock.Unknown.
func FromValue(value any, line int) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: line}
	switch value := value.(type) {
	case nil:
		node.Tag = "!!null"
	case tfblock.Unknown:
		node.Kind, node.Value = unknownNode, value.Reason
	case map[string]any:
		node.Kind = yaml.MappingNode
		for _, key := range slices.Sorted(maps.Keys(value)) {
			node.Content = append(node.Content, &yaml.Node{Kind: yaml.ScalarNode, Line: line, Value: key}, FromValue(value[key], line))
		}
	case []any:
		node.Kind = yaml.SequenceNode
		for _, item := range value {
			node.Content = append(node.Content, FromValue(item, line))
		}
	case json.Number:
		node.Tag, node.Value = "!!int", string(value)
	default:
		// No tag, for Terraform converts between strings, numbers and booleans.
		node.Value = fmt.Sprint(value)
	}
	return node
}

// Path spells a path of names and indexes, as in spec.ingress[0].from.
func Path(steps []any) string {
	var text strings.Builder
	for _, step := range steps {
		if index, ok := step.(int); ok {
			fmt.Fprintf(&text, "[%d]", index)
		} else {
			fmt.Fprintf(&text, ".%s", step)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}
