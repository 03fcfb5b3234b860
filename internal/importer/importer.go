// Package importer turns the namespaces, ingress classes and network policies of a loaded model into a
// Go file that declares them with package kube and takes over the live objects.
//
// It works in three steps. A plan says what the file will declare. The policies that package kube
// would write for that plan are then compared with the source's, for all labels, addresses and ports.
// Only a plan that allows exactly the same is written out.
package importer

import (
	"cmp"
	"fmt"
	"go/token"
	"strings"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load"
)

// Options holds the choices of paddock import. The zero value writes rules, as a program.
type Options struct {
	// Keep leaves each policy whole, under its own name.
	Keep bool
	// Package is the file's package. Left out, main; any other gets a function Declare and no main.
	Package string
}

// Result is a Go file that allows exactly what the source allows.
type Result struct {
	Code []byte
	// Policies counts the source's policies, and Kept those of which any part stays a NetworkPolicy.
	Policies, Kept int
	// Rules counts the PolicyRules.
	Rules int
	// Warnings is what the user should read before applying.
	Warnings diag.List
}

// Import writes the Go for a model of one cluster.
func Import(model *load.Model, options Options) (*Result, error) {
	name := cmp.Or(options.Package, "main")
	if !token.IsIdentifier(name) || name == "_" {
		return nil, diag.Diagnostic{Summary: fmt.Sprintf("%q is not the name of a Go package", name), Fix: "use one word, such as network"}
	}
	p, err := newPlan(model, options.Keep)
	if err != nil {
		return nil, err
	}
	return p.result(name)
}

// result verifies the plan, and only then writes it.
func (p *plan) result(packageName string) (*Result, error) {
	if err := p.verify(); err != nil {
		return nil, err
	}
	code, err := p.write(packageName)
	if err != nil {
		return nil, err
	}
	result := &Result{Code: code, Warnings: p.warnings.Sorted()}
	for _, n := range p.namespaces {
		result.Policies += len(n.policies)
		result.Kept += len(n.kept)
		result.Rules += len(n.rules)
	}
	return result, nil
}

// Summary says in a sentence what became of the policies.
func (r *Result) Summary() string {
	count := func(n int, one, many string) string {
		if n == 1 {
			return "1 " + one
		}
		return fmt.Sprint(n, " ", many)
	}
	var forms []string
	if r.Rules > 0 || r.Kept == 0 {
		forms = append(forms, count(r.Rules, "rule", "rules"))
	}
	if r.Kept > 0 {
		forms = append(forms, count(r.Kept, "NetworkPolicy", "NetworkPolicies"))
	}
	return fmt.Sprintf("Imported %s as %s, allowing exactly the same.", count(r.Policies, "policy", "policies"), strings.Join(forms, " and "))
}
