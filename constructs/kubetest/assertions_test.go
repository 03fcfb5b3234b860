package kubetest_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/constructs/kubetest"
	"github.com/paddock-cdk/paddock/generated/kubernetes/networkpolicyv1"
)

func TestMain(m *testing.M) {
	defer jsii.Close()
	m.Run()
}

// recorder keeps what an assertion reports.
type recorder struct{ strings.Builder }

func (r *recorder) Helper()                           {}
func (r *recorder) Errorf(format string, args ...any) { fmt.Fprintf(r, format, args...) }
func (r *recorder) Fatalf(format string, args ...any) { fmt.Fprintf(r, "fatal: "+format, args...) }

// expect wants an assertion to pass if want is empty, and else to fail with a message that holds want.
func expect(t *testing.T, want string, assert func(kubetest.T)) {
	t.Helper()
	var r recorder
	if assert(&r); (want == "") != (r.Len() == 0) || !strings.Contains(r.String(), want) {
		t.Errorf("want %q, got %q", want, r.String())
	}
}

func workload(scope constructs.Construct, name string, port int) *kube.ExistingWorkload {
	return kube.NewExistingWorkload(scope, name, kube.ExistingWorkloadProps{Labels: kube.Labels{"app": name}, Ports: []kube.Port{kube.TCP(port)}})
}

func TestAssertions(t *testing.T) {
	t.Parallel()
	var shop *kube.NamespaceStack
	var web, db, job *kube.ExistingWorkload
	var cidr string
	edge := kube.Pods("edge", kube.Labels{"app": "proxy"})
	n := kubetest.Synth(t, func(app cdktf.App) {
		shop = kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})
		web, db, job = workload(shop, "web", 8080), workload(shop, "db", 5432), workload(shop, "job", 80)
		web.AllowTo(db)
		web.AllowFrom(edge)
		web.AllowTo(kube.CIDR("203.0.113.0/24"), kube.TCP(443))
		cidr = *cdktf.NewTerraformVariable(shop, jsii.String("cidr"), &cdktf.TerraformVariableConfig{}).StringValue()
		job.AllowTo(kube.CIDR(cidr), kube.TCP(443))
	})
	allows := func(want string, from, to kube.Peer, ports ...kube.Port) {
		t.Helper()
		expect(t, want, func(t kubetest.T) { n.Allows(t, from, to, ports...) })
	}
	denies := func(want string, from, to kube.Peer, ports ...kube.Port) {
		t.Helper()
		expect(t, want, func(t kubetest.T) { n.Denies(t, from, to, ports...) })
	}
	onlyFrom := func(want string, to kube.Peer, sources ...kube.Peer) {
		t.Helper()
		expect(t, want, func(t kubetest.T) { n.OnlyFrom(t, to, sources...) })
	}
	https, dns := kube.TCP(443), kube.Pods("kube-system", kube.Labels{"k8s-app": "kube-dns"})

	allows("", web, db)
	allows("", edge, web)
	allows("", shop, dns, kube.UDP(53), kube.TCP(53))
	allows("", web, kube.Addresses("203.0.113.9"), https)
	allows("This rule would allow it", db, web)
	allows("only 5432/tcp is surely allowed", web, db, kube.TCPRange(5432, 5433))
	allows("denied: shop/web[ExistingWorkload] -> 203.0.112.0/23", web, kube.CIDR("203.0.112.0/23"), https)
	allows("denied: shop/job", kube.AnyOf(web, job), db)
	allows("denied: edge/{} ->", kube.InNamespace("edge"), web)
	allows("no ports, so there are none to infer", web, dns)
	allows("declares no port of that name", web, shop, kube.NamedPort("nope", kube.ProtocolTCP))

	denies("", db, web)
	denies("", web, db, kube.TCP(22))
	denies("", kube.Internet(), shop)
	denies("", kube.Pods("edge", kube.Labels{"app": "other"}), web)
	denies("construct shop/web/web-to-db at assertions_test.go:", shop, db)
	denies("lets a pod labelled app=proxy in edge reach shop/web", kube.InNamespace("edge"), shop)
	denies("reach 203.0.113.0/24 on 443/tcp", web, kube.Internet())

	onlyFrom("", db, web)
	onlyFrom("", web, edge)
	onlyFrom("", db, shop)
	onlyFrom("source 2 is not known to reach the destination on any port\n\ndenied: shop/job", db, web, job)
	onlyFrom("lets shop/web[ExistingWorkload] reach shop/db", db, job)
	onlyFrom("there are no sources", db)

	// Nothing passes for want of a verdict, or of something to judge.
	allows("unknown: shop/job", job, kube.Addresses("198.51.100.1"), https)
	denies("may let shop/job", job, kube.Internet())
	denies("", job, kube.Internet(), kube.TCP(22))
	denies("holds a token", web, kube.CIDR(cidr))
	denies(`the namespace "shpo"; did you mean "shop"?`, kube.InNamespace("shpo"), db)
	denies("no workload and no policy of the app has the labels app=wbe in shop", kube.Pods("shop", kube.Labels{"app": "wbe"}), db)
	denies("no namespace and no policy of the app has the labels team=x", kube.Select(kube.Labels{"team": "x"}, kube.Everything()), db)
	denies("contradicts itself", kube.PodsMatching("shop", kube.AllOf(kube.Exists("a"), kube.DoesNotExist("a"))), db)
	denies("the source is missing", nil, db)
	denies("the source is missing", (*kube.Deployment)(nil), db)
	denies("neither end lies in a namespace of the app", edge, kube.Internet())
	allows("neither end lies in a namespace of the app", edge, dns, https)
	kubetest.Synth(t, func(app cdktf.App) {
		job = workload(kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{}), "job", 80)
	})
	denies("belongs to another app", job, db)
}

func TestAssertionsJudgeTheFinalJSON(t *testing.T) {
	t.Parallel()
	for want, change := range map[string]func(*kube.NamespaceStack, *kube.PolicyRule){
		"": func(*kube.NamespaceStack, *kube.PolicyRule) {},
		"PolicyRule shop/web-to-db lets": func(_ *kube.NamespaceStack, rule *kube.PolicyRule) {
			rule.EachPolicy(func(policy networkpolicyv1.NetworkPolicyV1) {
				policy.AddOverride(jsii.String("spec.ingress"), []any{map[string]any{"ports": []any{map[string]any{"port": "5432"}}}})
			})
		},
		"NetworkPolicy shop/debug lets": func(shop *kube.NamespaceStack, _ *kube.PolicyRule) {
			networkpolicyv1.NewNetworkPolicyV1(shop, jsii.String("raw"), &networkpolicyv1.NetworkPolicyV1Config{
				Metadata: &networkpolicyv1.NetworkPolicyV1Metadata{Name: jsii.String("debug"), Namespace: jsii.String("shop")},
				Spec: &networkpolicyv1.NetworkPolicyV1Spec{
					PodSelector: &networkpolicyv1.NetworkPolicyV1SpecPodSelector{}, PolicyTypes: jsii.Strings("Ingress"),
					Ingress: []*networkpolicyv1.NetworkPolicyV1SpecIngress{{}},
				},
			})
		},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			var web, db *kube.ExistingWorkload
			n := kubetest.Synth(t, func(app cdktf.App) {
				shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})
				web, db = workload(shop, "web", 8080), workload(shop, "db", 5432)
				change(shop, web.AllowTo(db))
			})
			expect(t, want, func(t kubetest.T) { n.OnlyFrom(t, db, web) })
		})
	}
}

func TestAssertionsKeepClustersApart(t *testing.T) {
	t.Parallel()
	db := map[string]kube.Peer{}
	n := kubetest.Synth(t, func(app cdktf.App) {
		for name, isolation := range map[string]kube.Isolation{"prod": kube.IsolationFull, "lab": kube.IsolationNone} {
			db[name] = workload(kube.NewNamespaceStack(app, name, kube.NamespaceStackProps{
				Cluster: kube.Cluster{Name: name}, Namespace: kube.NamespaceProps{Name: "shop", Isolation: isolation},
			}), "db", 5432)
		}
	})
	expect(t, "", func(t kubetest.T) { n.Denies(t, kube.Anywhere(), db["prod"]) })
	expect(t, `in cluster "lab": Namespace shop is open for ingress`, func(t kubetest.T) { n.Denies(t, kube.Anywhere(), db["lab"]) })
	expect(t, `in cluster "lab"`, func(t kubetest.T) { n.Denies(t, kube.Internet(), kube.InNamespace("shop")) })
	expect(t, "labels select nothing across clusters", func(t kubetest.T) { n.Denies(t, db["lab"], db["prod"]) })
}

func TestSynthLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	var outdir string
	kubetest.Synth(t, func(app cdktf.App) {
		outdir = *app.Outdir()
		NewShop(app)
	})
	for _, path := range []string{outdir, "cdktf.out"} {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s is there", path)
		}
	}
}

func TestSynthEndsTheTestOnAFaultyApp(t *testing.T) {
	t.Parallel()
	expect(t, "fatal: synth failed:\nthe app has no stacks", func(t kubetest.T) { kubetest.Synth(t, func(cdktf.App) {}) })
	expect(t, "shop/db: port 70000 is outside 1-65535", func(t kubetest.T) {
		kubetest.Synth(t, func(app cdktf.App) {
			workload(kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{}), "db", 70000)
		})
	})
}
