package reach

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/internal/load"
)

// Namespace is what policies see of a namespace.
type Namespace struct {
	// Name may be tfblock.UnknownText.
	Name string
	// Labels always holds kubernetes.io/metadata.name.
	Labels Labels
	// Object is nil for a namespace that the input only mentions.
	Object *load.Object

	pods []*Pod
}

// NewNamespace makes a namespace that no input holds, for Engine.PodIn.
func NewNamespace(name string, labels map[string]string) *Namespace {
	values := map[string]string{}
	maps.Copy(values, labels)
	values[corev1.LabelMetadataName] = name
	return &Namespace{Name: name, Labels: Labels{Values: values, Partial: name == unknownText}}
}

// Namespace gives the namespace of a name. One that the input does not hold has only its name for a label.
func (e *Engine) Namespace(name string) *Namespace {
	if n := e.namespaces[name]; n != nil {
		return n
	}
	n := NewNamespace(name, nil)
	n.Labels.Partial = n.Labels.Partial || e.namelessNamespace
	return n
}

// Namespaces gives those that the input declares, or puts a workload or a policy in, sorted by name.
func (e *Engine) Namespaces() (namespaces []*Namespace) {
	for _, name := range slices.Sorted(maps.Keys(e.namespaces)) {
		namespaces = append(namespaces, e.namespaces[name])
	}
	return namespaces
}

func (e *Engine) gatherNamespaces() {
	for _, recorded := range e.Cluster.Record.Namespaces {
		labels := map[string]string{}
		if earlier := e.namespaces[recorded.Name]; earlier != nil {
			labels = earlier.Labels.Values
		}
		maps.Copy(labels, recorded.Labels)
		e.namespaces[recorded.Name] = NewNamespace(recorded.Name, labels)
	}
	for _, object := range e.Cluster.Objects {
		value, ok := object.Value.(*corev1.Namespace)
		if !ok {
			continue
		}
		at := place{gaps: object.Gaps}.field("metadata")
		partial := at.field("labels").unknown()
		if at.field("name").text(value.Name) == unknownText || value.Name == "" {
			e.namelessNamespace = e.namelessNamespace || partial || len(value.Labels) > 0
			continue
		}
		n := NewNamespace(value.Name, value.Labels)
		if n.Labels.Partial = partial; object.Doubt != "" && len(value.Labels) > 0 || e.namespaces[n.Name] != nil && e.namespaces[n.Name].Object != nil {
			// If the object does not exist, its namespace comes from elsewhere, with other labels.
			n = NewNamespace(value.Name, nil)
			n.Labels.Partial = true
		}
		n.Object = object
		e.namespaces[n.Name] = n
	}
}

// mention gives the namespace of a name, and keeps it.
func (e *Engine) mention(name string) *Namespace {
	n := e.Namespace(name)
	e.namespaces[name] = n
	return n
}
