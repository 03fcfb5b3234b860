package reach

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/record"
)

// Subject names the policy in a message. It tells apart those whose names are unknown.
func (p *Policy) Subject() string {
	switch {
	case p.Assumed != "":
		return "Namespace " + p.Namespace
	case p.Object != nil && p.Object.Resource != nil && (p.Name == unknownText || p.Namespace == unknownText):
		return "NetworkPolicy " + p.String() + " (" + p.Object.Resource.Address + ")"
	}
	return "NetworkPolicy " + p.String()
}

// Subject names the rule that wrote the entry, or else its policy.
func (e *Entry) Subject() string {
	if rule, ok := e.Rule(); ok {
		return "PolicyRule " + rule.String()
	}
	return e.Policy.Subject()
}

// Subject names the workload in a message.
func (w *Workload) Subject() string { return w.Kind + " " + readable(w.Namespace) + "/" + w.Name }

// Place gives the Go line and the path of the construct that declared the entry, or else its policy's
// place in the input and no path.
func (e *Entry) Place() (diag.Position, string) { return placeOr(e.Source(), e.Policy.Position) }

// Place is Entry.Place for a workload.
func (w *Workload) Place() (diag.Position, string) {
	if w.Object == nil {
		return placeOr(w.Source, diag.Position{})
	}
	return placeOr(w.Source, w.Object.Position)
}

// PlaceOf is Entry.Place for any object.
func PlaceOf(object *load.Object) (diag.Position, string) {
	return placeOr(object.Source, object.Position)
}

// PlaceOfNamespace is Entry.Place for a namespace. For one that the input does not declare, it is the
// place of the first object in it.
func (e *Engine) PlaceOfNamespace(name string) (diag.Position, string) {
	if object := e.Namespace(name).Object; object != nil {
		return PlaceOf(object)
	}
	for _, object := range e.Cluster.Objects {
		if object.Value.GetNamespace() == name {
			at, _ := PlaceOf(object)
			return at, ""
		}
	}
	return diag.Position{}, ""
}

func placeOr(source record.Source, position diag.Position) (diag.Position, string) {
	if source.At != "" {
		return diag.ParsePosition(source.At), source.Path
	}
	return position, ""
}

// PodSpec gives the spec of the workload's pods, which is empty if the input does not hold it.
func (w *Workload) PodSpec() *corev1.PodSpec {
	if w.Object == nil {
		return &corev1.PodSpec{}
	}
	t, _ := templateOf(w.Object)
	return t.spec
}
