package cli

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/paddock-cdk/paddock/internal/lint"
)

const (
	checkedShop       = "testdata/check/shop.yaml"
	checkedGuardrails = "testdata/check/guardrails.yaml"
)

func checkedText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

type checkedFinding struct{ ID, Check, Severity, File, Message, Fix, SilencedBy string }

type checkedReport struct {
	Version            int
	Findings, Silenced []checkedFinding
	Guardrails         []struct{ Name, Status string }
}

func checkAsJSON(t *testing.T, stdin string, args ...string) (report checkedReport, status int) {
	t.Helper()
	r := run(t, stdin, append([]string{"check", "--format", "json"}, args...)...)
	if err := json.Unmarshal([]byte(r.stdout), &report); err != nil || report.Version != 1 {
		t.Fatalf("%v: %v\n%s%s", args, err, r.stdout, r.stderr)
	}
	return report, r.status
}

func TestCheckManualShowsRealFilesAndOutput(t *testing.T) {
	manual := checkedText(t, "../../docs/check.md")
	if !strings.Contains(manual, checkedText(t, checkedGuardrails)) {
		t.Errorf("the manual does not quote %s", checkedGuardrails)
	}
	for _, check := range lint.Checks {
		if row := "| `" + check.Name + "` | " + check.Severity.String() + " | " + check.Summary + " | " + check.Help + " |"; !strings.Contains(strings.ReplaceAll(manual, "`", ""), strings.ReplaceAll(row, "`", "")) {
			t.Errorf("the manual lacks the row\n%s", row)
		}
	}
	t.Chdir("testdata/check")
	examples := regexp.MustCompile("(?s)```console\n\\$ paddock (.*?)\n(.*?)```").FindAllStringSubmatch(manual, -1)
	if len(examples) == 0 {
		t.Fatal("the manual shows no command")
	}
	for _, example := range examples {
		r := run(t, "", strings.Fields(example[1])...)
		if diff := cmp.Diff(example[2], r.stdout+r.stderr); diff != "" {
			t.Errorf("paddock %s (-docs +got):\n%s", example[1], diff)
		}
	}
}

func TestCheckSilencing(t *testing.T) {
	shop := checkedText(t, checkedShop)
	before, status := checkAsJSON(t, shop, "-")
	if len(before.Findings) != 1 || status != 1 {
		t.Fatalf("status %d, findings %+v", status, before.Findings)
	}
	id := before.Findings[0].ID
	annotate := func(value string) string {
		return strings.ReplaceAll(shop, "namespace: shop}", "namespace: shop, annotations: {"+lint.IgnoreAnnotation+": '"+value+"'}}")
	}
	namespace := "---\n{apiVersion: v1, kind: Namespace, metadata: {name: shop, annotations: {" + lint.IgnoreAnnotation + ": service-port}}}"
	for name, c := range map[string]struct {
		input, by string
		flags     []string
	}{
		"id":                   {shop, "option", []string{"--ignore", id}},
		"check":                {shop, "option", []string{"--ignore", "open-workload,service-port"}},
		"file":                 {shop, "option", []string{"--ignore-file", saved(t, "ignore", "\ufeff# Known.\r\n\r\n "+id+" # why\r\n")}},
		"annotation":           {annotate("one-sided, " + id), "annotation", nil},
		"namespace annotation": {shop + namespace, "annotation", nil},
		"another id":           {shop, "", []string{"--ignore", "service-port:0123456789"}},
		"another annotation":   {annotate("one-sided"), "", nil},
	} {
		got, status := checkAsJSON(t, c.input, append(c.flags, "-")...)
		if c.by == "" && (status != 1 || len(got.Silenced) != 0) || c.by != "" && (status != 0 || len(got.Findings) != 0 || got.Silenced[0].SilencedBy != c.by) {
			t.Errorf("%s: status %d, %+v", name, status, got)
		}
	}

	flags := []string{"--guardrails", checkedGuardrails, "--ignore", "service-port", "-"}
	broken, _ := checkAsJSON(t, shop, flags...)
	if _, status := checkAsJSON(t, annotate("guardrail,"+broken.Findings[0].ID), flags...); status != 1 {
		t.Errorf("an annotation silenced a guardrail: status %d", status)
	}
	if got, status := checkAsJSON(t, shop, append(flags, "--ignore", broken.Findings[0].ID)...); status != 0 || got.Guardrails[0].Status != "broken" {
		t.Errorf("with its id ignored: status %d, %+v", status, got)
	}
}

func TestCheckExitStatus(t *testing.T) {
	const (
		warning = "{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: lab}}\n"
		note    = warning + "---\n{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: p, namespace: lab}, spec: {podSelector: {}}}"
		unknown = `{"variable": {"v": {}}, "resource": {"kubernetes_network_policy_v1": {"p": {"metadata": {"name": "p", "namespace": "lab"},
"spec": {"pod_selector": {}, "policy_types": ["Ingress", "Egress"], "egress": [{"to": [{"ip_block": {"cidr": "${var.v}"}}]}]}}}}}`
	)
	forCluster := saved(t, "g.yaml", "{version: 1, guardrails: [{name: g, cluster: prod, from: all-pods, to: internet}]}")
	for _, c := range []struct {
		input, flags string
		status       int
	}{
		{warning, "", 1}, {warning, "--fail-on error", 0}, {note, "", 0}, {note, "--fail-on note", 1},
		{unknown, "", 0}, {unknown, "--guardrails " + checkedGuardrails, 3}, {unknown, "--fail-on error --guardrails " + checkedGuardrails, 3},
		{note, "--guardrails " + forCluster, 1}, {note, "--cluster prod --guardrails " + forCluster, 1}, {note, "--cluster staging --guardrails " + forCluster, 0},
	} {
		if r := run(t, c.input, strings.Fields("check - "+c.flags)...); r.status != c.status {
			t.Errorf("%s: status %d, want %d\n%s%s", c.flags, r.status, c.status, r.stdout, r.stderr)
		}
	}
}

func TestCheckRefusesBadOptions(t *testing.T) {
	for flags, want := range map[string]string{
		"--ignore one-side":           `--ignore: there is no check called "one-side"; did you mean "one-sided"?`,
		"--ignore one-sided:12":       `--ignore: "one-sided:12" is not a finding's id; copy the whole id, which ends in 10 hexadecimal digits`,
		"--ignore guardrail":          "--ignore: guardrails cannot be silenced all at once",
		"--guardrails nowhere":        `--guardrails: "nowhere" cannot be read: no such file or directory`,
		"--guardrails testdata":       `--guardrails: "testdata" cannot be read: is a directory`,
		"--format sarf":               `did you mean "sarif"?`,
		"--guardrails " + checkedShop: checkedShop + ":1: this is a Kubernetes manifest",
		"--ignore-file " + saved(t, "ignore", "one-sided\nnonsense\n"):             `ignore:2: there is no check called "nonsense"`,
		"--guardrails " + saved(t, "big", strings.Repeat("#", maxOptionFile+1)):    "is larger than 4 MiB",
		"--guardrails " + checkedGuardrails + " --guardrails " + checkedGuardrails: `the name "no-metadata" is also used at`,
	} {
		if r := run(t, "", strings.Fields("check "+checkedShop+" "+flags)...); r.status != 2 || r.stdout != "" || !strings.Contains(r.stderr, want) {
			t.Errorf("%s: status %d\n%s%s", flags, r.status, r.stdout, r.stderr)
		}
	}
}

func TestCheckSARIF(t *testing.T) {
	type location struct {
		PhysicalLocation struct {
			ArtifactLocation struct{ URI string }
			Region           struct{ StartLine int }
		}
	}
	var log struct {
		Version string
		Runs    []struct {
			Tool struct {
				Driver struct{ Rules []struct{ ID string } }
			}
			Results []struct {
				RuleID, Level               string
				RuleIndex                   int
				Locations, RelatedLocations []location
				PartialFingerprints         map[string]string
			}
		}
	}
	path := saved(t, "my shop#1.yaml", checkedText(t, checkedShop))
	r := run(t, "", "check", "--format", "sarif", "--guardrails", checkedGuardrails, "--ignore", "service-port", path)
	if err := json.Unmarshal([]byte(r.stdout), &log); err != nil || log.Version != "2.1.0" || r.status != 1 || len(log.Runs[0].Results) != 1 {
		t.Fatalf("status %d, %v\n%s%s", r.status, err, r.stdout, r.stderr)
	}
	got := log.Runs[0].Results[0]
	at, guardrail := got.Locations[0].PhysicalLocation, got.RelatedLocations[len(got.RelatedLocations)-1].PhysicalLocation
	if got.RuleID != "guardrail" || got.Level != "error" || log.Runs[0].Tool.Driver.Rules[got.RuleIndex].ID != got.RuleID ||
		!strings.HasPrefix(got.PartialFingerprints["paddockFindingId/v1"], "guardrail:") ||
		!regexp.MustCompile(`^file:///.*/my%20shop%231\.yaml$`).MatchString(at.ArtifactLocation.URI) || at.Region.StartLine != 18 ||
		guardrail.ArtifactLocation.URI != checkedGuardrails || guardrail.Region.StartLine != 3 {
		t.Errorf("got %+v", got)
	}
}

func TestCheckKeepsTextAsText(t *testing.T) {
	guardrails := saved(t, "g.yaml", `{version: 1, guardrails: [{name: g, description: "\e[31m\n[x](http://example.com) %s; {0}", from: all-pods, to: internet}]}`)
	text := run(t, "", "check", "--guardrails", guardrails, checkedShop).stdout
	if !strings.Contains(text, `see: guardrail g: \x1b[31m\n[x](http://example.com) %s; {0} (`) {
		t.Errorf("got\n%s", text)
	}
	if sarif := run(t, "", "check", "--format", "sarif", "--guardrails", guardrails, checkedShop).stdout; !strings.Contains(sarif, "[x] (http://example.com) %s; { 0}") {
		t.Errorf("got\n%s", sarif)
	}
}
