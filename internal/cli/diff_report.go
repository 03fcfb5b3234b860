package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/escape"
	"github.com/paddock-cdk/paddock/internal/reach"
)

// diffReport prints differences, and counts them by the words of reach.Transition.
type diffReport struct {
	*listing
	counts map[string]int
}

func (r diffReport) status() error {
	switch {
	case r.counts["opened"]+r.counts["closed"] > 0:
		return statusNo
	case len(r.counts) > 0:
		return statusUnknown
	}
	return nil
}

func (r diffReport) tables(differences []difference, warnings diag.List) {
	add := func(t *table, change reach.Transition, from, to, ports string, entries []*reach.Entry) {
		r.counts[change.String()]++
		c := yellow
		if change.IsSure() {
			c = verdictColours[change.After]
		}
		const most = 3
		rules := rulesOf(entries)
		if len(rules) > most {
			rules = append(rules[:most], fmt.Sprint("and ", len(rules)-most, " more"))
		}
		t.words = 1
		t.add(c, change.String(), from, to, ports, strings.Join(rules, ", "))
	}
	columns := []string{"Change", "From", "To", "Ports", "Rules"}
	for _, d := range differences {
		t := r.table(connectionsTitle, d.After, columns...)
		for c, entries := range d.connections() {
			if add(t, c.Transition, c.From.Short(), c.To.Short(), c.Ports.String(), entries); r.failed() {
				return
			}
		}
		t.close()
		t = r.table(exposureTitle, d.After, columns...)
		for _, c := range d.exposures() {
			from, to := c.Ends()
			add(t, c.Transition, from, to, c.PortsText(), c.Entries())
		}
		t.close()
	}
	fmt.Fprint(r.out, r.summary())
	for _, warning := range warnings {
		if r.format == formatMarkdown {
			fmt.Fprintf(r.out, "\n> **Warning:** %s\n", escape.MarkdownCode(warning.Error()))
		} else {
			fmt.Fprintf(r.out, "\n%s: %s\n", r.painter.paint(yellow, "warning"), escape.Terminal(warning.Error()))
		}
	}
}

func (r diffReport) summary() string {
	var parts []string
	for _, change := range []string{"opened", "closed", "may open", "may close"} {
		if n := r.counts[change]; n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", change))
		}
	}
	if len(parts) == 0 {
		return "No connection changes.\n"
	}
	return sentence(parts...)
}

// rulesOf names the rules that wrote some entries, or where there is none, the policy.
func rulesOf(entries []*reach.Entry) []string {
	names := []string{}
	for _, entry := range entries {
		if rule, ok := entry.Rule(); ok {
			names = append(names, rule.String())
		} else {
			names = append(names, entry.Policy.String())
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (r diffReport) json(differences []difference, warnings diag.List) {
	j := newJSONLists(r.out)
	endRow := func(change reach.Transition, entries []*reach.Entry) {
		r.counts[change.String()]++
		j.text("before", change.Before.String())
		j.text("after", change.After.String())
		j.value("rules", rulesOf(entries))
		j.endRow()
	}
	j.list("connections", func() {
		for _, d := range differences {
			for c, entries := range d.connections() {
				j.text("change", c.Transition.String())
				j.connection(d.After, c.From.String(), c.To.String(), c.Ports)
				if endRow(c.Transition, entries); r.failed() {
					return
				}
			}
		}
	})
	j.list("exposure", func() {
		for _, d := range differences {
			for _, c := range d.exposures() {
				j.text("change", c.Transition.String())
				j.exposure(d.After, c.Exposure)
				endRow(c.Transition, c.Entries())
			}
		}
	})
	j.list("warnings", func() {
		for _, warning := range warnings {
			j.text("summary", warning.Summary)
			j.text("subject", warning.Subject)
			j.text("fix", warning.Fix)
			j.text("position", warning.Position.String())
			j.endRow()
		}
	})
	j.close()
}
