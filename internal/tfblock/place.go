package tfblock

import (
	"reflect"
	"strconv"
)

// Place spells a path through a resource's body as a Gap would. The path holds names, each block's
// followed by its index. It reports false for a place that is no part of the Kubernetes object.
func (t *Type) Place(path []any) (field, attribute string, ok bool) {
	m, at, repeated := t.mapping(), place{}, false
	for _, step := range path {
		switch step := step.(type) {
		case int:
			if repeated {
				at = at.at(strconv.Itoa(step))
			}
		case string:
			if m == nil || m.byName[step] == nil {
				return "", "", false
			}
			f := m.byName[step]
			m, at, repeated = f.nested, at.child(f), f.goType.Kind() == reflect.Slice
		}
	}
	return at.field, at.attribute, true
}
