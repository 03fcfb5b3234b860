package tftext_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/paddock-cdk/paddock/internal/tftext"
)

const token = "${TfToken[TOKEN.7]}"

// evaluate reads a template as Terraform does, with v standing for "VALUE".
func evaluate(t *testing.T, template string) string {
	t.Helper()
	expression, problems := hclsyntax.ParseTemplate([]byte(template), "", hcl.Pos{Line: 1, Column: 1})
	if problems.HasErrors() {
		t.Fatalf("%q: %v", template, problems)
	}
	value, problems := expression.Value(&hcl.EvalContext{
		Variables: map[string]cty.Value{"v": cty.StringVal("VALUE")},
		Functions: map[string]function.Function{"join": stdlib.JoinFunc},
	})
	if problems.HasErrors() {
		t.Fatalf("%q: %v", template, problems)
	}
	return value.AsString()
}

func expectRoundTrip(t *testing.T, text string) {
	t.Helper()
	// Terraform normalizes every string to NFC, as StringVal does.
	want := cty.StringVal(strings.ReplaceAll(text, token, "VALUE")).AsString()
	for name, template := range map[string]string{
		"Escape":     strings.ReplaceAll(tftext.Escape(text), token, "${v}"),
		"EscapeKey":  strings.ReplaceAll(tftext.EscapeKey(text), token, "${v}"),
		"Expression": "${" + strings.ReplaceAll(tftext.Expression(text), token, "v") + "}",
	} {
		if got := evaluate(t, template); got != want {
			t.Fatalf("%s(%q) is %q, which Terraform reads as %q", name, text, template, got)
		}
	}
}

func TestEveryShortTextMeansItself(t *testing.T) {
	parts := []string{"$", "%", "{", "}", `"`, `\`, "\n", "\r", "~", "a", "\ufeff", token}
	var extend func(text string, more int)
	extend = func(text string, more int) {
		expectRoundTrip(t, text)
		for i := 0; more > 0 && i < len(parts); i++ {
			extend(text+parts[i], more-1)
		}
	}
	extend("", 4)
}

func FuzzTextMeansItself(f *testing.F) {
	for _, text := range []string{"${HOME} %{x}", "$${a} $$${b} %%{c}", "__proto__", "e\u0301", "\x00"} {
		f.Add(text, text)
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		if !utf8.ValidString(before) || !utf8.ValidString(after) || tftext.HasToken(before+after) {
			t.Skip()
		}
		expectRoundTrip(t, before+after)
		expectRoundTrip(t, before+token+after)
	})
}

func TestTokensAreRecognized(t *testing.T) {
	for text, want := range map[string]struct {
		has, list bool
		redacted  string
	}{
		"${HOME} TfToken":                {false, false, "${HOME} TfToken"},
		"a" + token:                      {true, false, "a<token>"},
		"#{TfToken[TOKEN.8]}":            {true, true, "<token>"},
		"port -1.8881545897087626e+289.": {true, false, "port <token>."},
	} {
		if has, list, redacted := tftext.HasToken(text), tftext.IsListToken(text), tftext.Redact(text); has != want.has || list != want.list || redacted != want.redacted {
			t.Errorf("%q: got %v %v %q, want %v", text, has, list, redacted, want)
		}
	}
}
