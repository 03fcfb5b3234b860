package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/guardrail"
	"github.com/paddock-cdk/paddock/internal/lint"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/load/document"
)

func init() { register(newCheckCommand) }

const formatSARIF = "sarif"

func newCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [--guardrails FILE] INPUT...",
		Short: "Find mistakes in network policies, and enforce guardrails",
		Long: `Find the mistakes that people make in network policies, and hold the input to
guardrails: those that its stacks declare, and those of --guardrails.

Each finding has an id that survives unrelated edits. Silence it, or a whole check,
with --ignore, with --ignore-file, or with the annotation
` + lint.IgnoreAnnotation + ` on the object or on its namespace.

` + inputHelp + `

Exit status: 0 clean, 1 findings, 2 bad usage or input, 3 a guardrail is unknown.`,
		Example: `  paddock check cdktf.out
  terraform show -json plan.out | paddock check --guardrails guardrails.yaml -
  paddock check --format sarif --ignore open-workload manifests/ > paddock.sarif`,
		Args: needInputs,
	}
	in := addInputFlags(cmd)
	format := choiceFlag(cmd, "format", "the output's format", formatText, formatJSON, formatSARIF)
	failOn := choiceFlag(cmd, "fail-on", "the least severity that gives exit status 1", lint.Warning.String(), lint.Error.String(), lint.Note.String())
	guardrails := cmd.Flags().StringArray("guardrails", nil, "a YAML `file` of traffic that nothing may allow; repeatable")
	ignore := cmd.Flags().StringSlice("ignore", nil, "silence the finding with this `id`, or a whole check; repeatable")
	ignoreFiles := cmd.Flags().StringArray("ignore-file", nil, "a `file` of ids and checks to silence, one to a line; repeatable")
	var names []string
	for _, check := range lint.Checks {
		names = append(names, cobra.CompletionWithDesc(check.Name, check.Summary))
	}
	completeFlag(cmd, "ignore", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		options, err := readCheckOptions(*guardrails, *ignore, *ignoreFiles)
		if err != nil {
			return err
		}
		model, err := in.load(cmd, paths)
		if err != nil {
			return err
		}
		warn(cmd, misspeltClusters(options.Guardrails, model)...)
		report := lint.Run(model, options)
		switch out := cmd.OutOrStdout(); *format {
		case formatJSON:
			err = report.WriteJSON(out)
		case formatSARIF:
			err = report.WriteSARIF(out, version(), model.Warnings)
		default:
			err = writeFindings(out, report, len(model.Clusters) > 1)
		}
		switch {
		case err != nil:
			return err
		case report.Fails(map[string]lint.Severity{"note": lint.Note, "warning": lint.Warning, "error": lint.Error}[*failOn]):
			return statusNo
		case report.Undecided():
			return statusUnknown
		}
		return nil
	}
	return cmd
}

func readCheckOptions(guardrailFiles, ignore, ignoreFiles []string) (options lint.Options, err error) {
	for _, path := range guardrailFiles {
		text, err := readOptionFile("--guardrails", path)
		if err != nil {
			return options, err
		}
		more, err := guardrail.Parse(path, text)
		if err != nil {
			return options, err
		}
		options.Guardrails = append(options.Guardrails, more...)
	}
	for _, entry := range ignore {
		if err := options.Ignore.Add(entry); err != nil {
			return options, fmt.Errorf("--ignore: %w", err)
		}
	}
	for _, path := range ignoreFiles {
		text, err := readOptionFile("--ignore-file", path)
		if err == nil {
			err = options.Ignore.AddFile(path, text)
		}
		if err != nil {
			return options, err
		}
	}
	return options, guardrail.Repeats(options.Guardrails).Err()
}

// maxOptionFile is the size of the largest file of guardrails or of ids.
const maxOptionFile = 4 << 20

func readOptionFile(flag, path string) (string, error) {
	var data []byte
	file, err := os.Open(path)
	if err == nil {
		defer func() { _ = file.Close() }()
		data, err = io.ReadAll(io.LimitReader(file, maxOptionFile+1))
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	text, isText := document.Text(data)
	switch {
	case err != nil:
		return "", fmt.Errorf("%s: %q cannot be read: %w; give the path of a file", flag, path, err)
	case len(data) > maxOptionFile:
		return "", fmt.Errorf("%s: %s is larger than %d MiB; split it", flag, path, maxOptionFile>>20)
	case !isText:
		return "", fmt.Errorf("%s: %s is not text; save it as UTF-8", flag, path)
	}
	return string(text), nil
}

// misspeltClusters finds guardrails that do not apply only because of a slip in their cluster's name.
func misspeltClusters(guardrails []guardrail.Guardrail, model *load.Model) (warnings diag.List) {
	var names []string
	for _, cluster := range model.Clusters {
		if cluster.Name != "" {
			names = append(names, cluster.Name)
		}
	}
	for _, g := range guardrails {
		if hint := diag.DidYouMean(g.Cluster, names); g.Cluster != "" && hint != "" && !slices.Contains(names, g.Cluster) {
			warnings = append(warnings, diag.Diagnostic{
				Position: g.Position, Subject: "guardrail " + g.Name, Summary: fmt.Sprintf("the input has no cluster %q", g.Cluster), Fix: hint,
			})
		}
	}
	return warnings
}
