package internal_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/paddock-cdk/paddock/"

// layers holds every package's folder. One may import its own subfolders and what is on an earlier line.
var layers = [][]string{
	{"generated", "constructs/internal", "internal/diag", "internal/escape", "internal/gocode", "internal/localcluster", "internal/record", "internal/selectors", "internal/tfblock", "internal/tftext"},
	{"internal/apicheck", "internal/bridge", "internal/cmd", "internal/labelset"},
	{"internal/addresses", "internal/load"},
	{"internal/reach", "internal/tfvars"},
	{"internal/guardrail", "internal/inventory", "internal/rollout"},
	{"internal/importer", "internal/lint", "internal/render"},
	{"internal/cli", "constructs/kube"},
	{"cmd/paddock", "constructs/kubetest", "constructs/onprem"},
	{"apps", "internal/bench"},
	{"main"},
}

// withNode holds all that may need CDKTF, and so Node.
var withNode = []string{"main", "apps", "generated", "constructs/kube", "constructs/kubetest", "constructs/onprem", "internal/bench"}

func place(t *testing.T, path string) (folder string, layer int) {
	t.Helper()
	path = strings.TrimPrefix(path+"/", module)
	if path == "" {
		path = "main/"
	}
	for layer, folders := range layers {
		for _, folder := range folders {
			if strings.HasPrefix(path, folder+"/") {
				return folder, layer
			}
		}
	}
	t.Fatalf("%s is in no layer; give it one here and in docs/architecture.md", path)
	return "", 0
}

func TestImportsGoOneWay(t *testing.T) {
	listed, err := exec.Command("go", "list", "-C", "..", "-f", `{{if .GoFiles}}{{.ImportPath}} {{join .Deps " "}}{{end}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for line := range strings.Lines(string(listed)) {
		paths := strings.Fields(line)
		if len(paths) == 0 {
			continue
		}
		folder, layer := place(t, paths[0])
		seen[folder] = true
		for _, dependency := range paths[1:] {
			if dependency == "github.com/aws/jsii-runtime-go/runtime" && !slices.Contains(withNode, folder) {
				t.Errorf("%s needs jsii, and so Node", paths[0])
			}
			if !strings.HasPrefix(dependency, module) {
				continue
			}
			if other, otherLayer := place(t, dependency); other != folder && otherLayer >= layer {
				t.Errorf("%s depends on %s, which is not below it", paths[0], dependency)
			}
		}
	}
	for _, folder := range slices.Concat(layers...) {
		if !seen[folder] {
			t.Errorf("there is no package in %s", folder)
		}
	}
}
