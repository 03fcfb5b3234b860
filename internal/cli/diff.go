package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/lint"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/rollout"
)

func init() { register(newDiffCommand) }

func newDiffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff {OLD NEW | PLAN.json}",
		Short: "Show the connections that a change opens and closes",
		Long: `Show the connections and the exposure that a change opens and closes. Renaming,
splitting or merging policies shows no difference. Given a plan alone, compare the
state before it with the state after, and warn if the apply itself may drop a
connection.

OLD and NEW are each a file, a folder or - for standard input: cdktf.out, Terraform
JSON, the JSON of a plan or a state, or Kubernetes YAML or JSON.

Exit status: 0 no difference, 1 a difference, 2 bad usage or input, 3 the only
differences are unknown.`,
		Example: `  paddock diff old/cdktf.out cdktf.out
  terraform show -json plan.out | paddock diff --format markdown -
  kubectl get namespace,all,networkpolicy -A -o yaml | paddock diff - cdktf.out`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 && len(args) != 2 {
				return usageError(cmd, "diff takes OLD and NEW, or one plan, and was given %s", counted(len(args), "input"))
			}
			return nil
		},
	}
	in := addInputFlags(cmd)
	format := choiceFlag(cmd, "format", "the output's format", formatText, formatJSON, formatMarkdown)

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		before, after, err := in.loadStates(cmd, paths)
		if err != nil {
			return err
		}
		warn(cmd, lint.InvalidPolicies(after)...)
		var warnings diag.List
		if len(paths) == 1 {
			warnings = rollout.Warnings(after)
		}
		differences := compareClusters(before.Clusters, after.Clusters)
		for _, d := range differences {
			warn(cmd, d.blindSpots()...)
		}
		r := diffReport{listing: newListing(cmd, *format, len(differences)), counts: map[string]int{}}
		if *format == formatJSON {
			r.json(differences, warnings)
		} else {
			r.tables(differences, warnings)
		}
		if err := r.out.Flush(); err != nil {
			return err
		}
		return r.status()
	}
	return cmd
}

// loadStates reads OLD and NEW, or a plan.
func (in *inputFlags) loadStates(cmd *cobra.Command, paths []string) (before, after *load.Model, err error) {
	if len(paths) == 1 {
		if after, err = in.load(cmd, paths); err != nil {
			return nil, nil, err
		}
		if after.Before == nil {
			return nil, nil, fmt.Errorf("%s holds no plan; give OLD and NEW, or the output of terraform show -json for a saved plan", paths[0])
		}
		return after.Before, after, nil
	}
	if paths[0] == "-" && paths[1] == "-" {
		return nil, nil, errors.New("standard input can be only one of OLD and NEW; save the other to a file")
	}
	if before, err = in.read(cmd, paths[:1]); err != nil {
		return nil, nil, err
	}
	if after, err = in.read(cmd, paths[1:]); err != nil {
		return nil, nil, err
	}
	warn(cmd, slices.Concat(before.Warnings, after.Warnings).Sorted()...)
	return before, after, in.keepCluster(before, after)
}
