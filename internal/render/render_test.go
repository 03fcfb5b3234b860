package render

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/record"
)

func pod(namespace, name string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {namespace: %s, name: %s, labels: {app: %[2]s}}}", namespace, name)
}

func policy(namespace, name, spec string) string {
	return fmt.Sprintf("{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {namespace: %s, name: %s}, spec: {%s}}", namespace, name, spec)
}

func closed(namespace string) string {
	return policy(namespace, "deny", "podSelector: {}, policyTypes: [Ingress, Egress]")
}

// allow writes both sides of a rule between two pods, given as "namespace/name".
func allow(from, to string, port int) string {
	side := func(own, far, direction, list string) string {
		ownNamespace, ownName, _ := strings.Cut(own, "/")
		farNamespace, farName, _ := strings.Cut(far, "/")
		return policy(ownNamespace, fmt.Sprintf("%s-%s-%s-%d", ownName, list, farName, port), fmt.Sprintf(
			"podSelector: {matchLabels: {app: %s}}, policyTypes: [%s], %s: [{ports: [{port: %d}], %s: [{podSelector: {matchLabels: {app: %s}},"+
				" namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}}]}]",
			ownName, direction, strings.ToLower(direction), port, list, farName, farNamespace))
	}
	return side(from, to, "Egress", "to") + "\n---\n" + side(to, from, "Ingress", "from")
}

func modelOf(t *testing.T, manifests ...string) *load.Model {
	t.Helper()
	model, err := load.Text("---\n" + strings.Join(manifests, "\n---\n"))
	if err != nil {
		t.Fatal(err)
	}
	return model
}

// seen spells what a picture shows when it opens: the items that have tags or are no workloads, and the lines.
func seen(t *testing.T, p *Picture) (lines []string) {
	t.Helper()
	var v view
	if err := p.call("stillView", &v); err != nil {
		t.Fatal(err)
	}
	names := map[string]string{}
	for _, i := range slices.Concat(v.Groups, v.Nodes) {
		if names[i.ID] = i.Name; len(i.Tags) > 0 || !slices.Contains([]string{kindWorkload, kindNamespace}, i.Kind) {
			lines = append(lines, strings.Join(i.words(), " | "))
		}
	}
	for _, l := range v.Lines {
		lines = append(lines, names[l.From]+" -> "+names[l.To]+" "+l.Label)
	}
	return lines
}

func expectSeen(t *testing.T, p *Picture, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, seen(t, p)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

var (
	web, db = pod("a", "web"), pod("a", "db")
	webToDB = allow("a/web", "a/db", 5432)
)

func TestNoiseBecomesTags(t *testing.T) {
	egress := func(entry string) string {
		return policy("a", "out", "podSelector: {}, policyTypes: [Egress], egress: ["+entry+"]")
	}
	const dnsPorts = "ports: [{port: 53}, {port: 53, protocol: UDP}]"
	scraped := policy("a", "scrape", "podSelector: {}, ingress: [{from: [{namespaceSelector: {}, podSelector: {matchLabels: {app: scraper}}}], ports: [{port: 9090}]}]")
	for name, c := range map[string]struct{ manifests, want []string }{
		"open": {[]string{web, db}, []string{"a | namespace | all: egress open | all: ingress open"}},
		"one side open": {
			[]string{web, db, webToDB}, []string{"db | Pod | egress open", "web | Pod | ingress open", "web -> db 5432"},
		},
		"permissive keeps its rules": {
			[]string{web, db, webToDB, policy("a", "all", "podSelector: {}, ingress: [{}], egress: [{}]")},
			[]string{"a | namespace | all: egress open | all: ingress open", "web -> db 5432"},
		},
		"DNS": {
			[]string{web, db, closed("a"), egress("{to: [{namespaceSelector: {}, podSelector: {matchLabels: {k8s-app: kube-dns}}}], " + dnsPorts + "}")},
			[]string{"a | namespace | all: DNS allowed"},
		},
		"DNS with any server": {[]string{web, closed("a"), egress("{" + dnsPorts + "}")}, []string{"web | Pod | DNS to anywhere"}},
		"more than DNS": {
			[]string{web, closed("a"), egress("{ports: [{port: 53}, {port: 443}]}")}, []string{"Anywhere | any pod or address", "web -> Anywhere 53, 443"},
		},
		"a scraper of one": {[]string{web, closed("a"), scraped}, []string{"scraper | pods in any namespace", "scraper -> web 9090"}},
		"a scraper of many": {
			[]string{web, db, pod("a", "c"), pod("a", "d"), pod("a", "e"), closed("a"), scraped}, []string{"a | namespace | all: from scraper: 9090"},
		},
	} {
		t.Run(name, func(t *testing.T) { expectSeen(t, New("", modelOf(t, c.manifests...), nil), c.want...) })
	}
}

func TestWaysIn(t *testing.T) {
	expectSeen(t, New("", modelOf(t, web, closed("a"),
		"{apiVersion: v1, kind: Service, metadata: {namespace: a, name: lb}, spec: {type: LoadBalancer, selector: {app: web}, ports: [{port: 80}]}}",
		"{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {namespace: a, name: www}, spec: {rules: [{host: example.com, http: {paths: [{path: /shop, backend: {service: {name: lb}}}]}}]}}",
		policy("a", "in", "podSelector: {}, ingress: [{from: [{ipBlock: {cidr: 192.0.2.0/24}}, {ipBlock: {cidr: '2001:db8::/32'}}], ports: [{port: 8080}]}]"),
	), nil),
		"192.0.2.0/24 and 1 more | addresses", "example.com | Ingress www", "lb | LoadBalancer Service",
		"192.0.2.0/24 and 1 more -> web 8080", "example.com -> web /shop", "lb -> web 80")
}

func TestSharedAddressesTakeNoOneRulesName(t *testing.T) {
	rule := func(name string) string {
		return strings.Replace(policy("a", name, "podSelector: {matchLabels: {app: "+name+"}}, policyTypes: [Egress], egress: [{to: [{ipBlock: {cidr: 192.0.2.1/32}}]}]"),
			"metadata: {", "metadata: {annotations: {"+record.RuleAnnotation+": "+name+"-out}, ", 1)
	}
	expectSeen(t, New("", modelOf(t, web, closed("a"), rule("web")), nil), "192.0.2.1 | web-out", "web -> 192.0.2.1 all ports")
	expectSeen(t, New("", modelOf(t, web, db, closed("a"), rule("web"), rule("db")), nil),
		"192.0.2.1 | addresses of several rules", "db -> 192.0.2.1 all ports", "web -> 192.0.2.1 all ports")
}

func TestChanges(t *testing.T) {
	for name, c := range map[string]struct{ before, after, want []string }{
		"a port moves": {
			[]string{web, db, closed("a"), webToDB, allow("a/web", "a/db", 1)}, []string{web, db, closed("a"), webToDB, allow("a/web", "a/db", 2)},
			[]string{"web -> db 5432", "web -> db + 2", "web -> db − 1"},
		},
		"a workload goes and one comes": {
			[]string{web, db, closed("a"), webToDB}, []string{web, pod("a", "pg"), closed("a"), allow("a/web", "a/pg", 5432)},
			[]string{"pg | Pod | new", "db | Pod | removed", "web -> pg + 5432", "web -> db − 5432"},
		},
		"a namespace closes around its rule": {
			[]string{web, db}, []string{web, db, closed("a"), webToDB},
			[]string{"a | namespace | all: − egress open | all: − ingress open", "web -> db 5432"},
		},
		"policies are renamed": {
			[]string{web, db, closed("a"), webToDB}, []string{web, db, closed("a"), strings.ReplaceAll(webToDB, "-5432}", "-renamed}")},
			[]string{"web -> db 5432"},
		},
	} {
		t.Run(name, func(t *testing.T) { expectSeen(t, New("", modelOf(t, c.after...), modelOf(t, c.before...)), c.want...) })
	}
}

func TestUnknownsAndClusters(t *testing.T) {
	stack := func(cidr string) *load.Model {
		model, err := load.Text(`{"variable": {"office": {}}, "provider": {"kubernetes": [{}]}, "resource": {
		  "terraform_data": {"paddock_record": {"input": {"version": 1, "clusters": [{"name": "east", "provider": "kubernetes", "details": {"region": "eu"}}]}}},
		  "kubernetes_pod_v1": {"web": {"metadata": {"name": "web"}}},
		  "kubernetes_network_policy_v1": {"p": {"metadata": {"name": "p"}, "spec": {"pod_selector": {}, "policy_types": ["Ingress", "Egress"],
		    "ingress": [{"from": [{"ip_block": {"cidr": "` + cidr + `"}}], "ports": [{"port": "443"}]}]}}}}}`)
		if err != nil {
			t.Fatal(err)
		}
		return model
	}
	p := New("", stack("${var.office}"), nil)
	expectSeen(t, p, "east | cluster · region eu", "Unknown addresses | addresses", "Unknown addresses -> web 443 ?")
	if got := p.Arrows[0].Unknown; !strings.Contains(got, "var.office") {
		t.Errorf("the arrow hangs on %q, want the variable", got)
	}
	expectSeen(t, New("", stack("${var.office}"), stack("192.0.2.0/24")),
		"east | cluster · region eu", "Unknown addresses | addresses", "192.0.2.0/24 | addresses",
		"Unknown addresses -> web + 443 ?", "192.0.2.0/24 -> web − 443 ?")
}

func TestLargeInputsOpenFolded(t *testing.T) {
	manifests := []string{closed("a"), web, db, webToDB}
	for i := range 70 {
		manifests = append(manifests, pod("b", fmt.Sprint("w", i)))
	}
	linked := append(slices.Clone(manifests), allow("a/web", "b/w1", 1), allow("a/db", "b/w2", 2))
	p := New("", modelOf(t, linked...), nil)
	expectSeen(t, p, "a | 2 workloads", "b | 70 workloads | 68 open", "a -> b 2 connections")

	p.FocusOn("a")
	expectSeen(t, p, "b | namespace | all: egress open", "db -> w2 2", "web -> db 5432", "web -> w1 1")
}

func TestSVGKeepsTextAsText(t *testing.T) {
	const name = `</text><script>"'&amp;]]>`
	var out bytes.Buffer
	if err := New(name+"\x00", modelOf(t, fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {name: %q}}", name+"\n\x1b")), nil).WriteSVG(&out); err != nil {
		t.Fatal(err)
	}
	var texts []string
	for decoder := xml.NewDecoder(&out); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if !slices.Contains([]string{"svg", "style", "title", "g", "rect", "path", "text"}, token.Name.Local) {
				t.Errorf("the image has an element %s", token.Name.Local)
			}
		case xml.CharData:
			texts = append(texts, string(token))
		}
	}
	if !slices.Contains(texts, name+"  ") {
		t.Errorf("no text is the name: %q", texts)
	}
}
