// Package cli is the paddock command line.
//
// A command lives in a file of its own, and joins in with
//
//	func init() { register(newCheckCommand) }
//
// It takes its inputs through inputFlags, its choices through choiceFlag, and writes to cmd.OutOrStdout.
// It returns nil for status 0, statusNo or statusUnknown for 1 or 3, and any other error for 2.
package cli

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/escape"
)

// status is an answer that is given as the exit status. Nothing is printed for it.
type status int

const (
	statusNo      status = 1
	statusBadUse  status = 2
	statusUnknown status = 3
)

func (s status) Error() string { return "exit status " + strconv.Itoa(int(s)) }

var commands []func() *cobra.Command

// register adds a command. Each run makes its own, so that no flag's value outlives it.
func register(command func() *cobra.Command) { commands = append(commands, command) }

// Run runs the command line, and gives its exit status.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRoot()
	// Never nil: cobra would then read the process's own arguments.
	root.SetArgs(append([]string{}, args...))
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	finishRoot(root)

	err := root.Execute()
	if answer, ok := errors.AsType[status](err); ok || err == nil {
		return int(answer)
	}
	if problems, ok := errors.AsType[diag.List](err); ok {
		for _, problem := range problems {
			report(stderr, red, "error", problem.Error())
		}
	} else {
		report(stderr, red, "error", err.Error())
	}
	return int(statusBadUse)
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "paddock",
		Short: "Say who can reach whom in a Kubernetes cluster, before the apply",
		Long: `Paddock says who can reach whom in a Kubernetes cluster, before the apply.

` + inputHelp + `

Exit status: 0 yes or clean, 1 no or findings, 2 bad usage or input, 3 unknown.`,
		Example: `  paddock list cdktf.out
  paddock explain --from shop/web --to shop/db --port 5432/tcp cdktf.out
  terraform show -json plan.out | paddock diff -`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          cobra.ArbitraryArgs,
		RunE:          needCommand,
	}
	root.SetVersionTemplate("paddock {{.Version}}\n")
	root.SetFlagErrorFunc(explainFlagError)
	for _, command := range commands {
		root.AddCommand(command())
	}
	return root
}

// finishRoot makes cobra's own commands refuse a wrong name as ours do.
func finishRoot(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		switch command.Name() {
		case "completion":
			command.Args, command.RunE = cobra.ArbitraryArgs, needCommand
			command.Example = "  source <(paddock completion bash)\n  paddock completion fish | source"
		case "help":
			command.Args = func(_ *cobra.Command, args []string) error {
				if found, rest, _ := root.Find(args); len(rest) > 0 && found.HasSubCommands() {
					return needCommand(found, rest)
				}
				return nil
			}
		}
	}
}

// needCommand runs in place of a command that only holds others.
func needCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		fmt.Fprint(cmd.ErrOrStderr(), cmd.UsageString())
		return statusBadUse
	}
	var names []string
	for _, command := range cmd.Commands() {
		if !command.Hidden {
			names = append(names, command.Name())
		}
	}
	return fmt.Errorf("%s has no command %q; %s", cmd.CommandPath(), args[0], suggest(args[0], names))
}

// suggest gives "did you mean" for a close candidate, and otherwise names them all.
func suggest(given string, candidates []string) string {
	if closest := diag.DidYouMean(given, candidates); closest != "" {
		return closest
	}
	return "choose from " + strings.Join(candidates, ", ")
}

// warn tells the user something on standard error, whatever the output's format.
func warn(cmd *cobra.Command, warnings ...diag.Diagnostic) {
	for _, warning := range warnings {
		report(cmd.ErrOrStderr(), yellow, "warning", warning.Error())
	}
}

func report(to io.Writer, c colour, label, message string) {
	fmt.Fprintf(to, "%s: %s\n", painterFor(to).paint(c, label), escape.Terminal(message))
}
