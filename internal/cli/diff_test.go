package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/paddock-cdk/paddock/internal/load"
)

// planOf is a plan that changes one policy in place, for pods that it does not hold.
func planOf(beforePort, afterPort string) string {
	values := func(port string) string {
		return fmt.Sprintf(`{"metadata": [{"name": "db", "namespace": "shop"}], "spec": [{"policy_types": ["Ingress"], `+
			`"pod_selector": [{"match_labels": {"app": "db"}}], "ingress": [{"from": [{"ip_block": [{"cidr": "10.0.0.0/8"}]}], "ports": [{"port": %s}]}]}]}`, port)
	}
	const resource = `"address": "kubernetes_network_policy_v1.db", "mode": "managed", "type": "kubernetes_network_policy_v1", "name": "db", ` +
		`"provider_name": "registry.terraform.io/hashicorp/kubernetes"`
	module := func(port string) string {
		return fmt.Sprintf(`{"root_module": {"resources": [{%s, "values": %s}]}}`, resource, values(port))
	}
	return fmt.Sprintf(`{"format_version": "1.2", "terraform_version": "1.15.5", "prior_state": {"values": %s}, "planned_values": %s, `+
		`"resource_changes": [{%s, "change": {"actions": ["update"], "before": %s, "after": %s, "after_unknown": {}}}]}`,
		module(beforePort), module(afterPort), resource, values(beforePort), values(afterPort))
}

func TestDiffOfAPlanAsMarkdown(t *testing.T) {
	want := result{status: 1, stdout: strings.ReplaceAll(`### Connections

| Change | From | To | Ports | Rules |
|---|---|---|---|---|
| opened | '10.0.0.0/8' | 'shop/{app=db}' | '5433/tcp' | 'shop/db' |
| closed | '10.0.0.0/8' | 'shop/{app=db}' | '5432/tcp' | 'shop/db' |

1 opened, 1 closed.
`, "'", "`")}
	if diff := cmp.Diff(want, run(t, planOf(`"5432"`, `"5433"`), "diff", "--format", "markdown", "-"), cmp.AllowUnexported(result{})); diff != "" {
		t.Errorf("result (-want +got):\n%s", diff)
	}
}

func TestDiffPairsClustersByName(t *testing.T) {
	with := func(name, pod string) *load.Cluster {
		model, err := load.Text(barePod(pod))
		if err != nil {
			t.Fatal(err)
		}
		model.Clusters[0].Name = name
		return model.Clusters[0]
	}
	changed := map[string]bool{}
	before, after := []*load.Cluster{with("gone", "a"), with("same", "b")}, []*load.Cluster{with("same", "b"), with("new", "a")}
	for _, d := range compareClusters(before, after) {
		changed[d.After.Cluster.Name] = !d.IsEmpty()
	}
	if diff := cmp.Diff(map[string]bool{"gone": true, "new": true, "same": false}, changed); diff != "" {
		t.Errorf("changed clusters (-want +got):\n%s", diff)
	}
	if alone := compareClusters([]*load.Cluster{with("", "a")}, after[1:]); len(alone) != 1 || !alone[0].IsEmpty() {
		t.Error("one cluster on each side should be a pair, whatever their names")
	}
}

func TestDiffOfUnknownValues(t *testing.T) {
	closed := "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: deny, namespace: shop}, spec: {podSelector: {matchLabels: {app: db}}}}"
	if r := run(t, closed, "diff", "-", officeJSON); r.status != 3 || !strings.HasSuffix(r.stdout, "\n2 may open.\n") || r.stderr != "" {
		t.Errorf("a new rule to unknown addresses may open them all: %+v", r)
	}
	if r := run(t, "", "diff", officeJSON, officeJSON); r.status != 0 || !strings.Contains(r.stderr, "unknown values both before and after") {
		t.Errorf("what is unknown in both states cannot be compared, which needs a warning: %+v", r)
	}
}
