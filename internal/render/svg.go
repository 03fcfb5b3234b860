package render

import (
	"bufio"
	"encoding/xml"
	"io"
	"maps"
	"slices"
)

// WriteSVG writes the picture as an image that follows the reader's choice of light or dark.
func (p *Picture) WriteSVG(w io.Writer) error {
	var root map[string]any
	if err := p.call("stillDrawing", &root); err != nil {
		return err
	}
	light, dark := palettes()
	css := asset("picture.css")
	out := bufio.NewWriter(w)
	writeShape(out, root, "<style>\n"+light.fill(css)+"@media (prefers-color-scheme: dark) {\n"+dark.fill(css)+"}\n</style>\n")
	return out.Flush()
}

// writeShape writes a Shape of web/types.d.ts, with some markup of our own before its children. The writer
// keeps its first error for Flush.
func writeShape(out *bufio.Writer, shape map[string]any, first string) {
	markup := func(text string) { _, _ = out.WriteString(text) }
	text := func(value any) { _ = xml.EscapeText(out, []byte(value.(string))) }

	name, attributes := shape["tag"].(string), shape["attributes"].(map[string]any)
	markup("<" + name)
	for _, attribute := range slices.Sorted(maps.Keys(attributes)) {
		markup(" " + attribute + `="`)
		text(attributes[attribute])
		markup(`"`)
	}
	markup(">" + first)
	for _, child := range shape["children"].([]any) {
		if inner, ok := child.(map[string]any); ok {
			writeShape(out, inner, "")
		} else {
			text(child)
		}
	}
	if markup("</" + name + ">"); name == "g" || name == "svg" {
		markup("\n")
	}
}
