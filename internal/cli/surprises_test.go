package cli

import (
	"os"
	"strings"
	"testing"
)

const twoPods = `{apiVersion: v1, kind: Pod, metadata: {name: web}}
---
{apiVersion: v1, kind: Pod, metadata: {name: db, labels: {app: db}}}
---
`

func twoPodsUnder(spec string) string {
	return twoPods + "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: p}, spec: {" + spec + "}}\n"
}

func TestNoVerdictOnAnInvalidPolicyComesWithoutAWarning(t *testing.T) {
	for spec, want := range map[string]string{
		`policyTypes: [ingress]`:                                          `policy type "ingress" is not one of Ingress, Egress`,
		`ingress: [{ports: [{port: 80, protocol: tcp}]}]`:                 `protocol "tcp" is not one of`,
		`ingress: [{from: [{podSelector: null}]}]`:                        "ingress[0].from[0]: the peer is empty",
		`egress: [{ports: [{port: 90, endPort: 70}]}]`:                    "port range 90-70 ends before it starts",
		`egress: [{ports: [{port: 0}]}]`:                                  "port 0 is outside 1-65535",
		`egress: [{to: [{ipBlock: {cidr: 192.0.2.1}}]}]`:                  `"192.0.2.1" is not a CIDR`,
		`podSelector: {matchExpressions: [{key: a, operator: in}]}`:       `"in"`,
		`egress: [{to: [{ipBlock: {cidr: "::/0"}}], ports: [{port: a}]}]`: "",
	} {
		for _, command := range []string{"list -", "explain --from web --to db -", "diff " + os.DevNull + " -", "graph --format json -"} {
			got := run(t, twoPodsUnder(spec), strings.Fields(command)...)
			warned := strings.Contains(got.stderr, "warning: <stdin>:5: NetworkPolicy default/p: ")
			if got.status == 2 || warned != (want != "") || !strings.Contains(got.stderr, want) {
				t.Errorf("%s with %s: status %d and %q, want %q", command, spec, got.status, got.stderr, want)
			}
		}
		if got := run(t, twoPodsUnder(spec), "check", "-"); got.stderr != "" {
			t.Errorf("check repeats its finding on %s: %s", spec, got.stderr)
		}
	}
}

func TestWhatWouldMisleadIsSaid(t *testing.T) {
	partly := twoPodsUnder(`ingress: [{from: [{ipBlock: {cidr: 192.0.2.0/25}}], ports: [{port: 80}]}]`)
	for _, c := range []struct {
		stdin, command string
		status         int
		want           string
	}{
		{twoPods, "explain --from web --to db --port 80 --port 443 -", 2, "once each"},
		{twoPods, "explain --from web --from db --to db -", 2, "once each"},
		{twoPods, "list -n Shop -", 2, `--namespace cannot be "Shop"`},
		{partly, "explain --from 192.0.2.0/24 --to db --port 80 -", 1, "allows 80/tcp\n  some of the addresses are not admitted"},
		{partly, "explain --from 192.0.2.0/25 --to db --port 80-81 -", 1, "allows 80/tcp\n\n"},
		{twoPods + "{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: r}, spec: {template: {spec: {containers: []}}}}",
			"list -", 0, "warning: <stdin>:5: Rollout.argoproj.io r: this kind of workload is not read"},
		{"NAME: x\nMANIFEST:\n---\nkind: Pod\napiVersion: v1\nmetadata: {name: a}\nNOTES:\n1. Run this\n  and then: that: too\n",
			"list -", 2, "<stdin>:7: Helm's notes are not YAML"},
	} {
		got := run(t, c.stdin, strings.Fields(c.command)...)
		if got.status != c.status || !strings.Contains(got.stdout+got.stderr, c.want) {
			t.Errorf("%s: got %+v, want status %d and %q", c.command, got, c.status, c.want)
		}
	}
}

func TestImportNeverOverwritesItsInput(t *testing.T) {
	text := twoPodsUnder("podSelector: {}")
	path := saved(t, "policies.yaml", text)
	got := run(t, "", "import", "--force", "--out", path, path)
	if got.status != 2 || !strings.Contains(got.stderr, "would overwrite the input") || checkedText(t, path) != text {
		t.Errorf("got %+v, and the input is now %q", got, checkedText(t, path))
	}
}

func TestAValueThatAPlanMakesSensitiveIsNotShownAsItsOldValue(t *testing.T) {
	policy := func(port string) string {
		return `{"metadata": [{"name": "p"}], "spec": [{"pod_selector": [{}], "policy_types": ["Ingress"],
			"ingress": [{"from": [{"ip_block": [{"cidr": "198.51.100.77/32"}]}], "ports": [{"port": "` + port + `"}]}]}]}`
	}
	plan := `{"format_version": "1.2", "planned_values": {}, "resource_changes": [{
		"address": "kubernetes_network_policy.p", "mode": "managed", "type": "kubernetes_network_policy", "name": "p",
		"change": {"actions": ["update"], "before": ` + policy("80") + `, "after": ` + policy("81") + `, "before_sensitive": {},
			"after_sensitive": {"spec": [{"ingress": [{"from": [{"ip_block": [{"cidr": true}]}]}]}]}}}]}`
	for command, status := range map[string]int{"diff -": 3, "graph --format html -": 0} {
		got := run(t, plan, strings.Fields(command)...)
		if got.status != status || strings.Contains(got.stdout+got.stderr, "198.51.100.7") {
			t.Errorf("%s: status %d, want %d and no address: %.500s%s", command, got.status, status, got.stdout, got.stderr)
		}
	}
}

func TestImportOfASensitiveValueSaysWhereToGetIt(t *testing.T) {
	got := run(t, `{"variable": {"app": {"default": "db", "sensitive": true}}, "resource": {"kubernetes_network_policy": {"p": {
		"metadata": {"name": "p"}, "spec": {"pod_selector": {"match_labels": {"app": "${var.app}"}}, "policy_types": ["Ingress"]}}}}}`, "import", "-")
	if got.status != 2 || !strings.Contains(got.stderr, "is sensitive; import the live objects instead") {
		t.Errorf("got %+v", got)
	}
}
