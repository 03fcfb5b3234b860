// Package e2e tests Paddock against real tools: cdktf, Terraform, OpenTofu, the
// provider and a Kubernetes API server. `make tools` installs them.
//
// A test builds an app with synth, applies a stack with newTerraform, and reads
// the result back with get, list or watch; TestHarnessDeploysAStack is a model.
// Tests call t.Parallel and share one cluster, so every namespace and cluster-wide
// object needs a uniqueName. Nothing has to be destroyed: the cluster is thrown
// away, and deleting a namespace takes five seconds.
package e2e

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/aws/jsii-runtime-go"

	"github.com/paddock-cdk/paddock/internal/localcluster"
)

var (
	// repoRoot is the absolute path of the checkout.
	repoRoot string
	// scratch is a folder that lasts as long as the test binary.
	scratch string
	// shared is the cluster that tests use unless they need one to themselves.
	shared *cluster
)

func TestMain(m *testing.M) {
	if err := runTests(m); err != nil {
		log.Fatal(err)
	}
}

func runTests(m *testing.M) (err error) {
	// Tests spend much of their time waiting. The command line still overrides this.
	if err := flag.Set("test.parallel", strconv.Itoa(2*runtime.GOMAXPROCS(0))); err != nil {
		return err
	}
	if repoRoot, err = filepath.Abs(".."); err != nil {
		return err
	}
	if err := useTools(); err != nil {
		return fmt.Errorf("%w; run `make tools`", err)
	}
	// jsii chose its Node and its environment when the bindings were imported. Closing
	// it makes it choose again on first use.
	jsii.Close()
	defer jsii.Close()

	if scratch, err = os.MkdirTemp("", "paddock-e2e-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	c, err := localcluster.Start(context.Background(), filepath.Join(scratch, "cluster"))
	if err != nil {
		return err
	}
	defer c.Stop()
	shared = &cluster{c}

	m.Run() // Its result becomes the exit status when TestMain returns.
	return nil
}

// useTools drops the variables that could lead to the user's own cluster or state,
// takes on those of .tools/env.sh, and checks that the pinned tools are there.
func useTools() error {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		prefixes := []string{"KUBE", "TF_", "TERRAFORM_", "CDKTF_", "PADDOCK_STATE_DIR", "PADDOCK_NO_WAIT"}
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			if err := os.Unsetenv(name); err != nil {
				return err
			}
		}
	}

	tools := filepath.Join(repoRoot, ".tools")
	environment, err := exec.Command("bash", "-c", `. "$0" && env -0`, filepath.Join(tools, "env.sh")).Output()
	if err != nil {
		return fmt.Errorf("reading .tools/env.sh: %w", err)
	}
	for variable := range strings.SplitSeq(string(environment), "\x00") {
		if name, value, ok := strings.Cut(variable, "="); ok {
			if err := os.Setenv(name, value); err != nil {
				return err
			}
		}
	}

	for _, tool := range []string{
		"env/bin/node", "env/bin/terraform", "env/bin/tofu", "env/bin/kubectl",
		"env/bin/etcd", "env/bin/kube-apiserver", "env/bin/kube-controller-manager",
		"bin/cdktf", "bin/cdktn", "bin/" + chromium,
	} {
		if _, err := os.Stat(filepath.Join(tools, tool)); err != nil {
			return err
		}
	}
	return nil
}
