package importer

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Widths past which a list is broken over lines, and a comment wrapped.
const (
	listWidth    = 90
	commentWidth = 96
)

// source is Go being written. go/format indents and aligns it afterwards.
type source struct {
	bytes.Buffer
	imports names
}

func (s *source) linef(format string, args ...any) { fmt.Fprintf(s, format+"\n", args...) }

func (s *source) blank() { s.WriteString("\n") }

// trim takes back blank lines, which gofmt would leave before a closing brace.
func (s *source) trim() {
	s.Truncate(len(bytes.TrimRight(s.Bytes(), "\n")))
	s.blank()
}

// comment wraps text, which may come from the input, into a comment that nothing can break out of.
func comment(text string) string {
	var lines, line string
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) || unicode.IsSpace(r) }) {
		// At the start of a line, "+build" would be a constraint.
		if line != "" && len(line)+len(word) >= commentWidth && !strings.HasPrefix(word, "+") {
			lines, line = lines+"//"+line+"\n", ""
		}
		line += " " + word
	}
	return lines + "//" + line + "\n"
}

func (s *source) comment(text string) { s.WriteString(comment(text)) }

// wrap puts items between brackets: on one line if they fit, and otherwise one to a line.
func wrap(open string, items []string, end string) string {
	if joined := strings.Join(items, ", "); len(items) == 0 || len(open)+len(joined) <= listWidth && !strings.Contains(joined, "\n") {
		return open + joined + end
	}
	return block(open, items, end)
}

func block(open string, items []string, end string) string {
	return open + "\n" + strings.Join(items, ",\n") + ",\n" + end
}

func quoteAll(texts []string) []string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = strconv.Quote(text)
	}
	return quoted
}

// fields is the fields of a struct literal.
type fields []string

// add leaves out a field with no value.
func (f *fields) add(name, value string) { f.explain("", name, value) }

// explain is add, under a comment.
func (f *fields) explain(why, name, value string) {
	if why != "" {
		name = comment(why) + name
	}
	if value != "" {
		*f = append(*f, name+": "+value)
	}
}

// nameUnless starts the props of a construct whose id may not be its name.
func nameUnless(id, name string) fields {
	if id == name {
		return nil
	}
	return fields{"Name: " + strconv.Quote(name)}
}

// mapLiteral gives "" for an empty map.
func mapLiteral(typeName string, entries map[string]string) string {
	if len(entries) == 0 {
		return ""
	}
	var pairs []string
	for _, key := range sortedKeys(entries) {
		pairs = append(pairs, strconv.Quote(key)+": "+strconv.Quote(entries[key]))
	}
	return wrap(typeName+"{", pairs, "}")
}

// stringLiteral gives "" for an empty string.
func stringLiteral(text string) string {
	if text == "" {
		return ""
	}
	return strconv.Quote(text)
}

// declaration gives a call of one of package kube's constructors.
func declaration(construct, scope, id string, props fields) string {
	open := fmt.Sprintf("kube.New%[1]s(%[2]s, %[3]q, kube.%[1]sProps{", construct, scope, id)
	switch joined := strings.Join(props, ", "); {
	case joined == "":
		return open + "})"
	case len(joined) <= listWidth && !strings.Contains(joined, "\n"):
		return block(open, []string{joined}, "})")
	}
	return block(open, props, "})")
}
