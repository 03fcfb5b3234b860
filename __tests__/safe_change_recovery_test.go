package e2e

import (
	"bufio"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

func safeChangeManual(t testing.TB) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(repoRoot, "docs", "safe-change.md"))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// runManual runs the first shell block under a heading of the manual, in the project's folder. The
// manual's stack and namespace are called shop.
func (r *meshRun) runManual(project, heading string) {
	r.t.Helper()
	_, section, _ := strings.Cut(safeChangeManual(r.t), "\n"+heading+"\n")
	_, script, found := strings.Cut(section, "```sh\n")
	if !found {
		r.t.Fatalf("docs/safe-change.md has no commands under %q", heading)
	}
	script, _, _ = strings.Cut(script, "```")
	cmd := command(r.t, project, "bash", "-ec", strings.ReplaceAll(script, "shop", r.Name))
	cmd.Env = r.tf.command().Env
	cmd.Env = append(cmd.Env, "PWD="+project, "KUBECONFIG="+shared.Kubeconfig, "TF_CLI_ARGS_apply=-auto-approve",
		"PATH="+filepath.Dir(paddockCommand(r.t).Path)+string(os.PathListSeparator)+os.Getenv("PATH"))
	mustRun(r.t, cmd)
}

// inProject moves the working folder and the state to where cdktf keeps them.
func (r *meshRun) inProject() (project string) {
	project = r.t.TempDir()
	r.tf.Dir, r.tf.StatePath = filepath.Join(project, "cdktf.out", "stacks", r.Name), filepath.Join(project, "terraform."+r.Name+".tfstate")
	if err := os.MkdirAll(r.tf.Dir, 0o700); err != nil {
		r.t.Fatal(err)
	}
	return project
}

// stopApply starts an apply, and signals it when a policy's line with some words comes for the nth time.
// SIGINT goes to Terraform, and SIGKILL to its provider too.
func (r *meshRun) stopApply(signal syscall.Signal, words string, nth int) {
	r.t.Helper()
	cmd := r.load().command("apply", "-auto-approve", "-parallelism=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		r.t.Fatal(err)
	}
	target := cmd.Process.Pid
	if signal == syscall.SIGKILL {
		target = -target
	}
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if !strings.HasPrefix(lines.Text(), "kubernetes_network_policy_v1.") || !strings.Contains(lines.Text(), words) {
			continue
		}
		if nth--; nth == 0 {
			if err := syscall.Kill(target, signal); err != nil {
				r.t.Error(err)
			}
		}
	}
	if err := cmd.Wait(); err == nil || nth > 0 {
		r.t.Fatalf("the apply was not stopped at %q: %v", words, err)
	}
}

func TestSafeChangeSurvivesSIGINT(t *testing.T) {
	t.Parallel()
	r := newMeshRun(t, "terraform", kube.IsolationIngress)
	project := r.inProject()
	r.goLive(rulesToW0(24))
	watchPassage(t, r.Name, func() {
		r.stopApply(syscall.SIGINT, "Creation complete", 8)
		r.runManual(project, "### After SIGINT")
	}).expectSafe(t, "an interrupted takeover", 24+5+3)
	r.expectPolicies(append(r.ownPolicies(), "paddock-replaced.legacy")...)

	r.Adopt, r.Replaces, r.rules = false, nil, rulesToW0(24)
	for i := range r.rules {
		r.rules[i].name += "-renamed"
	}
	watchPassage(t, r.Name, func() {
		r.stopApply(syscall.SIGINT, "Creation complete", 2)
		r.stopApply(syscall.SIGINT, "Destruction complete", 1)
		r.runManual(project, "## Checking a plan")
	}).expectSafe(t, "a renaming interrupted on each side of the barrier", 2*24)
	r.expectPolicies(r.ownPolicies()...)
	r.tf.expectEmptyPlan()
}

func TestSafeChangeRecoversFromSIGKILL(t *testing.T) {
	t.Parallel()
	r := newMeshRun(t, "terraform", kube.IsolationFull)
	project := r.inProject()
	r.rules = meshRules("first", 8)
	r.load().apply()

	r.rules = meshRules("second", 8)
	watchPassage(t, r.Name, func() {
		r.stopApply(syscall.SIGKILL, "Creation complete", 2)
		// The worst case: the kill came while Terraform was rewriting the file.
		writeFile(t, r.tf.StatePath, nil)
		r.runManual(project, "### After SIGKILL")
	}).expectSafe(t, "a killed renaming", 4*8)
	r.expectPolicies(r.ownPolicies()...)
	r.tf.expectEmptyPlan()
}
