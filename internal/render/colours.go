package render

import (
	"regexp"
	"strings"
)

// palette holds the colours of one scheme by their names in web/colours.css.
type palette map[string]string

func palettes() (light, dark palette) {
	light, dark = palette{}, palette{}
	for _, match := range regexp.MustCompile(`--([\w-]+): light-dark\((#\w+), (#\w+)\)`).FindAllStringSubmatch(asset("colours.css"), -1) {
		light[match[1]], dark[match[1]] = match[2], match[3]
	}
	return light, dark
}

// fill replaces variables, which few programs but browsers understand.
func (p palette) fill(css string) string {
	for name, colour := range p {
		css = strings.ReplaceAll(css, "var(--"+name+")", colour)
	}
	return css
}

// look is how DOT and Mermaid show what web/picture.css does. The colours are names in a palette.
type look struct {
	fill, stroke string
	dashed       bool
}

func (i *item) look() look {
	l := look{fill: "card", stroke: "line"}
	switch i.Kind {
	case kindCluster, kindNamespace:
		return look{fill: i.Kind, stroke: "edge"}
	case kindAddresses:
		l = look{fill: "outside-wash", stroke: "outside"}
	case kindWide:
		l = look{fill: "open-wash", stroke: "open-edge"}
	case kindPods:
		l.dashed = true
	case kindEntry, "folded":
		l = look{fill: "accent-wash", stroke: "accent"}
	}
	switch {
	case i.Change != "":
		return look{string(i.Change) + "-wash", string(i.Change), i.Change == "closed"}
	case i.Unknown:
		return look{"unknown-wash", "unknown", true}
	case i.Open:
		return look{fill: "open-wash", stroke: "open-edge"}
	}
	return l
}

func (l line) look() look {
	switch {
	case l.Change != "":
		return look{stroke: l.Change, dashed: l.Unknown || l.Change == "closed"}
	case l.Unknown:
		return look{stroke: "unknown", dashed: true}
	case l.Route:
		return look{stroke: "accent", dashed: true}
	}
	return look{stroke: "line"}
}

// words gives the lines of an item's label.
func (i *item) words() []string {
	words := []string{i.Name}
	if i.Note != "" {
		words = append(words, i.Note)
	}
	for _, t := range i.Tags {
		words = append(words, t.Text)
	}
	return words
}
