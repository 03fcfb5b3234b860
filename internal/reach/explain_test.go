package reach_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go4.org/netipx"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/record"
)

func TestExplanationNamesRuleAndConstructInEitherLayout(t *testing.T) {
	const entries = "podSelector: {matchLabels: {app: db}}, ingress: [{ports: [{port: 1}]}, {ports: [{port: 2}]}]"
	for layout, annotations := range map[string]map[string]string{
		"per rule": {record.RuleAnnotation: "to-db", record.RuleNamespaceAnnotation: "front", record.DescriptionAnnotation: "Orders\nand stock"},
		"per workload": {
			record.PackedAnnotation("Ingress"): "shop/other,front/to-db", record.PackedDescription("Ingress", 1): "Orders\nand stock",
		},
	} {
		cluster := clusterOf(t, policy("db", entries), deployment("web"), deployment("db"))
		cluster.Objects[0].Value.SetAnnotations(annotations)
		cluster.Sources = map[string]record.Source{record.RuleKey("front/to-db"): {Path: "front/to-db", At: "main.go:42"}}
		e := reach.New(cluster)
		want := `allowed: shop/web[Deployment] -> shop/db[Deployment] on 2/tcp

egress of shop/web[Deployment]: allowed
  open: no policy selects it for egress

ingress of shop/db[Deployment]: allowed
  policy shop/db (in.yaml:1), ingress[1]: allows 2/tcp
    rule front/to-db: Orders\nand stock
    construct front/to-db at main.go:42`
		if diff := cmp.Diff(want, e.Explain(e.Find("web")[0].Endpoint(), e.Find("db")[0].Endpoint(), ports(t, "2")).String()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", layout, diff)
		}
	}
}

func TestExplanationOfANearMiss(t *testing.T) {
	cluster := clusterOf(t, policy("db", "podSelector: {}, ingress: [{ports: [{port: 80}]}, {ports: [{port: sql}]}]"), deployment("db"))
	cluster.Record.Namespaces = []record.Namespace{{Name: "shop", Isolation: "Full", Existing: true}}
	e := reach.New(cluster)
	want := `denied: 192.0.2.5-192.0.2.9 -> shop/db[Deployment] on 8080/tcp

ingress of shop/db[Deployment]: denied
  closed by the isolation (Full) recorded for the existing namespace shop
  policy shop/db (in.yaml:1), ingress[0]: allows only 80/tcp
  policy shop/db (in.yaml:1), ingress[1]: allows nothing: the destination declares no port sql/tcp

This rule would allow it:

  kube.NewPolicyRule(scope, "addresses-to-db", kube.PolicyRuleProps{
  	From:  kube.Addresses("192.0.2.5-192.0.2.9"),
  	To:    kube.Pods("shop", kube.Labels{"app": "db"}),
  	Ports: []kube.Port{kube.TCP(8080)},
  })`
	x := e.Explain(reach.Endpoint{Addresses: netipx.MustParseIPRange("192.0.2.5-192.0.2.9")}, e.Find("db")[0].Endpoint(), ports(t, "8080"))
	if diff := cmp.Diff(want, x.String()); diff != "" {
		t.Errorf("explanation (-want +got):\n%s", diff)
	}
}

func TestSuggestionSelectsByLabelsThatLast(t *testing.T) {
	e := reach.New(clusterOf(t, denyAll, deployment("db"), owned("Pod", "bare", "Node", "n", "", runs),
		owned("Pod", "api-1-a", "ReplicaSet", "api-1", "app: api, pod-template-hash: abc", runs)))
	suggestion := func(from string) string {
		return e.Explain(e.Find(from)[0].Endpoint(), e.Find("db")[0].Endpoint(), ports(t, "1")).Suggestion()
	}
	if got := suggestion("api-1"); !strings.Contains(got, `kube.Pods("shop", kube.Labels{"app": "api"}),`) {
		t.Errorf("the rule would not outlive a rollout:\n%s", got)
	}
	if got := suggestion("bare"); got != "" {
		t.Errorf("a rule for a pod with no labels would open its whole namespace:\n%s", got)
	}
}
