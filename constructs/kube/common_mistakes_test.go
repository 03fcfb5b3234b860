package kube_test

// What people get wrong in network policies is either impossible to write, or an error at synth. The
// mistakes that only show in a whole cluster are findings of paddock check.

import (
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

func TestCommonMistakesCannotBeWritten(t *testing.T) {
	const deny, dns = "shop/paddock-default-deny", "shop/paddock-allow-dns"
	scraper := kube.Labels{"app": "scraper"}
	for name, c := range map[string]struct {
		declare func(shop *kube.NamespaceStack, web *kube.ExistingWorkload)
		want    map[string]string
	}{
		"namespace and pod selector are one peer": {
			func(_ *kube.NamespaceStack, web *kube.ExistingWorkload) {
				web.AllowFrom(kube.Select(kube.Labels{"team": "ops"}, scraper))
			},
			map[string]string{"shop/ops-scraper-to-web-ingress": "pods(app=web) from namespaces(team=ops) pods(app=scraper) on 8080/TCP"},
		},
		"a deny has no rule, and DNS survives it": {func(*kube.NamespaceStack, *kube.ExistingWorkload) {}, map[string]string{}},
		"a namespace is chosen by the label that it always has": {
			// describePolicy writes namespace(ops) for kubernetes.io/metadata.name alone.
			func(_ *kube.NamespaceStack, web *kube.ExistingWorkload) { web.AllowFrom(kube.InNamespace("ops")) },
			map[string]string{"shop/ops-to-web-ingress": "pods(app=web) from namespace(ops) on 8080/TCP"},
		},
		"an ingress controller comes with its namespace, or as nodes": {
			func(shop *kube.NamespaceStack, web *kube.ExistingWorkload) {
				nodes := kube.Cluster{NodeAddresses: []string{"192.0.2.0/26"}}.Nodes()
				web.AllowFrom(kube.NewIngressClass(shop, "edge", kube.IngressClassProps{Existing: true, Pods: kube.Pods("edge", kube.Labels{"app": "proxy"})}))
				web.AllowFrom(kube.NewIngressClass(shop, "host", kube.IngressClassProps{Existing: true, Pods: nodes}))
			},
			map[string]string{
				"shop/edge-to-web-ingress": "pods(app=web) from namespace(edge) pods(app=proxy) on 8080/TCP",
				"shop/host-to-web-ingress": "pods(app=web) from 192.0.2.0/26 on 8080/TCP",
			},
		},
		"both sides are written, each with its own type, and with the declared protocol": {
			func(shop *kube.NamespaceStack, web *kube.ExistingWorkload) {
				web.AllowTo(podsCalled(shop, "stats", kube.UDP(8125)))
			},
			map[string]string{
				"shop/web-to-stats-egress":  "pods(app=web) to pods(app=stats) on 8125/UDP",
				"shop/web-to-stats-ingress": "pods(app=stats) from pods(app=web) on 8125/UDP",
			},
		},
		"all TCP is the protocol alone": {
			func(_ *kube.NamespaceStack, web *kube.ExistingWorkload) {
				web.AllowTo(kube.AllPods(), kube.AllPorts(kube.ProtocolTCP))
			},
			map[string]string{"shop/web-to-all-pods-all-tcp-egress": "pods(app=web) to namespaces(all) on */TCP"},
		},
		"two rules between one pair keep apart": {
			func(shop *kube.NamespaceStack, web *kube.ExistingWorkload) {
				web.AllowTo(kube.AllPods(), kube.TCP(53))
				web.AllowTo(kube.AllPods(), kube.UDP(53))
				kube.NewPolicyRules(shop, "list", kube.PolicyRulesProps{Rules: []kube.PolicyRuleProps{
					{From: kube.AllPods(), To: web, Ports: portList(kube.TCP(53))},
					{From: kube.AllPods(), To: web, Ports: portList(kube.UDP(53))},
					{From: kube.AllPods(), To: web, Ports: portList(kube.TCP(53), kube.UDP(53))},
				}})
			},
			map[string]string{
				"shop/web-to-all-pods-53-tcp-egress":         "pods(app=web) to namespaces(all) on 53/TCP",
				"shop/web-to-all-pods-53-udp-egress":         "pods(app=web) to namespaces(all) on 53/UDP",
				"shop/all-pods-to-web-53-tcp-ingress":        "pods(app=web) from namespaces(all) on 53/TCP",
				"shop/all-pods-to-web-53-udp-ingress":        "pods(app=web) from namespaces(all) on 53/UDP",
				"shop/all-pods-to-web-53-tcp-53-udp-ingress": "pods(app=web) from namespaces(all) on 53/TCP, 53/UDP",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			out := synthesize(t, func(app cdktf.App) {
				shop := closedStack(app, "shop")
				c.declare(shop, podsCalled(shop, "web", kube.TCP(8080)))
			})
			c.want[deny], c.want[dns] = "pods(all) no ingress; no egress", toKubeDNS
			expectEqual(t, "policies", c.want, out.policies())
		})
	}
}

func TestARuleToAServiceOpensThePodsPort(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		shop := stackWith(app, "shop", kube.IsolationIngress)
		web := kube.NewDeployment(shop, "web", kube.DeploymentProps{Pod: kube.Pod{Image: "example.com/web:1", Ports: portList(kube.TCP(8080))}})
		service := web.Expose(kube.ServiceProps{Ports: []kube.ServicePort{{Port: 80, Target: kube.TCP(8080)}}})
		kube.NewPolicyRule(shop, "dialled", kube.PolicyRuleProps{From: kube.AllPods(), To: service, Ports: portList(kube.TCP(80))})
		kube.NewPolicyRule(shop, "inferred", kube.PolicyRuleProps{From: kube.AllPods(), To: service})
	})
	for _, name := range []string{"shop/dialled-ingress", "shop/inferred-ingress"} {
		rule := object[networkingv1.NetworkPolicy](out, name).Spec.Ingress[0]
		expectEqual(t, name, "namespaces(all) on 8080/TCP", describeEntry(rule.From, rule.Ports))
	}
}

func TestCommonMistakesAreErrors(t *testing.T) {
	expectRuleProblem(t, func(_ *kube.NamespaceStack, db kube.Peer) map[string]kube.PolicyRuleProps {
		from := func(peer kube.Peer) kube.PolicyRuleProps { return kube.PolicyRuleProps{From: peer, To: db} }
		return map[string]kube.PolicyRuleProps{
			"port 0 is outside 1-65535; for every port, give the protocol alone, as AllPorts does":                       {From: db, To: db, Ports: portList(kube.TCPRange(0, 65535))},
			"From: the namespace is empty; name it, or use kube.Select for several":                                      from(kube.Pods("", kube.Labels{"app": "proxy"})),
			"From: exception 192.0.2.0/24 is not strictly inside 192.0.2.0/24":                                           from(kube.CIDR("192.0.2.0/24", "192.0.2.0/24")),
			"From: exception 198.51.100.0/25 is not strictly inside 192.0.2.0/24":                                        from(kube.CIDR("192.0.2.0/24", "198.51.100.0/25")),
			"From: exception 2001:db8::/32 is not strictly inside 0.0.0.0/0":                                             from(kube.CIDR("0.0.0.0/0", "2001:db8::/32")),
			`From: "999.1.1.1/99" is not a CIDR such as 192.0.2.0/24 or 2001:db8::/32`:                                   from(kube.CIDR("999.1.1.1/99")),
			`From: "192.0.2.7/24" has host bits set; write 192.0.2.0/24 for the network or 192.0.2.7/32 for the address`: from(kube.CIDR("192.0.2.7/24")),
		}
	})
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		shop := closedStack(app, "shop")
		spec := networkingv1.NetworkPolicySpec{Egress: []networkingv1.NetworkPolicyEgressRule{{}}}
		want("shop/a: there are egress rules and no PolicyTypes, which closes ingress too; state the types")
		kube.NewNetworkPolicy(shop, "a", kube.NetworkPolicyProps{Spec: spec})
		spec.PolicyTypes = []networkingv1.PolicyType{"Ingress"}
		want("shop/b: the egress rules would be ignored; add Egress to PolicyTypes")
		kube.NewNetworkPolicy(shop, "b", kube.NetworkPolicyProps{Spec: spec})
		spec.PolicyTypes, spec.Ingress = []networkingv1.PolicyType{"Egress"}, []networkingv1.NetworkPolicyIngressRule{{}}
		want("shop/c: the ingress rules would be ignored; add Ingress to PolicyTypes")
		kube.NewNetworkPolicy(shop, "c", kube.NetworkPolicyProps{Spec: spec})
	})
}
