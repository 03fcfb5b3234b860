package lint_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/paddock-cdk/paddock/internal/lint"
	"github.com/paddock-cdk/paddock/internal/load"
)

var update = flag.Bool("update", false, "write testdata/messages.txt anew")

func TestFindings(t *testing.T) {
	for _, c := range slices.Concat(pitfalls, others) {
		t.Run(c.name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, headlines(check(t, c.input, lint.Options{}))); diff != "" {
				t.Errorf("findings (-want +got):\n%s", diff)
			}
		})
	}
}

// Users store ids, so a change to one in this file breaks their ignore lists.
func TestMessagesAndIDs(t *testing.T) {
	var got strings.Builder
	for _, c := range slices.Concat(pitfalls, others) {
		for _, f := range check(t, c.input, lint.Options{}).Findings {
			if f.Fix == "" || f.Position.Line == 0 {
				t.Errorf("%s: %s lacks a fix or a line", c.name, f.ID)
			}
			fmt.Fprintf(&got, "# %s\n%s %s: %s; %s\n", c.name, f.ID, f.Subject, f.Summary, f.Fix)
		}
	}
	const path = "testdata/messages.txt"
	if *update {
		if err := os.WriteFile(path, []byte(got.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got.String()); diff != "" {
		t.Errorf("messages (-want +got):\n%s", diff)
	}
}

func ids(report *lint.Report) (ids []string) {
	for _, f := range report.Findings {
		ids = append(ids, f.ID)
	}
	return slices.Sorted(slices.Values(ids))
}

func TestIDsSurviveUnrelatedEdits(t *testing.T) {
	for _, c := range slices.Concat(pitfalls, others) {
		// Lines move, a namespace appears, and every list of rules gains a new first entry.
		edited := "# A comment.\n" + app("other/api", "") + closed("other") + strings.NewReplacer(
			"ingress: [{from:", "ingress: [{from: [{"+in("unrelated")+"}], ports: [{protocol: SCTP}]}, {from:",
		).Replace(c.input)
		before, after := ids(check(t, c.input, lint.Options{})), ids(check(t, edited, lint.Options{}))
		for _, id := range before {
			if !slices.Contains(after, id) {
				t.Errorf("%s: %s is not among %v", c.name, id, after)
			}
		}
	}
}

func TestTwoMistakesInOnePolicyHaveTwoIDs(t *testing.T) {
	if got := ids(check(t, shop+admit("shop/p", "web", outside, "{port: 1}, {port: 2}, {port: 70000}, {port: 80000}"), lint.Options{})); len(got) != 4 {
		t.Errorf("ids = %v, want four", got)
	}
}

func TestUnknownValuesGiveNoFindings(t *testing.T) {
	const config = `{"variable": {"v": {}}, "resource": {
"kubernetes_deployment_v1": {"web": {"metadata": {"name": "web", "namespace": "shop"}, "spec": {"template": {
  "metadata": {"labels": {"app": "web"}}, "spec": {"container": [{"name": "c", "port": [{"container_port": 8080}]}]}}}}},
"kubernetes_network_policy_v1": {"p": {"metadata": {"name": "p", "namespace": "shop"}, "spec": {
  "pod_selector": {"match_labels": {"app": "web"}}, "policy_types": ["Ingress", "Egress"],
  "ingress": [{"from": [%s], "ports": [%s]}], "egress": [{"ports": [{"port": "${var.v}", "protocol": "${var.v}"}]}]}}}}}`
	block := `{"ip_block": {"cidr": "192.0.2.0/24"}}`
	for _, c := range [][2]string{
		{`{"ip_block": {"cidr": "${var.v}"}}`, `{"port": "8080"}`},
		{`{"ip_block": {"cidr": "192.0.2.0/24", "except": "${var.v}"}}`, `{"port": "8080"}`},
		{`{"pod_selector": {"match_labels": {"app": "${var.v}"}}}`, `{"port": "8080"}`},
		{`{"pod_selector": {"match_labels": "${var.v}"}}`, `{"port": "8080"}`},
		{block, `{"port": "${var.v}"}`},
		{block, `{"port": "80", "end_port": "${var.v}"}`},
	} {
		if got := headlines(check(t, fmt.Sprintf(config, c[0], c[1]), lint.Options{})); got != nil {
			t.Errorf("%v: %v", c, got)
		}
	}
	if got := headlines(check(t, fmt.Sprintf(config, block, `{"port": "80"}`), lint.Options{})); !slices.Equal(got, want("warning unused-port "+p)) {
		t.Errorf("beside an unknown entry, a known one gives %v", got)
	}
}

// The corpus holds what well-run projects ship: no errors, and few warnings, all of them true.
func TestCorpusIsQuiet(t *testing.T) {
	corpus := os.Getenv("PADDOCK_CORPUS")
	if corpus == "" {
		t.Skip("PADDOCK_CORPUS is not set")
	}
	for input, want := range map[string][]string{
		"online-boutique": nil, "projects/flux2.yaml": nil, "projects/kubeflow.yaml": nil,
		"projects/kubeflow-istio.yaml": nil, "projects/kubeflow-cert-manager.yaml": nil,
		"projects/argo-cd.yaml":         {"empty-rule"},
		"projects/argo-cd-ha.yaml":      {"unused-port", "empty-rule"},
		"projects/kube-prometheus.yaml": {"empty-rule"},
		"projects/metallb.yaml":         {"dns-blocked"},
		"projects/longhorn.yaml":        {"unmatched-selector", "open-workload", "open-workload"},
	} {
		model, err := load.Paths([]string{filepath.Join(corpus, input)}, load.Options{})
		if err != nil {
			t.Fatal(err)
		}
		report := lint.Run(model, lint.Options{})
		var got []string
		for _, f := range report.Findings {
			if f.Severity > lint.Note {
				got = append(got, f.Check.Name)
			}
		}
		if !slices.Equal(got, want) || report.Fails(lint.Error) {
			t.Errorf("%s: got %v, want only warnings, of %v", input, headlines(report), want)
		}
	}
}
