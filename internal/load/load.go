package load

import (
	"io"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// Options holds the choices that the command line's flags make. The zero value works.
type Options struct {
	// Namespace is for manifests that name none (--namespace). Left out, it is "default". Terraform
	// resources that name none are always in "default", where the provider puts them.
	Namespace string
	// Cluster is the cluster that inputs naming none belong to (--cluster). It is needed only when the
	// other inputs name several.
	Cluster string
	// Stdin is read for the path "-". Left out, it is os.Stdin.
	Stdin io.Reader
}

// File is an input in memory. Its format is told from Data; Name appears in positions.
type File struct {
	Name string
	Data []byte
}

// Paths reads files, folders (a cdktf.out among them) and "-".
func Paths(paths []string, options Options) (*Model, error) {
	l := newLoader(options)
	for _, path := range paths {
		l.path(path)
	}
	return l.finish()
}

// Bytes reads files that are in memory. The stacks of one app, given together, see each other's outputs.
func Bytes(files []File, options Options) (*Model, error) {
	l := newLoader(options)
	for _, file := range files {
		l.file(file.Name, file.Data, false)
	}
	return l.finish()
}

// Text reads one input from a string, with no options.
func Text(text string) (*Model, error) {
	return Bytes([]File{{Name: "input", Data: []byte(text)}}, Options{})
}

// Objects makes a model of one cluster from copies of ready objects, whose kind need not be set.
func Objects(objects ...tfblock.Object) *Model {
	l := newLoader(Options{})
	u := l.newUnit("", FormatManifests)
	for _, object := range objects {
		u.ready(object)
	}
	return l.assemble(l.units)
}

// loader gathers inputs, and every problem with them.
type loader struct {
	options  Options
	units    []*unit
	problems diag.List
	warnings diag.List
}

func newLoader(options Options) *loader { return &loader{options: options} }

func (l *loader) finish() (*Model, error) {
	if err := l.problems.Err(); err != nil {
		return nil, err
	}
	return l.assemble(l.units), nil
}
