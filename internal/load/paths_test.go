package load_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paddock-cdk/paddock/internal/load"
)

const smallState = `{"version": 4, "lineage": "x", "resources": [{"type": "kubernetes_namespace", "name": "n", "instances": [{"attributes": {"metadata": [{"name": "stated"}]}}]}]}`

func mustLoadPaths(t *testing.T, paths ...string) *load.Model {
	t.Helper()
	model, err := load.Paths(paths, load.Options{Stdin: strings.NewReader(namespaceYAML("piped"))})
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestFolders(t *testing.T) {
	tree(t,
		"in/a.YAML", namespaceYAML("a"), "in/deep/b.yml", namespaceYAML("b"), "elsewhere/c.yaml", namespaceYAML("c"),
		"in/.terraform/modules/x.yaml", namespaceYAML("hidden"), "in/node_modules/x.yaml", namespaceYAML("vendored"),
		"in/notes.txt", namespaceYAML("text"), "in/values.yaml", "replicas: 2", "in/tsconfig.json", "{\n// comment\n}", "in/odd.yaml", "a: [",
		"in/terraform.tfstate", smallState, "in/main.tf", "", "in/chart/Chart.yaml", "", "in/chart/templates/x.yaml", "{{ kind }}")
	for link, target := range map[string]string{"in/linked": "../elsewhere", "in/deep/loop": ".."} {
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
	}
	model := mustLoadPaths(t, "in", "-", os.DevNull)
	expect(t, "objects", contents(model), []string{"Namespace a", "Namespace b", "Namespace c", "Namespace piped"})
	var warned []string
	for _, warning := range model.Warnings {
		warned = append(warned, warning.Position.String()+": "+warning.Summary)
	}
	expect(t, "warnings", warned, []string{"in/chart: a Helm chart cannot be read until it is rendered", "in/main.tf:1: Terraform's native syntax is not read"})
}

func TestAFolderOfStateAlone(t *testing.T) {
	tree(t, "terraform.tfstate", smallState, "terraform.tfstate.backup", "{")
	expect(t, "objects", contents(mustLoadPaths(t, ".")), []string{"Namespace stated"})
}

func TestPathsThatHoldNothing(t *testing.T) {
	tree(t, "hcl/main.tf", "", "chart/Chart.yaml", "", "empty/readme.md", "", "policies.yaml", "", "huge.yaml", "",
		"out/manifest.json", `{"version": "1", "stacks": {"s": {"synthesizedStackPath": "../policies.yaml"}}}`)
	if err := os.Truncate("huge.yaml", 256<<20+1); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"hcl":          "hcl/main.tf:1: Terraform's native syntax is not read; give Paddock the plan: terraform plan -out=plan && terraform show -json plan > plan.json",
		"chart":        "chart: a Helm chart cannot be read until it is rendered; pipe the output of helm template into paddock, with - as the input",
		"empty":        "empty: the folder holds no Kubernetes manifests and no Terraform JSON; Paddock looks for .yaml, .yml, .json and .tfstate files",
		"polices.yaml": `polices.yaml: no such file or directory; did you mean "policies.yaml"?`,
		"cdktf.out":    "cdktf.out: no such file or directory; run cdktf synth first",
		"huge.yaml":    "huge.yaml: the input is larger than 256 MiB; split it, or leave out the kinds that Paddock does not read",
		"out":          `out/manifest.json:1: the stack "s" lies outside the folder; run cdktf synth again`,
	} {
		_, err := load.Paths([]string{path}, load.Options{})
		expect(t, path, fmt.Sprint(err), want)
	}
}

func TestStacksOfAnAppReadEachOther(t *testing.T) {
	var all []string
	for _, app := range []string{"one", "two"} {
		all = append(all,
			app+"/manifest.json", `{"version": "0.21.0", "stacks": {"a": {"synthesizedStackPath": "stacks\\a\\cdk.tf.json"}, "b": {"synthesizedStackPath": "stacks/b/cdk.tf.json"}}}`,
			app+"/stacks/a/cdk.tf.json", namespaceJSON("${data.terraform_remote_state.cross-stack-reference-input-b.outputs.cross-stack-output-x}-reader",
				`"//": {"metadata": {"stackName": "a"}}, "data": {"terraform_remote_state": {"cross-stack-reference-input-b": {}}},`),
			app+"/stacks/b/cdk.tf.json", namespaceJSON(app,
				`"//": {"metadata": {"stackName": "b"}}, "output": {"cross-stack-output-x": {"sensitive": true, "value": "${kubernetes_namespace_v1.n.id}"}},`),
			app+"/stacks/renamed/cdk.tf.json", namespaceJSON("stale", ""))
	}
	tree(t, all...)
	model := mustLoadPaths(t, "one", "two")
	expect(t, "objects", contents(model), []string{"Namespace one-reader", "Namespace one", "Namespace two-reader", "Namespace two"})
	expect(t, "stack", find(t, model, "Namespace two").Input.Stack, "b")

	alone := mustLoadPaths(t, "one/stacks/a").Clusters[0].Objects[0]
	expect(t, "gaps", gaps(alone), []string{"metadata.name: read from data.terraform_remote_state.cross-stack-reference-input-b, whose stack is not among the inputs"})
}

func TestTheFilesOfAFolderAreOneModule(t *testing.T) {
	tree(t, "main.tf.json", namespaceJSON("${var.a}-${var.b}-${var.c}", ""),
		"variables.tf.json", `{"variable": {"a": {"default": "default"}, "b": {}, "c": {"default": "default"}}}`,
		"terraform.tfvars", "b = \"assigned\"\nc = \"early\"", "z.auto.tfvars.json", `{"c": "late"}`, "other.tfvars", `a = "unasked"`)
	expect(t, "objects", contents(mustLoadPaths(t, ".")), []string{"Namespace default-assigned-late"})
}

func TestTheWholeCorpusLoads(t *testing.T) {
	corpus := os.Getenv("PADDOCK_CORPUS")
	if corpus == "" {
		t.Skip("PADDOCK_CORPUS is not set")
	}
	for _, pattern := range []string{"connectivity/*/input", "recipes/*.yaml", "projects/*.yaml", "online-boutique"} {
		paths, _ := filepath.Glob(filepath.Join(corpus, pattern))
		if paths == nil {
			t.Errorf("nothing matches %s", pattern)
		}
		for _, path := range paths {
			if len(contents(mustLoadPaths(t, path))) == 0 {
				t.Errorf("%s holds no objects", path)
			}
		}
	}
}
