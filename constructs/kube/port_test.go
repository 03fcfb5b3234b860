package kube_test

import (
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/internal/record"
)

func TestEveryFormOfPort(t *testing.T) {
	want := map[string]string{}
	out := synthesize(t, func(app cdktf.App) {
		shop := closedStack(app, "shop")
		db := podsCalled(shop, "db", kube.TCP(5432).Named("sql"), kube.UDPRange(7000, 7002))
		for name, form := range map[string]struct {
			ports []kube.Port
			want  string
		}{
			"inferred":     {nil, "5432/TCP, 7000-7002/UDP"},
			"single":       {portList(kube.TCP(1), kube.UDP(65535), kube.SCTP(9)), "1/TCP, 65535/UDP, 9/SCTP"},
			"ranges":       {portList(kube.TCPRange(1, 65535), kube.UDPRange(2, 3), kube.SCTPRange(4, 5)), "1-65535/TCP, 2-3/UDP, 4-5/SCTP"},
			"range-of-one": {portList(kube.TCPRange(80, 80)), "80/TCP"},
			"repeats":      {portList(kube.TCP(5432), kube.NamedPort("sql", kube.ProtocolTCP), kube.TCP(5432)), "5432/TCP"},
			"known-name":   {portList(kube.NamedPort("sql", "")), "5432/TCP"},
			"protocols":    {portList(kube.AllPorts(kube.ProtocolUDP, kube.ProtocolSCTP)), "*/UDP, */SCTP"},
			"all":          {portList(kube.TCP(80), kube.AllPorts()), "all ports"},
			"parsed":       {portList(kube.ParsePort("443"), kube.ParsePort(" 8090-8092/UDP "), kube.ParsePort("sql"), kube.ParsePort("*/sctp")), "443/TCP, 8090-8092/UDP, 5432/TCP, */SCTP"},
		} {
			kube.NewPolicyRule(shop, name, kube.PolicyRuleProps{From: kube.AllPods(), To: db, Ports: form.ports})
			want["shop/"+name+"-ingress"] = "pods(app=db) from namespaces(all) on " + form.want
		}
		kube.NewPolicyRule(shop, "unknown-name", kube.PolicyRuleProps{From: db, To: kube.AllPods(), Ports: portList(kube.NamedPort("dns", kube.ProtocolUDP))})
		want["shop/unknown-name-egress"] = "pods(app=db) to namespaces(all) on dns/UDP"
		kube.NewPolicyRule(shop, "with-ports", kube.PolicyRuleProps{From: db, To: kube.WithPorts(kube.CIDR("192.0.2.0/24"), kube.UDP(123))})
		want["shop/with-ports-egress"] = "pods(app=db) to 192.0.2.0/24 on 123/UDP"
	})
	expectEqual(t, "policies", want, out.rules())
}

func TestParsePortReadsWhatStringWrites(t *testing.T) {
	for _, text := range []string{"443/tcp", "53/udp", "8090-8092/sctp", "http/tcp", "h2-c/udp", "all/tcp", "*/udp"} {
		expectEqual(t, "port", text, kube.ParsePort(text).String())
	}
}

func TestFaultyPorts(t *testing.T) {
	const forms = " is not a port; write it as 443, 53/udp, 8090-8092/udp or http/tcp"
	expectRuleProblem(t, func(_ *kube.NamespaceStack, db kube.Peer) map[string]kube.PolicyRuleProps {
		on := func(port kube.Port) kube.PolicyRuleProps {
			return kube.PolicyRuleProps{From: db, To: db, Ports: portList(port)}
		}
		return map[string]kube.PolicyRuleProps{
			"port 70000 is outside 1-65535":          on(kube.TCP(70000)),
			"port 0 is outside 1-65535":              on(kube.UDP(0)),
			"port -1 is outside 1-65535":             on(kube.SCTP(-1)),
			"port 65536 is outside 1-65535":          on(kube.TCPRange(1, 65536)),
			"port range 90-80 ends before it starts": on(kube.ParsePort("90-80")),
			`""` + forms:                             on(kube.ParsePort("")),
			`"80:90"` + forms:                        on(kube.ParsePort("80:90")),
			`"80-"` + forms:                          on(kube.ParsePort("80-")),
			`"8/icmp"` + forms:                       on(kube.ParsePort("8/icmp")),
			`"all" is not a port; use kube.AllPorts() for all traffic, or write all/tcp for a port of that name`:                on(kube.ParsePort("all")),
			`protocol "tcp" is not one of TCP, UDP, SCTP; did you mean "TCP"?`:                                                  on(kube.AllPorts("tcp")),
			"db has no port sql/udp; it has sql/tcp":                                                                            on(kube.NamedPort("sql", kube.ProtocolUDP)),
			`1-2/tcp cannot be named "x"; only a single numbered port can`:                                                      on(kube.TCPRange(1, 2).Named("x")),
			`port name "HTTP" is not valid; use at most 15 lower-case letters, digits and single '-', with at least one letter`: on(kube.NamedPort("HTTP", "")),
			"the named port http/tcp means nothing at an address; give its number": {
				From: db, To: kube.CIDR("192.0.2.0/24"), Ports: portList(kube.NamedPort("http", "")),
			},
		}
	})
}

func TestExistingWorkloadCreatesNothingAndIsRecorded(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		podsCalled(stackWith(app, "shop", kube.IsolationNone), "db", kube.TCP(5432).Named("sql"), kube.UDPRange(7000, 7002))
	})
	expectEqual(t, "resources", []string{"kubernetes_namespace_v1.shop"}, out.addresses("shop"))
	expectEqual(t, "record", []record.ExistingWorkload{{
		Name: "db", Namespace: "shop", Labels: map[string]string{"app": "db"},
		Ports: []record.Port{{Name: "sql", Protocol: "TCP", Port: 5432}, {Protocol: "UDP", Port: 7000, EndPort: 7002}},
	}}, out.record("shop").ExistingWorkloads)

	expectProblems(t, func(app cdktf.App, want func(...string)) {
		shop, labels := closedStack(app, "shop"), kube.Labels{"app": "db"}
		want(`shop/a: a workload's port needs a number, and sql/tcp has none; write it as kube.TCP(8080).Named("http")`)
		kube.NewExistingWorkload(shop, "a", kube.ExistingWorkloadProps{Labels: labels, Ports: portList(kube.NamedPort("sql", ""))})
		want(`shop/b: port name "x" is used twice`)
		kube.NewExistingWorkload(shop, "b", kube.ExistingWorkloadProps{Labels: labels, Ports: portList(kube.TCP(1).Named("x"), kube.TCP(2).Named("x"))})
	})
}
