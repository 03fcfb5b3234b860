package e2e

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
)

// migrationGuide runs the commands of docs/migration.md in a user's project.
type migrationGuide struct {
	t   *testing.T
	dir string
}

// blocks gives the code of one language under a heading.
func (g migrationGuide) blocks(heading, language string) (code string) {
	g.t.Helper()
	_, section, _ := strings.Cut(importText(g.t, filepath.Join(repoRoot, "docs", "migration.md")), "# "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(section, -1) {
		code += block[1]
	}
	if code == "" {
		g.t.Fatalf("the guide has no %s under %q", language, heading)
	}
	return code
}

func (g migrationGuide) follow(heading string) {
	g.t.Helper()
	cmd := command(g.t, g.dir, "bash", "-euo", "pipefail", "-c", g.blocks("Migration", "sh")+g.blocks(heading, "sh"))
	cmd.Env = append(cmd.Env, "KUBECONFIG="+shared.Kubeconfig, "TF_CLI_ARGS_apply=-auto-approve", "TF_INPUT=0",
		"PATH="+filepath.Dir(paddockCommand(g.t).Path)+string(os.PathListSeparator)+os.Getenv("PATH"))
	mustRun(g.t, cmd)
}

// followSafely is follow for commands that change a namespace's policies, and nothing that they allow.
func (g migrationGuide) followSafely(heading, namespace string, want ...string) {
	g.t.Helper()
	if changes, breaches := importPassage(g.t, namespace, func() { g.follow(heading) }); changes == 0 || len(breaches) > 0 {
		g.t.Errorf("%s: %d changes, of which these alter what is allowed: %q", heading, changes, breaches)
	}
	if diff := cmp.Diff(want, slices.Sorted(maps.Keys(policyUIDs(g.t, namespace)))); diff != "" {
		g.t.Errorf("%s: live policies (-want +got):\n%s", heading, diff)
	}
}

func TestMigrationGuideFromALiveCluster(t *testing.T) {
	t.Parallel()
	g := migrationGuide{t, newImportProject(t)}
	shared.kubectl(t, "apply", "-f", "testdata/migration/bookshop.yaml")
	before := lastingMetadata(get[corev1.Namespace](t, shared, "", "bookshop").ObjectMeta)

	lasting := []string{"anywhere-to-other-pods-ingress", "monitoring-to-db-ingress", "paddock-default-deny", "web-to-db-ingress"}
	g.followSafely("From a live cluster or YAML", "bookshop", slices.Insert(slices.Clone(lasting), 3, "paddock-replaced.db")...)
	// The watch sees a missing order only when Terraform's race goes the wrong way.
	config := decodeJSON[map[string]any](t, stackJSON(t, filepath.Join(g.dir, "cdktf.out"), "bookshop"))
	deny := objectAt(config, "resource", "kubernetes_network_policy_v1", "bookshop_paddock-default-deny")
	if after := string(encodeJSON(t, deny["depends_on"])); !strings.Contains(after, "anywhere-to-other-pods-ingress") {
		t.Errorf("the default deny waits for %s, and not for the rule that keeps other pods open", after)
	}
	main := filepath.Join(g.dir, "main.go")
	code, shown := importText(t, main), g.blocks("From a live cluster or YAML", "go")
	if diff := cmp.Diff(code[max(0, len(code)-len(shown)):], shown); diff != "" {
		t.Errorf("the end of main.go (-written +in the guide):\n%s", diff)
	}

	writeFile(t, main, regexp.MustCompile(`(?m)^\t+(Adopt|Replaces): .*\n`).ReplaceAll([]byte(code), nil))
	g.followSafely("After the first apply", "bookshop", lasting...)
	if diff := cmp.Diff(before, lastingMetadata(get[corev1.Namespace](t, shared, "", "bookshop").ObjectMeta)); diff != "" {
		t.Errorf("the namespace (-before +after):\n%s", diff)
	}

	g.follow("Keep the policies whole")
	if kept := importText(t, filepath.Join(g.dir, "network", "bookshop.go")); !strings.Contains(kept, "kube.NewNetworkPolicy(") {
		t.Errorf("--keep wrote:\n%s", kept)
	}
}

func TestMigrationGuideFromTerraform(t *testing.T) {
	t.Parallel()
	g := migrationGuide{t, newImportProject(t)}
	old := newTerraform(t, "old")
	old.Dir = filepath.Join(g.dir, "..", "old")
	applyLegacyProject(t, old)
	g.followSafely("From a Terraform project", "ledger",
		"192-0-2-0-24-to-web-ingress", "anywhere-to-other-pods-ingress", "ops-namespaces-to-db-ingress", "other-pods-to-anywhere-egress",
		"paddock-default-deny", "paddock-replaced.db", "paddock-replaced.web", "web-to-db-egress", "web-to-db-ingress", "web-to-dns-egress")
	get[corev1.ConfigMap](t, shared, "ledger", "settings")
}
