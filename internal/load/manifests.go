package load

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load/document"
)

// manifests reads the Kubernetes documents of one file.
type manifests struct {
	*unit
	// recognized says that some document was Kubernetes', be it only an empty list, and unrecognized
	// that some document was not.
	recognized, unrecognized bool
	// unparsed says that the file has a syntax error.
	unparsed bool
}

func (l *loader) newManifests(name string) *manifests {
	return &manifests{unit: l.detachedUnit(name, FormatManifests)}
}

// implied is what a list such as a PodList says of items that have no kind of their own.
type implied struct{ apiVersion, kind string }

func listOf(apiVersion, kind string) (implied, bool) {
	item, ok := strings.CutSuffix(kind, "List")
	if item == "" {
		return implied{}, ok
	}
	return implied{apiVersion, item}, ok
}

// jsonDocument makes nodes of one item of a list at a time.
func (r *manifests) jsonDocument(value document.JSON, outer implied) {
	items := value
	if !value.IsArray() {
		fields := value.Fields()
		inner, isList := listOf(fields["apiVersion"].Text(), fields["kind"].Text())
		if items = fields["items"]; !isList || !items.IsArray() {
			r.document(value.Node(), outer)
			return
		}
		outer, r.recognized = inner, true
	}
	for item := range items.Elements() {
		r.jsonDocument(item, outer)
	}
}

func (r *manifests) document(node *yaml.Node, outer implied) {
	if node.Kind == yaml.SequenceNode {
		for _, item := range node.Content {
			r.document(document.Resolve(item), outer)
		}
		return
	}
	if document.IsNull(node) || r.joined(node) {
		return
	}
	apiVersion := cmp.Or(document.Scalar(node, "apiVersion"), outer.apiVersion)
	kind := cmp.Or(document.Scalar(node, "kind"), outer.kind)
	inner, isList := listOf(apiVersion, kind)
	where := at(r.input.File, node.Line)
	switch items := document.Child(node, "items"); {
	case isList && items != nil:
		r.recognized = true
		r.document(items, inner)
	case kind == "" && document.Child(node, "metadata") != nil && (apiVersion != "" || document.Child(node, "spec") != nil):
		r.fail(where, "", "the object has no kind", `add "kind:" beside "metadata:"`)
	case kind == "" || apiVersion == "" && document.Child(node, "metadata") == nil:
		r.unrecognized = true
	case groupOf(apiVersion) == "kustomize.config.k8s.io":
		r.unrecognized = true
	default:
		r.recognized = true
		r.manifest(node, apiVersion, kind, where, nil)
	}
}

// joined objects to two documents with no "---" between them, of which only the last would count.
func (r *manifests) joined(node *yaml.Node) bool {
	seen := false
	for pair := range slices.Chunk(document.Pairs(node), 2) {
		if pair[0].Value == "kind" {
			if seen {
				r.fail(at(r.input.File, pair[0].Line), "", "the document has a second kind", `put a line "---" between objects`)
				return true
			}
			seen = true
		}
	}
	return false
}

// finish hands the unit to the loader, or says why the file is of no use.
func (r *manifests) finish(text []byte, how origin) {
	l, name := r.loader, r.input.File
	if r.problems != nil || !r.recognized && how == named {
		if better, ok := r.whatItIs(text); ok {
			r.problems = diag.List{better}
		}
	}
	switch {
	case r.recognized || r.problems != nil:
		l.units = append(l.units, r.unit)
	case how == found:
	case !r.unrecognized:
		l.empty = append(l.empty, diag.Diagnostic{Position: at(name, 0), Summary: "the input is empty", Fix: "check the command that wrote it"})
	case bytes.Contains(text, []byte("kustomize.config.k8s.io")) || strings.Contains(strings.ToLower(name), "kustomization"):
		l.fail(at(name, 1), "a kustomization cannot be read until it is built", kustomizeFix)
	default:
		l.fail(at(name, 1), "this is not Kubernetes manifests, Terraform JSON, a plan or a state",
			"a manifest has apiVersion and kind; for kubectl get, add -o yaml")
	}
}
