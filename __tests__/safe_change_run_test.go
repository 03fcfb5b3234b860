package e2e

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

// meshRun is a mesh and its deployment. Tests edit the mesh and then take a step.
type meshRun struct {
	mesh
	t  *testing.T
	tf *terraform
	// unordered takes the ordering out of the JSON.
	unordered bool
}

func newMeshRun(t *testing.T, binary string, isolation kube.Isolation) *meshRun {
	r := &meshRun{t: t, tf: newTerraform(t, "mesh")}
	r.Name, r.Isolation, r.tf.Binary = uniqueName("mesh"), isolation, binary
	return r
}

func (r *meshRun) load() *terraform {
	r.t.Helper()
	if r.unordered {
		return r.tf.loadJSON(withoutOrdering(r.t, r.synth(r.t)))
	}
	return r.tf.load(r.synth(r.t))
}

// plan saves a plan, and gives the lines in which paddock diff warns of it.
func (r *meshRun) plan(flags ...string) (warnings string) {
	r.t.Helper()
	file := filepath.Join(r.tf.Dir, "plan.json")
	writeFile(r.t, file, r.load().plan(flags...).JSON)
	shown := paddock(r.t, "diff", file)
	if shown.ExitCode > 1 {
		r.t.Fatalf("paddock diff: exit status %d\n%s", shown.ExitCode, shown.Stderr)
	}
	for line := range strings.Lines(shown.Stdout) {
		if strings.HasPrefix(line, "warning: ") {
			warnings += strings.NewReplacer(file, "plan.json", r.Name, "shop").Replace(line)
		}
	}
	return warnings
}

// step plans the mesh and applies it under watch.
func (r *meshRun) step() (p passage, warnings string) {
	r.t.Helper()
	warnings = r.plan()
	return watchPassage(r.t, r.Name, func() { r.tf.run("apply", "plan") }), warnings
}

// safeStep is a step that must keep the promise, and of which paddock diff must not warn.
func (r *meshRun) safeStep(what string, leastChanges int) {
	r.t.Helper()
	p, warnings := r.step()
	p.expectSafe(r.t, what, leastChanges)
	if warnings != "" {
		r.t.Errorf("%s: paddock diff warns of a safe plan:\n%s", what, warnings)
	}
}

func (r *meshRun) expectWarning(what, warnings, want string) {
	r.t.Helper()
	if !strings.Contains(warnings, want) {
		r.t.Errorf("%s: want a warning with %q, got:\n%s", what, want, warnings)
	}
}

// expectPolicies checks the names of the live policies.
func (r *meshRun) expectPolicies(want ...string) {
	r.t.Helper()
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(maps.Keys(policyUIDs(r.t, r.Name)))); diff != "" {
		r.t.Errorf("live policies (-want +got):\n%s", diff)
	}
}

// ownPolicies gives the names of the policies of a mesh in LayoutPerRule, closed for ingress or in full.
func (m mesh) ownPolicies() []string {
	names := []string{"paddock-default-deny"}
	for _, r := range m.rules {
		if names = append(names, r.name+"-ingress"); m.Isolation == kube.IsolationFull {
			names = append(names, r.name+"-egress")
		}
	}
	for _, i := range m.open {
		names = append(names, fmt.Sprint("open-", i, "-ingress"))
	}
	if m.Isolation == kube.IsolationFull {
		names = append(names, "paddock-allow-dns")
	}
	return names
}

// goLive puts a namespace in the cluster for the mesh to adopt, with a multi-rule policy for it to replace.
func (r *meshRun) goLive(rules []meshRule) {
	shared.create(r.t, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: r.Name}})
	shared.create(r.t, &networkingv1.NetworkPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: r.Name, Name: "legacy"}, Spec: wholePolicy(rules)})
	r.PodSecurity = kube.PodSecurityNone
	// The policy closes w0 alone, so rules keep the others open.
	r.Adopt, r.Replaces, r.rules, r.open = true, []string{"legacy"}, rules, []int{1, 2, 3, 4, 5}
}
