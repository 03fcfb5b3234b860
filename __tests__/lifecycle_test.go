package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// expectSame fails the test unless got is want. Nil and empty are the same.
func expectSame[T any](t testing.TB, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// deployer takes both stacks of testdata/lifecycle through their life, with one set of tools.
type deployer struct {
	deploy          func(stage string)
	expectEmptyPlan func()
	destroy         func()
}

func TestLifecycle(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	binary := filepath.Join(dir, "app")
	mustRun(t, command(t, "", "go", "build", "-o", binary, "./testdata/lifecycle"))
	writeFile(t, filepath.Join(dir, "cdktf.json"), encodeJSON(t, map[string]string{"language": "go", "sendCrashReports": "false", "app": "./app"}))

	directly := func(t *testing.T, env ...string) func(stage string) string {
		return func(stage string) string {
			outdir, cmd := t.TempDir(), command(t, dir, binary)
			cmd.Env = append(append(cmd.Env, env...), "STAGE="+stage, "CDKTF_OUTDIR="+outdir)
			mustRun(t, cmd)
			return outdir
		}
	}
	for name, tools := range map[string]func(t *testing.T, prefix string) deployer{
		"cdktf": func(t *testing.T, prefix string) deployer { return cliDeployer(t, newCLI(t, "cdktf", dir), prefix) },
		"OpenTofu": func(t *testing.T, prefix string) deployer {
			return terraformDeployer(t, "tofu", "2.37.1", directly(t, "PREFIX="+prefix))
		},
		"provider 3.1.0": func(t *testing.T, prefix string) deployer {
			return terraformDeployer(t, "terraform", "3.1.0", directly(t, "PREFIX="+prefix, "PROVIDER_VERSION=3.1.0"))
		},
		"cdktn": func(t *testing.T, prefix string) deployer {
			tool := newCLI(t, "cdktn", dir)
			return terraformDeployer(t, "terraform", "2.37.1", func(stage string) string {
				tool.Env = []string{"PREFIX=" + prefix, "STAGE=" + stage}
				tool.run("synth")
				return tool.Outdir
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			prefix := uniqueName("life")
			liveThrough(t, prefix, tools(t, prefix))
		})
	}
}

func cliDeployer(t *testing.T, tool *cli, prefix string) deployer {
	return deployer{
		deploy: func(stage string) {
			tool.Env = []string{"PREFIX=" + prefix, "STAGE=" + stage}
			const note = "deploy the stack data too: it holds a side of web-to-db"
			if r := run(t, tool.command("deploy", "shop", "data")); r.ExitCode != 0 || strings.Count(r.Stdout+r.Stderr, note) != 1 {
				t.Fatalf("want success and the note %q once, got exit status %d:\n%s%s", note, r.ExitCode, r.Stdout, r.Stderr)
			}
		},
		expectEmptyPlan: func() {
			for _, stack := range []string{"shop", "data"} {
				if plan := tool.run("diff", stack, "--skip-synth"); !strings.Contains(plan, "No changes.") {
					t.Errorf("want an empty plan, got:\n%s", plan)
				}
			}
		},
		destroy: func() { tool.run("destroy", "shop", "data", "--skip-synth") },
	}
}

func terraformDeployer(t *testing.T, binary, providerVersion string, synthesize func(stage string) (outdir string)) deployer {
	shop := newTerraform(t, "shop")
	stacks := []*terraform{shop, shop.sibling("data")}
	each := func(do func(*terraform)) {
		for _, tf := range stacks {
			tf.Binary = binary
			do(tf)
		}
	}
	return deployer{
		deploy: func(stage string) {
			outdir := synthesize(stage)
			each(func(tf *terraform) { tf.load(outdir).apply() })
		},
		expectEmptyPlan: func() {
			each((*terraform).expectEmptyPlan)
			if version := shop.run("version"); !strings.Contains(version, "hashicorp/kubernetes v"+providerVersion) {
				t.Errorf("want provider %s, got:\n%s", providerVersion, version)
			}
		},
		destroy: func() { each(func(tf *terraform) { tf.destroy() }) },
	}
}

func liveThrough(t *testing.T, prefix string, tools deployer) {
	const (
		web    = `"podSelector":{"matchLabels":{"app":"web"}}`
		db     = `"podSelector":{"matchLabels":{"app":"db"}}`
		within = `,"namespaceSelector":{"matchLabels":{"kubernetes.io/metadata.name":`
		sql    = `"ports":[{"protocol":"TCP","port":5432}]`
	)
	want := map[string]string{
		"shop/paddock-default-deny": `{"podSelector":{},"policyTypes":["Ingress","Egress"]}`,
		"shop/paddock-allow-dns": `{"podSelector":{},"egress":[{"ports":[{"protocol":"UDP","port":53},{"protocol":"TCP","port":53}],` +
			`"to":[{"podSelector":{"matchLabels":{"k8s-app":"kube-dns"}}` + within + `"kube-system"}}}]}],"policyTypes":["Egress"]}`,
		"shop/edge-to-web-ingress": `{` + web + `,"ingress":[{"ports":[{"protocol":"TCP","port":8080}],` +
			`"from":[{"podSelector":{"matchLabels":{"app":"proxy"}}` + within + `"edge"}}}]}],"policyTypes":["Ingress"]}`,
		"shop/web-to-db-egress":       `{` + web + `,"egress":[{` + sql + `,"to":[{` + db + within + `"data"}}}]}],"policyTypes":["Egress"]}`,
		"shop/web-to-stats-egress":    `{` + web + `,"egress":[{"ports":[{"protocol":"UDP","port":8125}],"to":[{"ipBlock":{"cidr":"2001:db8::/32"}}]}],"policyTypes":["Egress"]}`,
		"data/paddock-default-deny":   `{"podSelector":{},"policyTypes":["Ingress"]}`,
		"data/shop.web-to-db-ingress": `{` + db + `,"ingress":[{` + sql + `,"from":[{` + web + within + `"shop"}}}]}],"policyTypes":["Ingress"]}`,
	}
	// expectPolicies compares all policies, and names those that the server has seen change since the last call.
	versions := map[string]string{}
	expectPolicies := func() (touched []string) {
		t.Helper()
		got := map[string]string{}
		for _, policy := range slices.Concat(list[networkingv1.NetworkPolicy](t, shared, prefix+"-data"), list[networkingv1.NetworkPolicy](t, shared, prefix+"-shop")) {
			name := strings.ReplaceAll(policy.Namespace+"/"+policy.Name, prefix+"-", "")
			got[name] = strings.ReplaceAll(string(encodeJSON(t, policy.Spec)), prefix+"-", "")
			if versions[name] != policy.ResourceVersion {
				touched, versions[name] = append(touched, name), policy.ResourceVersion
			}
		}
		expectSame(t, "policies", want, got)
		return touched
	}

	tools.deploy("first")
	expectPolicies()
	expectOtherLifecycleObjects(t, prefix)
	tools.expectEmptyPlan()

	tools.deploy("changed")
	for name, spec := range want {
		want[name] = strings.Replace(spec, `"port":5432`, `"port":6432,"endPort":6433`, 1)
	}
	expectSame(t, "policies touched by a change", []string{"data/shop.web-to-db-ingress", "shop/web-to-db-egress"}, expectPolicies())

	tools.deploy("removed")
	delete(want, "shop/web-to-stats-egress")
	expectSame(t, "policies touched by a removal", nil, expectPolicies())

	tools.destroy()
	if find[corev1.Namespace](t, shared, "", prefix+"-shop") != nil || find[corev1.Namespace](t, shared, "", prefix+"-data") != nil ||
		find[networkingv1.IngressClass](t, shared, "", prefix) != nil {
		t.Error("a namespace or the class outlived destroy")
	}
}

func expectOtherLifecycleObjects(t *testing.T, prefix string) {
	t.Helper()
	shop, amount := prefix+"-shop", resource.MustParse
	expectSame(t, "labels", map[string]string{"team": "shop", "kubernetes.io/metadata.name": shop, "pod-security.kubernetes.io/enforce": "restricted"},
		get[corev1.Namespace](t, shared, "", shop).Labels)
	expectSame(t, "quota", corev1.ResourceList{"requests.cpu": amount("500m"), "requests.memory": amount("1Gi")},
		get[corev1.ResourceQuota](t, shared, shop, "paddock").Spec.Hard)
	expectSame(t, "limits", []corev1.LimitRangeItem{{
		Type: "Container", Default: corev1.ResourceList{"memory": amount("128Mi")},
		DefaultRequest: corev1.ResourceList{"cpu": amount("100m"), "memory": amount("128Mi")},
	}}, get[corev1.LimitRange](t, shared, shop, "paddock").Spec.Limits)
	expectSame(t, "annotations", map[string]string{"paddock-cdk.github.io/rule": "web-to-db", "paddock-cdk.github.io/description": "Orders"},
		get[networkingv1.NetworkPolicy](t, shared, shop, "web-to-db-egress").Annotations)
	expectSame(t, "class", `{"controller":"example.com/edge","parameters":{"apiGroup":"example.com","kind":"Params","name":"public","scope":"Namespace","namespace":"edge"}}`,
		string(encodeJSON(t, get[networkingv1.IngressClass](t, shared, "", prefix).Spec)))
}
