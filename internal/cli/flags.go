package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/paddock-cdk/paddock/internal/diag"
)

// choiceFlag adds a flag that takes one of some words, with completion and "did you mean". The first is
// the default.
func choiceFlag(cmd *cobra.Command, name, usage string, choices ...string) *string {
	c := &choice{value: choices[0], choices: choices}
	cmd.Flags().Var(c, name, usage+": "+strings.Join(choices, ", "))
	completeFlag(cmd, name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
	return &c.value
}

func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(name, complete); err != nil {
		panic(err) // Only a flag that is missing or completed twice comes here.
	}
}

type choice struct {
	value   string
	choices []string
}

func (c *choice) String() string { return c.value }

func (c *choice) Type() string { return "string" }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.choices, value) {
		return errors.New(suggest(value, c.choices))
	}
	c.value = value
	return nil
}

func explainFlagError(cmd *cobra.Command, err error) error {
	// After a misspelt command, every flag is unknown.
	if args := cmd.Flags().Args(); cmd.HasSubCommands() && len(args) > 0 {
		return needCommand(cmd, args)
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return fmt.Errorf("--%s cannot be %q; %w", invalid.GetFlag().Name, invalid.GetValue(), invalid.Unwrap())
	}
	if missing, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
		given := "--" + missing.GetSpecifiedName()
		if short := missing.GetSpecifiedShortnames(); short != "" {
			given = "-" + short
		}
		if closest := diag.DidYouMean(given, names); closest != "" && len(given) > 3 {
			return fmt.Errorf("%s has no flag %s; %s", cmd.CommandPath(), given, closest)
		}
	}
	return usageError(cmd, "%w", err)
}

// usageError is for a command that was called wrongly. It ends by pointing to the command's help.
func usageError(cmd *cobra.Command, format string, arguments ...any) error {
	return fmt.Errorf("%w; see %s --help", fmt.Errorf(format, arguments...), cmd.CommandPath())
}
