package importer

import (
	"fmt"
	"testing"
)

func TestRules(t *testing.T) {
	webToDB := netpol("web", pods("web")+", policyTypes: [Egress], egress: [{to: [{"+pods("db")+"}], ports: [{port: 5432}]}]")
	dbFromWeb := func(ports string) string {
		return netpol("db", pods("db")+", ingress: [{from: [{"+pods("web")+"}], ports: ["+ports+"]}]")
	}
	lookups := func(to, ports string) string {
		return netpol("dns", "podSelector: {}, policyTypes: [Egress], egress: [{to: ["+to+"], ports: ["+ports+"]}]")
	}
	const (
		kubeDNS = "{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}, podSelector: {matchLabels: {k8s-app: kube-dns}}}"
		both53  = "{port: 53}, {port: 53, protocol: UDP}"
		web, db = `kube.Pods("shop", kube.Labels{"app": "web"})`, `kube.Pods("shop", kube.Labels{"app": "db"})`
	)
	shard := func(name string) string {
		return fmt.Sprintf("---\n{apiVersion: v1, kind: Pod, metadata: {name: %[1]s, namespace: shop, labels: {app: db, shard: %[1]s}, "+
			"ownerReferences: [{kind: StatefulSet, name: db, controller: true}]}}\n", name)
	}
	var tangled string
	for i := range 5 {
		tangled += netpol(fmt.Sprint("t", i), fmt.Sprintf("podSelector: {matchLabels: {a%[1]d: x, b%[1]d: x}}", i))
	}
	for name, c := range map[string]struct {
		input       string
		rules, kept int
		want        []string
	}{
		"halves join": {denyAll + webToDB + dbFromWeb("{port: 5432}"), 1, 0, []string{
			`"web-to-db", kube.PolicyRuleProps{From: ` + web + `, To: ` + db + `, Ports: []kube.Port{kube.TCP(5432)}})`,
			"Isolation: kube.IsolationFull, DNS: kube.NoDNS()", `Replaces: []string{"db", "deny", "web"}`,
		}},
		"halves join across namespaces and spellings": {
			netpol("name: out, namespace: front", "podSelector: {}, policyTypes: [Egress], egress: [{to: [{"+pods("db")+
				", namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [shop]}]}}]}]") + denyAll +
				netpol("db", "podSelector: {matchExpressions: [{key: app, operator: In, values: [db]}]}, "+
					"ingress: [{from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: front}}}]}]"),
			1, 0, []string{`(front, "front-to-db", kube.PolicyRuleProps{From: front, To: ` + db, "!Only"},
		},
		"a port that one side lacks stays on the other": {denyAll + webToDB + dbFromWeb("{port: 5432}, {port: 9187}"), 2, 0, []string{
			`"web-to-db", kube.PolicyRuleProps{From: web, To: db, Ports: []kube.Port{kube.TCP(5432)}})`,
			`"web-to-db-ingress-only", kube.PolicyRuleProps{From: web, To: db, Ports: []kube.Port{kube.TCP(9187)}`, "Only: kube.SideIngress",
		}},
		"wide-open egress covers a half": {
			denyAll + netpol("web", pods("web")+", egress: [{}]") + dbFromWeb("{port: 5432}"), 2, 0,
			[]string{`"web-to-anywhere"`, `"web-to-db"`, "!Only"},
		},
		"egress that is boilerplate stays open": {
			netpol("web", pods("web")+", egress: [{}]") + netpol("deny", "podSelector: {}"), 0, 0,
			[]string{"Egress stays open", "kube.IsolationIngress", "!DNS"},
		},
		"pods that nothing closed stay open": {dbFromWeb(""), 2, 0, []string{
			"Isolation: kube.IsolationIngress", "!Existing: true",
			`"anywhere-to-other-pods", kube.PolicyRuleProps{From: kube.Anywhere(), To: kube.PodsMatching("shop", kube.NotIn("app", "db"))`,
		}},
		"the usual DNS needs no words": {lookups(kubeDNS, both53), 0, 0, []string{"kube.IsolationEgress", "!DNS"}},
		"other DNS":                    {lookups("", "{port: 53, protocol: UDP}"), 0, 0, []string{"DNS: kube.DNSAt(kube.Anywhere(), kube.UDP(53))"}},
		"DNS opens no closed resolver": {
			lookups(kubeDNS, both53) + netpol("name: deny, namespace: kube-system", "podSelector: {}"), 1, 0,
			[]string{"kube.IsolationEgress, DNS: kube.NoDNS()", "kube.IsolationIngress, DNS: kube.NoDNS()", "Only: kube.SideEgress"},
		},
		"addresses make one rule": {
			netpol("out", "podSelector: {}, egress: [{to: [{ipBlock: {cidr: 192.0.2.0/24}}, {ipBlock: {cidr: '2001:db8::/32'}}]}]"), 1, 0,
			[]string{`To: kube.Addresses("192.0.2.0/24", "2001:db8::/32")`},
		},
		"ports are left to a workload that has just those": {
			denyAll + webToDB + dbFromWeb("{port: 5432}") + deployment("store", "app: db, version: v1", "{name: sql, containerPort: 5432}"), 1, 0,
			[]string{
				`store := kube.NewExistingWorkload(shop, "store", kube.ExistingWorkloadProps{Labels: kube.Labels{"app": "db"}, Ports: []kube.Port{kube.TCP(5432).Named("sql")}})`,
				`"web-to-store", kube.PolicyRuleProps{From: ` + web + `, To: store})`,
			},
		},
		"a named port stays a name": {dbFromWeb("{port: sql}") + deployment("db", "app: db", "{name: sql, containerPort: 5432}"), 2, 0, []string{
			`To: ` + db + `, Ports: []kube.Port{kube.NamedPort("sql", kube.ProtocolTCP)}`,
		}},
		"pods of one owner that differ in a label that is asked for": {
			netpol("in", "podSelector: {}, ingress: [{from: [{podSelector: {matchExpressions: [{key: shard, operator: Exists}]}}]}]") +
				shard("a") + shard("b"), 1, 0,
			[]string{`Its pods differ in shard, so these match only some of them. Labels: kube.Labels{"app": "db", "shard": "a"}`},
		},
		"a rule avoids the names of live policies": {
			denyAll + webToDB + dbFromWeb("{port: 5432}") + netpol("web-to-db-ingress", pods("db")), 1, 0, []string{`"allow-web-to-db"`},
		},
		"a named port at an address stays raw, under a new name": {
			netpol("web", "podSelector: {}, ingress: [{}], egress: [{to: [{ipBlock: {cidr: 192.0.2.0/24}}], ports: [{port: http}]}]"), 1, 1,
			[]string{"The egress of web. It names a port at an address", `NewNetworkPolicy(shop, "web-egress"`, `Replaces: []string{"web"}`, "!Adopt: true"},
		},
		"tangled selectors stay raw": {tangled, 0, 5, []string{"more than 12 selectors", "kube.IsolationNone", "Adopt: true", "!Replaces"}},
		"a live baseline stays raw":  {netpol("paddock-default-deny", "podSelector: {}"), 0, 1, []string{"own baseline is live", "kube.IsolationNone"}},
	} {
		t.Run(name, func(t *testing.T) {
			result := imported(t, Options{}, c.input)
			expectCode(t, result, c.want...)
			if result.Rules != c.rules || result.Kept != c.kept {
				t.Errorf("got %d rules and %d kept, want %d and %d:\n%s", result.Rules, result.Kept, c.rules, c.kept, result.Code)
			}
		})
	}
}

func TestKeepNormalisesWithoutChangingMeaning(t *testing.T) {
	result := imported(t, Options{Keep: true}, deployment("web", "app: web", "")+
		netpol("web", pods("web")+", egress: [{to: [{ipBlock: {cidr: 192.0.2.5/24}}], ports: []}]")+
		netpol("db", pods("db")+", policyTypes: [Ingress], egress: [{}]"))
	expectCode(t, result, "!NewPolicyRule", "!Replaces",
		`"web-policy", kube.NetworkPolicyProps{Name: "web"`,
		`{networkingv1.PolicyTypeIngress, networkingv1.PolicyTypeEgress}, Egress: []networkingv1.NetworkPolicyEgressRule{{To: `+
			`[]networkingv1.NetworkPolicyPeer{{IPBlock: &networkingv1.IPBlock{CIDR: "192.0.2.0/24"}}}}}}, Adopt: true`,
		`PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress}}, Adopt: true`)
	expectWarnings(t, result,
		"in1:4: NetworkPolicy shop/web: 192.0.2.5/24 has host bits set, and is written as 192.0.2.0/24; check that the whole network is meant",
		"in1:6: NetworkPolicy shop/db: its egress rules are left out: policyTypes lacks Egress, so Kubernetes ignores them")
}
