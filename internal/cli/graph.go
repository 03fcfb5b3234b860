package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paddock-cdk/paddock/internal/inventory"
	"github.com/paddock-cdk/paddock/internal/lint"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/render"
)

func init() { register(newGraphCommand) }

const formatHTML = "html"

var pictureWriters = map[string]func(*render.Picture, io.Writer) error{
	formatHTML: (*render.Picture).WriteHTML, "svg": (*render.Picture).WriteSVG,
	"dot": (*render.Picture).WriteDOT, "mermaid": (*render.Picture).WriteMermaid,
}

var formatsByExtension = map[string]string{
	".html": formatHTML, ".htm": formatHTML, ".svg": "svg", ".dot": "dot", ".gv": "dot", ".mmd": "mermaid", ".mermaid": "mermaid", ".json": formatJSON,
}

type graphFlags struct {
	*inputFlags
	format     *string
	out, focus string
	before     []string
}

func newGraphCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "graph INPUT...",
		Short: "Draw the architecture, or list its parts",
		Long: `Draw clusters, namespaces, workloads and the connections between them: as a page to
explore (html, one file that works offline), an image (svg), or text for Graphviz (dot)
or Mermaid. The format json is the inventory: each resource, and what it has to do
with the others.

Given a plan, or --before, a picture colours what opens and what closes.

` + inputHelp,
		Example: `  paddock graph --out map.html cdktf.out
  paddock graph --out shop.svg --focus shop cdktf.out
  paddock graph --out change.html --before old/cdktf.out cdktf.out
  terraform show -json plan.out | paddock graph --format mermaid -
  paddock graph --format json cdktf.out`,
		Args: needInputs,
	}
	f := graphFlags{inputFlags: addInputFlags(cmd)}
	f.format = choiceFlag(cmd, "format", "the output's format, if not that of --out's extension", formatHTML, "svg", "dot", "mermaid", formatJSON)
	cmd.Flags().StringVarP(&f.out, "out", "o", "", "write to this `file`, not to standard output")
	cmd.Flags().StringVar(&f.focus, "focus", "", "show only this `namespace` and its neighbours")
	cmd.Flags().StringArrayVar(&f.before, "before", nil, "colour what changes since this `input`; repeat the flag to combine several")
	completeFlag(cmd, "focus", cobra.NoFileCompletions)

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := f.settle(cmd, paths); err != nil {
			return err
		}
		// Nothing is written until all is drawn, so a failure leaves an older file whole.
		var output bytes.Buffer
		if err := f.write(cmd, paths, &output); err != nil {
			return err
		}
		if f.out == "" {
			_, err := output.WriteTo(cmd.OutOrStdout())
			return err
		}
		err := os.WriteFile(f.out, output.Bytes(), 0o666)
		if problem, ok := errors.AsType[*fs.PathError](err); ok {
			return fmt.Errorf("cannot write %s: %w", f.out, problem.Err)
		}
		return err
	}
	return cmd
}

// settle chooses the format, and refuses flags that do not go together.
func (f *graphFlags) settle(cmd *cobra.Command, paths []string) error {
	if f.out == "-" {
		f.out = ""
	}
	if !cmd.Flags().Changed("format") {
		format, known := formatsByExtension[strings.ToLower(filepath.Ext(f.out))]
		switch {
		case known:
			*f.format = format
		case f.out != "":
			return usageError(cmd, "cannot tell the format of %s; end its name in .html, .svg, .dot, .mmd or .json, or give --format", f.out)
		case isTerminal(cmd.OutOrStdout()):
			return usageError(cmd, "a page is of no use on a terminal; give --out map.html, or --format")
		}
	}
	if *f.format == formatJSON && (f.focus != "" || len(f.before) > 0) {
		return usageError(cmd, "--focus and --before are for pictures, and json is the whole inventory of one state")
	}
	if slices.Contains(paths, "-") && slices.Contains(f.before, "-") {
		return errors.New("standard input can be only one of INPUT and --before; save the other to a file")
	}
	return spareInputs(f.out, slices.Concat(paths, f.before))
}

func (f *graphFlags) write(cmd *cobra.Command, paths []string, w io.Writer) error {
	model, before, err := f.states(cmd, paths)
	if err != nil {
		return err
	}
	warn(cmd, lint.InvalidPolicies(model)...)
	if *f.format == formatJSON {
		return inventory.New(model).WriteJSON(w)
	}
	picture := render.New(titleOf(paths), model, before)
	if f.focus != "" {
		if names, ok := picture.FocusOn(f.focus); len(names) == 0 {
			return fmt.Errorf("the input has no namespace %q, nor any other", f.focus)
		} else if !ok {
			return fmt.Errorf("the input has no namespace %q; %s", f.focus, suggest(f.focus, names))
		}
	}
	return pictureWriters[*f.format](picture, w)
}

// states gives the inputs' model, and that of --before, or else the state from which a plan starts, or nil.
func (f *graphFlags) states(cmd *cobra.Command, paths []string) (model, before *load.Model, err error) {
	if len(f.before) == 0 {
		if model, err = f.load(cmd, paths); err != nil {
			return nil, nil, err
		}
		return model, model.Before, nil
	}
	if before, err = f.read(cmd, f.before); err != nil {
		return nil, nil, err
	}
	if model, err = f.read(cmd, paths); err != nil {
		return nil, nil, err
	}
	warn(cmd, slices.Concat(before.Warnings, model.Warnings).Sorted()...)
	return model, before, f.keepCluster(before, model)
}

// titleOf leaves out folders, since pictures get passed around.
func titleOf(paths []string) string {
	names := make([]string, len(paths))
	for i, path := range paths {
		if names[i] = filepath.Base(path); path == "-" {
			names[i] = "standard input"
		}
	}
	return "Map of " + strings.Join(names, ", ")
}
