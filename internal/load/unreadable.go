package load

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load/document"
)

const (
	helmFix      = "pipe the output of helm template into paddock, with - as the input"
	kustomizeFix = "pipe the output of kubectl kustomize into paddock, with - as the input"
	planFix      = "give Paddock the plan: terraform plan -out=plan && terraform show -json plan > plan.json"
)

var (
	hclBlock  = regexp.MustCompile(`(?m)^(terraform|locals|(resource|data|module|provider|variable|output)( +"[\w-]+")+) *\{`)
	planText  = regexp.MustCompile(`(Terraform|OpenTofu) (will perform|used the selected providers)`)
	helmNotes = regexp.MustCompile(`(?m)^NOTES:$`)
	// An action outside quotes and comments. Those that start with a variable are Prometheus's.
	templateAction = regexp.MustCompile(`(?m)^[^#"'\n]*\{\{-? *[.a-z/(]`)
)

func isHCL(name string) bool { return filepath.Ext(name) == ".tf" || filepath.Ext(name) == ".tofu" }

func hclProblem(name string) diag.Diagnostic {
	return diag.Diagnostic{Position: at(name, 1), Summary: "Terraform's native syntax is not read", Fix: planFix}
}

// whatItIs finds a better thing to say of a file that failed, or held nothing: what it really is.
func (r *manifests) whatItIs(text []byte) (diag.Diagnostic, bool) {
	name := r.input.File
	if span := planText.FindIndex(text); span != nil && !r.recognized {
		return diag.Diagnostic{Position: at(name, document.LineAt(text, span[0])), Summary: "this is a plan as people read it", Fix: planFix}, true
	}
	if span := hclBlock.FindIndex(text); span != nil && !r.recognized {
		problem := hclProblem(name)
		problem.Position.Line = document.LineAt(text, span[0])
		return problem, true
	}
	if span := helmNotes.FindIndex(text); span != nil && r.unparsed && bytes.Contains(text[:span[0]], []byte("\nMANIFEST:")) {
		return diag.Diagnostic{Position: at(name, document.LineAt(text, span[0])), Summary: "Helm's notes are not YAML",
			Fix: "give the output of helm template, or of helm get manifest"}, true
	}
	for _, span := range templateAction.FindAllIndex(text, 100) {
		line := document.LineAt(text, span[0])
		atFault := slices.ContainsFunc(r.problems, func(problem diag.Diagnostic) bool { return problem.Position.Line == line })
		if atFault || (r.unparsed || !r.recognized) && !inBlockScalar(text, span[0]) {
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
