package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/paddock-cdk/paddock/internal/lint"
	"github.com/paddock-cdk/paddock/internal/reach"
)

func init() { register(newExplainCommand) }

func newExplainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain --from SOURCE --to DESTINATION [--port PORT] INPUT...",
		Short: "Say whether one connection is allowed, and why",
		Long: `Say whether one connection is allowed: the verdict at the source and at the
destination, the policy and rule that decide each, and the Go that declared them.
For a denied connection, print the PolicyRule that would allow it.

Each end is a workload (web, shop/web or shop/web[Deployment]), an address, a CIDR
or a range, or any pod given by namespace and labels: kube-system/{k8s-app=kube-dns}.

` + inputHelp + `

Exit status: 0 allowed, 1 denied, 2 bad usage or input, 3 unknown.`,
		Example: `  paddock explain --from shop/web --to shop/db --port 5432/tcp cdktf.out
  paddock explain --from 203.0.113.7 --to shop/web --port http plan.json
  paddock explain --from shop/web --to 'kube-system/{k8s-app=kube-dns}' --port 53/udp cdktf.out`,
		Args: needInputs,
	}
	in := addInputFlags(cmd)
	format := choiceFlag(cmd, "format", "the output's format", formatText, formatJSON)
	from := cmd.Flags().StringArray("from", nil, "the `source`, which opens the connection")
	to := cmd.Flags().StringArray("to", nil, "the `destination`")
	port := cmd.Flags().StringArray("port", nil, "the destination's `port`: 443, 53/udp, 8090-8092/udp or a name; left out, any port")
	completeFlag(cmd, "from", in.completeWorkloads)
	completeFlag(cmd, "to", in.completeWorkloads)
	completeFlag(cmd, "port", cobra.NoFileCompletions)

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if !cmd.Flags().Changed("from") || !cmd.Flags().Changed("to") {
			return usageError(cmd, "explain needs both --from and --to")
		}
		if max(len(*from), len(*to), len(*port)) > 1 {
			return usageError(cmd, "explain takes --from, --to and --port once each; paddock list takes several")
		}
		if slices.Contains(*port, "") {
			return errors.New("--port: it is empty; give a port, or leave the flag out for any")
		}
		q, err := parseQuestion((*from)[0], (*to)[0], cmp.Or(*port...))
		if err != nil {
			return err
		}
		model, err := in.load(cmd, paths)
		if err != nil {
			return err
		}
		warn(cmd, lint.InvalidPolicies(model)...)
		e, x, err := q.answer(enginesOf(model))
		if err != nil {
			return err
		}
		if out := cmd.OutOrStdout(); *format == formatJSON {
			err = writeExplanationJSON(out, e, x)
		} else {
			_, err = fmt.Fprintln(out, x.Text(painterFor(out).verdict))
		}
		if err != nil {
			return err
		}
		return [...]error{reach.Allowed: nil, reach.Denied: statusNo, reach.Unknown: statusUnknown}[x.Verdict]
	}
	return cmd
}
