package render

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"html"
	"io"
	"strings"
)

// WriteHTML writes a page that needs no other file. Its policy lets it load nothing and run only its own script.
func (p *Picture) WriteHTML(w io.Writer) error {
	// Marshal writes < as \u003c, so no text can end the element that holds this.
	data, err := json.Marshal(p)
	if err != nil {
		return err
	}
	script, style := bundle("page.js", ""), asset("colours.css")+asset("picture.css")+asset("page.css")
	policy := "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; style-src " + hashOf(style) + "; script-src " + hashOf(script)
	// One pass, so that no text is taken for a placeholder.
	_, err = strings.NewReplacer(
		"{{.Policy}}", policy, "{{.Title}}", html.EscapeString(p.Title), "{{.Style}}", style, "{{.Picture}}", string(data), "{{.Script}}", script,
	).WriteString(w, asset("page.html"))
	return err
}

func hashOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
