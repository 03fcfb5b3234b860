package importer

import (
	"fmt"
	"go/format"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/paddock-cdk/paddock/internal/load"
)

// netpol is a policy in YAML, from its metadata and spec in flow style. A bare word is a name in shop.
func netpol(metadata, spec string) string {
	if !strings.Contains(metadata, ":") {
		metadata = "name: " + metadata + ", namespace: shop"
	}
	return fmt.Sprintf("---\n{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {%s}, spec: {%s}}\n", metadata, spec)
}

func pods(app string) string { return "podSelector: {matchLabels: {app: " + app + "}}" }

func deployment(name, labels, ports string) string {
	return fmt.Sprintf("---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s, namespace: shop}, spec: {template: "+
		"{metadata: {labels: {%s}}, spec: {containers: [{name: main, ports: [%s]}]}}}}\n", name, labels, ports)
}

var denyAll = netpol("deny", "podSelector: {}, policyTypes: [Ingress, Egress]")

func loaded(t testing.TB, inputs ...string) *load.Model {
	t.Helper()
	files := make([]load.File, len(inputs))
	for i, input := range inputs {
		files[i] = load.File{Name: fmt.Sprint("in", i+1), Data: []byte(input)}
	}
	model, err := load.Bytes(files, load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func imported(t *testing.T, options Options, inputs ...string) *Result {
	t.Helper()
	result, err := Import(loaded(t, inputs...), options)
	if err != nil {
		t.Fatal(err)
	}
	expectFormatted(t, result.Code)
	return result
}

func expectFormatted(t *testing.T, code []byte) {
	t.Helper()
	formatted, err := format.Source(code)
	if diff := cmp.Diff(string(formatted), string(code)); err != nil || diff != "" {
		t.Fatalf("gofmt: %v\n%s", err, diff)
	}
}

// expectCode looks for each piece, whatever its line breaks. One that starts with "!" must be absent.
func expectCode(t *testing.T, result *Result, pieces ...string) {
	t.Helper()
	squeeze := func(code string) string {
		code = strings.Join(strings.Fields(strings.ReplaceAll(code, "//", "")), " ")
		return strings.NewReplacer("{ ", "{", "( ", "(", ", }", "}", ", )", ")").Replace(code)
	}
	for _, piece := range pieces {
		text, unwanted := strings.CutPrefix(piece, "!")
		if strings.Contains(squeeze(string(result.Code)), squeeze(text)) == unwanted {
			t.Errorf("want %s in:\n%s", piece, result.Code)
		}
	}
}

func expectWarnings(t *testing.T, result *Result, want ...string) {
	t.Helper()
	if diff := cmp.Diff(strings.Join(want, "\n"), result.Warnings.Error()); diff != "" {
		t.Errorf("warnings (-want +got):\n%s", diff)
	}
}

func expectRefusal(t *testing.T, options Options, want string, inputs ...string) {
	t.Helper()
	result, err := Import(loaded(t, inputs...), options)
	if result != nil || err == nil || err.Error() != want {
		t.Errorf("got the error %v\nwant %s", err, want)
	}
}
