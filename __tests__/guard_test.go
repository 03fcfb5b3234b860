package e2e

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

var guardRefusal = regexp.MustCompile(`Resource (?:instance )?(?:terraform_data\.paddock_guard\["(\S+) is guarded: deploy it with AllowDestroy[^"]*"\]|(kubernetes_\S+)) has (?:lifecycle\.)?prevent_destroy`)

// expectGuardRefuses fails the test unless the plan is refused, and for just these addresses.
func expectGuardRefuses(t *testing.T, tf *terraform, what string, addresses []string) {
	t.Helper()
	output, err := tf.try("plan")
	if err == nil {
		t.Errorf("%s was not refused:\n%s", what, output)
		return
	}
	var refused []string
	for _, match := range guardRefusal.FindAllStringSubmatch(output, -1) {
		refused = append(refused, match[1]+match[2])
	}
	slices.Sort(refused)
	if diff := cmp.Diff(slices.Sorted(slices.Values(addresses)), slices.Compact(refused)); diff != "" {
		t.Errorf("%s: refused addresses (-want +got):\n%s\n%s", what, diff, output)
	}
}

func TestGuardKeepsNamespaces(t *testing.T) {
	t.Parallel()
	for _, binary := range []string{"terraform", "tofu"} {
		t.Run(binary, func(t *testing.T) {
			t.Parallel()
			type namespaces = []kube.NamespaceProps
			a, b, renamed := uniqueName("guard"), uniqueName("guard"), uniqueName("guard")
			addressA, addressB := "kubernetes_namespace_v1."+a, "kubernetes_namespace_v1."+b
			app := func(here, there namespaces, forget ...string) string {
				return synth(t, func(app cdktf.App) {
					for id, all := range map[string]namespaces{"here": here, "there": there} {
						stack := cdktf.NewTerraformStack(app, &id)
						kube.NewProvider(stack, "provider", kube.ProviderProps{Cluster: kube.Cluster{NoWait: true}})
						for _, props := range all {
							// The id is new each time: a construct with a Name may move.
							if props.Name == b || props.Existing {
								kube.NewNamespace(stack, uniqueName("id"), props)
								continue
							}
							// create_before_destroy spreads to a quota and not to a workload, which must make no cycle.
							props.Quota = map[string]string{"pods": "5"}
							kube.NewDeployment(kube.NewNamespace(stack, uniqueName("id"), props), "web", kube.DeploymentProps{
								Pod: kube.Pod{Image: "example.com/web:1"},
							})
						}
						if id == "here" {
							kube.Forget(stack, forget...)
						}
					}
				})
			}
			tf := newTerraform(t, "here")
			tf.Binary = binary
			tf.load(app(namespaces{{Name: a}, {Name: b}}, nil)).apply()
			tf.load(app(namespaces{{Name: b}, {Name: a}}, nil)).expectEmptyPlan()
			if output, err := tf.try("plan", "-destroy"); err == nil || !strings.Contains(output, "AllowDestroy") {
				t.Errorf("destroy: want a refusal that names AllowDestroy, got %v\n%s", err, output)
			}

			for what, change := range map[string]struct {
				here, there namespaces
				refused     []string
			}{
				"renaming":                       {namespaces{{Name: renamed}, {Name: b}}, nil, []string{addressA}},
				"moving the last namespaces":     {nil, namespaces{{Name: a}, {Name: b}}, []string{addressA, addressB}},
				"removing beside a lifted guard": {namespaces{{Name: b, AllowDestroy: true}}, nil, []string{addressA}},
				"lifting for the new name only":  {namespaces{{Name: renamed, AllowDestroy: true}, {Name: b}}, nil, []string{addressA}},
				"turning to Existing":            {namespaces{{Name: a, Existing: true, Isolation: kube.IsolationFull}, {Name: b}}, nil, []string{addressA}},
			} {
				if binary == "terraform" || strings.Contains(what, "moving") {
					expectGuardRefuses(t, tf.load(app(change.here, change.there)), what, change.refused)
				}
			}

			// Lifted and applied, a namespace can be renamed, and its new name is guarded.
			tf.load(app(namespaces{{Name: a, AllowDestroy: true}, {Name: b}}, nil)).apply()
			tf.load(app(namespaces{{Name: renamed}, {Name: b}}, nil)).apply()
			if find[corev1.Namespace](t, shared, "", a) != nil {
				t.Error("the old namespace outlived its renaming")
			}
			expectGuardRefuses(t, tf.load(app(namespaces{{Name: b}}, nil)), "removing the renamed", []string{"kubernetes_namespace_v1." + renamed})

			// Forget and Adopt move a namespace with all that it holds.
			uid, policies := get[corev1.Namespace](t, shared, "", b).UID, policyUIDs(t, b)
			policyAddress := "kubernetes_network_policy_v1." + b + "_"
			moved := app(namespaces{{Name: renamed}}, namespaces{{Name: b, Adopt: true, Isolation: kube.IsolationFull, PodSecurity: kube.PodSecurityRestricted}},
				addressB, policyAddress+"paddock-default-deny", policyAddress+"paddock-allow-dns")
			tf.load(moved).apply()
			there := tf.sibling("there")
			there.Binary = binary
			there.load(moved)
			for policy := range policies {
				there.run("import", policyAddress+policy, b+"/"+policy)
			}
			there.apply()
			if get[corev1.Namespace](t, shared, "", b).UID != uid || !maps.Equal(policies, policyUIDs(t, b)) {
				t.Error("the moved namespace, or a policy of it, was made anew")
			}

			// Destroy needs no apply in between.
			tf.load(app(namespaces{{Name: renamed, AllowDestroy: true}}, nil)).destroy()
			if find[corev1.Namespace](t, shared, "", renamed) != nil {
				t.Error("the namespace outlived destroy")
			}
			if left := tf.run("state", "list"); left != "" {
				t.Errorf("destroy left in the state:\n%s", left)
			}
		})
	}
}
