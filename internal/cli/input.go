package cli

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
)

const inputHelp = `An input is a file, a folder or - for standard input: cdktf.out, Terraform JSON,
the JSON of a plan or a state, or Kubernetes YAML or JSON. Several inputs combine.`

// inputFlags are the flags of every command that reads inputs.
type inputFlags struct {
	namespace, cluster string
}

func addInputFlags(cmd *cobra.Command) *inputFlags {
	in := &inputFlags{}
	cmd.Flags().StringVarP(&in.namespace, "namespace", "n", "", `the namespace of manifests that name none (default "default")`)
	cmd.Flags().StringVar(&in.cluster, "cluster", "", "look at this cluster only, and put inputs that name none in it")
	completeFlag(cmd, "namespace", cobra.NoFileCompletions)
	completeFlag(cmd, "cluster", cobra.NoFileCompletions)
	return in
}

// needInputs is the Args of a command that takes INPUT...
func needInputs(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return usageError(cmd, "no input given; name a file, a folder such as cdktf.out, or - for standard input")
	}
	return nil
}

// spareInputs refuses an --out that is one of the inputs.
func spareInputs(out string, paths []string) error {
	if target, err := os.Stat(out); err == nil {
		for _, path := range paths {
			if input, err := os.Stat(path); err == nil && os.SameFile(target, input) {
				return fmt.Errorf("--out would overwrite the input %s; choose another name", path)
			}
		}
	}
	return nil
}

// load reads inputs and prints their warnings. With --cluster, the model holds that cluster only.
func (in *inputFlags) load(cmd *cobra.Command, paths []string) (*load.Model, error) {
	model, err := in.read(cmd, paths)
	if err != nil {
		return nil, err
	}
	warn(cmd, model.Warnings...)
	return model, in.keepCluster(model)
}

func (in *inputFlags) read(cmd *cobra.Command, paths []string) (*load.Model, error) {
	if in.namespace != "" && len(validation.IsDNS1123Label(in.namespace)) > 0 {
		return nil, fmt.Errorf("--namespace cannot be %q; a namespace's name has at most 63 lower-case letters, digits and '-'", in.namespace)
	}
	return load.Paths(paths, load.Options{Namespace: in.namespace, Cluster: in.cluster, Stdin: cmd.InOrStdin()})
}

// keepCluster drops all clusters but that of --cluster, which one of the models must have.
func (in *inputFlags) keepCluster(models ...*load.Model) error {
	if in.cluster == "" {
		return nil
	}
	var names []string
	for _, model := range models {
		for m := model; m != nil; m = m.Before {
			kept := &load.Cluster{Name: in.cluster}
			for _, cluster := range m.Clusters {
				if names = append(names, cluster.Name); cluster.Name == in.cluster {
					kept = cluster
				}
			}
			m.Clusters = []*load.Cluster{kept}
		}
	}
	if slices.Sort(names); !slices.Contains(names, in.cluster) {
		return fmt.Errorf("the input has no cluster %q; %s", in.cluster, suggest(in.cluster, slices.Compact(names)))
	}
	return nil
}

// enginesOf gives an engine for each of a model's clusters.
func enginesOf(model *load.Model) []*reach.Engine {
	engines := make([]*reach.Engine, len(model.Clusters))
	for i, cluster := range model.Clusters {
		engines[i] = reach.New(cluster)
	}
	return engines
}
