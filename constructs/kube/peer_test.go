package kube_test

import (
	"fmt"
	"testing"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

func TestEveryFormOfPeer(t *testing.T) {
	want := map[string]string{}
	out := synthesize(t, func(app cdktf.App) {
		cluster := kube.Cluster{APIServerAddresses: []string{"192.0.2.1"}, NodeAddresses: []string{"192.0.2.64/26", "2001:db8::/64"}}
		shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{Cluster: cluster})
		open := stackWith(app, "open", kube.IsolationNone)
		web := podsCalled(shop, "web")
		class := kube.NewIngressClass(shop, "edge", kube.IngressClassProps{Existing: true, Pods: kube.Pods("edge", kube.Labels{"app": "proxy"})})
		for name, form := range map[string]struct {
			peer kube.Peer
			want string
		}{
			"workload":      {podsCalled(open, "api"), "namespace(open) pods(app=api)"},
			"stack":         {open, "namespace(open)"},
			"namespace":     {open.Namespace(), "namespace(open)"},
			"class":         {class, "namespace(edge) pods(app=proxy)"},
			"pods":          {kube.Pods("other", kube.Labels{"a": "1", "b": "2"}), "namespace(other) pods(a=1,b=2)"},
			"pods-matching": {kube.PodsMatching("other", kube.In("a", "2", "1", "2")), "namespace(other) pods(a in (1,2))"},
			"in-namespace":  {kube.InNamespace("other"), "namespace(other)"},
			"select": {
				kube.Select(kube.Labels{"team": "a"}, kube.AllOf(kube.NotIn("b", "x"), kube.Exists("c"), kube.DoesNotExist("d"))),
				"namespaces(team=a) pods(b notin (x),c,!d)",
			},
			"select-namespaces": {kube.Select(kube.Exists("team"), kube.Everything()), "namespaces(team)"},
			"select-pods":       {kube.Select(kube.Everything(), kube.Labels{"a": "1"}), "namespaces(all) pods(a=1)"},
			"contradiction":     {kube.PodsMatching("other", kube.AllOf(kube.Labels{"a": "1"}, kube.Labels{"a": "2"})), "namespace(other) pods(a=1,a in (2))"},
			"all-pods":          {kube.AllPods(), "namespaces(all)"},
			"anywhere":          {kube.Anywhere(), "anywhere"},
			"cidr":              {kube.CIDR("192.0.2.0/24", "192.0.2.0/28"), "192.0.2.0/24 except 192.0.2.0/28"},
			"cidr6":             {kube.CIDR("2001:db8::/32", "2001:db8:1::/48"), "2001:db8::/32 except 2001:db8:1::/48"},
			"addresses":         {kube.Addresses("192.0.2.5-192.0.2.9", "198.51.100.1"), "192.0.2.5/32, 192.0.2.6/31, 192.0.2.8/31, 198.51.100.1/32"},
			"addresses6":        {kube.Addresses("2001:db8::1 - 2001:DB8::3"), "2001:db8::1/128, 2001:db8::2/127"},
			"literal-list":      {kube.CIDRList(jsii.Strings("192.0.2.0/24", "2001:db8::/32")), "192.0.2.0/24, 2001:db8::/32"},
			"internet": {kube.Internet(), "0.0.0.0/0 except 0.0.0.0/8 except 10.0.0.0/8 except 100.64.0.0/10 except 127.0.0.0/8 " +
				"except 169.254.0.0/16 except 172.16.0.0/12 except 192.0.0.0/24 except 192.168.0.0/16 except 198.18.0.0/15 except 224.0.0.0/3, 2000::/3"},
			"api-server":      {shop.Cluster().APIServer(), "192.0.2.1/32"},
			"nodes":           {shop.Cluster().Nodes(), "192.0.2.64/26, 2001:db8::/64"},
			"any-of":          {kube.AnyOf(open, kube.AnyOf(kube.CIDR("192.0.2.0/24"))), "namespace(open), 192.0.2.0/24"},
			"any-of-anywhere": {kube.AnyOf(open, kube.Anywhere()), "anywhere"},
		} {
			kube.NewPolicyRule(shop, "to-"+name, kube.PolicyRuleProps{From: web, To: form.peer, Ports: portList(kube.TCP(80))})
			kube.NewPolicyRule(shop, "from-"+name, kube.PolicyRuleProps{From: form.peer, To: web, Ports: portList(kube.TCP(80))})
			want["shop/to-"+name+"-egress"] = fmt.Sprintf("pods(app=web) to %s on 80/TCP", form.want)
			want["shop/from-"+name+"-ingress"] = fmt.Sprintf("pods(app=web) from %s on 80/TCP", form.want)
		}
	})
	expectEqual(t, "policies", want, out.rules())
}

func TestAPIServerBringsItsPorts(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		web := podsCalled(closedStack(app, "shop"), "web")
		web.AllowTo(kube.Cluster{APIServerAddresses: []string{"192.0.2.1"}}.APIServer())
		podsCalled(web, "job").AllowTo(kube.Cluster{APIServerAddresses: []string{"192.0.2.1"}, APIServerPorts: []int{8443}}.APIServer())
	})
	expectEqual(t, "policies", map[string]string{
		"shop/web-to-api-server-egress":     "pods(app=web) to 192.0.2.1/32 on 443/TCP, 6443/TCP",
		"shop/web-job-to-api-server-egress": "pods(app=job) to 192.0.2.1/32 on 8443/TCP",
	}, out.rules())
}

func TestPropsAreCopied(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		shop := closedStack(app, "shop")
		labels, ports := kube.Labels{"app": "db"}, portList(kube.TCP(5432))
		db := kube.NewExistingWorkload(shop, "db", kube.ExistingWorkloadProps{Labels: labels, Ports: ports})
		labels["app"], ports[0] = "web", kube.TCP(80)
		kube.NewPolicyRule(shop, "r", kube.PolicyRuleProps{From: kube.PodsMatching("other", labels), To: db})
		kube.NewPolicyRule(shop, "s", kube.PolicyRuleProps{From: kube.AllPods(), To: db, Ports: ports})
		labels["app"], ports[0] = "later", kube.AllPorts()
	})
	expectEqual(t, "policies", map[string]string{
		"shop/r-ingress": "pods(app=db) from namespace(other) pods(app=web) on 5432/TCP",
		"shop/s-ingress": "pods(app=db) from namespaces(all) on 80/TCP",
	}, out.rules())
}

// expectRuleProblem pins the one message of each faulty rule.
func expectRuleProblem(t *testing.T, rules func(shop *kube.NamespaceStack, db kube.Peer) map[string]kube.PolicyRuleProps) {
	t.Helper()
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		shop, n := closedStack(app, "shop"), 0
		for message, props := range rules(shop, podsCalled(shop, "db", kube.TCP(5432).Named("sql"))) {
			n++
			want(fmt.Sprintf("shop/r%d: %s", n, message))
			kube.NewPolicyRule(shop, fmt.Sprint("r", n), props)
		}
	})
}

// Promise 2.
func TestEmptyNeverMeansEverything(t *testing.T) {
	const (
		orAnywhere  = ", or kube.Anywhere() if you mean everything"
		emptyLabels = "the labels or the selector are empty; give some, or use "
	)
	expectRuleProblem(t, func(shop *kube.NamespaceStack, db kube.Peer) map[string]kube.PolicyRuleProps {
		to := func(peer kube.Peer) kube.PolicyRuleProps {
			return kube.PolicyRuleProps{From: db, To: peer, Ports: portList(kube.TCP(80))}
		}
		from := func(peer kube.Peer) kube.PolicyRuleProps { return kube.PolicyRuleProps{From: peer, To: db} }
		on := func(ports []kube.Port) kube.PolicyRuleProps {
			return kube.PolicyRuleProps{From: db, To: db, Ports: ports}
		}
		return map[string]kube.PolicyRuleProps{
			"From is missing; give a peer" + orAnywhere:                                                             from(nil),
			"To is missing; give a peer" + orAnywhere:                                                               to(nil),
			"From: AnyOf has no peers; give at least one" + orAnywhere:                                              from(kube.AnyOf()),
			"From: a peer of AnyOf is missing; give a peer" + orAnywhere:                                            from(kube.AnyOf(db, nil)),
			"From: the list of addresses is empty; give at least one" + orAnywhere:                                  from(kube.Addresses()),
			"From: the list of CIDRs is empty or holds nil; give at least one" + orAnywhere:                         from(kube.CIDRList(nil)),
			"To: the list of CIDRs is empty or holds nil; give at least one" + orAnywhere:                           to(kube.CIDRList(&[]*string{})),
			`From: "" is not a CIDR such as 192.0.2.0/24 or 2001:db8::/32`:                                          from(kube.CIDR("")),
			"From: the namespace is empty; name it, or use kube.Select for several":                                 from(kube.InNamespace("")),
			"From: " + emptyLabels + "kube.InNamespace for all of a namespace's pods":                               from(kube.Pods("other", nil)),
			"To: " + emptyLabels + "kube.InNamespace for all of a namespace's pods":                                 to(kube.PodsMatching("other", kube.AllOf(kube.Exists("a"), kube.Labels{}))),
			"From: " + emptyLabels + "kube.Everything() to match all":                                               from(kube.Select(nil, kube.Everything())),
			"To: " + emptyLabels + "kube.Everything() to match all":                                                 to(kube.Select(kube.Everything(), kube.AllOf())),
			`From: NotIn on "a" has no values`:                                                                      from(kube.Select(kube.NotIn("a"), kube.Everything())),
			"To: WithPorts has no ports; give at least one":                                                         to(kube.WithPorts(db)),
			"From: the cluster's NodeAddresses are not set; give the nodes' subnet":                                 from(shop.Cluster().Nodes()),
			"To: the cluster's APIServerAddresses are not set; copy them from kubectl get endpointslice kubernetes": to(shop.Cluster().APIServer()),
			"the list of ports is empty; leave it out for the destination's own ports, or give kube.AllPorts()":     on([]kube.Port{}),
			"a port is empty; make it with kube.TCP, kube.UDP or their kin":                                         on([]kube.Port{{}}),
			"the list of protocols is empty; call AllPorts() with no arguments for all traffic":                     on(portList(kube.AllPorts([]kube.Protocol{}...))),
			"shop declares no ports, so there are none to infer; give Ports, with kube.AllPorts() if you mean all":  {From: db, To: kube.AnyOf(db, shop)},
		}
	})
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		shop := closedStack(app, "shop")
		want("shop/web: Labels is empty, which would match every pod; give the pods' labels, or use the namespace as the peer")
		kube.NewExistingWorkload(shop, "web", kube.ExistingWorkloadProps{})
		want("shop/rules: the list of rules is empty; give at least one, or leave the construct out")
		kube.NewPolicyRules(shop, "rules", kube.PolicyRulesProps{})
	})
}

func TestPeersThatWereNeverMade(t *testing.T) {
	type database struct{ *kube.ExistingWorkload }
	for _, nothing := range []kube.Peer{(*kube.ExistingWorkload)(nil), (*kube.Namespace)(nil), (*kube.NamespaceStack)(nil), (*kube.IngressClass)(nil)} {
		expectRuleProblem(t, func(_ *kube.NamespaceStack, db kube.Peer) map[string]kube.PolicyRuleProps {
			return map[string]kube.PolicyRuleProps{
				"From is missing; give a peer, or kube.Anywhere() if you mean everything": {From: nothing, To: db},
			}
		})
	}
	expectRuleProblem(t, func(_ *kube.NamespaceStack, db kube.Peer) map[string]kube.PolicyRuleProps {
		return map[string]kube.PolicyRuleProps{
			"From is an empty *kube.ExistingWorkload; make it with its constructor": {From: &kube.ExistingWorkload{}, To: db},
			"From is an empty *kube.NamespaceStack; make it with its constructor":   {From: &kube.NamespaceStack{}, To: db},
			"From is an empty kube_test.database; make it with its constructor":     {From: database{}, To: db},
		}
	})
}

func TestFaultyPeers(t *testing.T) {
	expectRuleProblem(t, func(shop *kube.NamespaceStack, db kube.Peer) map[string]kube.PolicyRuleProps {
		from := func(peer kube.Peer) kube.PolicyRuleProps { return kube.PolicyRuleProps{From: peer, To: db} }
		v := inputVariable(shop, "v")
		return map[string]kube.PolicyRuleProps{
			`From: "192.0.2.1" is not a CIDR; for one address write 192.0.2.1/32`:                                                                                     from(kube.CIDR("192.0.2.1")),
			`From: the range "192.0.2.9-192.0.2.5" is reversed; write 192.0.2.5-192.0.2.9`:                                                                            from(kube.Addresses("192.0.2.9-192.0.2.5")),
			`From: the range "192.0.2.9-::1" mixes IPv4 and IPv6; give each family its own`:                                                                           from(kube.Addresses("192.0.2.9-::1")),
			`From: "::ffff:192.0.2.0/120" is an IPv4 range in IPv6 form; write it as IPv4`:                                                                            from(kube.CIDR("::ffff:192.0.2.0/120")),
			"From: CIDR was given a list; use kube.CIDRList":                                                                                                          from(kube.CIDR(*(*v.ListValue())[0])),
			"From: Addresses was given a list; use kube.CIDRList":                                                                                                     from(kube.Addresses(*(*v.ListValue())[0])),
			"From: a selector holds a token; labels that select pods must be literal":                                                                                 from(kube.Pods("other", kube.Labels{"app": *v.StringValue()})),
			`From: "example.com" is not an address, a CIDR or a range; write it as 192.0.2.5, 192.0.2.0/24 or 192.0.2.5-192.0.2.9 (a policy cannot hold a host name)`: from(kube.Addresses("example.com")),
			`From: namespace: name "Other" is not valid; use at most 63 lower-case letters, digits and '-', with a letter or digit at each end`:                       from(kube.InNamespace("Other")),
		}
	})
}

func TestCIDRListIsADynamicBlockBehindAPrecondition(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		shop := closedStack(app, "shop")
		offices := kube.CIDRList(inputVariable(shop, "offices").ListValue())
		kube.NewPolicyRule(shop, "r", kube.PolicyRuleProps{From: kube.AnyOf(offices, kube.CIDR("192.0.2.0/24")), To: podsCalled(shop, "web", kube.TCP(80))})
	})
	policy := out.block("shop", "kubernetes_network_policy_v1.shop_r-ingress")
	expectEqual(t, "ingress",
		"[map[dynamic:[map[from:map[content:map[ip_block:map[cidr:${from.value}]] for_each:${var.offices}]]] "+
			"from:[map[ip_block:map[cidr:192.0.2.0/24]]] ports:[map[port:80 protocol:TCP]]]]",
		fmt.Sprint(policy["spec"].(map[string]any)["ingress"]))
	expectEqual(t, "precondition",
		"[map[condition:${length(var.offices) > 0} error_message:A CIDRList in the policy r-ingress is empty, "+
			"which would allow everything. Give it a CIDR, or remove the rule.]]",
		fmt.Sprint(policy["lifecycle"].(map[string]any)["precondition"]))
}
