// Package tfvars reads chosen variables from a .tfvars or .tfvars.json file with HCL's own parser, and
// knows the line of every value. It never evaluates or quotes the other variables, which may be secrets.
package tfvars

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/json"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load/document"
	"github.com/paddock-cdk/paddock/internal/load/tfconfig"
)

// File is a variables file whose syntax is sound.
type File struct {
	// Problems holds what has been found wrong with the values that were asked for. A problem's subject
	// is the value's path, such as pools[0].name.
	Problems diag.List
	// Places holds the place of each value that was asked for, by its path.
	Places map[string]diag.Position

	name       string
	attributes hcl.Attributes
}

// Parse gives a file, or else its problems. name is for messages, and ends in .json for that syntax.
func Parse(name string, data []byte) (*File, diag.List) {
	whole := func(summary, fix string) diag.List {
		return diag.List{{Position: diag.Position{File: name}, Summary: summary, Fix: fix}}
	}
	text, ok := document.Text(data)
	switch {
	case !ok:
		return nil, whole("it is not text", "give a .tfvars or .tfvars.json file")
	case tfconfig.FileNestsTooDeep(text):
		return nil, whole("values nest too deep", "give a .tfvars or .tfvars.json file")
	}

	var parsed *hcl.File
	var found hcl.Diagnostics
	fix := `write name = value, one to a line, with text and addresses in double quotes`
	if strings.HasSuffix(strings.ToLower(name), ".json") || bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		parsed, found = json.Parse(text, name)
		fix = "write one JSON object, with no comments or trailing commas"
	} else {
		parsed, found = hclsyntax.ParseConfig(text, name, hcl.InitialPos)
	}
	f := &File{name: name, Places: map[string]diag.Position{}}
	if !found.HasErrors() {
		f.attributes, found = parsed.Body.JustAttributes()
	}
	if found.HasErrors() {
		return nil, syntaxProblems(name, found, fix)
	}
	return f, nil
}

// syntaxProblems gives one problem to a line. It leaves out HCL's details, which may quote the file.
func syntaxProblems(name string, found hcl.Diagnostics, fix string) (problems diag.List) {
	seen := map[int]bool{}
	for _, each := range found {
		problem := diag.Diagnostic{Position: diag.Position{File: name}, Summary: strings.ToLower(each.Summary[:1]) + each.Summary[1:], Fix: fix}
		if each.Subject != nil {
			problem.Position.Line = each.Subject.Start.Line
		}
		switch each.Summary {
		case "Attribute redefined", "Duplicate attribute definition":
			problem.Summary, problem.Fix = "this variable is set twice", "keep one"
		case "Root value must be object":
			if len(problems) > 0 { // It follows any error that leaves no object.
				continue
			}
		}
		if !seen[problem.Position.Line] {
			seen[problem.Position.Line] = true
			problems = append(problems, problem)
		}
	}
	return problems
}

// Get gives a variable, which may be missing.
func (f *File) Get(name string) Value {
	v := Value{file: f, path: name, name: name, siblings: map[string]int{}}
	for other, attribute := range f.attributes {
		v.siblings[other] = attribute.NameRange.Start.Line
	}
	attribute := f.attributes[name]
	if attribute == nil {
		return v.placed(0)
	}
	v.expression = attribute.Expr
	v = v.placed(attribute.NameRange.Start.Line)
	var found hcl.Diagnostics
	if v.value, found = attribute.Expr.Value(nil); found.HasErrors() {
		if at := found[0].Subject; at != nil {
			v = v.placed(at.Start.Line)
		}
		v.fail(strings.ToLower(found[0].Summary), "a variables file holds plain values, with text in double quotes")
		v.broken = true
	}
	return v
}

// misspelling points to the name among others that was probably meant to be name.
func misspelling(name string, others map[string]int) (fix string, line int) {
	for other, at := range others {
		if other != name && diag.DidYouMean(other, []string{name}) != "" && (line == 0 || at < line || at == line && fmt.Sprintf("%q", other) < fix) {
			fix, line = fmt.Sprintf("%q is set: did you mean %q?", other, name), at
		}
	}
	return fix, line
}
