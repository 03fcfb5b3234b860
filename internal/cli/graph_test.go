package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/paddock-cdk/paddock/internal/inventory"
)

// graphGuide gives docs/graph.md, and the first code block of a language in it.
func graphGuide(t *testing.T) (guide string, block func(language string) string) {
	t.Helper()
	text, err := os.ReadFile("../../docs/graph.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(text), func(language string) string {
		return regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindStringSubmatch(string(text))[1]
	}
}

func TestGraphGuideShowsRealOutput(t *testing.T) {
	guide, block := graphGuide(t)
	if diff := cmp.Diff(block("mermaid"), run(t, block("yaml"), "graph", "--format", "mermaid", "-").stdout); diff != "" {
		t.Errorf("Mermaid (-guide +got):\n%s", diff)
	}
	var want, got any
	t.Chdir(filepath.Dir(saved(t, "web.yaml", block("yaml"))))
	for text, into := range map[string]*any{block("json"): &want, run(t, "", "graph", "--format", "json", "web.yaml").stdout: &got} {
		if err := json.Unmarshal([]byte(text), into); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("JSON (-guide +got):\n%s", diff)
	}

	for _, value := range []any{inventory.Inventory{}, inventory.Cluster{}, inventory.Instance{}, inventory.Source{}, inventory.Fact{}, inventory.Via{}, inventory.Uninterpreted{}} {
		for field := range reflect.TypeOf(value).Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); len(name) > 1 && !strings.Contains(guide, "`"+name+"`") {
				t.Errorf("the guide does not describe %s of %T", name, value)
			}
		}
	}
}

func TestGraphChoosesItsFormat(t *testing.T) {
	_, block := graphGuide(t)
	input := block("yaml")
	for name, start := range map[string]string{"a.html": "<!doctype", "a.SVG": "<svg", "a.dot": "digraph", "a.mmd": "flowchart", "a.json": "{"} {
		path := filepath.Join(t.TempDir(), name)
		if got := run(t, input, "graph", "--out", path, "-"); got != (result{}) {
			t.Errorf("%s: %+v", name, got)
		}
		if text, _ := os.ReadFile(path); !strings.HasPrefix(string(text), start) {
			t.Errorf("%s starts %.20q", name, text)
		}
	}
	if page := run(t, input, "graph", "-").stdout; !strings.HasPrefix(page, "<!doctype") || !strings.Contains(page, "Permission is hereby granted") {
		t.Errorf("the default is no page with dagre's licence: %.40q", page)
	}
}

func TestGraphCombinesInputsAndComparesOnlyWithBefore(t *testing.T) {
	_, block := graphGuide(t)
	workload, policy, _ := strings.Cut(block("yaml"), "---\n")
	a, b, moved := saved(t, "a.yaml", workload), saved(t, "b.yaml", policy), saved(t, "c.yaml", strings.ReplaceAll(policy, "443", "8443"))
	if got := run(t, "", "graph", "--format", "mermaid", a, b).stdout; got != block("mermaid") {
		t.Errorf("two inputs give\n%s", got)
	}
	got := run(t, "", "graph", "--format", "dot", "--before", a, "--before", b, a, moved).stdout
	if !strings.Contains(got, `"+ 8443"`) || !strings.Contains(got, `"− 443"`) {
		t.Errorf("the change is not shown:\n%s", got)
	}
}

func TestGraphRefuses(t *testing.T) {
	_, block := graphGuide(t)
	t.Chdir(filepath.Dir(saved(t, "web.json", block("yaml"))))
	const help = "; see paddock graph --help"
	for args, want := range map[string]string{
		"--format mermiad":          `--format cannot be "mermiad"; did you mean "mermaid"?`,
		"--out map.png":             "cannot tell the format of map.png; end its name in .html, .svg, .dot, .mmd or .json, or give --format" + help,
		"--out ./web.json":          "--out would overwrite the input web.json; choose another name",
		"--out no/map.html":         "cannot write no/map.html: no such file or directory",
		"--out map.svg --focus sop": `the input has no namespace "sop"; did you mean "shop"?`,
		"--format json --before x":  "--focus and --before are for pictures, and json is the whole inventory of one state" + help,
		"--before - -":              "standard input can be only one of INPUT and --before; save the other to a file",
	} {
		got := run(t, "", append(strings.Fields("graph "+args), "web.json")...)
		if got != (result{stderr: "error: " + want + "\n", status: 2}) {
			t.Errorf("%s: %+v", args, got)
		}
	}
	if left, _ := os.ReadDir("."); len(left) != 1 {
		t.Errorf("refusals left %v", left)
	}
}

func TestGraphOfNoWorkloads(t *testing.T) {
	for _, format := range []string{"html", "svg", "dot", "mermaid", "json"} {
		got := run(t, "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: hunter2}}", "graph", "--format", format, "-")
		if got.status != 0 || got.stdout == "" || strings.Contains(got.stdout, "hunter2") {
			t.Errorf("%s: status %d, %s", format, got.status, got.stderr)
		}
	}
}
