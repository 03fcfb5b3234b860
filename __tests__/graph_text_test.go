package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paddock-cdk/paddock/internal/escape"
	"github.com/paddock-cdk/paddock/internal/inventory"
	"github.com/paddock-cdk/paddock/internal/record"
)

// markupNames would each mean something in HTML, SVG, DOT or Mermaid. All are short enough to be drawn whole.
var markupNames = []string{
	`</script><script>broken()</script>`, `<img src=x onerror=broken()>`, `<!--<script>`, `say "hi" and 'bye'`, "two\nlines", `back\slash \N \`,
	`"]; a -> b [label="`, `&amp; &#60; #quot; #35;`, "`code` *bold* _it_ [a](b)", `%%{init: {}}%% --> |x| end`, `$$x^2$$ fa:fa-car`,
	`{{.Script}}`, `- 1. item`, `1. item`, `style a fill:#f00;`, `direction TB`, "naïve 日本語 🐎",
}

// markupInput has a workload and a rule's description for each name, and the first as namespace and cluster.
func markupInput(t *testing.T) string {
	t.Helper()
	literal := strings.NewReplacer("%{", "%%{", "${", "$${").Replace
	pods, policies := map[string]any{}, map[string]any{}
	for i, name := range markupNames {
		key, labels := fmt.Sprint("r", i), map[string]string{"app": fmt.Sprint(i)}
		metadata := map[string]any{"name": literal(name), "namespace": markupNames[0], "labels": labels,
			"annotations": map[string]string{record.RuleAnnotation: key, record.DescriptionAnnotation: literal(name)}}
		pods[key] = map[string]any{"metadata": metadata}
		policies[key] = map[string]any{"metadata": metadata, "spec": map[string]any{
			"pod_selector": map[string]any{"match_labels": labels}, "policy_types": []string{"Ingress", "Egress"},
			"egress": []any{map[string]any{"to": []any{map[string]any{"ip_block": map[string]string{"cidr": fmt.Sprintf("192.0.2.%d/32", i)}}}}},
		}}
	}
	stack := record.Record{Version: 1, Clusters: []record.Cluster{{Name: markupNames[1], Provider: "kubernetes", Details: map[string]string{"<b>": markupNames[3]}}}}
	path := filepath.Join(t.TempDir(), `<b>"title".tf.json`)
	writeFile(t, path, encodeJSON(t, map[string]any{"provider": map[string]any{"kubernetes": []any{map[string]any{}}}, "resource": map[string]any{
		"terraform_data": map[string]any{record.RecordName: map[string]any{"input": stack}}, "kubernetes_pod_v1": pods, "kubernetes_network_policy_v1": policies,
	}}))
	return path
}

// expectNames checks that each name is drawn twice: as a workload, and as the purpose of its addresses.
func expectNames(t *testing.T, drawn []string, spell func(string) string) {
	t.Helper()
	for _, name := range markupNames {
		if found := slices.DeleteFunc(slices.Clone(drawn), func(text string) bool { return text != spell(name) }); len(found) < 2 {
			t.Errorf("%q is drawn %d times among %q", spell(name), len(found), drawn)
		}
	}
}

func TestMarkupStaysTextInEveryFormat(t *testing.T) {
	t.Parallel()
	input, b := markupInput(t), newMapBrowser(t)
	written := func(format string) string { return mustRun(t, paddockCommand(t, "graph", "--format", format, input)) }
	oneLine := strings.NewReplacer("\n", " ").Replace
	withLibrary := func(path string) {
		page := filepath.Join(t.TempDir(), "reader.html")
		library, err := os.ReadFile(filepath.Join(repoRoot, ".tools/npm/graph/node_modules", path))
		if err != nil {
			t.Fatal(err)
		}
		writeFile(t, page, []byte(`<!doctype html><link rel="icon" href="data:,"><body>`))
		b.open(page)
		evaluateIn[bool](b, string(library)+"\n;true")
	}

	b.open(drawMap(t, "map.html", input))
	expectNames(t, b.texts("#map text"), oneLine)
	b.expect("h1", `Map of <b>"title".tf.json`)
	for _, name := range markupNames {
		b.click(mapWorkloads, oneLine(name))
		b.click(mapReaches, "")
		expectSame(t, "the rule's description", name, evaluateIn[string](b, `document.querySelector("#panel .rule dd").textContent`))
	}
	b.search("<")
	expectSame(t, "scripts, images and bold text", 2, evaluateIn[int](b, `document.querySelectorAll("script, img, b").length`))
	b.photograph("markup")

	b.open(drawMap(t, "map.svg", input))
	expectNames(t, b.texts("text"), oneLine)

	withLibrary("@viz-js/viz/dist/viz-global.js")
	evaluateIn[bool](b, fmt.Sprintf(`Viz.instance().then(viz => !document.body.append(viz.renderSVGElement(%s)))`, encodeJSON(t, written("dot"))))
	expectNames(t, b.texts("text"), escape.Terminal)
	expectSame(t, "Graphviz's edges", len(markupNames), len(b.texts(".edge")))

	withLibrary("@mermaid-js/tiny/dist/mermaid.tiny.js")
	evaluateIn[bool](b, fmt.Sprintf(`mermaid.render("m", %s).then(({svg}) => !!(document.body.innerHTML = svg))`, encodeJSON(t, written("mermaid"))))
	const wordJoiner = "\u2060"
	expectNames(t, strings.Split(strings.ReplaceAll(strings.Join(b.texts(".nodeLabel"), " | "), wordJoiner, ""), " | "), escape.Terminal)
	expectSame(t, "Mermaid's edges", len(markupNames), len(b.texts(".flowchart-link")))

	var names []string
	for _, instance := range decodeJSON[struct {
		Clusters []struct{ Instances []struct{ Name string } }
	}](t, []byte(written("json"))).Clusters[0].Instances {
		names = append(names, instance.Name)
	}
	expectNames(t, names, func(name string) string { return name })
}

func TestTheShopsInventoryAgreesInEveryForm(t *testing.T) {
	t.Parallel()
	shop := deployedShop(t)
	read := func(input string) (all map[string]any, runtimes []string) {
		all = decodeJSON[map[string]any](t, []byte(mustRun(t, paddockCommand(t, "graph", "--format", "json", input))))
		for _, instance := range all["clusters"].([]any)[0].(map[string]any)["instances"].([]any) {
			instance := instance.(map[string]any)
			// Only the address is the same in all: the rest says where in which file.
			instance["source"] = objectAt(instance, "source")["address"]
			instance["facts"] = slices.DeleteFunc(instance["facts"].([]any), func(fact any) bool {
				runtime := fact.(map[string]any)["relation"] == string(inventory.Runtime)
				if runtime {
					runtimes = append(runtimes, fact.(map[string]any)["state"].(string))
				}
				return runtime
			})
		}
		return all, runtimes
	}
	want, _ := read(shop.Outdir)
	for _, text := range []string{`"runs-as"`, `"selects"`, `"routes-to"`, `"class"`, `"scales"`, `"mounts"`, `"target":"stateful-set/data/db"`} {
		if !strings.Contains(string(encodeJSON(t, want)), text) {
			t.Errorf("the inventory has no %s", text)
		}
	}
	for _, input := range []string{shop.Plan, shop.State, shop.RawState} {
		got, runtimes := read(input)
		expectSame(t, "the inventory of "+filepath.Base(input), want, got)
		if input != shop.Plan {
			expectSame(t, "a state's runtimes", []string{string(inventory.Indeterminate)}, slices.Compact(runtimes))
		}
	}

	for _, input := range []string{shop.Outdir, shop.Plan, shop.State, shop.RawState, shop.Live} {
		for _, format := range []string{"json", "html", "svg", "dot", "mermaid"} {
			output := mustRun(t, paddockCommand(t, "graph", "--format", format, input))
			if strings.Contains(output, "only-for-the-demo") || strings.Contains(output, "b25seS1mb3ItdGhlLWRlbW8") {
				t.Errorf("the %s of %s holds the database's password", format, filepath.Base(input))
			}
			if coloured := strings.Contains(output, `"+ 5432"`); format == "dot" && coloured != (input == shop.Plan) {
				t.Errorf("in the picture of %s, the way to the database opens: %t", filepath.Base(input), coloured)
			}
		}
	}
}

func TestTheShopsPictureIsCurrent(t *testing.T) {
	t.Parallel()
	committed, err := os.ReadFile(filepath.Join(repoRoot, "docs", "shop.svg"))
	if err != nil {
		t.Fatal(err)
	}
	if mustRun(t, paddockCommand(t, "graph", "--format", "svg", shopStackFolder(t))) != string(committed) {
		t.Error("docs/shop.svg is out of date; run scripts/picture.sh")
	}
}

func TestTheEmbeddedDagreIsThePublishedOne(t *testing.T) {
	t.Parallel()
	for embedded, published := range map[string]string{"dagre.min.js": "dist/dagre.min.js", "LICENSE": "LICENSE"} {
		mustRun(t, command(t, repoRoot, "cmp", "internal/render/web/dagre/"+embedded, ".tools/npm/graph/node_modules/@dagrejs/dagre/"+published))
	}
}
