package lint_test

// scenario is an input, and the severity, check and subject of each of its findings.
type scenario struct {
	name, input string
	want        []string
}

func want(headlines ...string) []string { return headlines }

const p = "NetworkPolicy shop/p"

var (
	webService = service("shop/web", "selector: {app: web}, ports: [{name: www, port: 80, targetPort: http}]")
	www        = webService + manifest("networking.k8s.io/v1", "Ingress", "shop/www",
		"spec: {ingressClassName: traefik, rules: [{http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}}]}")
	traefik    = app("edge/traefik", "") + policy("edge/allow-all", "podSelector: {}, policyTypes: [Ingress, Egress], ingress: [{ports: [{protocol: TCP}]}], egress: [{}]")
	outside    = "ipBlock: {cidr: 203.0.113.0/24}"
	webToDB    = send("shop/out", "web", selects("db"), "{port: 5432}")
	dbFromWeb  = admit("shop/in", "db", selects("web"), "{port: 5432}")
	balancer   = "type: LoadBalancer, selector: {app: web}, ports: [{port: 443, targetPort: 8080}]"
	monitoring = in("monitoring")
)

// pitfalls holds the classic mistakes, each beside the right way or a look-alike that is no mistake.
var pitfalls = []scenario{
	{"well made", shop + webToDB + dbFromWeb, nil},

	{"two peers", shop + admit("shop/p", "web", monitoring+"}, {"+selects("prometheus"), ""), want("warning split-peer " + p)},
	{"two peers, the namespace being its own", shop + webToDB + admit("shop/p", "db", in("shop")+"}, {"+selects("web"), ""), want("warning split-peer " + p)},
	{"one peer", shop + admit("shop/p", "web", monitoring+", "+selects("prometheus"), ""), nil},
	{"a namespace, and pods of its own", shop + webToDB + admit("shop/p", "db", monitoring+"}, {"+selects("web"), ""), nil},

	{"empty rule", shop + policy("shop/p", selects("db")+", ingress: [{}]"), want("warning empty-rule " + p)},
	{"empty from", shop + policy("shop/p", selects("db")+", ingress: [{from: []}]"), want("warning empty-rule " + p)},
	{"empty rule that says so", shop + policy("shop/allow-all", selects("db")+", ingress: [{}]"), want("note empty-rule NetworkPolicy shop/allow-all")},
	{"empty egress rule meant as deny", shop + policy("shop/deny-out", selects("db")+", policyTypes: [Egress], egress: [{}]"),
		want("warning empty-rule NetworkPolicy shop/deny-out")},
	{"any peer on one port", shop + policy("shop/p", selects("web")+", ingress: [{ports: [{port: 8080}]}]"), nil},

	{"name label", shop + namespace("ops", "") + admit("shop/p", "web", "namespaceSelector: {matchLabels: {name: ops}}", ""), want("error namespace-label " + p)},
	{"name label of a namespace elsewhere", shop + admit("shop/p", "web", "namespaceSelector: {matchLabels: {name: ops}}", ""), want("warning namespace-label " + p)},
	{"name label that is there", shop + namespace("ops", "name: ops") + admit("shop/p", "web", "namespaceSelector: {matchLabels: {name: ops}}", ""), nil},

	{"no DNS", app("a/web", "") + deny("a"), want("warning dns-blocked NetworkPolicy a/deny")},
	{"no DNS and somewhere to go", app("a/web", "") + deny("a") + send("a/p", "web", in("b"), ""), want("error dns-blocked NetworkPolicy a/deny")},
	{"no DNS and no workloads", deny("a"), want("warning dns-blocked NetworkPolicy a/deny")},
	{"DNS on TCP only", app("a/web", "") + deny("a") + dnsTo("a", kubeDNS, "{port: 53}"), want("error dns-blocked NetworkPolicy a/deny")},
	{"DNS on UDP only", app("a/web", "") + deny("a") + dnsTo("a", kubeDNS, "{port: 53, protocol: UDP}"), want("warning dns-blocked NetworkPolicy a/deny")},
	{"DNS in the wrong namespace", app("a/web", "") + deny("a") + dnsTo("a", "podSelector: {matchLabels: {k8s-app: kube-dns}}", both53),
		want("error dns-blocked NetworkPolicy a/deny", "warning missing-namespace NetworkPolicy a/dns")},
	{"OpenShift on 53", app("a/web", "") + deny("a") + dnsTo("a", in("openshift-dns"), both53), want("error dns-blocked NetworkPolicy a/deny")},
	{"OpenShift on 5353", app("a/web", "") + deny("a") + dnsTo("a", in("openshift-dns"), "{port: 5353, protocol: UDP}, {port: 5353}"), nil},
	{"NodeLocal cache left out", app("a/web", "") + closed("a") + appWith("kube-system/node-local-dns", "", "hostNetwork: true"),
		want("warning dns-blocked NetworkPolicy a/deny")},
	{"NodeLocal cache", app("a/web", "") + deny("a") + dnsTo("a", "ipBlock: {cidr: 169.254.20.10/32}", both53) +
		appWith("kube-system/node-local-dns", "", "hostNetwork: true"), nil},

	{"Service's port at the destination", shop + webService + admit("shop/p", "web", monitoring, "{port: 80}"), want("error service-port " + p)},
	{"Service's port at the source", shop + webService + send("shop/p", "db", selects("web"), "{port: 80}") + admit("shop/q", "web", selects("db"), ""),
		want("error service-port " + p)},
	{"Service's name for the port", shop + webService + admit("shop/p", "web", monitoring, "{port: www}"), want("error service-port " + p)},
	{"the pod's port", shop + webService + admit("shop/p", "web", monitoring, "{port: http}"), nil},

	{"controller by pod label", shop + www + traefik + admit("shop/p", "web", selects("traefik"), ""),
		want("error ingress-blocked Ingress shop/www", "error missing-namespace "+p)},
	{"absent controller by pod label", shop + www + admit("shop/p", "web", selects("traefik"), ""),
		want("warning ingress-blocked Ingress shop/www", "warning missing-namespace "+p)},
	{"controller with its namespace", shop + www + traefik + admit("shop/p", "web", in("edge")+", "+selects("traefik"), ""), nil},
	{"absent controller with its namespace", shop + www + admit("shop/p", "web", in("edge"), ""), nil},
	{"backend with no rule", shop + www, want("error ingress-blocked Ingress shop/www")},
	{"controller closed for egress", shop + www + app("edge/traefik", "") + closed("edge") + admit("shop/p", "web", in("edge"), ""),
		want("error ingress-blocked Ingress shop/www", "error one-sided "+p)},
	{"controller on the host network", shop + www + appWith("edge/traefik", "", "hostNetwork: true") + admit("shop/p", "web", in("edge"), ""),
		want("error ingress-blocked Ingress shop/www")},
	{"controller by its nodes", shop + www + appWith("edge/traefik", "", "hostNetwork: true") + admit("shop/p", "web", "ipBlock: {cidr: 10.0.0.0/24}", ""), nil},

	{"egress rules under Ingress", shop + policy("shop/p", selects("web")+", policyTypes: [Ingress], egress: [{to: [{"+outside+"}]}]"), want("error ignored-rules " + p)},
	{"ingress rules under Egress", shop + policy("shop/p", selects("web")+", policyTypes: [Egress], ingress: [{}]"), want("error ignored-rules " + p)},
	{"no policyTypes", app("shop/web", "") + policy("shop/p", selects("web")+", egress: [{}]"), want("warning implicit-types " + p)},
	{"no policyTypes where all is closed", shop + policy("shop/p", selects("web")+", egress: [{to: [{"+outside+"}]}]"), want("note implicit-types " + p)},

	{"egress side alone", shop + webToDB, want("error one-sided NetworkPolicy shop/out")},
	{"ingress side alone", shop + dbFromWeb, want("error one-sided NetworkPolicy shop/in")},
	{"one side alone, with no workloads", closed("shop") + webToDB, want("warning one-sided NetworkPolicy shop/out")},
	{"both sides, with no workloads", closed("shop") + webToDB + dbFromWeb, nil},
	{"one side, and the other open", shop + traefik + admit("shop/p", "web", in("edge")+", "+selects("traefik"), ""), nil},

	{"all TCP as a range from 0", shop + admit("shop/p", "web", outside, "{port: 0, endPort: 65535}"), want("error invalid-policy " + p)},
	{"all TCP", shop + admit("shop/p", "web", outside, "{protocol: TCP}"), nil},
	{"names that collide", shop + admit("shop/p", "web", outside, "") + admit("shop/p", "db", outside, ""), want("error duplicate-name " + p)},
	{"one policy twice", shop + admit("shop/p", "web", outside, "") + admit("shop/p", "web", outside, ""), nil},

	{"UDP taken as TCP", shop + app("shop/stats", "{containerPort: 8125, protocol: UDP}") + admit("shop/p", "stats", outside, "{port: 8125}"),
		want("error wrong-protocol " + p)},
	{"both protocols", shop + app("shop/stats", "{containerPort: 8125, protocol: UDP}") + admit("shop/p", "stats", outside, "{port: 8125}, {port: 8125, protocol: UDP}"), nil},

	{"except outside cidr", shop + admit("shop/p", "web", "ipBlock: {cidr: 192.0.2.0/24, except: [198.51.100.0/24]}", ""), want("error invalid-policy " + p)},
	{"host bits", shop + admit("shop/p", "web", "ipBlock: {cidr: 192.0.2.7/24}", ""), want("error invalid-policy " + p)},
	{"no CIDR at all", shop + admit("shop/p", "web", "ipBlock: {cidr: 999.1.1.1/99}", ""), want("error invalid-policy " + p)},

	{"clients behind a load balancer", shop + service("shop/lb", balancer) + admit("shop/p", "web", outside, ""), want("warning client-address Service shop/lb")},
	{"clients kept by Local", shop + service("shop/lb", balancer+", externalTrafficPolicy: Local") + admit("shop/p", "web", outside, ""), nil},
	{"everyone behind a load balancer", shop + service("shop/lb", balancer) + admit("shop/p", "web", "ipBlock: {cidr: 0.0.0.0/0}", ""), nil},
	{"private clients behind a load balancer", shop + service("shop/lb", balancer+", loadBalancerSourceRanges: [10.50.0.0/24]") +
		admit("shop/p", "web", "ipBlock: {cidr: 10.50.0.0/24}", ""), want("warning client-address Service shop/lb")},
	{"nodes behind a load balancer", shop + service("shop/lb", balancer) + admit("shop/p", "web", "ipBlock: {cidr: 10.0.0.0/16}", ""), nil},

	{"the usual pod range", shop + admit("shop/p", "web", "ipBlock: {cidr: 10.244.1.0/24}", ""), want("warning pod-address " + p)},
	{"a live pod's address", shop + admit("shop/p", "web", "ipBlock: {cidr: 172.20.0.0/16}", "") +
		manifest("v1", "Pod", "shop/job", "status: {podIP: 172.20.3.4, hostIP: 192.168.0.2}"), want("warning pod-address " + p)},
	{"a Service's address", shop + service("shop/db", "clusterIP: 172.21.0.9") + send("shop/p", "web", "ipBlock: {cidr: 172.21.0.9/32}", ""), want("warning pod-address " + p)},
	{"a private network", shop + send("shop/p", "web", "ipBlock: {cidr: 10.20.0.0/16}", ""), nil},
}

// others holds the findings that are not among the classic mistakes.
var others = []scenario{
	{"misspelt podSelector", shop + admit("shop/p", "wbe", outside, ""), want("warning unmatched-selector " + p)},
	{"peer that matches nothing", shop + admit("shop/p", "web", selects("cache"), ""), want("warning unmatched-selector " + p)},
	{"label under another key", shop + admit("shop/p", "db", "podSelector: {matchLabels: {app.kubernetes.io/name: web}}", ""), want("warning unmatched-selector " + p)},
	{"misspelt namespace", shop + namespace("billing", "") + admit("shop/p", "web", in("biling"), ""), want("warning unmatched-selector " + p)},
	{"sibling namespace", shop + namespace("team-a", "") + admit("shop/p", "web", in("team-b"), ""), nil},
	{"misspelt namespace label", shop + namespace("ops", "team: platform") + admit("shop/p", "web", "namespaceSelector: {matchLabels: {team: pltform}}", ""),
		want("warning unmatched-selector " + p)},
	{"namespace label that nothing has", shop + namespace("ops", "") + admit("shop/p", "web", "namespaceSelector: {matchLabels: {team: red}}", ""),
		want("note unmatched-selector " + p)},
	{"contradiction", shop + admit("shop/p", "web", monitoring+", podSelector: {matchLabels: {a: b}, matchExpressions: [{key: a, operator: DoesNotExist}]}", ""),
		want("warning unmatched-selector " + p)},
	{"pods that a Service knows of", shop + service("shop/cache", "selector: {app: cache}") + admit("shop/p", "cache", outside, ""), nil},
	{"pods that an operator may make", shop + manifest("example.com/v1", "Cache", "shop/c", "") + admit("shop/p", "cache", outside, ""),
		want("note unmatched-selector Namespace shop")},

	{"port that nobody listens on", shop + admit("shop/p", "web", outside, "{port: 9090}"), want("warning unused-port " + p)},
	{"misspelt port name", shop + admit("shop/p", "web", outside, "{port: htpp}"), want("warning unused-port " + p)},
	{"range around a port", shop + admit("shop/p", "web", outside, "{port: 8000, endPort: 9000}"), nil},
	{"workload that declares no ports", shop + app("shop/job", "") + admit("shop/p", "job", outside, "{port: 9090}"), nil},
	{"port that only a probe names", shop + appWith("shop/api", "ports: [{containerPort: 80}], livenessProbe: {tcpSocket: {port: 81}}", "") +
		admit("shop/p", "api", outside, "{port: 81}"), nil},

	{"same rule twice", shop + admit("shop/a", "web", outside, "") + admit("shop/p", "web", outside, ""), want("warning redundant-rule " + p)},
	{"narrower addresses and ports", shop + admit("shop/p", "web", "ipBlock: {cidr: 203.0.113.8/29}", "{port: 8080}") + admit("shop/z", "web", outside, ""),
		want("warning redundant-rule " + p)},
	{"narrower selectors", shop + admit("shop/p", "web", monitoring+", "+selects("prometheus"), "") +
		policy("shop/z", "podSelector: {}, ingress: [{from: [{"+monitoring+"}]}]"), want("warning redundant-rule " + p)},
	{"overlapping rules", shop + admit("shop/a", "web", outside, "{port: 8080}") + admit("shop/p", "web", "ipBlock: {cidr: 203.0.113.8/29}", ""), nil},

	{"open workload", app("a/web", ""), want("warning open-workload Deployment a/web")},
	{"open egress", app("a/web", "") + policy("a/p", "podSelector: {}"), want("note open-workload Namespace a")},
	{"Permissive", shop + webToDB + dbFromWeb + policy("shop/paddock-allow-all, annotations: {paddock-cdk.github.io/baseline: allow-all}",
		"podSelector: {}, policyTypes: [Ingress, Egress], ingress: [{}], egress: [{}]"), want("warning permissive-namespace Namespace shop")},
}
