package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

// policyUIDs gives the uid of each live policy of a namespace.
func policyUIDs(t testing.TB, namespace string) map[string]types.UID {
	t.Helper()
	uids := map[string]types.UID{}
	for _, policy := range list[networkingv1.NetworkPolicy](t, shared, namespace) {
		uids[policy.Name] = policy.UID
	}
	return uids
}

// closingPolicy is the body of a policy resource that closes the pods of one app, in Terraform JSON.
func closingPolicy(namespace, name, app string) string {
	return fmt.Sprintf(`{"metadata": {"namespace": %q, "name": %q},
		"spec": {"pod_selector": {"match_labels": {"app": %q}}, "policy_types": ["Ingress"]}}`, namespace, name, app)
}

func TestAdoptReplacesAndForgetTakeOverAProject(t *testing.T) {
	t.Parallel()
	for _, binary := range []string{"terraform", "tofu"} {
		t.Run(binary, func(t *testing.T) {
			t.Parallel()
			name := uniqueName("takeover")
			tf := newTerraform(t, "app")
			tf.Binary = binary
			if err := os.Mkdir(filepath.Join(tf.Dir, "net"), 0o700); err != nil {
				t.Fatal(err)
			}
			writeFile(t, filepath.Join(tf.Dir, "net", "main.tf.json"), []byte(`{
				"terraform": {"required_providers": {"kubernetes": {"source": "registry.terraform.io/hashicorp/kubernetes"}}},
				"variable": {"namespace": {}},
				"resource": {"kubernetes_network_policy_v1": {"inner": `+closingPolicy("${var.namespace}", "inner", "db")+`}}}`))
			id := "${kubernetes_namespace.main.id}"
			tf.loadJSON([]byte(`{
				"terraform": {"required_providers": {"kubernetes": {"source": "registry.terraform.io/hashicorp/kubernetes", "version": "2.37.1"}}},
				"module": {"net": {"source": "./net", "namespace": "` + id + `"}},
				"resource": {
					"kubernetes_namespace": {"main": {"metadata": {"name": "` + name + `", "labels": {"team": "a"}}}},
					"kubernetes_network_policy": {
						"kept": ` + closingPolicy(id, "kept", "web") + `,
						"old": {"count": 2, ` + closingPolicy(id, "old-${count.index}", "db")[1:] + `,
						"side": ` + closingPolicy(id, "web-to-db-ingress", "db") + `}}}`)).apply()
			namespaceUID, before := get[corev1.Namespace](t, shared, "", name).UID, policyUIDs(t, name)

			app := func(takeOver bool) string {
				return synth(t, func(app cdktf.App) {
					stack := cdktf.NewTerraformStack(app, &tf.stack)
					kube.NewProvider(stack, "default", kube.ProviderProps{})
					aliased := kube.NewProvider(stack, "aliased", kube.ProviderProps{Alias: "other"})
					props := kube.NamespaceProps{
						Name: name, Labels: kube.Labels{"team": "a"}, Isolation: kube.IsolationIngress, PodSecurity: kube.PodSecurityNone,
						Provider: aliased.Resource(), Adopt: takeOver,
					}
					if takeOver {
						props.Replaces = []string{"old-0", "old-1", "inner"}
						kube.Forget(stack, "kubernetes_namespace.main", "module.net", "module.net.kubernetes_network_policy_v1.inner",
							"kubernetes_network_policy.kept", "kubernetes_network_policy.old[0]", "kubernetes_network_policy.old[1]",
							"kubernetes_network_policy.side", "kubernetes_network_policy.never_there")
					}
					namespace := kube.NewNamespace(stack, "main", props)
					kube.NewNetworkPolicy(namespace, "kept", kube.NetworkPolicyProps{Adopt: takeOver, Spec: networkingv1.NetworkPolicySpec{
						PodSelector: metav1.LabelSelector{MatchLabels: map[string]string{"app": "web"}},
						PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress},
					}})
					kube.NewPolicyRule(namespace, "web-to-db", kube.PolicyRuleProps{
						From: kube.Pods(name, kube.Labels{"app": "web"}), To: kube.Pods(name, kube.Labels{"app": "db"}),
						Ports: []kube.Port{kube.TCP(5432)}, Adopt: takeOver,
					})
				})
			}
			tf.load(app(true)).apply()
			tf.expectEmptyPlan()

			tf.load(app(false)).apply()
			if labels := get[corev1.Namespace](t, shared, "", name).Labels; labels["pod-security.kubernetes.io/enforce"] != "" {
				t.Errorf("adoption began to enforce Pod Security: %v", labels)
			}
			after := policyUIDs(t, name)
			if diff := cmp.Diff([]string{"kept", "paddock-default-deny", "web-to-db-ingress"}, slices.Sorted(maps.Keys(after))); diff != "" {
				t.Errorf("live policies (-want +got):\n%s", diff)
			}
			for _, adopted := range []string{"kept", "web-to-db-ingress"} {
				if after[adopted] != before[adopted] {
					t.Errorf("the adopted policy %s was made anew", adopted)
				}
			}
			if get[corev1.Namespace](t, shared, "", name).UID != namespaceUID {
				t.Error("the adopted namespace was made anew")
			}
		})
	}
}
