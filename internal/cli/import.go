package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/paddock-cdk/paddock/internal/importer"
)

func init() { register(newImportCommand) }

func newImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import INPUT...",
		Short: "Write Go that takes over existing namespaces and policies",
		Long: `Import writes a Go file that declares the input's namespaces, ingress classes and
network policies, with one PolicyRule for each connection, and takes over the live
objects. It writes nothing unless the result allows exactly what the input allows.
Give it all the policies of each namespace, or else use --keep.

` + inputHelp,
		Example: `  kubectl get namespace shop -o yaml > namespace.yaml
  kubectl get networkpolicies,deployments -n shop -o yaml > shop.yaml
  paddock import namespace.yaml shop.yaml --out main.go
  terraform show -json | paddock import - --keep --package network`,
		Args: needInputs,
	}
	in, flags := addInputFlags(cmd), cmd.Flags()
	var options importer.Options
	out := flags.StringP("out", "o", "", "write to this `file`, not to standard output")
	force := flags.Bool("force", false, "let --out replace a file that exists")
	flags.BoolVar(&options.Keep, "keep", false, "leave each policy whole, under its own name")
	flags.StringVar(&options.Package, "package", "main", "the Go package; any but main gets a function Declare to call from your app")
	completeFlag(cmd, "package", cobra.NoFileCompletions)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if flags.Changed("out") && *out == "" {
			return usageError(cmd, "--out is empty; name a file, or leave it out")
		}
		if *force && *out == "" {
			return usageError(cmd, "--force needs --out")
		}
		if err := spareInputs(*out, args); err != nil {
			return err
		}
		model, err := in.load(cmd, args)
		if err != nil {
			return err
		}
		result, err := importer.Import(model, options)
		if err != nil {
			return err
		}
		if *out == "" || *out == "-" {
			_, err = cmd.OutOrStdout().Write(result.Code)
		} else {
			err = saveImport(*out, result.Code, *force)
		}
		if err != nil {
			return err
		}
		warn(cmd, result.Warnings...)
		fmt.Fprintln(cmd.ErrOrStderr(), result.Summary())
		return nil
	}
	return cmd
}

// saveImport writes the whole file or none of it.
func saveImport(path string, code []byte, force bool) error {
	info, err := os.Stat(path)
	switch {
	case err == nil && !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a file; give --out a name such as main.go", path)
	case err == nil && force:
		err = replaceImport(path, code, info.Mode().Perm())
	default:
		err = createImport(path, code, 0o666)
	}
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists; name another file, or pass --force to replace it", path)
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, cause.Err)
	}
	return err
}

func createImport(path string, code []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(code)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

func replaceImport(path string, code []byte, mode fs.FileMode) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	draft := fmt.Sprintf("%s.%d.tmp", target, os.Getpid())
	if err := createImport(draft, code, mode); err != nil {
		return err
	}
	if err := os.Rename(draft, target); err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	return nil
}
