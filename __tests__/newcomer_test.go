package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestGoAndNodeAloneSynthesizeTheExamples(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	mustRun(t, command(t, repoRoot, "go", "build", "-ldflags=-s -w", "-o", filepath.Join(dir, "app"), "."))
	if err := os.Symlink(filepath.Join(repoRoot, ".tools", "env", "bin", "node"), filepath.Join(dir, "node")); err != nil {
		t.Fatal(err)
	}
	app := func(env ...string) result {
		cmd := command(t, dir, "./app")
		cmd.Env = append(append(cmd.Env, "PATH="+dir), env...)
		return run(t, cmd)
	}
	expectSame(t, "a synth with no terraform on PATH", result{}, app())

	// The CLI sets CDKTF_CONTEXT_JSON, and prints what the manifest notes.
	for kubeconfig, warned := range map[string]bool{"": true, "somewhere": false} {
		app("CDKTF_CONTEXT_JSON={}", "KUBERNETES_SERVICE_HOST=", "KUBE_CONFIG_PATH="+kubeconfig)
		manifest, err := os.ReadFile(filepath.Join(dir, "cdktf.out", "manifest.json"))
		if err != nil || strings.Contains(string(manifest), "nothing says which cluster to deploy to") != warned {
			t.Errorf("with KUBE_CONFIG_PATH=%q: %v\n%s", kubeconfig, err, manifest)
		}
	}
}

func TestTheGettingStartedAppPassesItsOwnTest(t *testing.T) {
	t.Parallel()
	blocks, dir := fencedBlocks(t, "docs/getting-started.md", "go"), t.TempDir()
	// An overlay places the files within this module, which spares compiling its dependencies again.
	const at = "internal/gettingstarted"
	overlay := map[string]string{}
	for i, name := range []string{"parts/api.go", "main.go", "main_test.go"} {
		file := filepath.Join(dir, filepath.Base(name))
		writeFile(t, file, []byte(strings.ReplaceAll(blocks[i], "example.com/infra", paddockModule.Path+"/"+at)))
		overlay[filepath.Join(repoRoot, at, name)] = file
	}
	writeFile(t, filepath.Join(dir, "overlay.json"), encodeJSON(t, map[string]any{"Replace": overlay}))
	mustRun(t, command(t, repoRoot, "go", "test", "-c", "-vet=off", "-overlay", filepath.Join(dir, "overlay.json"), "-o", filepath.Join(dir, "test"), "./"+at))
	if output := mustRun(t, command(t, dir, "./test", "-test.v")); !strings.Contains(output, "--- PASS: TestOnlyTheAPIReachesTheDatabase") {
		t.Error(output)
	}
}
