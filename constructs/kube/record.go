package kube

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/paddock-cdk/paddock/internal/record"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

// recordResource is the terraform_data that carries the stack's record into its plans and its state.
func (s *stack) recordResource() map[string]any {
	r := &s.record
	r.Version = record.Version
	// Sorted, so that reordering code plans no change.
	r.Clusters = sortedByContent(r.Clusters)
	r.Namespaces = sortedByContent(r.Namespaces)
	r.ExistingWorkloads = sortedByContent(r.ExistingWorkloads)
	r.IngressClasses = sortedByContent(r.IngressClasses)
	r.LeftSides = sortedByContent(r.LeftSides)
	r.Guardrails = sortedByContent(r.Guardrails)
	s.prepareAgain = s.prepareAgain || tftext.HasToken(toJSON(r))
	return map[string]any{"input": escapeAll(plain(r))}
}

// escapeAll is escape for decoded JSON, whose keys may be the user's too.
func escapeAll(value any) any {
	switch v := value.(type) {
	case string:
		return tftext.Escape(v)
	case []any:
		for i, item := range v {
			v[i] = escapeAll(item)
		}
	case map[string]any:
		escaped := make(map[string]any, len(v))
		for key, item := range v {
			escaped[tftext.EscapeKey(key)] = escapeAll(item)
		}
		return escaped
	}
	return value
}

// sortedByContent also drops repeats.
func sortedByContent[T any](items []T) []T {
	byContent := make(map[string]T, len(items))
	for _, item := range items {
		byContent[toJSON(item)] = item
	}
	keys := sortedKeys(byContent)
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(tftext.Redact(a), tftext.Redact(b)) })
	items = items[:0]
	for _, key := range keys {
		items = append(items, byContent[key])
	}
	return items
}

func toJSON(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // Only types of our own come here, and all of them marshal.
	}
	return string(data)
}

// plain turns a struct into the maps and slices that jsii passes by value.
func plain(value any) (result any) {
	if err := json.Unmarshal([]byte(toJSON(value)), &result); err != nil {
		panic(err)
	}
	return result
}
