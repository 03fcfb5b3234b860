// Package escape keeps text from an input as text in an output.
package escape

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Terminal writes what is not printable, such as a newline or an escape sequence, as Go would quote it.
func Terminal(text string) string {
	if !strings.ContainsFunc(text, isHidden) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if isHidden(r) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

func isHidden(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == unicode.MaxASCII
	}
	return r == utf8.RuneError || !unicode.IsGraphic(r)
}

// MarkdownCell gives text as a code span that can stand in a table's cell.
func MarkdownCell(text string) string { return strings.ReplaceAll(MarkdownCode(text), "|", `\|`) }

// MarkdownCode gives text as a code span, in which nothing is markup.
func MarkdownCode(text string) string {
	text = Terminal(text)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if text == "" || len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}
