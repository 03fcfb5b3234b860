package kube

import (
	"reflect"
	"slices"
)

// referable is a construct that others refer to by its Kubernetes name.
type referable interface {
	declared
	// written gives its resource, or nil when it exists already.
	written() *resource
}

// single is what a construct that writes at most one resource embeds.
type single struct {
	object
	resource *resource
}

func (s *single) written() *resource { return s.resource }

// refer checks that a construct can be named from o's namespace, and adds its resource to needs.
func refer(o *object, what string, target referable, needs *[]*resource) bool {
	if isNil(target) {
		o.errorf("%s is nil", what)
		return false
	}
	if !o.beside(what, target.base()) {
		return false
	}
	// Terraform cannot order resources across stacks.
	if r := target.written(); r != nil && target.base().stack == o.stack {
		*needs = append(*needs, r)
	}
	return true
}

// beside checks that another construct is in the same app, cluster and namespace, where it has one.
func (o *object) beside(what string, other *object) bool {
	switch {
	case other.project != o.project:
		o.errorf("%s %s belongs to another app; declare it here with Existing", what, other.path)
	case other.cluster().Name != o.cluster().Name:
		o.errorf("%s %s is in cluster %q, and this is in %q; declare one here", what, other.path, other.cluster().Name, o.cluster().Name)
	case o.namespace == nil || other.namespace == nil || o.namespace.stray || other.namespace.stray || other.clusterWide():
		return true
	case other.namespace.name != o.namespace.name:
		o.errorf("%s %s is in the namespace %s, and only what is in %s can be used here; declare one in %[4]s",
			what, other.path, other.namespace.name, o.namespace.name)
	default:
		return true
	}
	return false
}

func (o *object) clusterWide() bool {
	switch o.self.(type) {
	case *IngressClass, *ClusterRole:
		return true
	}
	return false
}

// onlyReferTo reports every prop that is set but has no effect with Existing: all but Name and those named.
func (o *object) onlyReferTo(props any, meaningful ...string) {
	set := map[string]bool{}
	for field, value := range reflect.ValueOf(props).Fields() {
		set[field.Name] = !value.IsZero() && !slices.Contains(append(meaningful, "Name", "Existing"), field.Name)
	}
	o.refuseWithExisting(set)
}
