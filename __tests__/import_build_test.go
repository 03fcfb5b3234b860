package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/internal/importer/equivalence"
	"github.com/paddock-cdk/paddock/internal/load"
)

// importCorpus gives the folder of public policies, or skips the test.
func importCorpus(t *testing.T) string {
	t.Helper()
	dir := os.Getenv("PADDOCK_CORPUS")
	if dir == "" {
		t.Skip("PADDOCK_CORPUS is not set")
	}
	return dir
}

// newImportProject makes a user's module that requires this checkout, and gives its folder.
func newImportProject(t *testing.T) string {
	t.Helper()
	const paddock = "github.com/paddock-cdk/paddock"
	dir := filepath.Join(t.TempDir(), "project")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	module := strings.Replace(importText(t, filepath.Join(repoRoot, "go.mod")), paddock, "example.com/project", 1)
	writeFile(t, filepath.Join(dir, "go.mod"), fmt.Appendf(nil, "%s\nrequire %s v0.0.0\nreplace %[2]s => %q\n", module, paddock, repoRoot))
	writeFile(t, filepath.Join(dir, "go.sum"), []byte(importText(t, filepath.Join(repoRoot, "go.sum"))))
	return dir
}

func importText(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// importCode runs paddock import, for synthImported.
func importCode(t *testing.T, args ...string) string {
	t.Helper()
	return mustRun(t, paddockCommand(t, append([]string{"import", "--package", "imported"}, args...)...))
}

var importedFunction = regexp.MustCompile(`(?m)^(func |\t)([Dd]eclare\w*)\(`)

// synthImported compiles and synthesizes files of paddock import, and gives the cdktf.out of each. They
// share one package and one run, since linking and starting Node cost more than all the rest.
func synthImported(t *testing.T, files []string) (outdirs []string) {
	t.Helper()
	dir := newImportProject(t)
	var calls string
	for i, code := range files {
		code = strings.Replace(code, "\npackage imported\n", "\npackage main\n", 1)
		writeFile(t, filepath.Join(dir, fmt.Sprintf("import%d.go", i)), []byte(importedFunction.ReplaceAllString(code, fmt.Sprintf("${1}${2}_%d(", i))))
		outdirs = append(outdirs, filepath.Join(dir, fmt.Sprint("out", i)))
		calls += fmt.Sprintf("synth(%q, Declare_%d)\n", outdirs[i], i)
	}
	writeFile(t, filepath.Join(dir, "main.go"), []byte(`package main

import (
	"log"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/paddock-cdk/paddock/constructs/kube"
)

func synth(outdir string, declare func(cdktf.App)) {
	app := cdktf.NewApp(&cdktf.AppConfig{Outdir: &outdir})
	declare(app)
	if err := kube.Synth(app); err != nil {
		log.Fatal(err)
	}
}

func main() {
`+calls+"}\n"))
	mustRun(t, command(t, dir, "go", "run", "."))
	return outdirs
}

// importedPolicies loads the policies of an input.
func importedPolicies(t *testing.T, path string) (policies []*networkingv1.NetworkPolicy) {
	t.Helper()
	model, err := load.Paths([]string{path}, load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, object := range model.Clusters[0].Objects {
		if policy, ok := object.Value.(*networkingv1.NetworkPolicy); ok {
			policies = append(policies, policy)
		}
	}
	return policies
}

// importPassage runs change, and gives each state of a namespace's policies on the way that allows more
// or less than the first, for any pod.
func importPassage(t *testing.T, namespace string, change func()) (changes int, breaches []string) {
	t.Helper()
	initial, stop := watch[networkingv1.NetworkPolicy](t, shared, namespace)
	change()
	var first []*networkingv1.NetworkPolicy
	live := map[string]*networkingv1.NetworkPolicy{}
	for _, policy := range initial {
		first, live[policy.Name] = append(first, &policy), &policy
	}
	for _, e := range stop() {
		if live[e.Object.Name] = &e.Object; e.Type == "DELETED" {
			delete(live, e.Object.Name)
		}
		difference, err := equivalence.Compare(first, slices.Collect(maps.Values(live)))
		if changes++; difference != nil || err != nil {
			breaches = append(breaches, fmt.Sprintf("%s %s %v (%v)", e.Type, e.Object.Name, difference, err))
		}
	}
	return changes, breaches
}
