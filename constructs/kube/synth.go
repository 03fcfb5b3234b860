package kube

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/internal/diag"
)

// Synth writes the app's Terraform JSON, as app.Synth does. Where that would panic with a JavaScript
// stack trace, Synth returns every problem at once, one to a line, and leaves the output as it was:
//
//	main.go:42: shop/web-to-db: port 70000 is outside 1-65535
//
// Notes, such as which other stacks a rule needs deployed, go to standard error.
func Synth(app cdktf.App) error {
	if isNil(app) {
		return errors.New("the app is nil; pass the result of cdktf.NewApp")
	}
	p := projectOf(app)
	if err := attempt(func() { p.finish() }); err != nil {
		return err
	}
	if len(p.problems) > 0 {
		return p.problems.Err()
	}
	p.backup = backUp(p.app)
	err := attempt(app.Synth)
	if err == nil && *app.SkipValidation() {
		_ = p.checkOutput() // It gathers what it finds in p.problems.
	}
	if len(p.problems) > 0 {
		err = p.problems.Err()
	}
	if err != nil {
		return errors.Join(err, p.backup.restore())
	}
	// The CLI prints the notes itself, from the manifest.
	if !underCLI() {
		for _, note := range p.notes {
			fmt.Fprintln(os.Stderr, "note:", note)
		}
	}
	return nil
}

// underCLI reports whether cdktf or cdktn started this program.
func underCLI() bool { return os.Getenv("CDKTF_CONTEXT_JSON") != "" }

// finish does what has to wait for the whole app: a rule's sides depend on namespaces that may be
// declared after it. It reports whether this call did the work.
func (p *project) finish() bool {
	if p.finished {
		return false
	}
	if *p.app.HclOutput() {
		p.problems = append(p.problems, diag.Diagnostic{
			Summary: "HCL output is on, and CDKTF's HCL renderer mangles quotes and backslashes",
			Fix:     "leave out --hcl: Terraform reads the JSON",
		})
	}
	p.finished = true
	p.visitStacks()
	for _, work := range p.late {
		work()
	}
	policies := p.expandRules()
	if len(p.problems) == 0 {
		for i, policy := range policies {
			policy.write()
			policies[i] = nil // Its sides may be collected.
		}
		p.checkReplaced()
	}
	for _, s := range p.stacks {
		s.finish()
	}
	if len(p.problems) > 0 && *p.app.SkipValidation() {
		// The stacks lack their rules, and must not be written. CDKTF always heeds an error annotation.
		for _, terraformStack := range allStacks(p.app) {
			terraformStack.Node().AddMetadata(jsii.String("@cdktf/error"), p.problems.Err().Error(), nil)
		}
	}
	return true
}

// visitStacks makes every stack refuse to be written while the app has problems, and takes in each
// stack with a Kubernetes provider: its guard must outlive its last namespace.
func (p *project) visitStacks() {
	for _, terraformStack := range allStacks(p.app) {
		terraformStack.Node().AddValidation(&validation{p.Problems})
		for _, provider := range *terraformStack.AllProviders() {
			if *provider.TerraformResourceType() == "kubernetes" {
				s := p.stackOf(terraformStack, *terraformStack.Node().Path())
				s.providerKeys = append(s.providerKeys, providerKey(provider))
			}
		}
	}
}

// checkOutput runs after the stacks are written, and takes the output back if it is found wanting.
func (p *project) checkOutput() diag.List {
	for _, check := range p.outputChecks {
		p.problems = append(p.problems, check(*p.app.Outdir())...)
	}
	if len(p.problems) > 0 {
		if err := p.backup.restore(); err != nil {
			p.problems = append(p.problems, diag.Diagnostic{Summary: err.Error()})
		}
	}
	return p.problems
}

// firstLine leaves out the paragraphs of advice that follow CDKTF's messages.
func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

var stackFrame = regexp.MustCompile(`(?m)^\s*(at .*|Object creation stack:)$\n?`)

// attempt turns an exception in Node, which jsii raises as a panic, into an error with no stack trace.
// A panic of Go's own goes on its way.
func attempt(call func()) (err error) {
	defer func() {
		recovered := recover()
		thrown, ok := recovered.(error)
		if _, ofGo := recovered.(interface{ RuntimeError() }); recovered != nil && (!ok || ofGo) {
			panic(recovered)
		}
		if ok {
			message := strings.TrimPrefix(stackFrame.ReplaceAllString(thrown.Error(), ""), "Error: ")
			err = errors.New(strings.TrimSpace(message))
		}
	}()
	call()
	return nil
}
