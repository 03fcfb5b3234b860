// Package diag is the one form in which Paddock reports a problem: a place, a summary and a fix.
package diag

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Position is a place in a file. Line is zero when only the file is known.
type Position struct {
	File string
	Line int
}

// String gives "file:line", "file", or nothing.
func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}

// ParsePosition is the inverse of Position.String.
func ParsePosition(text string) Position {
	if i := strings.LastIndexByte(text, ':'); i >= 0 {
		if line, err := strconv.Atoi(text[i+1:]); err == nil {
			return Position{File: text[:i], Line: line}
		}
	}
	return Position{File: text}
}

// Diagnostic is one problem. Only Summary is required.
type Diagnostic struct {
	Position Position
	// Subject is the construct or object at fault.
	Subject string
	Summary string
	Fix     string
}

// Error gives "file:line: subject: summary; fix". Characters that a terminal would act on are written
// as Go escapes, but for line breaks and tabs in the summary and the fix.
func (d Diagnostic) Error() string {
	var text strings.Builder
	for _, part := range []string{d.Position.String(), d.Subject} {
		if part != "" {
			text.WriteString(printable(part, "") + ": ")
		}
	}
	text.WriteString(printable(d.Summary, "\n\t"))
	if d.Fix != "" {
		text.WriteString("; " + printable(d.Fix, "\n\t"))
	}
	return text.String()
}

func printable(text, keep string) string {
	var result strings.Builder
	for _, r := range text {
		if (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) && !strings.ContainsRune(keep, r) {
			result.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			result.WriteRune(r)
		}
	}
	return result.String()
}

// List is several problems, reported at once.
type List []Diagnostic

// Error gives one problem to a line.
func (l List) Error() string {
	lines := make([]string, len(l))
	for i, d := range l {
		lines[i] = d.Error()
	}
	return strings.Join(lines, "\n")
}

// Sorted returns the problems in reading order, without repeats.
func (l List) Sorted() List {
	seen := make(map[Diagnostic]bool, len(l))
	var sorted List
	for _, d := range l {
		if !seen[d] {
			seen[d] = true
			sorted = append(sorted, d)
		}
	}
	slices.SortStableFunc(sorted, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Position.File, b.Position.File), cmp.Compare(a.Position.Line, b.Position.Line))
	})
	return sorted
}

// Err returns the sorted list as an error, or nil when it is empty.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	return l.Sorted()
}
