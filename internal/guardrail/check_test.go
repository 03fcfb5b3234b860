package guardrail_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/paddock-cdk/paddock/internal/guardrail"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
)

func object(apiVersion, kind, namespace, name, spec string) string {
	return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {namespace: %s, name: %s}, spec: {%s}}\n", apiVersion, kind, namespace, name, spec)
}

func pod(namespace, name, spec string) string {
	return object("v1", "Pod", namespace, name+", labels: {app: "+name+"}", spec)
}

func policy(namespace, name, spec string) string {
	return object("networking.k8s.io/v1", "NetworkPolicy", namespace, name, spec)
}

func closed(namespace string) string {
	return policy(namespace, "deny", "podSelector: {}, policyTypes: [Ingress, Egress]")
}

func declared(name, labels string) string {
	return "---\n{apiVersion: v1, kind: Namespace, metadata: {name: " + name + ", labels: {" + labels + "}}}\n"
}

func toDB(peer, ports string) string {
	return policy("prod", "p", "podSelector: {matchLabels: {app: db}}, ingress: [{from: [{"+peer+"}], ports: ["+ports+"]}]")
}

func fromWeb(peer string) string {
	return policy("prod", "out", "podSelector: {matchLabels: {app: web}}, policyTypes: [Egress], egress: [{to: [{"+peer+"}]}]")
}

// judge gives a guardrail's status and then its breaches.
func judge(t *testing.T, input, rule string) []string {
	t.Helper()
	model, err := load.Text(input)
	if err != nil {
		t.Fatal(err)
	}
	all, err := guardrail.Parse("g.yaml", "{version: 1, guardrails: [{name: g, "+rule+"}]}")
	if err != nil {
		t.Fatal(err)
	}
	result := guardrail.NewJudge(reach.New(model.Clusters[0])).Check(all[0])
	lines := []string{string(result.Status)}
	for _, b := range result.Breaches {
		lines = append(lines, strings.Join(append([]string{b.Subject + " " + b.Effect}, b.Doubts...), ": "))
	}
	return lines
}

func TestCheck(t *testing.T) {
	const (
		db, web    = "{namespace: prod, podLabels: {app: db}}", "{namespace: prod, podLabels: {app: web}}"
		devToDB    = "from: {namespace: dev}, to: " + db
		onlyWeb    = "from: anywhere, to: " + db + ", except: [{from: " + web + "}]"
		everywhere = "namespaceSelector: {}"
		p          = "NetworkPolicy prod/p "
	)
	workloads := pod("prod", "web", "") + pod("prod", "db", "containers: [{name: c, ports: [{name: sql, containerPort: 5432}]}]")
	prod := declared("prod", "env: prod") + closed("prod") + workloads
	webToDB := fromWeb("podSelector: {matchLabels: {app: db}}") + toDB("podSelector: {matchLabels: {app: web}}", "{port: sql}")
	for _, c := range []struct {
		name, input, rule string
		want              []string
	}{
		{"closed", prod, devToDB, []string{"holds"}},
		{"rule", prod + webToDB, "from: " + web + ", to: " + db, []string{"broken", p + "lets prod/web[Pod] reach prod/db[Pod] on 5432/tcp"}},
		{"other ports", prod + webToDB, "from: " + web + ", to: " + db + ", ports: [22, 5432/udp]", []string{"holds"}},
		{"one side only", prod + toDB("podSelector: {}", ""), "from: " + web + ", to: " + db, []string{"holds"}},
		{"exception", prod + webToDB, onlyWeb, []string{"holds"}},
		{"exception on another port", prod + webToDB, "from: anywhere, to: " + db + ", except: [{from: " + web + ", ports: 80}]",
			[]string{"broken", p + "lets prod/web[Pod] reach prod/db[Pod] on 5432/tcp"}},
		{"namespace outside the input", prod + toDB(everywhere, ""), devToDB, []string{"broken", p + "lets any pod in dev reach prod/db[Pod] on all ports"}},
		{"pod that only a selector names", prod + toDB(everywhere+", podSelector: {matchLabels: {role: backup}}", "{port: 5432}"), devToDB,
			[]string{"broken", p + "lets a pod labelled role=backup in dev reach prod/db[Pod] on 5432/tcp"}},
		{"closed at the source", prod + toDB(everywhere, "") + closed("dev"), devToDB, []string{"holds"}},
		{"pod that needs a label for each side", prod + toDB(everywhere+", podSelector: {matchLabels: {role: backup}}", "") + closed("dev") +
			policy("dev", "out", "podSelector: {matchLabels: {egress: open}}, policyTypes: [Egress], egress: [{}]"), devToDB,
			[]string{"broken", p + "lets a pod labelled egress=open,role=backup in dev reach prod/db[Pod] on all ports"}},
		{"a workload gains no labels", prod + fromWeb("podSelector: {}") + toDB("podSelector: {matchLabels: {role: backup}}", ""),
			"from: " + web + ", to: " + db, []string{"holds"}},
		{"any namespace with a label", prod + toDB("namespaceSelector: {matchLabels: {team: ops}}", ""), onlyWeb,
			[]string{"broken", p + "lets any pod in a namespace labelled team=ops reach prod/db[Pod] on all ports"}},
		{"exception for that label", prod + toDB("namespaceSelector: {matchLabels: {team: ops}}", "") + pod("other", "x", ""),
			"from: anywhere, to: " + db + ", except: [{from: {namespaceLabels: {team: ops}}}]", []string{"holds"}},
		{"labels that the input does not give", prod + toDB("namespaceSelector: {matchLabels: {team: ops}}", ""), devToDB,
			[]string{"unknown", p + "may let any pod in dev reach prod/db[Pod] on all ports: the input lacks the labels of namespace dev"}},
		{"labels that it does give", prod + declared("dev", "team: dev") + toDB("namespaceSelector: {matchLabels: {team: ops}}", ""), devToDB, []string{"holds"}},
		{"a guardrail by labels that it does not give", workloads, "from: {namespaceLabels: {env: prod}}, to: 192.0.2.1",
			[]string{"unknown", "Namespace prod is open for egress, which may let prod/db[Pod] reach 192.0.2.1 on all ports: the input lacks the labels of namespace prod"}},
		{"open namespace", declared("prod", "") + workloads, devToDB,
			[]string{"broken", "Namespace prod is open for ingress, which lets any pod in dev reach prod/db[Pod] on all ports"}},
		{"no default deny", declared("prod", "") + pod("prod", "db", "") + toDB("podSelector: {}", ""), "from: {namespace: dev}, to: {namespace: prod}",
			[]string{"broken", "Namespace prod is open for ingress, which lets any pod in dev reach any pod in prod on all ports"}},
		{"pods that the default deny leaves out", policy("prod", "deny", "podSelector: {matchExpressions: [{key: app, operator: NotIn, values: [x]}]}"),
			"from: {namespace: dev}, to: {namespace: prod}",
			[]string{"broken", "Namespace prod is open for ingress, which lets any pod in dev reach a pod labelled app=x in prod on all ports"}},
		{"named port of a pod that is not held", closed("prod") + toDB(everywhere, "{port: sql}"), devToDB,
			[]string{"broken", p + "lets any pod in dev reach a pod labelled app=db in prod on sql/tcp"}},
		{"part of a block", prod + fromWeb("ipBlock: {cidr: 169.254.0.0/16}"), "from: all-pods, to: 169.254.169.254",
			[]string{"broken", "NetworkPolicy prod/out lets prod/web[Pod] reach 169.254.169.254 on all ports"}},
		{"except in a block", prod + fromWeb("ipBlock: {cidr: 0.0.0.0/0, except: [169.254.0.0/16]}"), "from: all-pods, to: 169.254.169.254", []string{"holds"}},
		{"addresses past an exception", prod + fromWeb("ipBlock: {cidr: 203.0.113.0/24}"), "from: all-pods, to: internet, except: [{to: 203.0.113.0/25}]",
			[]string{"broken", "NetworkPolicy prod/out lets prod/web[Pod] reach 203.0.113.128/25 on all ports"}},
		{"IPv6", prod + toDB(`ipBlock: {cidr: "2001:db8::/32"}`, ""), "from: internet, to: all-pods", []string{"broken", p + "lets 2001:db8::/32 reach prod/db[Pod] on all ports"}},
		{"host network", prod + pod("prod", "agent", "hostNetwork: true"), "from: all-pods, to: 169.254.169.254", []string{"unknown",
			"Pod prod/agent may let prod/agent[Pod] reach 169.254.169.254 on all ports: it runs on the host network, where most network plugins apply no policy"}},
		{"neither end in the input", prod, "from: {namespace: dev}, to: internet", []string{"not-applicable"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, judge(t, c.input, c.rule)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestUnknownValues(t *testing.T) {
	const config = `{"variable": {"v": {}}, "resource": {"kubernetes_network_policy_v1": {"p": {"metadata": {"name": "p", "namespace": %q},
"spec": {"pod_selector": {}, "policy_types": ["Egress"], "egress": [{"to": [{"ip_block": {"cidr": %q}}], "ports": [{"port": "443"}]}]}}}}}`
	for _, c := range [][4]string{
		{"prod", "${var.v}", "", "unknown"},
		{"prod", "${var.v}", ", ports: 22", "holds"},
		{"${var.v}", "203.0.113.0/24", "", "unknown"},
		{"prod", "203.0.113.0/24", "", "broken"},
	} {
		if got := judge(t, fmt.Sprintf(config, c[0], c[1]), "from: {namespace: prod}, to: internet"+c[2]); got[0] != c[3] {
			t.Errorf("%v: got %q", c, got)
		}
	}
}
