// Package tftext keeps users' text as text in Terraform JSON, where every string is a template,
// and recognises CDKTF's tokens without a round trip to Node.
package tftext

import (
	"regexp"
	"strings"
)

var (
	// The last form is a number token that Go has formatted into a string.
	token     = regexp.MustCompile(`[$#&]\{TfToken\[[\w:.-]+\]\}|-1\.888154589\d*e\+289`)
	listToken = regexp.MustCompile(`^#\{TfToken\[[\w:.-]+\]\}$`)
	// Terraform stops reading a template at a carriage return with no line feed, and drops a leading
	// byte order mark.
	misread = regexp.MustCompile(`\r([^\n]|$)|^\x{feff}`)
	opener  = regexp.MustCompile(`[$%]*[\r\x{feff}]|[$%]+(\{|$)`)
	doubler = strings.NewReplacer("${", "$${", "%{", "%%{")
)

// HasToken reports whether any part of text stands for a value that Terraform will supply.
func HasToken(text string) bool {
	return (strings.Contains(text, "{TfToken[") || strings.Contains(text, "e+289")) && token.MatchString(text)
}

// IsListToken reports whether text is the single element by which CDKTF encodes a whole list.
func IsListToken(text string) bool {
	return strings.HasPrefix(text, "#{") && listToken.MatchString(text)
}

// Escape returns the template that evaluates to text, with its tokens left for CDKTF to resolve.
func Escape(text string) string {
	if !strings.ContainsAny(text, "$%\r\ufeff") {
		return text
	}
	if !HasToken(text) && !strings.Contains(text, "$${") && !strings.Contains(text, "%%{") && !misread.MatchString(text) {
		return doubler.Replace(text)
	}
	// Doubling fails here: CDKTF takes a token after "$${" to be inside an expression, and a "$"
	// before a token would escape it. A quoted interpolation is closed before the token starts.
	var escaped strings.Builder
	last := 0
	for _, span := range token.FindAllStringIndex(text, -1) {
		escaped.WriteString(quoteOpeners(text[last:span[0]]))
		escaped.WriteString(text[span[0]:span[1]])
		last = span[1]
	}
	escaped.WriteString(quoteOpeners(text[last:]))
	return escaped.String()
}

func quoteOpeners(literal string) string {
	return opener.ReplaceAllStringFunc(literal, func(match string) string {
		signs := strings.TrimSuffix(match, "{")
		return `${"` + quoter.Replace(signs) + `"}` + match[len(signs):]
	})
}

// EscapeKey is Escape for a map key. It also hides the keys that JavaScript or CDKTF would act on.
func EscapeKey(key string) string {
	switch key {
	case "__proto__", "_children", "_metadata":
		return `${"` + key + `"}`
	}
	return Escape(key)
}

// Redact replaces tokens, whose numbers differ from run to run, for use in a message.
func Redact(text string) string {
	return token.ReplaceAllLiteralString(text, "<token>")
}

// Expression returns a Terraform expression for text, to go within "${...}", where CDKTF writes a
// token bare.
func Expression(text string) string {
	var parts []string
	literal := func(part string) {
		if part != "" {
			// Braces are spelt as escapes because CDKTF counts them.
			parts = append(parts, `"`+quoter.Replace(part)+`"`)
		}
	}
	last := 0
	for _, span := range token.FindAllStringIndex(text, -1) {
		literal(text[last:span[0]])
		parts = append(parts, text[span[0]:span[1]])
		last = span[1]
	}
	literal(text[last:])
	if len(parts) == 1 {
		return parts[0]
	}
	return `join("", [` + strings.Join(parts, ", ") + `])`
}

var quoter = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "{", `\u007b`, "}", `\u007d`)
