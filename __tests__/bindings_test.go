package e2e

import (
	"strings"
	"testing"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/generated/kubernetes/networkpolicyv1"
)

func TestBindingsServeOutputsOverridesLifecycleImportAndMove(t *testing.T) {
	t.Parallel()
	name := uniqueName("bindings")
	shared.create(t, &networkingv1.IngressClass{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: networkingv1.IngressClassSpec{Controller: "example.com/edge"}})
	classUID := get[networkingv1.IngressClass](t, shared, "", name).UID

	app := func(moved bool) string {
		return synth(t, func(app cdktf.App) {
			n := mainStack(app, name, kube.IsolationIngress)
			output := func(id string, value *string) {
				cdktf.NewTerraformOutput(n, &id, &cdktf.TerraformOutputConfig{Value: value})
			}
			// The first synth keeps each resource at an address of the user's, and the second moves it home.
			relocate := func(r cdktf.TerraformResource) {
				if moved {
					r.MoveFromId(jsii.String(*r.TerraformResourceType() + ".old"))
				} else {
					r.OverrideLogicalId(jsii.String("old"))
				}
			}
			n.Resource().AddOverride(jsii.String("metadata.labels"), map[string]string{"overridden": "yes"})
			n.Resource().SetLifecycle(&cdktf.TerraformResourceLifecycle{IgnoreChanges: []string{"metadata[0].annotations"}})
			output("namespace_uid", n.Resource().Metadata().Uid())

			class := kube.NewIngressClass(n, name, kube.IngressClassProps{Controller: "example.com/edge"}).Resource()
			relocate(class)
			class.ImportFrom(&name, nil)
			output("class_id", class.Id())
			output("class_uid", class.Metadata().Uid())

			appPods(n, "web", kube.TCP(80)).AllowFrom(kube.Anywhere()).EachPolicy(func(policy networkpolicyv1.NetworkPolicyV1) {
				relocate(policy)
				policy.AddOverride(jsii.String("metadata.labels"), map[string]string{"overridden": "too"})
				output("policy_id", policy.Id())
				output("policy_uid", policy.Metadata().Uid())
			})
		})
	}
	tf := newTerraform(t, "main")
	tf.load(app(false)).apply()
	namespace, policy := get[corev1.Namespace](t, shared, "", name), get[networkingv1.NetworkPolicy](t, shared, name, "anywhere-to-web-ingress")
	outputs := map[string]any{
		"namespace_uid": string(namespace.UID), "class_id": name, "class_uid": string(classUID),
		"policy_id": name + "/anywhere-to-web-ingress", "policy_uid": string(policy.UID),
	}
	expectSame(t, "outputs", outputs, tf.outputs())
	expectSame(t, "labels", []string{"yes", "restricted", "too"},
		[]string{namespace.Labels["overridden"], namespace.Labels["pod-security.kubernetes.io/enforce"], policy.Labels["overridden"]})

	shared.kubectl(t, "annotate", "namespace", name, "added=by-hand")
	tf.expectEmptyPlan()

	if applied := tf.load(app(true)).apply(); strings.Count(applied, "has moved to") != 2 {
		t.Errorf("want two moves:\n%s", applied)
	}
	expectSame(t, "outputs after the moves", outputs, tf.outputs())
}

func TestAnIngressClassCanBeEdited(t *testing.T) {
	t.Parallel()
	name := uniqueName("class")
	tf := newTerraform(t, "main")
	load := func(controller string, parameters *kube.IngressClassParameters) *terraform {
		return tf.load(synth(t, func(app cdktf.App) {
			kube.NewIngressClass(bareStack(app, "main", "2.37.1"), name, kube.IngressClassProps{Controller: controller, Parameters: parameters})
		}))
	}
	for _, step := range []struct {
		parameters *kube.IngressClassParameters
		want       string
	}{
		{&kube.IngressClassParameters{APIGroup: "example.com", Kind: "A", Name: "a", Namespace: "edge"}, `{"apiGroup":"example.com","kind":"A","name":"a","scope":"Namespace","namespace":"edge"}`},
		{&kube.IngressClassParameters{Kind: "B", Name: "b"}, `{"kind":"B","name":"b","scope":"Cluster"}`},
		{nil, "null"},
	} {
		load("example.com/edge", step.parameters).apply()
		expectSame(t, "parameters", step.want, string(encodeJSON(t, get[networkingv1.IngressClass](t, shared, "", name).Spec.Parameters)))
	}
	tf.expectEmptyPlan()
	if output, err := load("example.com/other", nil).tryApply(); err == nil || !strings.Contains(output, "field is immutable") {
		t.Errorf("a new controller: %v\n%s", err, output)
	}
}
