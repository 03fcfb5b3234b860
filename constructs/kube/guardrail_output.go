package kube

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/guardrail"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
)

// judgeOutput judges all of an app's guardrails on the JSON that synth has just written.
func (p *project) judgeOutput(outdir string) (problems diag.List) {
	// Not the whole folder: it may hold stacks of earlier runs, and its manifest is not yet this run's.
	var paths []string
	for _, s := range allStacks(p.app) {
		paths = append(paths, filepath.Join(outdir, "stacks", *s.Node().Id(), "cdk.tf.json"))
	}
	model, err := load.Paths(paths, load.Options{})
	if err != nil {
		for line := range strings.Lines(err.Error()) {
			problems = append(problems, diag.Diagnostic{Summary: "the guardrails cannot be judged: " + strings.TrimSpace(line)})
		}
		return problems
	}
	notes := slices.Clone(model.Warnings)
	for _, cluster := range model.Clusters {
		judge := guardrail.NewJudge(reach.New(cluster))
		for _, g := range guardrail.Recorded(cluster) {
			result := judge.Check(g)
			for _, breach := range result.Breaches {
				if breach.Unknown {
					notes = append(notes, describeBreach(g, breach))
				} else {
					problems = append(problems, describeBreach(g, breach))
				}
			}
			idle := judge.Unmatched(g.Forbid, true)
			if result.Status == guardrail.NotApplicable && idle == nil && len(model.Clusters) == 1 {
				idle = []string{"neither From nor To lies in a namespace of the app"}
			}
			for _, reason := range idle {
				notes = append(notes, diag.Diagnostic{Position: g.Position, Subject: g.Construct, Summary: "it may guard nothing: " + reason})
			}
		}
	}
	if len(problems) == 0 {
		printNotes(notes)
	}
	return problems
}

// printNotes cannot use the manifest, whose notes CDKTF has gathered by now.
func printNotes(notes diag.List) {
	out := os.Stderr
	// The cdktf CLI sets this, and shows whatever an app writes to standard error as an error.
	if os.Getenv("CDKTF_CONTEXT_JSON") != "" {
		out = os.Stdout
	}
	for _, note := range notes.Sorted() {
		fmt.Fprintln(out, "note:", note.Error())
	}
}

func describeBreach(g guardrail.Guardrail, b *guardrail.Breach) diag.Diagnostic {
	name := fmt.Sprintf("the guardrail %s (%s)", g.Construct, g.Position)
	d := diag.Diagnostic{Position: b.Position, Subject: b.Construct, Summary: "it " + b.Effect, Fix: b.Fix}
	switch {
	case b.Construct == "":
		// A raw binding has no line of its own, and the JSON is about to be taken back.
		d.Position, d.Subject, name = g.Position, g.Construct, "this guardrail"
		d.Summary = b.Subject + cmp.Or(addressOf(b), " ") + b.Effect
	case strings.HasPrefix(b.Subject, "NetworkPolicy "):
		d.Summary = b.Subject + " " + b.Effect
	}
	d.Summary += ", which " + name + " forbids"
	if g.Description != "" {
		d.Summary += fmt.Sprintf(": %q", g.Description)
	}
	if b.Unknown {
		d.Summary, d.Fix = d.Summary+", but "+strings.Join(b.Doubts, ", and "), b.ToDecide()
	}
	return d
}

func addressOf(b *guardrail.Breach) string {
	if b.Address == "" || strings.Contains(b.Subject, b.Address) {
		return ""
	}
	return " (" + b.Address + ") "
}
