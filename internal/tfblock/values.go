package tfblock

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// These read a value alike whether it came from Encode or from JSON.

func asMap(raw any) (map[string]any, bool) {
	switch value := raw.(type) {
	case map[string]any:
		return value, true
	case Block:
		return value, true
	case map[string]string:
		entries := make(map[string]any, len(value))
		for key, text := range value {
			entries[key] = text
		}
		return entries, true
	}
	return nil, false
}

func asList(raw any) ([]any, bool) {
	switch value := raw.(type) {
	case []any:
		return value, true
	case []Block:
		items := make([]any, len(value))
		for i, block := range value {
			items[i] = block
		}
		return items, true
	}
	return nil, false
}

func asText(raw any) string {
	switch value := raw.(type) {
	case nil:
		return ""
	case string:
		return value
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return fmt.Sprint(raw)
}

// allocate gives the value behind a pointer, which it makes; any other value it gives as it is.
func allocate(v reflect.Value) reflect.Value {
	if v.Kind() != reflect.Pointer {
		return v
	}
	v.Set(reflect.New(v.Type().Elem()))
	return v.Elem()
}

// isBlank reports whether a value holds nothing but nulls and empty values, as an empty block does.
func isBlank(raw any) bool {
	if entries, ok := asMap(raw); ok {
		for _, value := range entries {
			if !isBlank(value) {
				return false
			}
		}
		return true
	}
	if items, ok := asList(raw); ok {
		return len(items) == 0
	}
	return raw == nil || raw == ""
}

// ParseQuantity is resource.ParseQuantity without the exponents that would take it hours.
func ParseQuantity(text string) (resource.Quantity, error) {
	if i := strings.IndexAny(text, "eE"); len(text) > 100 || i >= 0 && len(text)-i > len("e-100") {
		return resource.Quantity{}, resource.ErrFormatWrong
	}
	return resource.ParseQuantity(text)
}
