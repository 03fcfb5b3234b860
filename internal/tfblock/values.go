package tfblock

import (
	"fmt"
	"reflect"
	"strconv"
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
