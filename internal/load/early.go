package load

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

type unit struct {
	loader  *loader
	input   *Input
	objects []*Object
}

func (l *loader) newUnit(name string, format Format) *unit {
	u := &unit{loader: l, input: &Input{File: name, Format: format}}
	l.units = append(l.units, u)
	return u
}

func (u *unit) ready(value tfblock.Object) *Object {
	k := kinds[reflect.TypeOf(value).Elem().Name()]
	o := &Object{Value: value.DeepCopyObject().(tfblock.Object), Kind: k.Kind, Input: u.input}
	o.Value.GetObjectKind().SetGroupVersionKind(k.GroupVersionKind)
	if o.NamespaceOmitted = k.namespaced && value.GetNamespace() == ""; o.NamespaceOmitted {
		o.Value.SetNamespace(cmp.Or(u.loader.options.Namespace, "default"))
	}
	u.objects = append(u.objects, o)
	return o
}

func (l *loader) assemble(units []*unit) *Model {
	m := &Model{Clusters: []*Cluster{{}}, Warnings: l.warnings}
	for _, u := range units {
		m.Inputs = append(m.Inputs, u.input)
		m.Clusters[0].Objects = append(m.Clusters[0].Objects, u.objects...)
	}
	return m
}

func (l *loader) path(root string) {
	if root == "-" {
		data, _ := io.ReadAll(cmp.Or[io.Reader](l.options.Stdin, os.Stdin))
		l.file("<stdin>", data, false)
		return
	}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if ext := filepath.Ext(path); err != nil || entry.IsDir() || path != root && ext != ".yaml" && ext != ".yml" && ext != ".json" {
			return err
		}
		data, err := os.ReadFile(path)
		l.file(path, data, path != root)
		return err
	})
	if err != nil {
		l.problems = append(l.problems, diag.Diagnostic{Summary: err.Error()})
	}
}

func (l *loader) file(name string, data []byte, _ bool) {
	u := l.newUnit(name, FormatManifests)
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var node yaml.Node
		var document map[string]any
		err := decoder.Decode(&node)
		if err == io.EOF {
			return
		}
		if err == nil {
			err = node.Decode(&document)
		}
		if err == nil {
			err = u.document(document, "", node.Line)
		}
		if err != nil {
			l.problems = append(l.problems, diag.Diagnostic{Position: diag.Position{File: name}, Summary: err.Error()})
			return
		}
	}
}

func (u *unit) document(document map[string]any, implied string, line int) error {
	name, _ := document["kind"].(string)
	version, _ := document["apiVersion"].(string)
	items, _ := document["items"].([]any)
	for _, item := range items {
		fields, _ := item.(map[string]any)
		if err := u.document(fields, strings.TrimSuffix(name, "List"), line); err != nil {
			return err
		}
	}
	k := findKind(version, cmp.Or(name, implied))
	if k == nil {
		return nil
	}
	value := k.new()
	data, err := json.Marshal(document)
	if err == nil {
		err = json.Unmarshal(data, value)
	}
	u.ready(value).Position = diag.Position{File: u.input.File, Line: line}
	return err
}
