package e2e

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// chromium is the command that starts whichever Chromium or Chrome the machine has.
const chromium = "paddock-chromium"

// command prepares a program to run in dir. It is killed if it outlives the test.
// Append to its Env to set variables.
func command(t testing.TB, dir, name string, args ...string) *exec.Cmd {
	// Not t.Context: that has ended by the time a cleanup runs a command.
	ctx, cancel := context.WithCancel(context.Background())
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = dir
	cmd.Env = cmd.Environ()
	cmd.WaitDelay = 10 * time.Second
	return cmd
}

// result is what a program left behind.
type result struct {
	Stdout, Stderr string
	ExitCode       int
}

// run runs cmd to its end. It fails the test only if cmd cannot start.
func run(t testing.TB, cmd *exec.Cmd) result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	var exit *exec.ExitError
	if err := cmd.Run(); err != nil && !errors.As(err, &exit) {
		t.Fatalf("%s: %v", cmd, err)
	}
	return result{Stdout: stdout.String(), Stderr: stderr.String(), ExitCode: cmd.ProcessState.ExitCode()}
}

// mustRun runs cmd, fails the test unless it succeeds, and returns its standard output.
func mustRun(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	r := run(t, cmd)
	if r.ExitCode != 0 {
		t.Fatalf("%s: exit status %d\n%s%s", cmd, r.ExitCode, r.Stdout, r.Stderr)
	}
	return r.Stdout
}

var buildPaddock = sync.OnceValues(func() (string, error) {
	binary := filepath.Join(scratch, "paddock")
	if output, err := exec.Command("go", "build", "-C", repoRoot, "-o", binary, "./cmd/paddock").CombinedOutput(); err != nil {
		return "", fmt.Errorf("building cmd/paddock: %w\n%s", err, output)
	}
	return binary, nil
})

// paddockCommand prepares the paddock command line, which is built on first use.
func paddockCommand(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	binary, err := buildPaddock()
	if err != nil {
		t.Fatal(err)
	}
	return command(t, "", binary, args...)
}

// paddock runs the paddock command line. Its exit status is an answer, so the caller judges it.
func paddock(t testing.TB, args ...string) result {
	t.Helper()
	return run(t, paddockCommand(t, args...))
}

// cli runs cdktf or cdktn on one app, against the shared cluster.
type cli struct {
	// Outdir receives the synthesized stacks.
	Outdir string
	// StateDir is the app's PADDOCK_STATE_DIR, where main.go keeps its state.
	StateDir string
	// Env holds further variables, such as TERRAFORM_BINARY_NAME=tofu.
	Env []string

	t         testing.TB
	name, dir string
}

// newCLI returns the CLI called name for the app whose cdktf.json is in dir. For the
// example app dir is repoRoot; output and state stay out of the checkout.
func newCLI(t testing.TB, name, dir string) *cli {
	return &cli{Outdir: filepath.Join(t.TempDir(), "cdktf.out"), StateDir: t.TempDir(), t: t, name: name, dir: dir}
}

// command prepares one call, and adds the flags that a run without a person or a registry needs.
func (c *cli) command(verb string, args ...string) *exec.Cmd {
	args = append(append([]string{verb}, args...), "--output", c.Outdir)
	switch verb {
	case "deploy", "destroy":
		args = append(args, "--auto-approve", "--skip-provider-lock")
	case "diff":
		args = append(args, "--skip-provider-lock")
	}
	cmd := command(c.t, c.dir, c.name, args...)
	cmd.Env = append(cmd.Env, "KUBE_CONFIG_PATH="+shared.Kubeconfig, "PADDOCK_NO_WAIT=1", "PADDOCK_STATE_DIR="+c.StateDir, "FORCE_COLOR=0")
	cmd.Env = append(cmd.Env, c.Env...)
	return cmd
}

// run makes one call, such as run("deploy", "shop"), that must succeed, and returns its output.
func (c *cli) run(verb string, args ...string) string {
	c.t.Helper()
	return mustRun(c.t, c.command(verb, args...))
}

// writeFile writes a file that the test needs.
func writeFile(t testing.TB, path string, content []byte) {
	t.Helper()
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
}
