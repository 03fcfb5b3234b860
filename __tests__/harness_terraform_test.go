package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// terraform is a working folder that keeps one stack's state from synth to synth.
// Its methods fail the test when Terraform fails, except those named try.
type terraform struct {
	// Binary is "terraform" or "tofu". Set it before load.
	Binary string
	// Cluster is where KUBE_CONFIG_PATH leads. With nil, the stack must say how to connect.
	Cluster *cluster
	// Vars holds the values of input variables; lists and maps are written as in HCL.
	Vars map[string]string
	// Env holds further environment variables.
	Env []string
	// Dir is the working folder, and StatePath the state file.
	Dir, StatePath string

	t           testing.TB
	stack       string
	initialized string // The binary and settings that init last ran for.
}

// newTerraform returns an empty working folder for the named stack, aimed at the shared cluster.
func newTerraform(t testing.TB, stack string) *terraform {
	return newTerraformIn(t, stack, t.TempDir())
}

// sibling returns a working folder for another stack of the same app. References
// between siblings find each other's state.
func (tf *terraform) sibling(stack string) *terraform {
	return newTerraformIn(tf.t, stack, filepath.Dir(tf.StatePath))
}

func newTerraformIn(t testing.TB, stack, stateDir string) *terraform {
	return &terraform{
		Binary: "terraform", Cluster: shared, Vars: map[string]string{},
		Dir: t.TempDir(), StatePath: filepath.Join(stateDir, "terraform."+stack+".tfstate"),
		t: t, stack: stack,
	}
}

// load replaces the configuration with the stack's from a synth's outdir.
func (tf *terraform) load(outdir string) *terraform {
	tf.t.Helper()
	return tf.loadJSON(stackJSON(tf.t, outdir, tf.stack))
}

// loadJSON replaces the configuration with any Terraform JSON, whose backend gives
// way to StatePath. It runs init only when providers have changed; init links to
// the provider in the mirror and copies nothing.
func (tf *terraform) loadJSON(content []byte) *terraform {
	tf.t.Helper()
	var config map[string]any
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.UseNumber() // Large integers must survive.
	if err := decoder.Decode(&config); err != nil {
		tf.t.Fatal(err)
	}
	if config["terraform"] == nil {
		config["terraform"] = map[string]any{}
	}
	settings := objectAt(config, "terraform")
	settings["backend"] = map[string]any{"local": map[string]any{"path": tf.StatePath}}
	remotes := objectAt(config, "data", "terraform_remote_state")
	for name := range remotes {
		remote := objectAt(remotes, name, "config")
		if path, ok := remote["path"].(string); ok {
			remote["path"] = filepath.Join(filepath.Dir(tf.StatePath), filepath.Base(path))
		}
	}
	writeFile(tf.t, filepath.Join(tf.Dir, "cdk.tf.json"), encodeJSON(tf.t, config))

	if want := tf.Binary + string(encodeJSON(tf.t, settings)); want != tf.initialized {
		if err := os.RemoveAll(filepath.Join(tf.Dir, ".terraform.lock.hcl")); err != nil {
			tf.t.Fatal(err)
		}
		tf.run("init", "-reconfigure")
		tf.initialized = want
	}
	return tf
}

// command prepares any subcommand, for a test that must start and signal it itself.
func (tf *terraform) command(args ...string) *exec.Cmd {
	cmd := command(tf.t, tf.Dir, tf.Binary, args...)
	cmd.Env = append(cmd.Env, "TF_IN_AUTOMATION=1", "TF_INPUT=0", "TF_CLI_ARGS=-no-color")
	if tf.Cluster != nil {
		cmd.Env = append(cmd.Env, "KUBE_CONFIG_PATH="+tf.Cluster.Kubeconfig)
	}
	for name, value := range tf.Vars {
		cmd.Env = append(cmd.Env, "TF_VAR_"+name+"="+value)
	}
	cmd.Env = append(cmd.Env, tf.Env...)
	return cmd
}

// run runs any subcommand, and returns its standard output.
func (tf *terraform) run(args ...string) string {
	tf.t.Helper()
	return mustRun(tf.t, tf.command(args...))
}

// try runs a subcommand that may fail, and returns all that it printed. Terraform
// wraps its messages, so each run of white space comes back as one space.
func (tf *terraform) try(args ...string) (output string, err error) {
	printed, err := tf.command(args...).CombinedOutput()
	return strings.Join(strings.Fields(string(printed)), " "), err
}

func (tf *terraform) apply(flags ...string) string {
	tf.t.Helper()
	return tf.run(append([]string{"apply", "-auto-approve"}, flags...)...)
}

func (tf *terraform) tryApply(flags ...string) (output string, err error) {
	return tf.try(append([]string{"apply", "-auto-approve"}, flags...)...)
}

func (tf *terraform) destroy(flags ...string) string {
	tf.t.Helper()
	return tf.apply(append([]string{"-destroy"}, flags...)...)
}

// state returns the state as `terraform show -json` prints it.
func (tf *terraform) state() []byte {
	tf.t.Helper()
	return []byte(tf.run("show", "-json"))
}

// outputs returns the value of each output.
func (tf *terraform) outputs() map[string]any {
	tf.t.Helper()
	values := map[string]any{}
	for name, output := range decodeJSON[map[string]struct{ Value any }](tf.t, []byte(tf.run("output", "-json"))) {
		values[name] = output.Value
	}
	return values
}

// plan is what an apply would do.
type plan struct {
	// JSON is the plan as `terraform show -json` prints it, and Text as people read it.
	JSON []byte
	Text string
	// Changes maps each address that would change to its actions: "create", "update",
	// "delete", "forget", or for a replacement "delete,create" or "create,delete".
	// A resource that is only moved or imported is not in it.
	Changes map[string]string
}

func (tf *terraform) plan(flags ...string) plan {
	tf.t.Helper()
	p := plan{Changes: map[string]string{}}
	p.Text = tf.run(append([]string{"plan", "-out=plan"}, flags...)...)
	p.JSON = []byte(tf.run("show", "-json", "plan"))
	shown := decodeJSON[struct {
		Resources []struct {
			Address string
			Change  struct{ Actions []string }
		} `json:"resource_changes"`
	}](tf.t, p.JSON)
	for _, resource := range shown.Resources {
		if actions := strings.Join(resource.Change.Actions, ","); actions != "no-op" && actions != "read" {
			p.Changes[resource.Address] = actions
		}
	}
	return p
}

// expectEmptyPlan fails the test if an apply would do anything at all, be it only
// to move or import a resource or to change an output.
func (tf *terraform) expectEmptyPlan() {
	tf.t.Helper()
	if r := run(tf.t, tf.command("plan", "-detailed-exitcode")); r.ExitCode != 0 {
		tf.t.Fatalf("want an empty plan, got exit status %d:\n%s%s", r.ExitCode, r.Stdout, r.Stderr)
	}
}
