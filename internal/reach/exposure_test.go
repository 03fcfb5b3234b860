package reach_test

import (
	"fmt"
	"testing"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/record"
)

// webWith gives two closed workloads, and entries for one.
func webWith(t *testing.T, entries string) *reach.Engine {
	return reach.New(clusterOf(t, denyAll, deployment("web"), deployment("db"), policy("web", "podSelector: {matchLabels: {app: web}}, "+entries)))
}

func TestExposure(t *testing.T) {
	const web = "shop/web[Deployment]"
	for entries, want := range map[string][]string{
		"ingress: [{from: [{podSelector: {matchLabels: {app: db}}}]}]":                        nil,
		"ingress: [{from: [{ipBlock: {cidr: 10.0.0.0/8}}]}]":                                  nil,
		"ingress: [{from: [{podSelector: {}}], ports: [{port: grpc}]}]":                       nil,
		"ingress: [{from: [{podSelector: {}}], ports: [{port: http}]}]":                       {"shop/* -> " + web + " 8080/tcp"},
		"ingress: [{from: [{namespaceSelector: {}, podSelector: {matchLabels: {app: db}}}]}]": {"*/{app=db} -> " + web + " all"},
		"ingress: [{from: [{podSelector: {matchExpressions: [{key: app, operator: In, values: [db, cache]}]}}]}]": {
			"shop/{app in (cache,db)} -> " + web + " all"},
		"egress: [{to: [{namespaceSelector: {matchLabels: {team: a}}}], ports: [{port: 53, protocol: UDP}, {port: dns}]}]": {
			web + " -> {team=a}/* 53/udp, dns/tcp"},
		"egress: [{ports: [{port: 1}]}, {to: [{podSelector: {}}], ports: [{port: 1, endPort: 3}]}]": {web + " -> */* 1/tcp", web + " -> shop/* 2-3/tcp"},
		"egress: [{ports: [{protocol: TCP}]}, {to: [{podSelector: {}}], ports: [{port: http}]}]":    {web + " -> */* */tcp"},
	} {
		t.Run(entries, func(t *testing.T) { expectRows(t, webWith(t, entries).Exposures(), want...) })
	}
}

func TestDiffOfExposure(t *testing.T) {
	const web = "shop/web[Deployment]"
	scraper := func(labels, ports string) string {
		return "ingress: [{from: [{namespaceSelector: {}, podSelector: {matchLabels: {" + labels + "}}}], ports: [" + ports + "]}]"
	}
	for name, test := range map[string]struct {
		before, after string
		want          []string
	}{
		"a name for a number": {scraper("a: b", "{port: 8080}"), scraper("a: b", "{port: http}"), nil},
		"another port":        {scraper("a: b", "{port: 1, endPort: 2}"), scraper("a: b", "{port: 2, endPort: 3}"), []string{"opened */{a=b} -> " + web + " 3/tcp", "closed */{a=b} -> " + web + " 1/tcp"}},
		"wider":               {scraper("a: b, c: d", "{port: 1}"), scraper("a: b", "{port: 1}"), []string{"opened */{a=b} -> " + web + " 1/tcp"}},
		"narrower":            {scraper("a: b", "{port: 1}"), scraper("a: b, c: d", "{port: 1}"), []string{"closed */{a=b} -> " + web + " 1/tcp"}},
		"another name": {"egress: [{ports: [{port: a}]}]", "egress: [{ports: [{port: b}]}]",
			[]string{"opened " + web + " -> */* b/tcp", "closed " + web + " -> */* a/tcp"}},
	} {
		t.Run(name, func(t *testing.T) {
			expectRows(t, reach.Diff(webWith(t, test.before), webWith(t, test.after)).Exposures(), test.want...)
		})
	}
}

func TestDiffPairsAnExistingWorkloadWithWhatItDescribes(t *testing.T) {
	described := clusterOf(t, denyIngress, admits("app: db", 5432))
	described.Record.ExistingWorkloads = []record.ExistingWorkload{
		{Name: "web", Namespace: "shop", Labels: map[string]string{"version": "v1"}},
		{Name: "database", Namespace: "shop", Labels: map[string]string{"app": "db"}},
	}
	d := reach.Diff(reach.New(clusterOf(t, denyIngress, admits("app: db", 5433), deployment("web"), deployment("db"))), reach.New(described))
	expectRows(t, d.Connections(),
		"opened shop/web[ExistingWorkload] -> shop/database[ExistingWorkload] 5432/tcp",
		"closed shop/web[ExistingWorkload] -> shop/database[ExistingWorkload] 5433/tcp")
}

func TestDiffOfPoliciesWhosePodsAreNotInTheInput(t *testing.T) {
	with := func(entries string) *reach.Engine {
		return reach.New(clusterOf(t, deployment("web"), policy("db", "podSelector: {matchLabels: {app: db}}, ingress: ["+entries+"]")))
	}
	const fromWeb = "{from: [{podSelector: {matchLabels: {app: web}}}], ports: [{port: %s}]}"
	d := reach.Diff(with(fmt.Sprintf(fromWeb, "5432")), with(fmt.Sprintf(fromWeb, "sql")+", {from: [{ipBlock: {cidr: 10.0.0.0/8}}], ports: [{port: 22}]}"))
	if !d.IsEmpty() {
		t.Error("no workload of the input is touched, but the difference is not empty")
	}
	expectRows(t, d.StandIns().Connections(), "opened 10.0.0.0-10.255.255.255 -> shop/{app=db} 22/tcp")
	expectRows(t, d.StandIns().Exposures(), "opened shop/{app=web} -> shop/{app=db} sql/tcp", "closed shop/{app=web} -> shop/{app=db} 5432/tcp")
}
