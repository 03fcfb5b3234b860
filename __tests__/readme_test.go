package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// fencedBlocks gives the code blocks of one language in a page of the manual.
func fencedBlocks(t *testing.T, page, language string) (blocks []string) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(repoRoot, page))
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(string(content), -1) {
		blocks = append(blocks, match[1])
	}
	if len(blocks) == 0 {
		t.Fatalf("%s has no %s block", page, language)
	}
	return blocks
}

// runProgram runs Go source against this checkout, and gives the folder that it ran in.
func runProgram(t *testing.T, source string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	writeFile(t, filepath.Join(dir, "main.go"), []byte(source))
	mustRun(t, command(t, repoRoot, "go", "build", "-ldflags=-s -w", "-o", filepath.Join(dir, "app"), filepath.Join(dir, "main.go")))
	mustRun(t, command(t, dir, "./app"))
	return dir
}

func TestTheReadmesExamplePrintsWhatItShows(t *testing.T) {
	t.Parallel()
	dir := runProgram(t, fencedBlocks(t, "README.md", "go")[0])
	_, shown, _ := strings.Cut(fencedBlocks(t, "README.md", "console")[0], "\n")
	expectSame(t, "paddock list", result{Stdout: shown}, paddock(t, "list", filepath.Join(dir, "cdktf.out")))
}

func TestTheWorkloadGuidesSynthesize(t *testing.T) {
	t.Parallel()
	source := `package main
import (
	"log"
	"time"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/paddock-cdk/paddock/constructs/kube"
	rbacv1 "k8s.io/api/rbac/v1"
)
func try(guide func(shop *kube.NamespaceStack, web, db *kube.ExistingWorkload)) {
	app := cdktf.NewApp(nil)
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{Cluster: kube.Cluster{APIServerAddresses: []string{"10.0.0.2"}}})
	pods := func(name string) *kube.ExistingWorkload {
		return kube.NewExistingWorkload(shop, name, kube.ExistingWorkloadProps{Labels: kube.Labels{"app": name}, Ports: []kube.Port{kube.TCP(8080)}})
	}
	guide(shop, pods("web"), pods("db"))
	if err := kube.Synth(app); err != nil {
		log.Fatal(err)
	}
}
func main() {
`
	for _, page := range []string{"docs/workloads.md", "docs/services.md"} {
		for _, block := range fencedBlocks(t, page, "go") {
			source += fmt.Sprintf("try(func(shop *kube.NamespaceStack, web, db *kube.ExistingWorkload) {\n%s})\n", block)
		}
	}
	if last := string(stackJSON(t, filepath.Join(runProgram(t, source+"}\n"), "cdktf.out"), "shop")); !strings.Contains(last, "shop.example.com") {
		t.Errorf("the last block wrote no Ingress:\n%s", last)
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	pages, err := filepath.Glob(filepath.Join(repoRoot, "docs", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	link, notInAnchor := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile("[^a-z0-9 #\n-]")
	for _, page := range append(pages, filepath.Join(repoRoot, "README.md")) {
		content, _ := os.ReadFile(page)
		for _, match := range link.FindAllStringSubmatch(regexp.MustCompile("(?s)```.*?```").ReplaceAllString(string(content), ""), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			_, err := os.Stat(target)
			linked, _ := os.ReadFile(target) // A folder has no headings.
			headings := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(string(linked)), ""), " ", "-")
			if err != nil || match[2] != "" && !strings.Contains(headings, "#-"+match[2]+"\n") {
				t.Errorf("%s: %s leads nowhere", filepath.Base(page), match[0])
			}
		}
	}
}
