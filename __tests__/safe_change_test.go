package e2e

import (
	"slices"
	"testing"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

func TestSafeChangeFromOpenToFullAndBack(t *testing.T) {
	t.Parallel()
	for binary, n := range map[string]int{"terraform": 30, "tofu": 6} {
		t.Run(binary, func(t *testing.T) {
			t.Parallel()
			r := newMeshRun(t, binary, kube.IsolationNone)
			r.load().apply()

			r.Isolation, r.rules = kube.IsolationFull, meshRules("first", n)
			r.expectWarning("open straight to Full", r.plan(), "first apply with Isolation: kube.IsolationPermissive")
			r.Isolation = kube.IsolationPermissive
			r.safeStep("open to Permissive", 2*n+3)
			r.Isolation = kube.IsolationFull
			r.safeStep("Permissive to Full", 1)
			r.rules = meshRules("second", n)
			r.safeStep("renaming every rule", 4*n)
			r.expectPolicies(r.ownPolicies()...)

			r.Layout = kube.LayoutPerWorkload
			r.safeStep("packing", 2*n+meshSize)
			r.expectPolicies("paddock-allow-dns", "paddock-default-deny", "rules.w0", "rules.w1", "rules.w2", "rules.w3", "rules.w4", "rules.w5")
			if binary == "tofu" {
				// The rest asks nothing new of the graph, and every run of the provider is dear.
				return
			}
			r.rules = slices.Concat(meshRules("third", 12)[2:], []meshRule{{"added", 0, 3, 7000}})
			r.safeStep("renaming, adding and removing packed rules", meshSize)
			r.Layout = kube.LayoutPerRule
			r.safeStep("unpacking", 22+meshSize)

			r.Isolation = kube.IsolationPermissive
			r.safeStep("Full to Permissive", 1)
			r.Isolation, r.rules = kube.IsolationNone, nil
			r.safeStep("Permissive to open", 22+3)
			r.expectPolicies()
		})
	}
}

func TestSafeChangeSplitsPolicies(t *testing.T) {
	t.Parallel()
	for _, binary := range []string{"terraform", "tofu"} {
		t.Run(binary, func(t *testing.T) {
			t.Parallel()
			r := newMeshRun(t, binary, kube.IsolationIngress)
			r.goLive(rulesToW0(12))
			r.safeStep("splitting a live policy", 12+5+2)
			r.expectPolicies(append(r.ownPolicies(), "paddock-replaced.legacy")...)
			if binary == "tofu" {
				return
			}

			r.Adopt, r.Replaces, r.whole, r.rules = false, nil, r.rules, nil
			r.safeStep("joining rules into a NetworkPolicy", 12+2)
			r.whole, r.rules = nil, r.whole
			r.safeStep("splitting a NetworkPolicy", 12+1)

			// Each wider rule takes over from one that goes.
			for i := range 6 {
				r.rules[i].name, r.rules[i].from = "wider-"+r.rules[i].name, wholeMesh
			}
			r.rules = append(r.rules[:10], meshRule{"added", 1, 0, 7000})
			r.safeStep("adding and removing rules", 12+3)
			r.expectPolicies(r.ownPolicies()...)
			r.tf.expectEmptyPlan()
		})
	}
}

// The same changes must fail the watch once the ordering is gone.
func TestSafeChangeNeedsTheOrdering(t *testing.T) {
	t.Parallel()
	for what, c := range map[string]struct {
		before, after mesh
		warning       string
	}{
		"renaming": {
			meshOf(kube.IsolationIngress, meshRules("first", 30)), meshOf(kube.IsolationIngress, meshRules("second", 30)), "nothing makes the deletion",
		},
		"splitting": {
			mesh{NamespaceProps: kube.NamespaceProps{Isolation: kube.IsolationIngress}, whole: rulesToW0(30)},
			meshOf(kube.IsolationIngress, rulesToW0(30)), "nothing makes the deletion",
		},
		"open to Permissive": {meshOf(kube.IsolationNone, nil), meshOf(kube.IsolationPermissive, meshRules("first", 15)), "closes open pods"},
	} {
		t.Run(what, func(t *testing.T) {
			t.Parallel()
			// Terraform takes independent steps in no order, and so, rarely, in a safe one.
			for range 4 {
				r := newMeshRun(t, "terraform", "")
				c.before.Name, c.after.Name = r.Name, r.Name
				r.mesh, r.unordered = c.before, true
				r.load().apply()
				r.mesh = c.after
				p, warnings := r.step()
				r.expectWarning(what, warnings, c.warning)
				if len(p.dropped) > 0 {
					return
				}
			}
			t.Error("the watch saw no dropped connection")
		})
	}
}

func meshOf(isolation kube.Isolation, rules []meshRule) mesh {
	return mesh{NamespaceProps: kube.NamespaceProps{Isolation: isolation}, rules: rules}
}
