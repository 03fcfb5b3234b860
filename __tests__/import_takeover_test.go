package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// takeover is live objects, and the code that paddock import wrote for them.
type takeover struct {
	keep       bool
	namespaces []string
	code       string
	// tf holds the old project's state, if there is one.
	tf *terraform
}

// applyLegacyProject applies testdata/migration/old in a folder.
func applyLegacyProject(t *testing.T, tf *terraform) {
	t.Helper()
	if err := os.CopyFS(tf.Dir, os.DirFS("testdata/migration/old")); err != nil {
		t.Fatal(err)
	}
	tf.loadJSON([]byte("{}")).apply()
}

func takeoverArgs(keep bool, args ...string) []string {
	if keep {
		return append(args, "--keep")
	}
	return args
}

// legacyTakeover is a Terraform project over two namespaces, of which it made one.
func legacyTakeover(t *testing.T, keep bool) takeover {
	own, other := uniqueName("legacy"), uniqueName("closed")
	shared.create(t, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: other, Labels: map[string]string{"team": "ops"}}})
	old := newTerraform(t, "network")
	old.Vars = map[string]string{"namespace": own, "also_close": `["` + other + `"]`}
	if keep {
		// One of the two states refers to its provider by an alias.
		const admin = `{"provider": "kubernetes.admin"}`
		writeFile(t, filepath.Join(old.Dir, "admin.tf.json"), []byte(`{"provider": {"kubernetes": {"alias": "admin"}}}`))
		writeFile(t, filepath.Join(old.Dir, "override.tf.json"), []byte(`{"module": {"db": {"providers": {"kubernetes": "kubernetes.admin"}}},
			"resource": {"kubernetes_namespace": {"main": `+admin+`}, "kubernetes_config_map": {"settings": `+admin+`},
				"kubernetes_network_policy": {"web": `+admin+`, "deny": `+admin+`}}}`))
	}
	applyLegacyProject(t, old)
	return takeover{keep, []string{own, other}, importCode(t, takeoverArgs(keep, old.StatePath)...), old.sibling("network")}
}

// boutiqueTakeover imports what the cluster holds for rules, and the files themselves for --keep.
func boutiqueTakeover(t *testing.T, keep bool) takeover {
	source, namespace := filepath.Join(importCorpus(t), "online-boutique"), uniqueName("boutique-yaml")
	shared.kubectl(t, "create", "namespace", namespace)
	shared.kubectl(t, "apply", "-n", namespace, "-f", filepath.Join(source, "kubernetes-manifests.yaml"),
		"-f", filepath.Join(source, "network-policies", "network-policy-*.yaml"))
	if !keep {
		source = t.TempDir()
		writeFile(t, filepath.Join(source, "namespace.yaml"), []byte(shared.kubectl(t, "get", "namespace", namespace, "-o", "yaml")))
		writeFile(t, filepath.Join(source, "objects.yaml"), []byte(shared.kubectl(t, "get", "netpol,deploy,pods", "-n", namespace, "-o", "yaml")))
	}
	return takeover{keep, []string{namespace}, importCode(t, takeoverArgs(keep, source, "-n", namespace)...), newTerraform(t, namespace)}
}

func TestImportTakesOverATerraformProject(t *testing.T) {
	t.Parallel()
	takeovers := []takeover{legacyTakeover(t, false), legacyTakeover(t, true)}
	expectTakeovers(t, takeovers)
	for _, c := range takeovers {
		get[corev1.ConfigMap](t, shared, c.namespaces[0], "settings")
		if addresses := c.tf.run("state", "list"); strings.Contains(addresses, "module.") || strings.Contains(addresses, "kubernetes_network_policy.") {
			t.Errorf("the state still has old addresses:\n%s", addresses)
		}
	}
}

func TestImportTakesOverOnlineBoutique(t *testing.T) {
	t.Parallel()
	expectTakeovers(t, []takeover{boutiqueTakeover(t, false), boutiqueTakeover(t, true)})
}

// lastingMetadata is what a takeover must leave of an object.
func lastingMetadata(o metav1.ObjectMeta) metav1.ObjectMeta {
	return metav1.ObjectMeta{UID: o.UID, Labels: o.Labels, Annotations: o.Annotations}
}

func (c takeover) liveMetadata(t *testing.T) (namespaces, policies map[string]metav1.ObjectMeta) {
	namespaces, policies = map[string]metav1.ObjectMeta{}, map[string]metav1.ObjectMeta{}
	for _, namespace := range c.namespaces {
		namespaces[namespace] = lastingMetadata(get[corev1.Namespace](t, shared, "", namespace).ObjectMeta)
		for _, policy := range list[networkingv1.NetworkPolicy](t, shared, namespace) {
			policies[namespace+"/"+policy.Name] = lastingMetadata(policy.ObjectMeta)
		}
	}
	return namespaces, policies
}

func expectTakeovers(t *testing.T, takeovers []takeover) {
	var files []string
	for _, c := range takeovers {
		files = append(files, c.code)
	}
	for i, outdir := range synthImported(t, files) {
		c := takeovers[i]
		namespaces, before := c.liveMetadata(t)
		changes, breaches := importPassage(t, c.namespaces[0], func() { c.tf.load(outdir).apply() })
		c.tf.expectEmptyPlan()
		namespacesAfter, after := c.liveMetadata(t)

		if len(breaches) > 0 {
			t.Errorf("keep %t: on the way, %s", c.keep, breaches[0])
		}
		if diff := cmp.Diff(namespaces, namespacesAfter); diff != "" {
			t.Errorf("keep %t: namespaces (-before +after):\n%s", c.keep, diff)
		}
		if diff := cmp.Diff(before, after); len(before) < 3 || c.keep && diff != "" {
			t.Errorf("keep %t: %d policies (-before +after):\n%s", c.keep, len(before), diff)
		}
		for name := range before {
			if _, remains := after[name]; !c.keep && (remains || changes == 0) {
				t.Errorf("the old policy %s remains after %d changes", name, changes)
			}
		}
	}
}
