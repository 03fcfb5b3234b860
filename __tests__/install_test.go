package e2e

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

var paddockModule = module.Version{Path: "github.com/paddock-cdk/paddock", Version: "v0.1.0"}

func TestAnotherModuleInstallsPaddock(t *testing.T) {
	t.Parallel()
	repository := repositoryOfWorkingTree(t)
	// One private module cache for both ways, so that the second compiles nothing. Every other module
	// comes from the real cache, which is a proxy on disk, or else from the usual proxy: go get reads
	// go.mod files that no build needs.
	cache := t.TempDir()
	goEnv := func(name string) string { return strings.TrimSpace(mustRun(t, command(t, "", "go", "env", name))) }
	others := "file://" + filepath.Join(goEnv("GOMODCACHE"), "cache", "download") + "," + goEnv("GOPROXY")

	for _, way := range []struct {
		name string
		env  []string
	}{
		{"from a module zip", []string{"GOPROXY=file://" + proxyHolding(t, repository) + "," + others, "GONOPROXY=none"}},
		{"from a git URL", []string{
			"GOPROXY=" + others, "GONOPROXY=" + paddockModule.Path, "GIT_CONFIG_COUNT=1",
			"GIT_CONFIG_KEY_0=url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + paddockModule.Path,
		}},
	} {
		t.Run(way.name, func(t *testing.T) {
			for _, installed := range []string{"github.com/paddock-cdk", "cache/download/github.com/paddock-cdk"} {
				if err := os.RemoveAll(filepath.Join(cache, installed)); err != nil {
					t.Fatal(err)
				}
			}
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS("testdata/outsider")); err != nil {
				t.Fatal(err)
			}
			for _, args := range [][]string{
				{"mod", "init", "example.com/outsider"},
				{"get", paddockModule.Path + "/constructs/kube@" + paddockModule.Version},
				// Not optimized, for nothing in a new module cache has been compiled yet.
				{"build", "-o", "app", "-ldflags=-s -w", "-gcflags=github.com/...=-N -l -dwarf=false", "-gcflags=k8s.io/...=-N -l -dwarf=false"},
			} {
				cmd := command(t, dir, "go", args...)
				cmd.Env = slices.Concat(cmd.Env, way.env, []string{
					"GOMODCACHE=" + cache, "GOFLAGS=-modcacherw -buildvcs=false", "GOSUMDB=off", "GOWORK=off", "GIT_ALLOW_PROTOCOL=file",
				})
				mustRun(t, cmd)
			}

			faulty := run(t, command(t, dir, "./app", "faulty"))
			expectSame(t, "a faulty synth", result{Stderr: "main.go:20: own/shop/db/primary: port 70000 is outside 1-65535\n", ExitCode: 1}, faulty)

			expectSame(t, "a sound synth", result{}, run(t, command(t, dir, "./app")))
			var names []string
			for _, object := range synthesizedObjects(t, filepath.Join(dir, "cdktf.out"), "own") {
				names = append(names, object.GetName())
			}
			slices.Sort(names)
			expectSame(t, "objects", []string{"orders-egress", "orders-ingress", "paddock-allow-dns", "paddock-default-deny", "shop"}, names)
		})
	}
}

// repositoryOfWorkingTree commits the files as they are now, but for those that git ignores, to a new
// repository, and tags it.
func repositoryOfWorkingTree(t *testing.T) string {
	t.Helper()
	repository := t.TempDir()
	for _, args := range [][]string{{"init", "--quiet"}, {"add", "--all"}, {"commit", "--quiet", "--message=Release"}, {"tag", paddockModule.Version}} {
		cmd := command(t, repoRoot, "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
		cmd.Env = append(cmd.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_DIR="+filepath.Join(repository, ".git"), "GIT_INDEX_FILE="+filepath.Join(repository, "index"))
		if args[0] != "init" {
			cmd.Env = append(cmd.Env, "GIT_WORK_TREE="+repoRoot)
		}
		mustRun(t, cmd)
	}
	return repository
}

// proxyHolding gives a module proxy on disk, with the zip that a real one would make of the repository.
func proxyHolding(t *testing.T, repository string) string {
	t.Helper()
	var archive bytes.Buffer
	if err := zip.CreateFromVCS(&archive, paddockModule, repository, paddockModule.Version, ""); err != nil {
		t.Fatal(err)
	}
	proxy := t.TempDir()
	dir := filepath.Join(proxy, paddockModule.Path, "@v")
	if err := os.MkdirAll(dir, fs.ModePerm); err != nil {
		t.Fatal(err)
	}
	version := filepath.Join(dir, paddockModule.Version)
	writeFile(t, version+".zip", archive.Bytes())
	writeFile(t, version+".mod", []byte(mustRun(t, command(t, repository, "git", "show", paddockModule.Version+":go.mod"))))
	writeFile(t, version+".info", encodeJSON(t, map[string]string{"Version": paddockModule.Version}))
	writeFile(t, filepath.Join(dir, "list"), []byte(paddockModule.Version+"\n"))
	return proxy
}
