package load

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load/document"
)

// origin says how a file came to be read. One that is found in a folder may be anything, but one that
// the user names should be something that Paddock reads.
type origin bool

const (
	named origin = true
	found origin = false
)

var looksLikeJSON = regexp.MustCompile(`^\s*(/[/*]|(\[\s*)?(\{\s*["}/]|\]\s*$))`)

// file tells a file's format from its content, and reads it.
func (l *loader) file(name string, data []byte, how origin) {
	if len(data) > document.MaxBytes {
		l.tooLarge(name)
		return
	}
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		l.fail(at(name, 0), "this is a zip archive, such as a saved plan", "convert a plan with terraform show -json "+filepath.Base(name)+" > plan.json")
		return
	}
	text, ok := document.Text(data)
	switch {
	case !ok:
		l.fail(at(name, 0), "this is not a text file", "give Paddock YAML or JSON")
	case isHCL(name):
		l.problems = append(l.problems, hclProblem(name))
	case looksLikeJSON.Match(text[:min(len(text), 4096)]):
		l.jsonFile(name, text, how)
	default:
		l.yamlFile(name, text, how)
	}
}

func (l *loader) jsonFile(name string, text []byte, how origin) {
	roots, err := document.ParseJSON(text)
	if err != nil {
		// It may be YAML that starts in flow style, or JSON documents between "---" lines.
		trial := newLoader(l.options)
		if trial.yamlFile(name, text, named); len(trial.units) == 1 && trial.units[0].problems == nil || bytes.Contains(text, []byte("\n---")) {
			l.yamlFile(name, text, how)
		} else if how == named || mayMatter(name, text) {
			l.fail(at(name, err.Line), err.Summary, err.Fix)
		}
		return
	}
	r := l.newManifests(name)
	units, problems := len(l.units), len(l.problems)
	for _, root := range roots {
		fields := root.Fields()
		has := func(names ...string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return fields[name].Exists() })
		}
		switch {
		case has("kind", "apiVersion") || root.IsArray():
			r.jsonDocument(root, implied{})
		case has("resource_changes", "planned_values"):
			l.plan(name, fields)
		case has("format_version") && (has("values") || len(fields) <= 2 && !has("provider_schemas")):
			l.shownState(name, fields)
		case has("lineage") || has("version") && has("resources", "modules") && has("serial", "terraform_version"):
			l.rawState(name, fields)
		case has("@level"):
			l.fail(at(name, 1), "this is Terraform's log in JSON, which does not hold the resources", planFix)
			return
		case strings.HasSuffix(name, ".tf.json") || isConfiguration(fields, how):
			l.configuration(name, root, how)
		default:
			r.jsonDocument(root, implied{})
		}
	}
	r.finish(text, how && len(l.units) == units && len(l.problems) == problems)
}

// mayMatter keeps a folder's other files, such as a tsconfig.json with comments, from failing the command.
func mayMatter(name string, text []byte) bool {
	return strings.HasSuffix(name, ".tf.json") || slices.ContainsFunc([]string{"apiVersion", "kind", "terraform_version", "kubernetes_"},
		func(word string) bool { return bytes.Contains(text, []byte(word)) })
}

func isConfiguration(fields map[string]document.JSON, how origin) bool {
	sections := []string{"resource", "terraform", "provider", "variable", "locals", "module", "output", "data", "//", "import", "moved", "removed", "check", "ephemeral"}
	for name := range fields {
		if !slices.Contains(sections, name) {
			return false
		}
	}
	return fields["resource"].Exists() || fields["terraform"].Exists() || how == named && len(fields) > 0
}

func (l *loader) yamlFile(name string, text []byte, how origin) {
	r := l.newManifests(name)
	for node, err := range document.YAML(text) {
		if err != nil && how == found && !mayMatter(name, text) {
			return
		} else if err != nil {
			r.problems = append(r.problems, diag.Diagnostic{Position: at(name, err.Line), Summary: err.Summary, Fix: err.Fix})
			r.unparsed = true
			break
		}
		r.document(node, implied{})
	}
	r.finish(text, how)
}
