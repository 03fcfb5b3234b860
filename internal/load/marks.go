package load

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/paddock-cdk/paddock/internal/load/document"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// mask puts an unknown wherever a tree of marks, such as after_unknown or sensitive_values, holds true.
func mask(value any, marks document.JSON, why string) any {
	switch {
	case marks.IsTrue():
		if why == ReasonSensitive && value == nil {
			return nil
		}
		return tfblock.Unknown{Reason: why}
	case marks.IsArray():
		items, _ := value.([]any)
		i := 0
		for mark := range marks.Elements() {
			if i < len(items) {
				items[i] = mask(items[i], mark, why)
			}
			i++
		}
	default:
		if entries, ok := value.(map[string]any); ok {
			for name, mark := range marks.Members() {
				// An unknown attribute is missing from the values.
				if masked := mask(entries[name], mark, why); masked != nil {
					entries[name] = masked
				}
			}
		}
	}
	return value
}

// maskKept hides in a resource's old values those that a plan keeps and newly marks as sensitive.
func maskKept(before any, after, marks document.JSON) any {
	if marks.IsTrue() {
		if before != nil && reflect.DeepEqual(before, after.Value()) {
			return tfblock.Unknown{Reason: ReasonSensitive}
		}
		return before
	}
	switch before := before.(type) {
	case []any:
		items := slices.Collect(after.Elements())
		for i, mark := range slices.Collect(marks.Elements()) {
			if i < min(len(before), len(items)) {
				before[i] = maskKept(before[i], items[i], mark)
			}
		}
	case map[string]any:
		for name, mark := range marks.Members() {
			if member, ok := before[name]; ok {
				before[name] = maskKept(member, after.Get(name), mark)
			}
		}
	}
	return before
}

// maskPath does as mask for one of a raw state's sensitive_attributes.
func maskPath(value any, steps []document.JSON) any {
	if value == nil {
		return nil
	}
	if len(steps) == 0 {
		return tfblock.Unknown{Reason: ReasonSensitive}
	}
	key := steps[0].Get("value")
	if key.IsObject() {
		key = key.Get("value")
	}
	switch value := value.(type) {
	case map[string]any:
		if member, ok := value[key.Text()]; ok {
			value[key.Text()] = maskPath(member, steps[1:])
		}
	case []any:
		if i, err := strconv.Atoi(key.Text()); err == nil && i >= 0 && i < len(value) {
			value[i] = maskPath(value[i], steps[1:])
		}
	}
	return value
}

// bodyOf gives a resource's values as a map, whatever has been masked.
func bodyOf(value any) map[string]any {
	if unknown, ok := value.(tfblock.Unknown); ok {
		return map[string]any{"metadata": unknown, "spec": unknown, "manifest": unknown, "input": unknown}
	}
	body, _ := value.(map[string]any)
	return body
}
