package load

import (
	"fmt"
	"io"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load/document"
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
		l.file(file.Name, file.Data, named)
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
	model, _ := l.assemble() // With one input, there is no cluster to choose.
	return model
}

// maxProblems keeps one mistake, repeated throughout a large file, from filling the screen.
const maxProblems = 50

// loader gathers inputs, and every problem with them.
type loader struct {
	options Options
	decoder document.Decoder
	units   []*unit
	// configurations holds the modules that were found, by folder.
	configurations map[string]*unit

	problems, warnings diag.List
	// empty holds the inputs with nothing in them: an error if there are no others, for a command
	// that fails in a pipe must not pass a check.
	empty diag.List
}

func newLoader(options Options) *loader {
	return &loader{options: options, decoder: document.Decoder{Skip: unread}, configurations: map[string]*unit{}}
}

func (l *loader) finish() (*Model, error) {
	l.evaluateConfigurations()
	for _, u := range l.units {
		for ; u != nil; u = u.before {
			l.problems = append(l.problems, u.problems...)
			l.warnings = append(l.warnings, u.warnings...)
		}
	}
	if l.units == nil {
		l.problems = append(l.problems, l.empty...)
	}
	l.warnings = append(l.warnings, l.empty...)
	if problems := l.problems.Sorted(); len(problems) > maxProblems {
		return nil, append(problems[:maxProblems], diag.Diagnostic{Summary: fmt.Sprintf("and %d more problems", len(problems)-maxProblems)})
	} else if problems != nil {
		return nil, problems
	}
	return l.assemble()
}

func (l *loader) fail(where diag.Position, summary, fix string) {
	l.problems = append(l.problems, diag.Diagnostic{Position: where, Summary: summary, Fix: fix})
}

func (l *loader) warn(where diag.Position, subject, summary, fix string) {
	l.warnings = append(l.warnings, diag.Diagnostic{Position: where, Subject: subject, Summary: summary, Fix: fix})
}
