package cli

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/escape"
	"github.com/paddock-cdk/paddock/internal/guardrail"
	"github.com/paddock-cdk/paddock/internal/lint"
)

var severityColours = [...]colour{lint.Note: bold, lint.Warning: yellow, lint.Error: red}

// writeFindings starts each finding with "file:line: severity: ", which editors and CI systems read.
func writeFindings(w io.Writer, report *lint.Report, nameClusters bool) error {
	out, p := bufio.NewWriter(w), painterFor(w)
	var counts [len(severityColours)]int
	silenced := 0
	for _, f := range report.Findings {
		if f.Silenced != "" {
			silenced++
			continue
		}
		counts[f.Severity]++
		if nameClusters {
			f.Subject += " in cluster " + f.Cluster
		}
		if at := f.Position.String(); at != "" {
			fmt.Fprintf(out, "%s: ", escape.Terminal(at))
		}
		fmt.Fprintf(out, "%s: %s\n", p.paint(severityColours[f.Severity], f.Severity.String()), escape.Terminal(f.Subject+": "+f.Summary))
		for _, related := range f.Related {
			if related.Position != (diag.Position{}) {
				related.Summary += " (" + related.Position.String() + ")"
			}
			fmt.Fprintf(out, "  see: %s\n", escape.Terminal(related.Summary))
		}
		fmt.Fprintf(out, "  fix: %s\n", escape.Terminal(f.Fix))
		if f.Snippet != "" {
			// Every string in it is a quoted Go literal already.
			fmt.Fprintf(out, "    %s\n", strings.ReplaceAll(f.Snippet, "\n", "\n    "))
		}
		fmt.Fprintf(out, "  id:  %s\n\n", f.ID)
	}
	var totals []string
	for severity := lint.Error; severity >= lint.Note; severity-- {
		if n := counts[severity]; n == 1 {
			totals = append(totals, "1 "+severity.String())
		} else if n > 1 {
			totals = append(totals, fmt.Sprintf("%d %ss", n, severity))
		}
	}
	if totals == nil {
		totals = []string{"No findings"}
	}
	if silenced > 0 {
		totals = append(totals, fmt.Sprintf("%d silenced", silenced))
	}
	fmt.Fprintf(out, "%s.%s\n", strings.Join(totals, ", "), guardrailTotals(report.Guardrails))
	return out.Flush()
}

func guardrailTotals(statuses []lint.GuardrailStatus) string {
	counts := map[guardrail.Status]int{}
	for _, g := range statuses {
		counts[g.Status]++
	}
	var totals []string
	for _, each := range []struct {
		status guardrail.Status
		words  string
	}{{guardrail.Broken, "broken"}, {guardrail.Unknown, "unknown"}, {guardrail.Holds, "kept"}, {guardrail.NotApplicable, "not applicable"}} {
		if n := counts[each.status]; n > 0 {
			totals = append(totals, fmt.Sprintf("%d %s", n, each.words))
		}
	}
	if totals == nil {
		return ""
	}
	return " Guardrails: " + strings.Join(totals, ", ") + "."
}
