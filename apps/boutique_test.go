package apps_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/apps"
	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/record"
)

func read(t *testing.T, path string) []*load.Object {
	t.Helper()
	model, err := load.Paths([]string{path}, load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return model.Clusters[0].Objects
}

func boutique(t *testing.T) []*load.Object {
	t.Helper()
	app := cdktf.NewApp(&cdktf.AppConfig{Outdir: new(t.TempDir())})
	apps.Boutique(app, apps.Settings{})
	if err := kube.Synth(app); err != nil {
		t.Fatal(err)
	}
	return read(t, *app.Outdir())
}

// essentials gives, for each object, what must match the original.
func essentials(objects []*load.Object) map[string]any {
	all := map[string]any{}
	for _, o := range objects {
		key := o.Kind + " " + o.Value.GetName()
		switch value := o.Value.(type) {
		case *corev1.ServiceAccount:
			all[key] = true
		case *corev1.Service:
			port := value.Spec.Ports[0]
			all[key] = fmt.Sprint(value.Spec.Type, len(value.Spec.Ports), port.Name, port.Port, port.TargetPort.IntVal)
		case *appsv1.Deployment:
			pod := value.Spec.Template.Spec
			facts := []any{strings.TrimPrefix(pod.ServiceAccountName, "default"), pod.TerminationGracePeriodSeconds, pod.SecurityContext.RunAsUser, value.Spec.Template.Annotations}
			for _, c := range pod.InitContainers {
				facts = append(facts, c.Name, c.Env)
			}
			for _, c := range pod.Containers {
				slices.SortFunc(c.Env, func(a, b corev1.EnvVar) int { return strings.Compare(a.Name, b.Name) })
				facts = append(facts, c.Name, c.Image, c.Env, c.Resources, c.ReadinessProbe, c.LivenessProbe, len(c.Ports), len(c.VolumeMounts))
			}
			all[key] = facts
		}
	}
	return all
}

func TestBoutiqueMatchesTheOriginal(t *testing.T) {
	corpus := os.Getenv("PADDOCK_CORPUS")
	if corpus == "" {
		t.Skip("PADDOCK_CORPUS is not set")
	}
	want := essentials(read(t, filepath.Join(corpus, "online-boutique", "kubernetes-manifests.yaml")))
	if diff := cmp.Diff(want, essentials(boutique(t)), cmpopts.EquateEmpty()); diff != "" || len(want) != 35 {
		t.Errorf("%d objects (-original +ours):\n%s", len(want), diff)
	}
}

func TestBoutiqueAllowsJustWhatItsServicesCall(t *testing.T) {
	objects := boutique(t)
	var want, got []string
	for _, o := range objects {
		switch value := o.Value.(type) {
		case *appsv1.Deployment:
			for _, env := range value.Spec.Template.Spec.Containers[0].Env {
				if host, _, _ := strings.Cut(env.Value, ":"); strings.HasSuffix(env.Name, "_ADDR") && host != "shoppingassistantservice" {
					want = append(want, value.Name+" "+host)
				}
			}
		case *networkingv1.NetworkPolicy:
			if value.Annotations[record.RuleAnnotation] != "" && len(value.Spec.Egress) > 0 {
				const name = "app.kubernetes.io/name"
				got = append(got, value.Spec.PodSelector.MatchLabels[name]+" "+value.Spec.Egress[0].To[0].PodSelector.MatchLabels[name])
			}
		}
	}
	if diff := cmp.Diff(want, got, cmpopts.SortSlices(strings.Compare)); diff != "" || len(got) != 16 {
		t.Errorf("%d rules (-called +allowed):\n%s", len(got), diff)
	}
}

func TestBoutiqueStaysShort(t *testing.T) {
	source, err := os.ReadFile("boutique.go")
	if err != nil {
		t.Fatal(err)
	}
	if lines, functions := strings.Count(string(source), "\n"), strings.Count(string(source), "func"); lines > 320 || functions != 1 {
		t.Errorf("%d lines and %d functions, want at most 320 and 1", lines, functions)
	}
}
