package render

import (
	"embed"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dop251/goja"
)

//go:embed web/*.js web/*.css web/page.html web/dagre/dagre.min.js web/dagre/LICENSE
var assets embed.FS

func asset(name string) string {
	data, err := assets.ReadFile("web/" + name)
	if err != nil {
		panic(err) // The files are embedded, and the names are ours.
	}
	// A checkout on Windows may have changed the line ends, and the page's hashes depend on them.
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

var moduleSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^import [^;]* from "\./([^"]+)";\n|^export `)
})

// bundle joins dagre, a module and all that it imports into one script. The modules share a block, in which
// two declarations of one name are an error.
func bundle(entry, last string) string {
	var joined strings.Builder
	var seen []string
	var add func(name string)
	add = func(name string) {
		if name == "" || slices.Contains(seen, name) {
			return
		}
		seen = append(seen, name)
		source := asset(name)
		for _, match := range moduleSyntax().FindAllStringSubmatch(source, -1) {
			add(match[1])
		}
		joined.WriteString(moduleSyntax().ReplaceAllString(source, ""))
	}
	add(entry)
	// What follows the code points to files that are not here.
	dagre, _, _ := strings.Cut(asset("dagre/dagre.min.js"), "/*! For license")
	return "/*! dagre and graphlib\n" + asset("dagre/LICENSE") + "*/\n" + dagre + "{\n" + joined.String() + last + "\n}\n"
}

// call runs a function of web/still.js on the picture, and decodes what it gives.
func (p *Picture) call(function string, result any) error {
	// Only the page shows details and rules, and they are most of the text.
	bare := *p
	bare.Rules, bare.Nodes = nil, make([]*item, len(p.Nodes))
	for i, node := range p.Nodes {
		bare.Nodes[i] = new(*node)
		bare.Nodes[i].Details = nil
	}
	input, err := json.Marshal(bare)
	if err != nil {
		return err
	}
	vm := goja.New()
	if err := vm.Set("input", string(input)); err != nil {
		return err
	}
	// Browsers have structuredClone and the interpreter does not. dagre gives it only plain data.
	const clone = "globalThis.structuredClone = (value) => JSON.parse(JSON.stringify(value));"
	output, err := vm.RunString(bundle("still.js", clone+"JSON.stringify("+function+"(JSON.parse(input)));"))
	if err != nil {
		return fmt.Errorf("drawing the picture: %w", err)
	}
	return json.Unmarshal([]byte(output.String()), result)
}

// view is what web/view.js leaves of a picture.
type view struct {
	Groups, Nodes []*item
	Lines         []line
}

type line struct {
	From, To, Label, Change string
	Route, Unknown          bool
}

// within gives the items that a group holds, or that none does.
func within(items []*item, parent string) []*item {
	return slices.DeleteFunc(slices.Clone(items), func(i *item) bool { return i.Parent != parent })
}
