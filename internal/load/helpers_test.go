package load_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// files names its texts a, b, c and so on.
func files(texts ...string) (list []load.File) {
	for i, text := range texts {
		list = append(list, load.File{Name: string(rune('a' + i)), Data: []byte(text)})
	}
	return list
}

func mustLoad(t *testing.T, texts ...string) *load.Model {
	t.Helper()
	model, err := load.Bytes(files(texts...), load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// contents lists a model's objects, each after its cluster's name if that has one.
func contents(model *load.Model) (lines []string) {
	for _, cluster := range model.Clusters {
		for _, o := range cluster.Objects {
			lines = append(lines, strings.TrimPrefix(cluster.Name+": "+o.String(), ": "))
		}
	}
	return lines
}

func find(t *testing.T, model *load.Model, name string) *load.Object {
	t.Helper()
	for _, cluster := range model.Clusters {
		for _, o := range cluster.Objects {
			if o.String() == name {
				return o
			}
		}
	}
	t.Fatalf("no %s among %q", name, contents(model))
	return nil
}

// compact gives JSON that is easy to write in a test: no quotes, and ? for what is unknown.
func compact(value any) string {
	data, _ := json.Marshal(value)
	unknown, _ := json.Marshal(tfblock.UnknownText)
	return strings.NewReplacer(string(unknown), "?", `"`, "").Replace(string(data))
}

func policySpec(o *load.Object) string { return compact(o.Value.(*networkingv1.NetworkPolicy).Spec) }

func gaps(o *load.Object) (lines []string) {
	for _, gap := range o.Gaps {
		lines = append(lines, gap.Field+": "+gap.Reason)
	}
	return lines
}

// tree writes files, given as path and content in turn, and moves into their folder.
func tree(t *testing.T, pathsAndContents ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for i := 0; i < len(pathsAndContents); i += 2 {
		path := pathsAndContents[i]
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(pathsAndContents[i+1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func namespaceYAML(name string) string {
	return fmt.Sprintf("apiVersion: v1\nkind: Namespace\nmetadata: {name: %s}\n", name)
}

func policyYAML(spec string) string {
	return "apiVersion: networking.k8s.io/v1\nkind: NetworkPolicy\nmetadata: {name: p, namespace: shop}\nspec:\n" + spec
}

// namespaceJSON is a configuration of one namespace, with more at its top level.
func namespaceJSON(name, more string) string {
	return fmt.Sprintf(`{%s "resource": {"kubernetes_namespace_v1": {"n": {"metadata": {"name": %q}}}}}`, more, name)
}
