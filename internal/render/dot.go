package render

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/paddock-cdk/paddock/internal/escape"
)

// WriteDOT writes the picture for Graphviz.
func (p *Picture) WriteDOT(w io.Writer) error {
	var v view
	if err := p.call("stillView", &v); err != nil {
		return err
	}
	colours, _ := palettes()
	out := bufio.NewWriter(w)
	fmt.Fprint(out, `digraph paddock {
  graph [rankdir=LR, fontname=Helvetica, fontsize=12, labeljust=l];
  node [shape=box, fontname=Helvetica, fontsize=11];
  edge [fontname=Helvetica, fontsize=10];
`)
	paint := func(i *item) string {
		l, style := i.look(), "rounded,filled"
		if l.dashed {
			style += ",dashed"
		}
		return fmt.Sprintf("label=%s, style=%q, fillcolor=%q, color=%q", dotText(i.words()...), style, colours[l.fill], colours[l.stroke])
	}
	var contents func(parent, indent string)
	contents = func(parent, indent string) {
		for _, group := range within(v.Groups, parent) {
			fmt.Fprintf(out, "%ssubgraph cluster_%s {\n%[1]s  graph [%[3]s];\n", indent, group.ID, paint(group))
			if len(within(v.Groups, group.ID))+len(within(v.Nodes, group.ID)) == 0 {
				// Graphviz drops a subgraph that holds nothing.
				fmt.Fprintf(out, "%s  %s [shape=point, style=invis];\n", indent, group.ID)
			}
			contents(group.ID, indent+"  ")
			fmt.Fprintf(out, "%s}\n", indent)
		}
		for _, node := range within(v.Nodes, parent) {
			fmt.Fprintf(out, "%s%s [%s];\n", indent, node.ID, paint(node))
		}
	}
	contents("", "  ")
	for _, l := range v.Lines {
		style := "solid"
		if l.look().dashed {
			style = "dashed"
		}
		fmt.Fprintf(out, "  %s -> %s [label=%s, style=%s, color=%q];\n", l.From, l.To, dotText(l.Label), style, colours[l.look().stroke])
	}
	fmt.Fprint(out, "}\n")
	return out.Flush()
}

// dotText quotes lines. Graphviz gives a meaning to backslashes and to HTML entities in any label.
func dotText(lines ...string) string {
	replacer := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	for i, text := range lines {
		lines[i] = replacer.Replace(escape.Terminal(text))
	}
	return `"` + strings.Join(lines, `\n`) + `"`
}
