package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/apps"
	"github.com/paddock-cdk/paddock/constructs/kube"
)

// expectAdmittedPods waits for the controllers to create pods, which admission must let through.
func expectAdmittedPods(t *testing.T, c *cluster, namespace string, count int) {
	t.Helper()
	if level := get[corev1.Namespace](t, c, "", namespace).Labels["pod-security.kubernetes.io/enforce"]; level != "restricted" {
		t.Errorf("%s enforces %q", namespace, level)
	}
	eventually(t, fmt.Sprintf("%d pods in %s", count, namespace), func() bool { return len(list[corev1.Pod](t, c, namespace)) >= count })
}

func TestExamplesDeployStayStillAndDestroy(t *testing.T) {
	t.Parallel()
	own := newCluster(t)
	examples := func(allowDestroy bool) string {
		return synth(t, func(app cdktf.App) {
			settings := apps.Settings{Cluster: exampleCluster, AllowDestroy: allowDestroy}
			apps.Shop(app, settings)
			apps.Boutique(app, settings)
		})
	}
	guarded, lifted := examples(false), examples(true)
	deploy := func(t *testing.T, stack string) *terraform {
		tf := newTerraform(t, stack)
		tf.Cluster = own
		tf.load(guarded).apply()
		return tf
	}
	destroy := func(t *testing.T, tf *terraform, namespaces ...string) {
		tf.load(lifted).destroy()
		for _, namespace := range namespaces {
			if find[corev1.Namespace](t, own, "", namespace) != nil {
				t.Errorf("%s outlived destroy", namespace)
			}
		}
	}

	t.Run("shop", func(t *testing.T) {
		t.Parallel()
		tf := deploy(t, "shop")
		expectAdmittedPods(t, own, "shop", 4)
		expectAdmittedPods(t, own, "data", 2)
		expectAdmittedPods(t, own, "monitoring", 1)
		// With no nodes and no clock to wait for, these two start no pod of their own.
		own.kubectl(t, "create", "job", "--namespace=data", "--from=cronjob/backup", "backup-now")
		expectAdmittedPods(t, own, "data", 3)
		prober := get[appsv1.DaemonSet](t, own, "monitoring", "prober").Spec.Template
		prober.Name, prober.Namespace = "prober", "monitoring"
		if err := own.dryRun(t, &corev1.Pod{ObjectMeta: prober.ObjectMeta, Spec: prober.Spec}); err != nil {
			t.Errorf("the DaemonSet's pod is refused: %v", err)
		}

		own.kubectl(t, "rollout", "restart", "--namespace=shop", "deployment")
		own.kubectl(t, "rollout", "restart", "--namespace=data", "statefulset")
		own.kubectl(t, "rollout", "restart", "--namespace=monitoring", "daemonset")
		own.kubectl(t, "scale", "--namespace=shop", "deployment/web", "--replicas=5")
		tf.expectEmptyPlan()
		destroy(t, tf, "shop", "data", "monitoring")
	})

	t.Run("boutique", func(t *testing.T) {
		t.Parallel()
		tf := deploy(t, "boutique")
		expectAdmittedPods(t, own, "boutique", 12)
		own.kubectl(t, "rollout", "restart", "--namespace=boutique", "deployment")
		tf.expectEmptyPlan()
		destroy(t, tf, "boutique")
	})
}

func TestRolloutsAreAwaitedInAClosedNamespace(t *testing.T) {
	t.Parallel()
	name := uniqueName("awaited")
	tf := newTerraform(t, name).load(synth(t, func(app cdktf.App) {
		ns := kube.NewNamespaceStack(app, name, kube.NamespaceStackProps{})
		web := kube.NewDeployment(ns, "web", kube.DeploymentProps{Pod: kube.Pod{Image: "example.com/web:1", Ports: []kube.Port{kube.TCP(80)}}})
		web.Resource().AddOverride(new("timeouts.create"), "2s")
		web.AllowFrom(kube.AllPods())
	}))
	// No pod ever becomes ready here, so an apply that waits must time out.
	output, err := tf.tryApply()
	if err == nil || !strings.Contains(output, "Waiting for rollout") {
		t.Fatalf("the apply did not wait: %v\n%s", err, output)
	}
	closed := strings.Index(output, "paddock-default-deny: Creation complete")
	if started := strings.Index(output, "kubernetes_deployment_v1."+name+"_web: Creating"); closed < 0 || started < closed {
		t.Errorf("the Deployment did not wait for the default-deny:\n%s", output)
	}
	if !strings.Contains(output, "paddock_barrier: Creation complete") {
		t.Errorf("the failed rollout held up the rules:\n%s", output)
	}
}
