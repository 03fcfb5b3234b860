package tfvars_test

import (
	"strings"
	"testing"

	"github.com/paddock-cdk/paddock/internal/tfvars"
)

// read asks a file for a string a, a number b and a list of objects c, where it has them.
func read(name, text string) string {
	file, problems := tfvars.Parse(name, []byte(text))
	if file == nil {
		return problems.Error()
	}
	if a := file.Get("a"); a.Given() {
		a.Text()
	}
	if b := file.Get("b"); b.Given() {
		b.Int()
	}
	if c := file.Get("c"); c.Given() {
		for _, element := range c.List() {
			element.Field("name").Text()
		}
	}
	return file.Problems.Error()
}

func TestProblems(t *testing.T) {
	const quote, plainJSON = "; write name = value, one to a line, with text and addresses in double quotes", "; write one JSON object, with no comments or trailing commas"
	for _, test := range []struct{ name, text, want string }{
		{"v", "a = 1.5\nb = \"7\"\nc = [for n in [1] : { name = n }]\nd = upper(e)", ""},
		{"v", "\na = 10.0.0.1", "v:2: invalid number literal" + quote},
		{"v", "a = \"x\"\na = \"y\"", "v:2: this variable is set twice; keep one"},
		{"v", "variable \"a\" {}", `v:1: unexpected "variable" block` + quote},
		{"v", "a = us-west1", "v:1: a: variables not allowed; a variables file holds plain values, with text in double quotes"},
		{"v", "a = 1e999999999\nb = 1e99999999", "v:1: a: it is a number; give a string, in double quotes\nv:2: b: the number is too large; check its unit"},
		{"v", "b = 1.5\nc = {}", "v:1: b: it is not a whole number; leave out the fraction\nv:2: c: it is an object; give a list, in square brackets"},
		{"v", "c = [\n  null,\n  { name = null },\n]", "v:2: c[0]: it is not set; it is required\nv:3: c[1].name: it is not set; it is required"},
		{"v", "a = " + strings.Repeat("[", 1e4), "v: values nest too deep; give a .tfvars or .tfvars.json file"},
		{"v", "PK\x03\x04\x00\x00z", "v: it is not text; give a .tfvars or .tfvars.json file"},
		{"v.json", `{"//": "a comment", "a": "${text}"}`, ""},
		{"v.json", "{\"a\": 1,\n\"a\": 2}", "v.json:2: this variable is set twice; keep one"},
		{"v.json", "{\"a\": 1,\n\"password\": hunter}", "v.json:2: invalid JSON keyword" + plainJSON},
		{"v.json", "{\"a\": 1,\n}", "v.json:1: trailing comma in object" + plainJSON},
		{"v.json", "{\"a\": " + strings.Repeat("[", 1e4), "v.json: values nest too deep; give a .tfvars or .tfvars.json file"},
	} {
		if got := read(test.name, test.text); got != test.want {
			t.Errorf("%.60q:\n got %s\nwant %s", test.text, got, test.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("a = \"x\"\nb = 2\nc = [{ name = \"n\" }, true ? null : {}]\n")
	f.Add(`{"a": "x", "b": 2, "c": [{"name": "n"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if problems := read("v", text); problems != "" && !strings.HasPrefix(problems, "v:") {
			t.Errorf("a problem has no place: %s", problems)
		}
	})
}
