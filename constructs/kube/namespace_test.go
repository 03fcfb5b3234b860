package kube_test

import (
	"strings"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/internal/record"
)

const toKubeDNS = "pods(all) to namespace(kube-system) pods(k8s-app=kube-dns) on 53/UDP, 53/TCP"

// namespaceWith synthesizes the NamespaceStack "n".
func namespaceWith(t *testing.T, props kube.NamespaceProps) output {
	t.Helper()
	return synthesize(t, func(app cdktf.App) { kube.NewNamespaceStack(app, "n", kube.NamespaceStackProps{Namespace: props}) })
}

func TestEveryModeOfIsolation(t *testing.T) {
	const deny, dns, both = "n/paddock-default-deny", "n/paddock-allow-dns", "pods(all) no ingress; no egress"
	for isolation, want := range map[kube.Isolation]map[string]string{
		"":                       {deny: both, dns: toKubeDNS},
		kube.IsolationFull:       {deny: both, dns: toKubeDNS},
		kube.IsolationIngress:    {deny: "pods(all) no ingress"},
		kube.IsolationEgress:     {deny: "pods(all) no egress", dns: toKubeDNS},
		kube.IsolationPermissive: {deny: both, dns: toKubeDNS, "n/paddock-allow-all": "pods(all) from anywhere on all ports; to anywhere on all ports"},
		kube.IsolationNone:       {},
	} {
		expectEqual(t, "isolation "+string(isolation), want, namespaceWith(t, kube.NamespaceProps{Isolation: isolation}).policies())
	}
}

func TestEveryFormOfDNS(t *testing.T) {
	for want, dns := range map[string]kube.DNS{
		toKubeDNS: {},
		"pods(all) to namespace(kube-system) pods(k8s-app=kube-dns), 169.254.20.10/32, 10.96.0.10/32 on 53/UDP, 53/TCP": kube.NodeLocalDNS("10.96.0.10"),
		"pods(all) to namespace(openshift-dns) on 5353/UDP, 5353/TCP":                                                   kube.OpenShiftDNS(),
		"pods(all) to anywhere on 53/UDP, 53/TCP":                                                                       kube.DNSAt(kube.Anywhere()),
		"pods(all) to 192.0.2.53/32 on 853/TCP":                                                                         kube.DNSAt(kube.Addresses("192.0.2.53"), kube.TCP(853)),
		"":                                                                                                              kube.NoDNS(),
	} {
		expectEqual(t, "the DNS policy", want, namespaceWith(t, kube.NamespaceProps{DNS: dns}).policies()["n/paddock-allow-dns"])
	}
}

func TestAClosedResolverLetsLookupsIn(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		stackWith(app, "shop", kube.IsolationNone)
		kube.NewNamespaceStack(app, "kube-system", kube.NamespaceStackProps{Namespace: kube.NamespaceProps{Existing: true, Isolation: kube.IsolationIngress}})
	})
	expectEqual(t, "policies", map[string]string{
		"kube-system/shop.paddock-dns-ingress": "pods(k8s-app=kube-dns) from namespace(shop) on 53/UDP, 53/TCP",
	}, out.policies())
}

func TestNamespaceMetadataAndLimits(t *testing.T) {
	out := namespaceWith(t, kube.NamespaceProps{
		Name: "shop", Labels: kube.Labels{"team": "a"}, Annotations: map[string]string{"example.com/owner": "A team"},
		Quota: map[string]string{"requests.cpu": "0.5", "pods": "50"}, DefaultResources: kube.Resources{CPU: "100m", MemoryLimit: "1024Mi"},
	})
	namespace := object[corev1.Namespace](out, "shop")
	expectEqual(t, "labels", map[string]string{"team": "a", "pod-security.kubernetes.io/enforce": "restricted"}, namespace.Labels)
	expectEqual(t, "annotations", map[string]string{"example.com/owner": "A team"}, namespace.Annotations)
	expectEqual[any](t, "quota", map[string]any{"hard": map[string]any{"requests.cpu": "500m", "pods": "50"}},
		out.block("n", "kubernetes_resource_quota_v1.shop_paddock")["spec"])
	expectEqual[any](t, "defaults", map[string]any{"limit": []any{map[string]any{
		"type": "Container", "default": map[string]any{"memory": "1Gi"}, "default_request": map[string]any{"cpu": "100m", "memory": "1Gi"},
	}}}, out.block("n", "kubernetes_limit_range_v1.shop_paddock")["spec"])

	for _, level := range []kube.PodSecurity{kube.PodSecurityBaseline, kube.PodSecurityPrivileged} {
		labels := object[corev1.Namespace](namespaceWith(t, kube.NamespaceProps{PodSecurity: level}), "n").Labels
		expectEqual(t, "level", string(level), labels["pod-security.kubernetes.io/enforce"])
	}
	expectEqual(t, "labels", nil, object[corev1.Namespace](namespaceWith(t, kube.NamespaceProps{PodSecurity: kube.PodSecurityNone}), "n").Labels)
}

func TestAnExistingNamespaceGetsOnlyRules(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{Namespace: kube.NamespaceProps{
			Existing: true, Isolation: kube.IsolationIngress, Labels: kube.Labels{"team": "a"},
		}})
		podsCalled(shop, "web").AllowTo(podsCalled(shop, "db", kube.TCP(5432)))
		if shop.Resource() != nil {
			t.Error("an existing namespace has a binding")
		}
	})
	expectEqual(t, "resources", []string{"kubernetes_network_policy_v1.shop_web-to-db-ingress"}, out.addresses("shop"))
	expectEqual(t, "record", []record.Namespace{{Name: "shop", Isolation: "Ingress", Existing: true, Labels: map[string]string{"team": "a"}}},
		out.record("shop").Namespaces)
}

func TestAnUnmanagedNamespaceGetsItsBaselineAndNoObject(t *testing.T) {
	const policy = "kubernetes_network_policy_v1.default_paddock-"
	out := namespaceWith(t, kube.NamespaceProps{Name: "default", Unmanaged: true, Isolation: kube.IsolationFull, Labels: kube.Labels{"team": "a"}})
	expectEqual(t, "resources", []string{policy + "allow-dns", policy + "default-deny"}, out.addresses("n"))
	expectEqual[any](t, "order", []any{policy + "allow-dns"}, out.block("n", policy+"default-deny")["depends_on"])
	expectEqual(t, "record", []record.Namespace{{Name: "default", Isolation: "Full", Labels: map[string]string{"team": "a"}}}, out.record("n").Namespaces)
}

func TestNetworkReadyStandsForTheWholeBaseline(t *testing.T) {
	const policy = "kubernetes_network_policy_v1.n_paddock-"
	for want, props := range map[string]kube.NamespaceProps{
		policy + "default-deny":                  {Quota: map[string]string{"pods": "1"}},
		"kubernetes_resource_quota_v1.n_paddock": {Isolation: kube.IsolationNone, Quota: map[string]string{"pods": "1"}},
		"kubernetes_namespace_v1.n":              {Isolation: kube.IsolationNone},
		"terraform_data.paddock_ready_n":         {Isolation: kube.IsolationFull, Existing: true},
	} {
		out := synthesize(t, func(app cdktf.App) {
			n := kube.NewNamespaceStack(app, "n", kube.NamespaceStackProps{Namespace: props})
			cdktf.NewDataResource(n, jsii.String("release"), &cdktf.DataConfig{DependsOn: &[]cdktf.ITerraformDependable{n.NetworkReady()}})
		})
		expectEqual[any](t, "depends_on", []any{want}, out.block("n", "terraform_data.release")["depends_on"])
		if needs := out.block("n", want)["depends_on"]; want == policy+"default-deny" {
			expectEqual[any](t, "the default-deny's depends_on",
				[]any{"kubernetes_namespace_v1.n", "kubernetes_resource_quota_v1.n_paddock", policy + "allow-dns"}, needs)
		}
	}
}

func TestFaultyNamespaces(t *testing.T) {
	for message, props := range map[string]kube.NamespaceProps{
		`Isolation "full" is not one of Full, Ingress, Egress, Permissive, None; did you mean "Full"?`:                                                     {Isolation: "full"},
		`PodSecurity "strict" is not one of restricted, baseline, privileged, none`:                                                                        {PodSecurity: "strict"},
		"an existing namespace needs Isolation; say which directions its owner has closed, since a policy in an open direction would close pods":           {Existing: true},
		"an adopted namespace needs Isolation; IsolationPermissive closes nothing yet, and IsolationFull closes all that has no rule":                      {Adopt: true, PodSecurity: kube.PodSecurityNone},
		"an adopted namespace needs PodSecurity; give the level that it has, or PodSecurityNone, since a stricter one could keep its pods from restarting": {Adopt: true, Isolation: kube.IsolationFull},
		"an unmanaged namespace needs Isolation; IsolationPermissive closes nothing yet, and IsolationFull closes all that has no rule":                    {Unmanaged: true},
		"Annotations and Adopt have no effect with Unmanaged, which leaves the namespace as it is; leave them out":                                         {Unmanaged: true, Adopt: true, Isolation: kube.IsolationFull},
		"DNS has no effect with Existing, which creates nothing; leave one of them out":                                                                    {Existing: true, Isolation: kube.IsolationFull, DNS: kube.NoDNS()},
		"the label pod-security.kubernetes.io/enforce is set for you; use Name or PodSecurity":                                                             {Labels: kube.Labels{"pod-security.kubernetes.io/enforce": "baseline"}},
		`name "a.b" is not valid; use at most 63 lower-case letters, digits and '-', with a letter or digit at each end`:                                   {Name: "a.b"},
		`label value "a b" is not valid; use at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end`:                             {Labels: kube.Labels{"a": "a b"}},
		`pods quota "many" is not a quantity; write it as 500m, 2, 128Mi or 10Gi`:                                                                          {Quota: map[string]string{"pods": "many"}},
		`quota "request.cpu" is no resource; did you mean "requests.cpu"?`:                                                                                 {Quota: map[string]string{"request.cpu": "1"}},
		"DefaultResources: the cpu request 2 is above its limit 1":                                                                                         {DefaultResources: kube.Resources{CPU: "2", CPULimit: "1"}},
		"DNS: the resolver is missing; give a peer, or kube.Anywhere() if you mean everything":                                                             {DNS: kube.DNSAt(nil)},
		"DNS: the list of ports is empty; leave it out for UDP and TCP 53":                                                                                 {DNS: kube.DNSAt(kube.Anywhere(), []kube.Port{}...)},
	} {
		expectProblems(t, func(app cdktf.App, want func(...string)) {
			want("n: " + message)
			n := kube.NewNamespaceStack(app, "n", kube.NamespaceStackProps{Namespace: props})
			// A sound rule adds no message of its own.
			kube.NewPolicyRule(n, "r", kube.PolicyRuleProps{From: kube.Anywhere(), To: n, Ports: portList(kube.TCP(80))})
		})
	}
}

func TestANamespaceHasOneOwner(t *testing.T) {
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		first := nextLine()
		kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})
		want(`again: Namespace "shop" is also declared by shop (` + first + `); set Existing on one of them, or give their clusters different names`)
		kube.NewNamespaceStack(app, "again", kube.NamespaceStackProps{Namespace: kube.NamespaceProps{Name: "shop"}})
		want(`guest: its isolation is Ingress, but shop (` + first + `) says Full of the same namespace; make them agree`)
		kube.NewNamespaceStack(app, "guest", kube.NamespaceStackProps{Namespace: kube.NamespaceProps{Name: "shop", Existing: true, Isolation: kube.IsolationIngress}})
	})
}

func TestWrongScopes(t *testing.T) {
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		shop, own := closedStack(app, "shop"), cdktf.NewTerraformStack(app, jsii.String("own"))
		rule := kube.PolicyRuleProps{From: shop, To: shop, Ports: portList(kube.TCP(80))}
		want("a: it is outside any stack; pass a NamespaceStack as the scope, not the app")
		kube.NewPolicyRule(app, "a", rule)
		want("own/b: it is outside any namespace; pass a NamespaceStack or a Namespace as the scope, or a construct within one")
		kube.NewPolicyRule(own, "b", rule)
		want("c: it is outside any stack; pass a NamespaceStack as the scope, not the app")
		kube.NewNamespace(app, "c", kube.NamespaceProps{})
		want("shop/d: it is inside the stack shop; pass the app as its scope, or use NewNamespace")
		kube.NewNamespaceStack(shop, "d", kube.NamespaceStackProps{})
		want("shop/: the id is empty or holds a token; give a literal id")
		kube.NewIngressClass(shop, "", kube.IngressClassProps{Name: "e", Existing: true})
		want(`f g: Cannot create TerraformStack with id "f g". It contains a whitespace character.`)
		kube.NewNamespaceStack(app, "f g", kube.NamespaceStackProps{Namespace: kube.NamespaceProps{Name: "f"}})
		want(`shop/WebToDB: name "WebToDB" is not valid; use at most 253 lower-case letters, digits, '-' and '.', with a letter or digit at each end ` +
			`(the name comes from the construct's path: write ids so that it reads "web-to-db", or set Name)`)
		kube.NewPolicyRule(shop, "WebToDB", rule)
	})
}

func TestAnIdThatMakesABadNameIsShownMended(t *testing.T) {
	for id, advice := range map[string]string{
		"HTTPServer": `write ids so that it reads "http-server"`,
		"s3Proxy":    `write ids so that it reads "s3-proxy"`,
		"my_config":  `write ids so that it reads "my-config"`,
		"___":        "change the id",
	} {
		got := problems(t, func(app cdktf.App) { kube.NewConfigMap(closedStack(app, "shop"), id, kube.ConfigMapProps{}) })
		if len(got) != 1 || !strings.HasSuffix(got[0], "path: "+advice+", or set Name)") {
			t.Errorf("%s: got %q, want the advice %s", id, got, advice)
		}
	}
}

func TestAWrongScopeIsReportedOnce(t *testing.T) {
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		props := kube.DeploymentProps{Pod: kube.Pod{Image: "example.com/web:1", Ports: portList(kube.TCP(80)), OwnAccount: true}}
		own := cdktf.NewTerraformStack(app, jsii.String("own"))
		kube.NewProvider(own, "kubernetes", kube.ProviderProps{})
		want("web: it is outside any stack; pass a NamespaceStack as the scope, not the app")
		first := kube.NewDeployment(app, "web", props)
		want("own/web: it is outside any namespace; pass a NamespaceStack or a Namespace as the scope, or a construct within one")
		second := kube.NewDeployment(own, "web", props)
		first.AllowTo(first.Expose(kube.ServiceProps{}))
		second.AllowTo(second.Expose(kube.ServiceProps{}))
		want("loose: it is outside any stack; pass a NamespaceStack as the scope, not the app")
		loose := kube.NewNamespace(app, "loose", kube.NamespaceProps{})
		kube.NewDeployment(loose, "web", props).Expose(kube.ServiceProps{})
	})
}

// backOffice is a user's construct, made the usual way: it only embeds the real one.
type backOffice struct{ constructs.Construct }

func TestConstructsWorkInsideAUsersOwn(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		shop := closedStack(constructs.NewConstruct(app, jsii.String("stage")), "shop")
		office := &backOffice{constructs.NewConstruct(shop, jsii.String("office"))}
		podsCalled(office, "web").AllowTo(podsCalled(office, "db", kube.TCP(5432)))
		// The nearest namespace counts.
		podsCalled(kube.NewNamespace(office, "tools", kube.NamespaceProps{}), "ci").AllowTo(kube.Anywhere(), kube.TCP(443))
	})
	expectEqual(t, "policies", map[string]string{
		"shop/office-web-to-office-db-egress":  "pods(app=web) to pods(app=db) on 5432/TCP",
		"shop/office-web-to-office-db-ingress": "pods(app=db) from pods(app=web) on 5432/TCP",
		"tools/ci-to-anywhere-443-tcp-egress":  "pods(app=ci) to anywhere on 443/TCP",
	}, out.rules())
}
