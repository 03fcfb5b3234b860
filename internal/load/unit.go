package load

import (
	"cmp"
	"maps"
	"reflect"

	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load/tfconfig"
	"github.com/paddock-cdk/paddock/internal/record"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// unit is what one input holds, before its objects are sorted into clusters.
type unit struct {
	loader        *loader
	input         *Input
	objects       []*Object
	opaque        []Opaque
	uninterpreted map[Uninterpreted]int

	problems, warnings diag.List

	// providers is keyed by Provider.Key, but holds the untoldProvider under "".
	providers map[string]*Provider
	// expressions tells apart providers whose address is unknown.
	expressions map[*Provider]string

	record     *record.Record
	recordGaps []tfblock.Gap
	sources    map[string]record.Source

	// module is set for a configuration; before and changes for a plan.
	module  *tfconfig.Module
	before  *unit
	changes []Change
}

func (l *loader) detachedUnit(name string, format Format) *unit {
	return &unit{
		loader: l, input: &Input{File: name, Format: format},
		uninterpreted: map[Uninterpreted]int{}, providers: map[string]*Provider{}, expressions: map[*Provider]string{},
	}
}

func (l *loader) newUnit(name string, format Format) *unit {
	u := l.detachedUnit(name, format)
	l.units = append(l.units, u)
	return u
}

func at(file string, line int) diag.Position { return diag.Position{File: file, Line: line} }

func (u *unit) fail(where diag.Position, subject, summary, fix string) {
	u.problems = append(u.problems, diag.Diagnostic{Position: where, Subject: subject, Summary: summary, Fix: fix})
}

func (u *unit) warn(where diag.Position, subject, summary, fix string) {
	u.warnings = append(u.warnings, diag.Diagnostic{Position: where, Subject: subject, Summary: summary, Fix: fix})
}

// ready adds a copy of an object that a caller made.
func (u *unit) ready(value tfblock.Object) {
	name := reflect.TypeOf(value).Elem().Name()
	if kinds[name] == nil {
		u.uninterpreted[Uninterpreted{Name: name}]++
		return
	}
	u.add(value.DeepCopyObject().(tfblock.Object), nil, diag.Position{}, nil)
}

// add gives an object of any version the form that Object promises.
func (u *unit) add(value tfblock.Object, gaps []tfblock.Gap, where diag.Position, resource *Resource) *Object {
	value = upgrade(value, gaps)
	k := kinds[reflect.TypeOf(value).Elem().Name()]
	value.GetObjectKind().SetGroupVersionKind(k.GroupVersionKind)
	o := &Object{Value: value, Kind: k.Kind, Gaps: gaps, Position: where, Input: u.input, Resource: resource}
	if _, unknown := o.GapAt("metadata.name"); unknown {
		value.SetName(tfblock.UnknownText)
	}
	switch _, unknown := o.GapAt("metadata.namespace"); {
	case !k.namespaced:
		value.SetNamespace("")
	case unknown:
		value.SetNamespace(tfblock.UnknownText)
	case value.GetNamespace() != "":
	case resource != nil:
		o.NamespaceOmitted = true
		value.SetNamespace(corev1.NamespaceDefault)
	default:
		o.NamespaceOmitted = true
		value.SetNamespace(cmp.Or(u.loader.options.Namespace, corev1.NamespaceDefault))
	}
	// These annotations repeat the whole object, a Secret's data too.
	maps.DeleteFunc(value.GetAnnotations(), func(key, _ string) bool {
		return key == corev1.LastAppliedConfigAnnotation || key == "kapp.k14s.io/original"
	})
	if secret, ok := value.(*corev1.Secret); ok {
		secret.Data, secret.StringData = nil, nil
	}
	u.objects = append(u.objects, o)
	return o
}
