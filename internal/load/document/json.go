package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// JSON is a value within a valid JSON file. It is decoded only as far as it is asked, so that a plan
// costs memory for one resource at a time. The zero value is a value that is missing.
type JSON struct {
	file       *jsonFile
	start, end int
}

type jsonFile struct {
	text []byte
	// lineEnds holds the offset of each newline.
	lineEnds []int32
}

// ParseJSON checks a file of one or more JSON values.
func ParseJSON(text []byte) ([]JSON, *Error) {
	if !json.Valid(text) {
		if err := checkStream(text); err != nil {
			return nil, err
		}
	}
	file := &jsonFile{text: text}
	for i, depth := 0, 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = file.skipString(i) - 1
		case '\n':
			file.lineEnds = append(file.lineEnds, int32(i))
		case '{', '[':
			if depth++; depth > MaxDepth {
				return nil, tooDeep(len(file.lineEnds) + 1)
			}
		case '}', ']':
			depth--
		}
	}
	var values []JSON
	for i := file.skipSpace(0); i < len(text); i = file.skipSpace(values[len(values)-1].end) {
		values = append(values, file.valueAt(i))
	}
	return values, nil
}

func checkStream(text []byte) *Error {
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		start := int(decoder.InputOffset())
		var raw json.RawMessage
		err := decoder.Decode(&raw)
		switch {
		case err == nil && raw[0] != '{' && raw[0] != '[':
			return &Error{LineAt(text, int(decoder.InputOffset())), "invalid JSON: text follows the value", "remove it"}
		case err == nil:
			continue
		case errors.Is(err, io.EOF):
			return nil
		}
		var syntax *json.SyntaxError
		// A Decoder's offsets leave out the white space between values.
		if errors.Is(err, io.ErrUnexpectedEOF) || !errors.As(json.Unmarshal(text[start:], &raw), &syntax) {
			return &Error{LineAt(text, len(text)-1), "invalid JSON: the file ends too soon", "write it again"}
		}
		line := LineAt(text, start+int(syntax.Offset)-1)
		if strings.Contains(syntax.Error(), "exceeded max depth") {
			return tooDeep(line)
		}
		return &Error{line, "invalid JSON: " + syntax.Error(), "JSON allows no comments, no trailing commas and only double quotes"}
	}
}

// skipSpace passes separators too, which a valid file has only where they belong.
func (f *jsonFile) skipSpace(i int) int {
	for i < len(f.text) && (f.text[i] <= ' ' || f.text[i] == ',' || f.text[i] == ':') {
		i++
	}
	return i
}

func (f *jsonFile) skipString(i int) int {
	for i++; f.text[i] != '"'; i++ {
		if f.text[i] == '\\' {
			i++
		}
	}
	return i + 1
}

func (f *jsonFile) valueAt(start int) JSON {
	i := start
	switch f.text[i] {
	case '"':
		i = f.skipString(i)
	case '{', '[':
		i++
		for depth := 1; depth > 0; i++ {
			switch f.text[i] {
			case '"':
				i = f.skipString(i) - 1
			case '{', '[':
				depth++
			case '}', ']':
				depth--
			}
		}
	default:
		for i < len(f.text) && f.text[i] > ' ' && f.text[i] != ',' && f.text[i] != '}' && f.text[i] != ']' {
			i++
		}
	}
	return JSON{f, start, i}
}

func (v JSON) is(first byte) bool { return v.file != nil && v.file.text[v.start] == first }

// Exists reports whether the value is there and is not null.
func (v JSON) Exists() bool { return v.file != nil && !v.is('n') }

// IsArray reports whether the value is an array.
func (v JSON) IsArray() bool { return v.is('[') }

// IsObject reports whether the value is an object.
func (v JSON) IsObject() bool { return v.is('{') }

// IsString reports whether the value is a string.
func (v JSON) IsString() bool { return v.is('"') }

// IsTrue reports whether the value is true.
func (v JSON) IsTrue() bool { return v.is('t') }

// Line is where the value starts.
func (v JSON) Line() int {
	if v.file == nil {
		return 0
	}
	before, _ := slices.BinarySearch(v.file.lineEnds, int32(v.start))
	return before + 1
}

// children yields an array's elements, or an object's keys and values in turn.
func (v JSON) children(yield func(JSON) bool) {
	for i := v.file.skipSpace(v.start + 1); i < v.end-1; {
		child := v.file.valueAt(i)
		if !yield(child) {
			return
		}
		i = v.file.skipSpace(child.end)
	}
}

// Elements yields the elements of an array, and nothing for any other value.
func (v JSON) Elements() iter.Seq[JSON] {
	if !v.IsArray() {
		return func(func(JSON) bool) {}
	}
	return v.children
}

// Members yields the members of an object in order, and nothing for any other value.
func (v JSON) Members() iter.Seq2[string, JSON] {
	return func(yield func(string, JSON) bool) {
		if !v.IsObject() {
			return
		}
		var key JSON
		for child := range v.children {
			if key.file == nil {
				key = child
				continue
			}
			if !yield(key.Text(), child) {
				return
			}
			key = JSON{}
		}
	}
}

// Fields gives the members of an object by name.
func (v JSON) Fields() map[string]JSON {
	fields := map[string]JSON{}
	for name, value := range v.Members() {
		fields[name] = value
	}
	return fields
}

// Get gives the value at a path of names.
func (v JSON) Get(path ...string) JSON {
	if len(path) == 0 {
		return v
	}
	for name, value := range v.Members() {
		if name == path[0] {
			return value.Get(path[1:]...)
		}
	}
	return JSON{}
}

// Text gives a string's text, a number's or a boolean's spelling, and nothing for any other value.
func (v JSON) Text() (text string) {
	if !v.Exists() || v.IsObject() || v.IsArray() {
		return ""
	}
	raw := v.file.text[v.start:v.end]
	switch {
	case raw[0] != '"':
		return strings.TrimSuffix(string(raw), ".0") // As some JSON libraries write whole numbers.
	case bytes.IndexByte(raw, '\\') < 0:
		return string(raw[1 : len(raw)-1])
	}
	_ = json.Unmarshal(raw, &text) // The file is valid.
	return text
}

// Texts gives the Text of each element of an array.
func (v JSON) Texts() (texts []string) {
	for element := range v.Elements() {
		texts = append(texts, element.Text())
	}
	return texts
}

// Value decodes the value as encoding/json would into an interface, with json.Number for numbers.
func (v JSON) Value() any {
	switch {
	case !v.Exists():
		return nil
	case v.IsObject():
		members := map[string]any{}
		for name, value := range v.Members() {
			members[name] = value.Value()
		}
		return members
	case v.IsArray():
		elements := []any{}
		for element := range v.children {
			elements = append(elements, element.Value())
		}
		return elements
	case v.IsString():
		return v.Text()
	case v.is('t'), v.is('f'):
		return v.IsTrue()
	}
	return json.Number(v.Text())
}

// Node decodes the value as the YAML parser would.
func (v JSON) Node() *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: v.Line(), Value: v.Text()}
	switch {
	case !v.Exists():
		node.Tag = "!!null"
	case v.IsString():
		node.Tag = "!!str"
	case v.is('t'), v.is('f'):
		node.Tag = "!!bool"
	case v.IsObject(), v.IsArray():
		if node.Kind = yaml.MappingNode; v.IsArray() {
			node.Kind = yaml.SequenceNode
		}
		for child := range v.children {
			node.Content = append(node.Content, child.Node())
		}
	default:
		node.Tag = "!!int"
	}
	return node
}
