package e2e

import (
	"path/filepath"
	"testing"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/generated/kubernetes/provider"
)

// Left empty, a Cluster uses the environment, as in every other test.
func TestEveryWayToConnect(t *testing.T) {
	t.Parallel()
	// The current context has a token that the server refuses.
	type entry = map[string]any
	kubeconfig := filepath.Join(t.TempDir(), "config")
	writeFile(t, kubeconfig, encodeJSON(t, entry{
		"apiVersion": "v1", "kind": "Config", "current-context": "wrong",
		"clusters": []entry{{"name": "c", "cluster": entry{"server": shared.Host, "certificate-authority-data": []byte(shared.CACertificate)}}},
		"users":    []entry{{"name": "wrong", "user": entry{"token": "wrong"}}, {"name": "right", "user": entry{"token": shared.Token}}},
		"contexts": []entry{{"name": "wrong", "context": entry{"cluster": "c", "user": "wrong"}}, {"name": "right", "context": entry{"cluster": "c", "user": "right"}}},
	}))
	const script = `printf '{"apiVersion":"client.authentication.k8s.io/v1beta1","kind":"ExecCredential","status":{"token":"%s"}}' "${MY_TOKEN}"`

	names := map[string]string{}
	tf := newTerraform(t, "main").load(synth(t, func(app cdktf.App) {
		stack := cdktf.NewTerraformStack(app, jsii.String("main"))
		token := *cdktf.NewTerraformVariable(stack, jsii.String("secret"), &cdktf.TerraformVariableConfig{Sensitive: jsii.Bool(true)}).StringValue()
		for way, cluster := range map[string]kube.Cluster{
			"context": {Kubeconfig: kubeconfig, Context: "right"},
			"token":   {Host: shared.Host, CACertificate: shared.CACertificate, Token: token},
			"exec": {Host: shared.Host, CACertificate: shared.CACertificate, Exec: &kube.ExecCredentials{
				Command: "sh", Args: []string{"-c", script}, Env: map[string]string{"MY_TOKEN": token},
			}},
		} {
			names[way] = uniqueName(way)
			connection := kube.NewProvider(stack, way, kube.ProviderProps{Alias: way, Cluster: cluster})
			kube.NewNamespace(stack, names[way], kube.NamespaceProps{Provider: connection.Resource(), Isolation: kube.IsolationIngress})
		}
	}))
	tf.Cluster, tf.Vars["secret"] = nil, shared.Token
	tf.apply()
	for way, name := range names {
		expectSame(t, "policies by "+way, []string{"paddock-default-deny"}, livePolicyNames(t, shared, name))
	}
}

func TestStagingAndProduction(t *testing.T) {
	t.Parallel()
	clusters := map[string]*cluster{"staging": shared, "production": newCluster(t)}

	t.Run("in one app", func(t *testing.T) {
		t.Parallel()
		name := uniqueName("stages")
		outdir := synth(t, func(app cdktf.App) {
			for stage, c := range clusters {
				shop := kube.NewNamespaceStack(app, stage, kube.NamespaceStackProps{
					Cluster: kube.Cluster{Name: stage, Kubeconfig: c.Kubeconfig}, Namespace: kube.NamespaceProps{Name: name, Isolation: kube.IsolationIngress},
				})
				kube.NewIngressClass(shop, name, kube.IngressClassProps{Controller: "example.com/" + stage, Default: stage == "production"})
				appPods(shop, "web", kube.TCP(80)).AllowFrom(appPods(shop, stage))
			}
		})
		for stage, c := range clusters {
			tf := newTerraform(t, stage).load(outdir)
			tf.Cluster = nil
			tf.apply()
			tf.expectEmptyPlan()
			expectSame(t, "policies", []string{"paddock-default-deny", stage + "-to-web-ingress"}, livePolicyNames(t, c, name))
			class := get[networkingv1.IngressClass](t, c, "", name)
			expectSame(t, "controller", "example.com/"+stage, class.Spec.Controller)
			expectSame(t, "default", stage == "production", class.Annotations[networkingv1.AnnotationIsDefaultIngressClass] == "true")
		}
	})

	t.Run("in a user's own stack, with their providers", func(t *testing.T) {
		t.Parallel()
		names := map[string]string{"staging": uniqueName("staging"), "production": uniqueName("production")}
		tf := newTerraform(t, "own").load(synth(t, func(app cdktf.App) {
			own := bareStack(app, "own", "2.37.1")
			aliased := provider.NewKubernetesProvider(own, jsii.String("production"), &provider.KubernetesProviderConfig{
				Alias: jsii.String("production"), ConfigPath: &clusters["production"].Kubeconfig,
			})
			for stage, binding := range map[string]cdktf.TerraformProvider{"staging": nil, "production": aliased} {
				n := kube.NewNamespace(own, names[stage], kube.NamespaceProps{Provider: binding, Cluster: kube.Cluster{Name: stage}, Isolation: kube.IsolationIngress})
				appPods(n, "web", kube.TCP(80)).AllowFrom(kube.Anywhere())
			}
		}))
		tf.apply()
		for stage, c := range clusters {
			for owner, name := range names {
				if owner == stage {
					expectSame(t, "policies", []string{"anywhere-to-web-ingress", "paddock-default-deny"}, livePolicyNames(t, c, name))
				} else if find[corev1.Namespace](t, c, "", name) != nil {
					t.Errorf("%s went to %s", name, stage)
				}
			}
		}
	})
}

func TestAPlatformAppAndAProductAppShareANamespace(t *testing.T) {
	t.Parallel()
	name := uniqueName("teams")
	platform := newTerraform(t, "main").load(synth(t, func(app cdktf.App) {
		n := mainStack(app, name, "")
		kube.NewPolicyRule(n, "scrape", kube.PolicyRuleProps{From: kube.InNamespace("monitoring"), To: n, Ports: []kube.Port{kube.TCP(9090)}})
	}))
	product := newTerraform(t, "main").load(synth(t, func(app cdktf.App) {
		n := kube.NewNamespaceStack(app, "main", kube.NamespaceStackProps{Namespace: kube.NamespaceProps{Name: name, Existing: true, Isolation: kube.IsolationFull}})
		appPods(n, "web").AllowTo(appPods(n, "db", kube.TCP(5432)))
		cdktf.NewDataResource(n, jsii.String("release"), &cdktf.DataConfig{DependsOn: &[]cdktf.ITerraformDependable{n.NetworkReady()}})
	}))
	platforms := []string{"paddock-allow-dns", "paddock-default-deny", "scrape-ingress"}

	platform.apply()
	product.apply()
	expectSame(t, "policies of both", append(platforms, "web-to-db-egress", "web-to-db-ingress"), livePolicyNames(t, shared, name))
	platform.expectEmptyPlan()
	product.expectEmptyPlan()

	product.destroy()
	expectSame(t, "policies of the platform", platforms, livePolicyNames(t, shared, name))
}
