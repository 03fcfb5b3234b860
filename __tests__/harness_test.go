package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/jsii-runtime-go"
	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/generated/kubernetes/configmapv1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/namespacev1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/provider"
)

// bareStack returns a stack with the provider, made from the bindings alone.
func bareStack(app cdktf.App, name, providerVersion string) cdktf.TerraformStack {
	stack := cdktf.NewTerraformStack(app, &name)
	provider.NewKubernetesProvider(stack, jsii.String("kubernetes"), nil)
	stack.AddOverride(jsii.String("terraform.required_providers.kubernetes"), map[string]string{
		"source": "registry.terraform.io/hashicorp/kubernetes", "version": providerVersion,
	})
	return stack
}

// bareConfigMap adds a ConfigMap called "settings" with the one key "color".
func bareConfigMap(stack cdktf.TerraformStack, namespace, color *string) configmapv1.ConfigMapV1 {
	return configmapv1.NewConfigMapV1(stack, jsii.String("settings"), &configmapv1.ConfigMapV1Config{
		Metadata: &configmapv1.ConfigMapV1Metadata{Name: jsii.String("settings"), Namespace: namespace},
		Data:     &map[string]*string{"color": color},
	})
}

func TestHarnessDeploysAStack(t *testing.T) {
	t.Parallel()
	for binary, providerVersion := range map[string]string{"terraform": "2.37.1", "tofu": "3.1.0"} {
		t.Run(binary, func(t *testing.T) {
			t.Parallel()
			name := uniqueName("harness")
			app := func(color string) string {
				return synth(t, func(app cdktf.App) {
					stack := bareStack(app, "bare", providerVersion)
					namespace := namespacev1.NewNamespaceV1(stack, jsii.String("namespace"), &namespacev1.NamespaceV1Config{
						Metadata: &namespacev1.NamespaceV1Metadata{Name: &name},
					})
					bareConfigMap(stack, namespace.Id(), &color)
				})
			}
			tf := newTerraform(t, "bare")
			tf.Binary = binary
			_, stop := watch[corev1.ConfigMap](t, shared, name)

			tf.load(app("red")).apply()
			if got := get[corev1.ConfigMap](t, shared, name, "settings").Data["color"]; got != "red" {
				t.Errorf("color = %q, want red", got)
			}
			tf.expectEmptyPlan()

			want := map[string]string{"kubernetes_config_map_v1.settings": "update"}
			if diff := cmp.Diff(want, tf.load(app("blue")).plan().Changes); diff != "" {
				t.Errorf("planned changes (-want +got):\n%s", diff)
			}
			if output, err := tf.tryApply(); err != nil {
				t.Fatalf("apply: %v\n%s", err, output)
			}
			if state := string(tf.state()); !strings.Contains(state, `"color":"blue"`) {
				t.Errorf("the state lacks the new color:\n%s", state)
			}

			tf.destroy()
			if find[corev1.Namespace](t, shared, "", name) != nil {
				t.Error("the namespace outlived destroy")
			}
			var history []string
			for _, change := range stop() {
				if change.Object.Name == "settings" {
					history = append(history, change.Type+" "+change.Object.Data["color"])
				}
			}
			if diff := cmp.Diff([]string{"ADDED red", "MODIFIED blue", "DELETED blue"}, history); diff != "" {
				t.Errorf("watched changes (-want +got):\n%s", diff)
			}
		})
	}
}

func TestHarnessJoinsStacksOnASecondCluster(t *testing.T) {
	t.Parallel()
	outdir := synth(t, func(app cdktf.App) {
		first := bareStack(app, "first", "2.37.1")
		color := cdktf.NewTerraformVariable(first, jsii.String("color"), &cdktf.TerraformVariableConfig{})
		settings := bareConfigMap(first, jsii.String("default"), color.StringValue())
		second := cdktf.NewTerraformStack(app, jsii.String("second"))
		cdktf.NewTerraformOutput(second, jsii.String("uid"), &cdktf.TerraformOutputConfig{Value: settings.Metadata().Uid()})
	})
	other := newCluster(t)
	first := newTerraform(t, "first").load(outdir)
	first.Cluster = other

	if output, err := first.try("plan"); err == nil || !strings.Contains(output, `variable "color" is not set`) {
		t.Errorf("plan without the variable: %v\n%s", err, output)
	}
	first.Vars["color"] = "green"
	first.apply()
	second := first.sibling("second").load(outdir)
	second.apply()

	uid := other.kubectl(t, "get", "configmap", "settings", "--output=jsonpath={.metadata.uid}")
	if got := second.outputs()["uid"]; got != uid {
		t.Errorf("output uid = %v, want %s", got, uid)
	}
	if find[corev1.ConfigMap](t, shared, "default", "settings") != nil {
		t.Error("the ConfigMap went to the shared cluster")
	}
}

func TestHarnessAsksTheAPIServer(t *testing.T) {
	t.Parallel()
	namespace := uniqueName("harness")
	shared.create(t, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})
	eventually(t, "the default service account", func() bool {
		return len(list[corev1.ServiceAccount](t, shared, namespace)) == 1
	})

	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "valid"}}
	if err := shared.dryRun(t, secret); err != nil {
		t.Errorf("dry run of a valid Secret: %v", err)
	}
	if stored := list[corev1.Secret](t, shared, namespace); len(stored) != 0 {
		t.Errorf("a dry run stored %v", stored)
	}
	secret.Name = "Not Valid"
	if err := shared.dryRun(t, secret); !apierrors.IsInvalid(err) {
		t.Errorf("dry run of an invalid Secret: got %v, want Invalid", err)
	}
}

func TestHarnessDrivesBothCLIs(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"cdktf", "cdktn"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			namespace := uniqueName("harness")
			shared.create(t, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})
			dir := t.TempDir()
			tool := newCLI(t, name, dir)
			state := filepath.Join(tool.StateDir, "bare.tfstate")

			// The app is a copy of a finished synth, which spares a compilation.
			tool.Env = []string{"SYNTHESIZED=" + synth(t, func(app cdktf.App) {
				stack := bareStack(app, "bare", "2.37.1")
				cdktf.NewLocalBackend(stack, &cdktf.LocalBackendConfig{Path: &state})
				bareConfigMap(stack, &namespace, &name)
			})}
			writeFile(t, filepath.Join(dir, "cdktf.json"), encodeJSON(t, map[string]string{
				"language": "go", "sendCrashReports": "false", "app": `cp -R "$SYNTHESIZED/." "$CDKTF_OUTDIR"`,
			}))
			tool.run("deploy", "bare")

			if got := get[corev1.ConfigMap](t, shared, namespace, "settings").Data["color"]; got != name {
				t.Errorf("color = %q, want %q", got, name)
			}
			if _, err := os.Stat(state); err != nil {
				t.Error(err)
			}
		})
	}
}
