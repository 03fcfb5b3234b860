package gocode

import (
	"encoding/json"
	"go/format"
	"testing"

	networkingv1 "k8s.io/api/networking/v1"
)

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestPeers(t *testing.T) {
	const named = `"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "db"}}`
	for _, test := range [][2]string{
		{`[]`, `kube.Anywhere()`},
		{`[{}]`, `kube.Anywhere()`},
		{`[{"podSelector": {}}]`, `kube.InNamespace("shop")`},
		{`[{"namespaceSelector": {}}]`, `kube.AllPods()`},
		{`[{` + named + `}]`, `kube.InNamespace("db")`},
		{`[{` + named + `, "podSelector": {"matchLabels": {"b": "\")", "a": ""}}}]`, `kube.Pods("db", kube.Labels{"a": "", "b": "\")"})`},
		{`[{"namespaceSelector": {"matchExpressions": [{"key": "kubernetes.io/metadata.name", "operator": "In", "values": ["db"]}]}}]`, `kube.InNamespace("db")`},
		{`[{"namespaceSelector": {"matchExpressions": [{"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": ["db"]}]}}]`,
			`kube.Select(kube.NotIn("kubernetes.io/metadata.name", "db"), kube.Everything())`},
		{`[{"podSelector": {"matchLabels": {"a": "b"}, "matchExpressions": [{"key": "c", "operator": "DoesNotExist"}]}}]`,
			`kube.PodsMatching("shop", kube.AllOf(kube.Labels{"a": "b"}, kube.DoesNotExist("c")))`},
		{`[{"podSelector": {"matchExpressions": [{"key": "c", "operator": "os.Exit(1)"}]}}]`, `kube.PodsMatching("shop", kube.In("c"))`},
		{`[{"ipBlock": {"cidr": "10.0.0.0/8", "except": ["10.1.0.0/16"]}}, {"podSelector": {}}]`,
			`kube.AnyOf(kube.CIDR("10.0.0.0/8", "10.1.0.0/16"), kube.InNamespace("shop"))`},
	} {
		if got := Peers("shop", decode[[]networkingv1.NetworkPolicyPeer](t, test[0])); got != test[1] {
			t.Errorf("%s\n got %s\nwant %s", test[0], got, test[1])
		}
	}
}

func TestPorts(t *testing.T) {
	for text, want := range map[string]string{
		`[]`:                                     `kube.AllPorts()`,
		`[{}]`:                                   `kube.AllPorts(kube.ProtocolTCP)`,
		`[{"port": 80, "endPort": 80}]`:          `kube.TCP(80)`,
		`[{"port": "dns", "protocol": "UDP"}]`:   `kube.NamedPort("dns", kube.ProtocolUDP)`,
		`[{"port": 1, "protocol": "Exit(1)//"}]`: `kube.AllPorts("Exit(1)//")`,
		`[{"port": 1, "endPort": 9, "protocol": "SCTP"}, {"port": 443}]`: `kube.SCTPRange(1, 9), kube.TCP(443)`,
	} {
		if got := Ports(decode[[]networkingv1.NetworkPolicyPort](t, text)); got != "[]kube.Port{"+want+"}" {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

func TestRuleIsFormatted(t *testing.T) {
	for _, rule := range []Rule{
		{Scope: "shop", ID: "a", From: "web", To: "db"},
		{Scope: "shop", ID: `a"`, From: "web", To: "db", Ports: Ports(nil), Description: "two\nlines", Only: "Ingress"},
	} {
		if formatted, err := format.Source([]byte(rule.String())); err != nil || string(formatted) != rule.String() {
			t.Errorf("gofmt changes\n%s\nto\n%s\n%v", rule, formatted, err)
		}
	}
}
