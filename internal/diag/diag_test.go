package diag_test

import (
	"testing"

	"github.com/paddock-cdk/paddock/internal/diag"
)

func TestAListIsSortedAndHasNoRepeats(t *testing.T) {
	at := func(line int) diag.Position { return diag.Position{File: "main.go", Line: line} }
	late := diag.Diagnostic{Position: at(10), Subject: "shop/web", Summary: "wrong", Fix: "mend it"}
	list := diag.List{late, {Position: at(9), Summary: "z"}, {Position: at(9), Summary: "a"}, late, {Position: at(0), Summary: "file"}, {Summary: "all"}}
	const want = "all\nmain.go: file\nmain.go:9: z\nmain.go:9: a\nmain.go:10: shop/web: wrong; mend it"
	if got := list.Err().Error(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if err := (diag.List{}).Err(); err != nil {
		t.Errorf("an empty list is the error %v", err)
	}
}

func TestUsersTextCannotDriveTheTerminal(t *testing.T) {
	d := diag.Diagnostic{Position: diag.Position{File: "a\rb"}, Subject: "é\n", Summary: "\x1b[2J\n\tx", Fix: "\u202e"}
	if got, want := d.Error(), `a\rb: é\n: \x1b[2J`+"\n\tx"+`; \u202e`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestParsePositionInvertsString(t *testing.T) {
	for _, want := range []diag.Position{{}, {File: "a.go"}, {File: `C:\a.go`}, {File: `C:\a.go`, Line: 3}} {
		if got := diag.ParsePosition(want.String()); got != want {
			t.Errorf("got %#v, want %#v", got, want)
		}
	}
}

func TestDidYouMean(t *testing.T) {
	for given, want := range map[string]string{"WEB": `did you mean "web"?`, "wab": `did you mean "wax"?`, "wbe": `did you mean "web"?`, "database": ""} {
		if got := diag.DidYouMean(given, []string{"web", "wax", "b"}); got != want {
			t.Errorf("%q: got %q, want %q", given, got, want)
		}
	}
}
