package guardrail

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load/document"
	"github.com/paddock-cdk/paddock/internal/record"
)

// fileVersion is the version of the guardrails file.
const fileVersion = "1"

// parser reads a guardrails file, and gathers every problem with it.
type parser struct {
	file     string
	problems diag.List
}

// Parse reads a guardrails file. It refuses whatever it does not understand, since a guardrail that
// is misread guards nothing.
func Parse(file, text string) ([]Guardrail, error) {
	p := &parser{file: file}
	var all []Guardrail
	for node, err := range document.YAML([]byte(text)) {
		if err != nil {
			return nil, diag.Diagnostic{Position: diag.Position{File: file, Line: err.Line}, Summary: err.Summary, Fix: err.Fix}
		}
		all = append(all, p.document(node)...)
	}
	if len(all) == 0 && len(p.problems) == 0 {
		p.errorf(&yaml.Node{}, "the file holds no guardrails; start it with \"version: 1\" and a list called guardrails")
	}
	if err := append(p.problems, Repeats(all)...).Err(); err != nil {
		return nil, err
	}
	return all, nil
}

// Repeats reports guardrails that have the name of an earlier one for the same cluster.
func Repeats(all []Guardrail) (problems diag.List) {
	first := map[[2]string]diag.Position{}
	for _, g := range all {
		key := [2]string{g.Cluster, g.Name}
		if other, taken := first[key]; taken && g.Name != "" {
			problems = append(problems, diag.Diagnostic{
				Position: g.Position, Summary: fmt.Sprintf("the name %q is also used at %s", g.Name, other), Fix: "give each guardrail its own",
			})
		} else {
			first[key] = g.Position
		}
	}
	return problems
}

func (p *parser) document(node *yaml.Node) (all []Guardrail) {
	if node.Kind == yaml.MappingNode && slices.ContainsFunc(node.Content, func(n *yaml.Node) bool { return n.Value == "apiVersion" }) {
		p.errorf(node, "this is a Kubernetes manifest, not a guardrails file; give it as an input instead")
		return nil
	}
	fields := p.fields(node, "the file", "version", "guardrails")
	if !p.require(node, fields, "the file", "version", "guardrails") {
		return nil
	}
	if version, ok := p.text(fields["version"], "version"); ok && version != fileVersion {
		p.errorf(fields["version"], "version %q is not known; this paddock reads version %s", version, fileVersion)
		return nil
	}
	for _, item := range p.items(fields["guardrails"], "guardrails") {
		all = append(all, p.guardrail(item))
	}
	return all
}

func (p *parser) guardrail(node *yaml.Node) Guardrail {
	g := Guardrail{Position: diag.Position{File: p.file, Line: node.Line}}
	fields := p.fields(node, "a guardrail", "name", "description", "cluster", "from", "to", "ports", "except")
	p.require(node, fields, "the guardrail", "name", "from", "to")
	var named bool
	if g.Name, named = p.text(fields["name"], "name"); named && len(validation.IsDNS1123Subdomain(g.Name)) > 0 {
		p.errorf(fields["name"], "the name %q is not valid; use lower-case letters, digits, '-' and '.', and put prose in description", g.Name)
	}
	g.Description = p.description(fields["description"])
	g.Cluster, _ = p.text(fields["cluster"], "cluster")
	g.Forbid = []record.Connection{p.connection(fields)}
	for _, item := range p.items(fields["except"], "except") {
		before := len(p.problems)
		fields := p.fields(item, "an exception", "description", "from", "to", "ports")
		p.description(fields["description"])
		exception := p.connection(fields)
		if len(p.problems) == before && exception.From.Anywhere && exception.To.Anywhere && exception.Ports == nil {
			p.errorf(item, "the exception covers everything; narrow it with from, to or ports")
		}
		g.Except = append(g.Except, exception)
	}
	return g
}

func (p *parser) connection(fields map[string]*yaml.Node) record.Connection {
	return record.Connection{From: p.peers(fields["from"], "from"), To: p.peers(fields["to"], "to"), Ports: p.ports(fields["ports"])}
}

func (p *parser) description(node *yaml.Node) (text string) {
	if node != nil && (node.Kind != yaml.ScalarNode || !document.IsNull(node) && node.Value != "") {
		text, _ = p.text(node, "description")
	}
	return text
}
