package render

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/paddock-cdk/paddock/internal/escape"
)

// WriteMermaid writes the picture as a Mermaid flowchart. Plain cards and lines keep the reader's theme.
func (p *Picture) WriteMermaid(w io.Writer) error {
	var v view
	if err := p.call("stillView", &v); err != nil {
		return err
	}
	colours, _ := palettes()
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "flowchart LR")
	var contents func(parent, indent string)
	contents = func(parent, indent string) {
		for _, group := range within(v.Groups, parent) {
			fmt.Fprintf(out, "%ssubgraph %s[%s]\n", indent, group.ID, mermaidText(strings.Join(group.words(), " · ")))
			contents(group.ID, indent+"  ")
			fmt.Fprintf(out, "%send\n", indent)
		}
		for _, node := range within(v.Nodes, parent) {
			fmt.Fprintf(out, "%s%s(%s)\n", indent, node.ID, mermaidText(node.words()...))
		}
	}
	contents("", "  ")
	for _, l := range v.Lines {
		stroke := "-->"
		if l.look().dashed {
			stroke = "-.->"
		}
		fmt.Fprintf(out, "  %s %s|%s| %s\n", l.From, stroke, mermaidText(l.Label), l.To)
	}
	for _, node := range v.Nodes {
		var style []string
		l := node.look()
		if l.fill != "card" {
			style = append(style, "fill:"+colours[l.fill], "stroke:"+colours[l.stroke], "color:"+colours["ink"])
		}
		if l.dashed {
			style = append(style, "stroke-dasharray:4 3")
		}
		if len(style) > 0 {
			fmt.Fprintf(out, "  style %s %s\n", node.ID, strings.Join(style, ","))
		}
	}
	for i, l := range v.Lines {
		if stroke := l.look().stroke; stroke != "line" {
			fmt.Fprintf(out, "  linkStyle %d stroke:%s\n", i, colours[stroke])
		}
	}
	return out.Flush()
}

// mermaidText quotes lines. A label may hold HTML, Markdown and directives, so all but harmless characters
// are written by number.
func mermaidText(lines ...string) string {
	// Line breaks, formulas and icons are found even then, unless an invisible word joiner splits their marks.
	split := strings.NewReplacer(`\`, "\\\u2060", "$", "$\u2060", ":fa-", ":\u2060fa-")
	for i, text := range lines {
		text = split.Replace(escape.Terminal(text))
		var safe strings.Builder
		for at, r := range text {
			harmless := r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) || strings.ContainsRune(" .,/-=?+−·", r)
			// After these words, a space would make a list or a statement.
			if r == ' ' && (strings.Trim(text[:at], "0123456789.+- ") == "" || strings.HasSuffix(text[:at], "direction")) {
				harmless = false
			}
			if harmless {
				safe.WriteRune(r)
			} else {
				fmt.Fprintf(&safe, "#%d;", r)
			}
		}
		lines[i] = safe.String()
	}
	return `"` + cmp.Or(strings.Join(lines, "<br>"), " ") + `"`
}
