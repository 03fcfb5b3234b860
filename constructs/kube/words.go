package kube

import (
	"fmt"
	"strings"
)

// slug joins words into something that may be part of a Kubernetes name.
func slug(words ...string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(strings.Join(words, "-")), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	}), "-")
}

// list joins items for a message, and counts those past the first few.
func list(items []string) string {
	const shown = 6
	if len(items) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
	}
	return strings.Join(items, ", ")
}
