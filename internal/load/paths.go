package load

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load/document"
)

const stdinName = "<stdin>"

// path reads one argument.
func (l *loader) path(path string) {
	if path == "-" {
		if data, ok := l.readAll(stdinName, cmp.Or[io.Reader](l.options.Stdin, os.Stdin), 0); ok {
			l.file(stdinName, data, named)
		}
		return
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		l.unreadable(path, err)
	case path == os.DevNull:
		l.newUnit(path, FormatManifests) // The way to say "nothing", as in a diff against a first version.
	case !info.IsDir():
		l.diskFile(path, named)
	default:
		units, problems := len(l.units), len(l.problems)
		w := walk{loader: l, visited: map[string]bool{}}
		w.folder(path, true)
		if len(l.units) == units {
			// Beside a configuration or manifests, a state would bring back what they no longer hold.
			for _, state := range w.states {
				l.diskFile(state, found)
			}
		}
		w.report(path, len(l.units) > units || len(l.problems) > problems)
	}
}

func (l *loader) diskFile(path string, how origin) {
	if data, ok := l.read(path); ok {
		l.file(path, data, how)
	}
}

func (l *loader) read(path string) ([]byte, bool) {
	file, err := os.Open(path)
	if err != nil {
		l.unreadable(path, err)
		return nil, false
	}
	defer func() { _ = file.Close() }()
	var size int64
	if info, err := file.Stat(); err == nil {
		size = info.Size()
	}
	return l.readAll(path, file, size)
}

func (l *loader) readAll(name string, reader io.Reader, size int64) ([]byte, bool) {
	if size > document.MaxBytes {
		l.tooLarge(name)
		return nil, false
	}
	data, err := io.ReadAll(io.LimitReader(reader, document.MaxBytes+1))
	if err != nil {
		l.unreadable(name, err)
	}
	return data, err == nil
}

func (l *loader) tooLarge(name string) {
	l.fail(at(name, 0), fmt.Sprintf("the input is larger than %d MiB", document.MaxBytes>>20), "split it, or leave out the kinds that Paddock does not read")
}

func (l *loader) unreadable(path string, err error) {
	var pathError *fs.PathError
	if errors.As(err, &pathError) {
		err = pathError.Err
	}
	fix := ""
	if errors.Is(err, fs.ErrNotExist) {
		entries, _ := os.ReadDir(filepath.Dir(path))
		names := make([]string, len(entries))
		for i, entry := range entries {
			names[i] = entry.Name()
		}
		if fix = diag.DidYouMean(filepath.Base(path), names); fix == "" && filepath.Base(path) == "cdktf.out" {
			fix = "run cdktf synth first"
		}
	}
	l.fail(at(path, 0), err.Error(), fix)
}

// walk is the reading of one folder and all below it.
type walk struct {
	*loader
	visited map[string]bool
	states  []string
	// unread holds what would have to be rendered first.
	unread diag.List
}

func (w *walk) folder(dir string, top bool) {
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		if w.visited[target] {
			return
		}
		w.visited[target] = true
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		w.unreadable(dir, err)
		return
	}
	has := func(names ...string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return slices.Contains(names, entry.Name()) })
	}
	switch {
	case has("manifest.json") && w.stacks(dir):
		return
	case has("Chart.yaml"):
		w.unread = append(w.unread, diag.Diagnostic{Position: at(dir, 0), Summary: "a Helm chart cannot be read until it is rendered", Fix: helmFix})
		return
	case has("kustomization.yaml", "kustomization.yml", "Kustomization"):
		w.warn(at(dir, 0), "", "the files are read as they stand, without their kustomization", kustomizeFix)
	}
	hcl := false
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(dir, name)
		// Hidden folders hold copies: .terraform has modules and state, .git and ..data have anything.
		if strings.HasPrefix(name, ".") || name == "node_modules" {
			continue
		}
		mode := entry.Type()
		if info, err := os.Stat(path); err == nil {
			mode = info.Mode()
		} else {
			mode &^= fs.ModeSymlink // Reading a broken link says what is wrong with it.
		}
		switch extension := strings.ToLower(filepath.Ext(name)); {
		case mode.IsDir():
			w.folder(path, false)
		case !mode.IsRegular(), strings.HasSuffix(name, ".tfvars.json"):
		case extension == ".yaml", extension == ".yml", extension == ".json":
			w.diskFile(path, found)
		case extension == ".tfstate" && top:
			w.states = append(w.states, path)
		case isHCL(name) && !hcl:
			hcl = true
			w.unread = append(w.unread, hclProblem(path))
		}
	}
	w.variableFiles(dir)
}

// report makes errors of what was not read when nothing else was, and warnings otherwise.
func (w *walk) report(dir string, readSomething bool) {
	switch {
	case readSomething:
		w.warnings = append(w.warnings, w.unread...)
	case w.unread != nil:
		w.problems = append(w.problems, w.unread...)
	default:
		w.fail(at(dir, 0), "the folder holds no Kubernetes manifests and no Terraform JSON", "Paddock looks for .yaml, .yml, .json and .tfstate files")
	}
}

// stacks reads a cdktf.out, whose folder of stacks keeps those that the app no longer has. It
// reports false for any other manifest.json.
func (w *walk) stacks(dir string) bool {
	data, ok := w.read(filepath.Join(dir, "manifest.json"))
	if !ok {
		return true
	}
	text, _ := document.Text(data)
	roots, err := document.ParseJSON(text)
	if err != nil || len(roots) != 1 || !roots[0].Get("stacks").IsObject() || !roots[0].Get("version").Exists() {
		return false
	}
	stacks := roots[0].Get("stacks").Fields()
	for _, name := range slices.Sorted(maps.Keys(stacks)) {
		path := strings.ReplaceAll(stacks[name].Get("synthesizedStackPath").Text(), `\`, "/")
		if !filepath.IsLocal(path) {
			w.fail(at(filepath.Join(dir, "manifest.json"), stacks[name].Line()), fmt.Sprintf("the stack %q lies outside the folder", name), "run cdktf synth again")
			continue
		}
		path = filepath.Join(dir, path)
		w.diskFile(path, found)
		w.variableFiles(filepath.Dir(path))
	}
	return true
}

// variableFiles reads those that Terraform would read unasked, in its order.
func (w *walk) variableFiles(dir string) {
	u := w.configurations[dir]
	if u == nil {
		return
	}
	entries, _ := os.ReadDir(dir)
	var first, later []string
	for _, entry := range entries {
		if name := strings.TrimSuffix(entry.Name(), ".json"); name == "terraform.tfvars" {
			first = append(first, entry.Name())
		} else if strings.HasSuffix(name, ".auto.tfvars") {
			later = append(later, entry.Name())
		}
	}
	for _, name := range slices.Concat(first, later) {
		path := filepath.Join(dir, name)
		if data, ok := w.read(path); ok {
			text, _ := document.Text(data)
			u.module.Assign(path, text)
		}
	}
}
