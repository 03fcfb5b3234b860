package e2e

import (
	"strings"
	"testing"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

func TestDiffWarnsOfPlansOutsideThePromise(t *testing.T) {
	t.Parallel()
	r := newMeshRun(t, "terraform", kube.IsolationFull)
	r.Layout, r.AllowDestroy, r.open = kube.LayoutPerWorkload, true, []int{2}
	narrow, wide := meshRule{"w0-to-w1", 0, 1, 5432}, meshRule{"all-to-w1", wholeMesh, 1, 5432}
	other := meshRule{"w0-to-w3", 0, 3, 80}
	r.rules = []meshRule{narrow, other}
	if warnings := r.plan(); warnings != "" {
		t.Errorf("paddock diff warns of a first deploy:\n%s", warnings)
	}
	r.tf.run("apply", "plan")
	deployed := r.mesh

	r.expectWarning("destroy", r.plan("-destroy"), "destroys the stack")
	r.expectWarning("-replace", r.plan("-replace=kubernetes_network_policy_v1."+r.Name+"_rules_w0"), "the name is taken")
	r.Isolation, r.rules, r.open = kube.IsolationNone, nil, nil
	r.expectWarning("closed straight to open", r.plan(), "opens closed pods")

	// A connection moves out of a packed policy. The manual shows this warning, and its advice holds.
	r.mesh = deployed
	r.rules = []meshRule{wide, other}
	warnings := r.plan()
	r.expectWarning("an edit in place", warnings, "edited in place")
	if !strings.Contains(safeChangeManual(t), warnings) {
		t.Errorf("docs/safe-change.md lacks:\n%s", warnings)
	}
	r.rules = []meshRule{narrow, wide, other}
	r.safeStep("the new rule beside the old", 1)
	r.rules = []meshRule{wide, other}
	r.safeStep("then the old one removed", 1)

	// Two rules with one side each meet for a moment. The watch sees it, as the warning said.
	r.Layout = kube.LayoutPerRule
	r.open, r.free = nil, []int{4}
	p, warnings := r.step()
	r.expectWarning("crossing sides", warnings, "may allow shop/w4[ExistingWorkload] -> shop/w2[ExistingWorkload]")
	if len(p.opened) == 0 || !strings.Contains(p.opened[0], "/w4[Pod] -> "+r.Name+"/w2[Pod]") {
		t.Errorf("crossing sides: the watch saw %q open", p.opened)
	}
}
