package kube

import (
	"fmt"
	"regexp"
	"strings"
)

// slug joins words into something that may be part of a Kubernetes name.
func slug(words ...string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(strings.Join(words, "-")), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	}), "-")
}

// A word ends before a capital that follows a small letter or a digit, and an acronym before its last capital.
var wordEnd, acronymEnd = regexp.MustCompile(`([a-z0-9])([A-Z])`), regexp.MustCompile(`([A-Z])([A-Z][a-z])`)

// hyphenate turns "WebToDB" and "web_to_db" into "web-to-db".
func hyphenate(name string) string {
	return slug(acronymEnd.ReplaceAllString(wordEnd.ReplaceAllString(name, "$1-$2"), "$1-$2"))
}

// list joins items for a message, and counts those past the first few.
func list(items []string) string {
	const shown = 6
	if len(items) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
	}
	return strings.Join(items, ", ")
}
