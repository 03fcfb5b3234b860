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

const (
	helmFix      = "pipe the output of helm template into paddock, with - as the input"
	kustomizeFix = "pipe the output of kubectl kustomize into paddock, with - as the input"
	planFix      = "give Paddock the plan: terraform plan -out=plan && terraform show -json plan > plan.json"
)

var (
	looksLikeJSON = regexp.MustCompile(`^\s*(/[/*]|(\[\s*)?(\{\s*["}/]|\]\s*$))`)
	hclBlock      = regexp.MustCompile(`(?m)^(terraform|locals|(resource|data|module|provider|variable|output)( +"[\w-]+")+) *\{`)
	planText      = regexp.MustCompile(`Terraform (will perform|used the selected providers)|OpenTofu (will perform|used the selected providers)`)
	// A template that starts a line, or follows a key or a dash, with no quote before it.
	templateAction = regexp.MustCompile(`(?m)^[^#"'\n]*\{\{`)
)

func isHCL(name string) bool { return filepath.Ext(name) == ".tf" || filepath.Ext(name) == ".tofu" }

func hclProblem(name string) diag.Diagnostic {
	return diag.Diagnostic{Position: at(name, 1), Summary: "Terraform's native syntax is not read", Fix: planFix}
}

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
			r.malformed = true
			break
		}
		r.document(node, implied{})
	}
	r.finish(text, how)
}

// explain finds a better thing to say of a file that failed, or held nothing: what it really is.
func explain(name string, text []byte, failed bool) (diag.Diagnostic, bool) {
	if span := planText.FindIndex(text); span != nil {
		return diag.Diagnostic{Position: at(name, document.LineAt(text, span[0])), Summary: "this is a plan as people read it", Fix: planFix}, true
	}
	if span := hclBlock.FindIndex(text); span != nil {
		problem := hclProblem(name)
		problem.Position.Line = document.LineAt(text, span[0])
		return problem, true
	}
	if !failed {
		return diag.Diagnostic{}, false
	}
	for _, span := range templateAction.FindAllIndex(text, -1) {
		if line := document.LineAt(text, span[0]); !inBlockScalar(text, span[0]) {
			return templateProblem(at(name, line)), true
		}
	}
	return diag.Diagnostic{}, false
}

func templateProblem(where diag.Position) diag.Diagnostic {
	return diag.Diagnostic{Position: where, Summary: "this is a template that has not been rendered", Fix: helmFix}
}

var blockScalarHeader = regexp.MustCompile(`[:-] +[|>][-+0-9]* *(#.*)?$`)

// inBlockScalar reports whether the line at an offset is text under a "|" or a ">", where rendered
// manifests keep templates of their own, such as Prometheus's.
func inBlockScalar(text []byte, start int) bool {
	indent := func(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " ")) }
	for depth := indent(text[start:]); depth > 0 && start > 0; {
		end := start - 1
		start = bytes.LastIndexByte(text[:end], '\n') + 1
		if line := text[start:end]; indent(line) < min(depth, len(line)) {
			if blockScalarHeader.Match(line) {
				return true
			}
			depth = indent(line)
		}
	}
	return false
}
