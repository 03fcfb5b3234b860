package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/lint"
	"github.com/paddock-cdk/paddock/internal/reach"
)

func init() { register(newListCommand) }

func newListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list INPUT...",
		Short: "List every allowed connection",
		Long: `List every allowed connection among the input's workloads and outside addresses,
and then the exposure: what each workload allows with pods that the input does
not hold. What hangs on a value known only at apply is marked unknown.

` + inputHelp,
		Example: `  paddock list cdktf.out
  paddock list --to shop/db --port 5432 cdktf.out
  paddock list --from 'shop/*' --to 0.0.0.0/0 --format markdown plan.json
  helm template ./chart | paddock list --namespace shop cdktf.out -`,
		Args: needInputs,
	}
	in := addInputFlags(cmd)
	format := choiceFlag(cmd, "format", "the output's format", formatText, formatJSON, formatMarkdown)
	from := cmd.Flags().StringArray("from", nil, "only from this `source`: a workload, NAMESPACE/*, NAMESPACE/{LABEL=VALUE} or addresses; may be repeated")
	to := cmd.Flags().StringArray("to", nil, "only to this `destination`, written as for --from; may be repeated")
	ports := cmd.Flags().StringArray("port", nil, "only on these `ports`: 443, 53/udp, 8090-8092/udp or */udp; may be repeated")
	completeFlag(cmd, "from", in.completeWorkloads)
	completeFlag(cmd, "to", in.completeWorkloads)
	completeFlag(cmd, "port", cobra.NoFileCompletions)

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		filter, err := parseListFilter(*from, *to, *ports)
		if err != nil {
			return err
		}
		model, err := in.load(cmd, paths)
		if err != nil {
			return err
		}
		warn(cmd, lint.InvalidPolicies(model)...)
		engines := enginesOf(model)
		if err := cmp.Or(filter.from.check("from", engines), filter.to.check("to", engines)); err != nil {
			return err
		}
		if !slices.ContainsFunc(engines, func(e *reach.Engine) bool { return len(e.Workloads()) > 0 }) {
			warn(cmd, diag.Diagnostic{Summary: "the input holds no workloads", Fix: "add their manifests, or declare each as an ExistingWorkload"})
		}
		l := newListing(cmd, *format, len(engines))
		if *format == formatJSON {
			l.listJSON(engines, filter)
		} else {
			l.listTables(engines, filter)
		}
		return l.out.Flush()
	}
	return cmd
}

func (l *listing) listTables(engines []*reach.Engine, filter listFilter) {
	var workloads, connections, exposures, unknown int
	add := func(t *table, from, to, ports string, verdict reach.Verdict) {
		if verdict == reach.Unknown {
			unknown++
			t.add(yellow, from, to, ports+" (unknown)")
		} else {
			t.add(plain, from, to, ports)
		}
	}
	for _, e := range engines {
		t := l.table(connectionsTitle, e, "From", "To", "Ports")
		for c := range filter.connections(e) {
			if add(t, c.From.Short(), c.To.Short(), c.Ports.String(), c.Verdict); l.failed() {
				return
			}
		}
		t.close()
		connections += t.rows

		t = l.table(exposureTitle, e, "From", "To", "Ports")
		for x := range filter.exposures(e) {
			from, to := x.Ends()
			add(t, from, to, x.PortsText(), x.Verdict)
		}
		t.close()
		exposures += t.rows
		workloads += len(e.Workloads())
	}
	parts := []string{counted(workloads, "workload"), counted(connections, "connection"), counted(exposures, "exposure")}
	if unknown > 0 {
		parts = append(parts, fmt.Sprint(unknown, " unknown (paddock explain says why)"))
	}
	fmt.Fprint(l.out, sentence(parts...))
}

func (l *listing) listJSON(engines []*reach.Engine, filter listFilter) {
	j := newJSONLists(l.out)
	j.list("connections", func() {
		for _, e := range engines {
			for c := range filter.connections(e) {
				j.connection(e, c.From.String(), c.To.String(), c.Ports)
				j.text("verdict", c.Verdict.String())
				if j.endRow(); l.failed() {
					return
				}
			}
		}
	})
	j.list("exposure", func() {
		for _, e := range engines {
			for x := range filter.exposures(e) {
				j.exposure(e, x)
				j.text("verdict", x.Verdict.String())
				j.endRow()
			}
		}
	})
	j.close()
}
