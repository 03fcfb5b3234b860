package guardrail_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/gocode"
	"github.com/paddock-cdk/paddock/internal/guardrail"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/record"
)

func sample(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("testdata/guardrails.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestParse(t *testing.T) {
	all, err := guardrail.Parse("g.yaml", sample(t))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, g := range all {
		got = append(got, g.Position.String()+" "+g.Name+" "+g.Cluster+" "+g.Description)
		for _, c := range append(append([]record.Connection{}, g.Forbid...), g.Except...) {
			got = append(got, gocode.Peers("", c.From.Peers)+" > "+gocode.Peers("", c.To.Peers)+" "+reach.NewPorts(c.Ports).Sure.String())
		}
	}
	want := []string{
		"g.yaml:3 no-metadata  Pods must not use the node's cloud credentials.",
		`kube.AllPods() > kube.CIDR("169.254.169.254/32") all`,
		"g.yaml:7 data-is-private prod ",
		`kube.Anywhere() > kube.AnyOf(kube.InNamespace("data"), kube.InNamespace("vault")) 22/tcp, 5000-6000/tcp, */udp`,
		`kube.Select(kube.AllOf(kube.In("env", "prod", "staging"), kube.DoesNotExist("sandbox")), kube.Labels{"trusted": "yes", "version": "1.10"}) > kube.Anywhere() 5432/tcp`,
		`kube.AnyOf(kube.CIDR("192.0.2.4/31"), kube.Select(kube.Everything(), kube.NotIn("app", "test"))) > kube.InNamespace("data") all`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestParseErrors(t *testing.T) {
	const head = "version: 1\nguardrails:\n- name: g\n  from: anywhere\n"
	for text, want := range map[string]string{
		"# nothing":                      `g.yaml: the file holds no guardrails; start it with "version: 1" and a list called guardrails`,
		"guardrails: []":                 `g.yaml:1: the file has no "version"; start it with "version: 1"`,
		"version: 2\nguardrails: []":     `g.yaml:1: version "2" is not known; this paddock reads version 1`,
		"version: 1\nguardrails: []":     `g.yaml:2: guardrails is empty; give it a value, or leave it out`,
		"- name: g":                      `g.yaml:1: the file must be a mapping; its fields are version, guardrails`,
		"apiVersion: v1\nkind: Pod":      `g.yaml:1: this is a Kubernetes manifest, not a guardrails file; give it as an input instead`,
		head:                             `g.yaml:3: the guardrail has no "to"; give a peer, or "anywhere" if you mean everything`,
		head + "  to: []":                `g.yaml:5: to is empty; give a peer, or "anywhere" if you mean everything`,
		head + "  to: {}":                `g.yaml:5: to is empty; give a peer, or "anywhere" if you mean everything`,
		head + "  to: intrenet":          `g.yaml:5: "intrenet" is not a peer; did you mean "internet"?`,
		head + "  to: prod":              `g.yaml:5: "prod" is not a peer; write {namespace: NAME}, an address, "internet", "all-pods" or "anywhere"`,
		head + "  to: 10.0.0.1/8":        `g.yaml:5: "10.0.0.1/8" has host bits set; write 10.0.0.0/8 for the network or 10.0.0.1/32 for the address`,
		head + "  to: {namespaces: a}":   `g.yaml:5: a peer has no field "namespaces"; did you mean "namespace"?`,
		head + "  to: {podLabels: a}":    `g.yaml:5: the peer names no namespace; add namespace or namespaceLabels, or namespace: "*" for all`,
		head + "  to: {namespace: *}":    `g.yaml:5: invalid YAML: did not find expected alphabetic or numeric character; check the indentation and the quotes here and just below`,
		head + "  to: {namespace: a-*}":  `g.yaml:5: name "a-*" is not valid; use at most 63 lower-case letters, digits and '-', with a letter or digit at each end`,
		head + "  to: internet\n  to: a": `g.yaml:6: "to" is given twice; keep one`,

		head + "  to: internet\n  port: 80":                                `g.yaml:6: a guardrail has no field "port"; did you mean "ports"?`,
		head + "  to: internet\n  ports: []":                               `g.yaml:6: ports is empty; give it a value, or leave it out`,
		head + "  to: internet\n  ports: [70000]":                          `g.yaml:6: port 70000 is outside 1-65535`,
		head + "  to: internet\n  except: [{}]":                            `g.yaml:6: the exception covers everything; narrow it with from, to or ports`,
		head + "  to: internet\n  except: [{namespace: a}]":                `g.yaml:6: an exception has no field "namespace"; its fields are description, from, to, ports`,
		head + "  to: internet\n- {name: g, from: anywhere, to: all-pods}": `g.yaml:6: the name "g" is also used at g.yaml:3; give each guardrail its own`,
		head + "  to: {namespace: a, podLabels: {}}":                       `g.yaml:5: podLabels is empty or a list; write it as {app: web} or as "app in (web, api), tier != test"`,
		head + "  to: {namespace: a, podLabels: 'n > 1'}":                  `g.yaml:5: podLabels: "n > 1" is not a label selector; write it as {app: web} or as "app in (web, api), tier != test"`,
		head + "  to: {namespace: a, podLabels: !old app}":                 `g.yaml:5: "!old" is read as a YAML tag; put the value in quotes`,
		head + "  to: {namespace: a, podLabels: {matchLabels: {a: b}}}":    `g.yaml:5: podLabels: the label "matchLabels" needs a single value; write it as {app: web} or as "app in (web, api), tier != test"`,
	} {
		if _, err := guardrail.Parse("g.yaml", text); err == nil || err.Error() != want {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestParseRefusesAnAliasBomb(t *testing.T) {
	many := func(item string) string { return strings.Repeat(", "+item, 200) + "]" }
	text := "version: 1\nguardrails: [&g {name: g, from: anywhere, to: internet, except: [&e {to: [&p {namespace: [a" +
		many("a") + "}" + many("*p") + "}" + many("*e") + "}" + many("*g")
	if _, err := guardrail.Parse("g.yaml", text); err == nil || !strings.Contains(err.Error(), "aliases expand to more than") || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %.200v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample(f))
	f.Add("version: 1\nguardrails: &a [*a]")
	f.Add("{version: 1, guardrails: {name: a, from: internet, to: {namespace: '*', podLabels: 'a,!b'}, except: {ports: all}}}")
	model, err := load.Text(closed("data") + pod("data", "db", ""))
	if err != nil {
		f.Fatal(err)
	}
	judge := guardrail.NewJudge(reach.New(model.Clusters[0]))
	f.Fuzz(func(t *testing.T, text string) {
		all, err := guardrail.Parse("g.yaml", text)
		_, one := errors.AsType[diag.Diagnostic](err)
		if _, several := errors.AsType[diag.List](err); err != nil && !one && !several || err == nil && len(all) == 0 {
			t.Fatalf("got %d guardrails and the error %v", len(all), err)
		}
		for _, g := range all {
			if c := g.Forbid[0]; !c.From.Anywhere && len(c.From.Peers) == 0 || !c.To.Anywhere && len(c.To.Peers) == 0 {
				t.Fatalf("%s forbids nothing", g.Name)
			}
			if judge.Check(g).Status == guardrail.Broken {
				t.Fatalf("%s is broken by a namespace that allows nothing", g.Name)
			}
		}
	})
}
