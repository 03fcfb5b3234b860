package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const policyToImport = "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: open}, spec: {podSelector: {}, ingress: [{}]}}"

func TestImportPrintsOnlyGoOnStandardOutput(t *testing.T) {
	got := run(t, policyToImport, "import", "-", "--namespace", "shop", "--package", "network")
	if want := "Imported 1 policy as 1 rule, allowing exactly the same.\n"; got.status != 0 || got.stderr != want {
		t.Errorf("got status %d and %q, want %q", got.status, got.stderr, want)
	}
	if !strings.Contains(got.stdout, "\npackage network\n") || !strings.Contains(got.stdout, "func Declare(") || !strings.HasSuffix(got.stdout, "\n}\n") {
		t.Errorf("got:\n%s", got.stdout)
	}
}

func TestImportNeverOverwritesUnasked(t *testing.T) {
	path := saved(t, "main.go", "mine")
	expect := func(status int, message, content, stdin string, args ...string) {
		t.Helper()
		got := run(t, stdin, append([]string{"import", "-", "-n", "shop"}, args...)...)
		if got.status != status || got.stdout != "" || !strings.Contains(got.stderr, message) {
			t.Errorf("%v: got %+v, want status %d and %q", args, got, status, message)
		}
		if held, err := os.ReadFile(path); err != nil || !strings.HasPrefix(string(held), content) {
			t.Errorf("%v: the file holds %q (%v), want %q", args, held, err, content)
		}
	}
	expect(2, "exists; name another file, or pass --force", "mine", policyToImport, "--out", path)
	expect(2, "outside 1-65535", "mine", strings.Replace(policyToImport, "[{}]", "[{ports: [{port: 70000}]}]", 1), "--out", path, "--force")
	expect(2, "is not a file", "mine", policyToImport, "--out", filepath.Dir(path), "--force")
	expect(2, "cannot write", "mine", policyToImport, "--out", filepath.Join(filepath.Dir(path), "missing", "main.go"))
	expect(2, "--out is empty", "mine", policyToImport, "--out", "")
	expect(2, "--force needs --out", "mine", policyToImport, "--force")
	expect(0, "Imported", "// Written by paddock import", policyToImport, "--out", path, "--force")

	if left, err := os.ReadDir(filepath.Dir(path)); err != nil || len(left) != 1 {
		t.Errorf("the folder holds %v (%v)", left, err)
	}
}
