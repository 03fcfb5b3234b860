package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// YAML yields the documents of a file one at a time, and ends at the first error. What it yields
// is within the limits, with every alias expanded.
func YAML(text []byte) iter.Seq2[*yaml.Node, *Error] {
	return func(yield func(*yaml.Node, *Error) bool) {
		decoder := yaml.NewDecoder(bytes.NewReader(withoutVersion(text)))
		m := measurer{anchors: map[*yaml.Node]extent{}}
		for {
			var root yaml.Node
			if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
				return
			} else if err != nil {
				yield(nil, syntaxError(text, err))
				return
			}
			if m.measure(&root, 0); m.err != nil {
				yield(nil, m.err)
				return
			}
			if len(root.Content) > 0 && !IsNull(root.Content[0]) && !yield(Resolve(root.Content[0]), nil) {
				return
			}
		}
	}
}

// withoutVersion turns a %YAML 1.2 directive, which the parser refuses, into a comment.
func withoutVersion(text []byte) []byte {
	if !bytes.Contains(text, []byte("%YAML")) {
		return text
	}
	return versionDirective.ReplaceAll(text, []byte("#"))
}

var (
	versionDirective = regexp.MustCompile(`(?m)^%YAML 1\.2`)
	atLine           = regexp.MustCompile(`^line (\d+): `)
	unknownAnchor    = regexp.MustCompile(`unknown anchor '(.*)' referenced`)
	controlCharacter = regexp.MustCompile(`[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x{84}\x{86}-\x{9f}]`)
)

// slips holds what people's editors and clipboards leave near a syntax error, and what to do about it.
var slips = []struct {
	pattern *regexp.Regexp
	fix     string
}{
	{regexp.MustCompile("(?m)^```"), "remove the Markdown fences"},
	{regexp.MustCompile(`(?m)^(<<<<<<<|=======|>>>>>>>)`), "resolve the merge conflict"},
	{regexp.MustCompile(`(?m)^ *\t`), "indent with spaces, not tabs"},
	{regexp.MustCompile(`(?m)(^ *|[:-])\x{a0}`), "replace the no-break space with a plain one"},
}

func syntaxError(text []byte, err error) *Error {
	e := &Error{Line: 1, Fix: "check the indentation and the quotes here and just below"}
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if match := atLine.FindStringSubmatch(message); match != nil {
		e.Line, _ = strconv.Atoi(match[1])
		message = message[len(match[0]):]
	}
	for _, slip := range slips {
		if strings.Contains(message, "escape") {
			e.Fix = `in double quotes, write a backslash as \\`
			break
		}
		for _, span := range slip.pattern.FindAllIndex(text, 100) {
			if line := LineAt(text, span[0]); line >= e.Line-1 && line <= e.Line+1 {
				return &Error{line, "invalid YAML: " + message, slip.fix}
			}
		}
	}
	if match := unknownAnchor.FindStringSubmatch(message); match != nil {
		// The name stays out of the message: it may be a password that starts with a star.
		e.Line = LineAt(text, bytes.Index(text, []byte("*"+match[1])))
		message, e.Fix = "an alias has no anchor", "define the anchor first, or quote a value that starts with *"
	} else if span := controlCharacter.FindIndex(text); span != nil && strings.Contains(message, "control characters") {
		e.Line, e.Fix = LineAt(text, span[0]), "remove them; if they are colours, turn those off in the program that wrote the file"
	} else if strings.Contains(message, "exceeded max depth") {
		return tooDeep(e.Line)
	}
	e.Summary = "invalid YAML: " + message
	return e
}

// extent is the size of a node with its aliases expanded.
type extent struct{ nodes, depth int }

// measurer checks the limits without expanding anything.
type measurer struct {
	anchors map[*yaml.Node]extent
	added   int
	err     *Error
}

func (m *measurer) measure(node *yaml.Node, depth int) extent {
	size := extent{nodes: 1}
	if node.Kind == yaml.AliasNode {
		var complete bool
		size, complete = m.anchors[node.Alias]
		if m.added += size.nodes; !complete {
			m.err = &Error{node.Line, "an alias lies within its own anchor", "write the value out"}
		} else if m.added > MaxAliasNodes {
			m.err = &Error{node.Line, fmt.Sprintf("aliases expand to more than %d values", MaxAliasNodes), "use fewer aliases within anchors, or split the file"}
		}
	}
	if depth+size.depth > MaxDepth {
		m.err = tooDeep(node.Line)
	}
	for _, child := range node.Content {
		if m.err != nil {
			break
		}
		inner := m.measure(child, depth+1)
		size = extent{size.nodes + inner.nodes, max(size.depth, inner.depth+1)}
	}
	if node.Anchor != "" {
		m.anchors[node] = size
	}
	return size
}
