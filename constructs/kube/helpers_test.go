package kube_test

// These tests run CDKTF in one Node process, which serves one call at a time: none may call t.Parallel.

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/aws/jsii-runtime-go"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/internal/record"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

func TestMain(m *testing.M) {
	defer jsii.Close()
	m.Run()
}

// output is what a synth wrote.
type output struct {
	t   testing.TB
	dir string
}

// appIn gives an app that writes to dir.
func appIn(dir string) cdktf.App { return cdktf.NewApp(&cdktf.AppConfig{Outdir: &dir}) }

// synthesize builds an app that must be valid.
func synthesize(t testing.TB, build func(app cdktf.App)) output {
	t.Helper()
	out := output{t, t.TempDir()}
	app := appIn(out.dir)
	build(app)
	if err := kube.Synth(app); err != nil {
		t.Fatalf("synth failed:\n%v", err)
	}
	return out
}

// problems builds an app and gives the lines of kube.Synth's error. A synth that fails may write nothing.
func problems(t testing.TB, build func(app cdktf.App)) []string {
	t.Helper()
	out := output{t, t.TempDir()}
	app := appIn(out.dir)
	build(app)
	err := kube.Synth(app)
	if err == nil {
		return nil
	}
	if written := out.files(); len(written) > 0 {
		t.Errorf("a failed synth wrote %v", slices.Sorted(maps.Keys(written)))
	}
	return strings.Split(err.Error(), "\n")
}

// expectProblems pins every message of a faulty app. A call of want goes on the line before the call at
// fault, and gives its messages without the leading "file:line: ", which is checked too.
func expectProblems(t testing.TB, build func(app cdktf.App, want func(messages ...string))) {
	t.Helper()
	var wanted []string
	got := problems(t, func(app cdktf.App) {
		build(app, func(messages ...string) {
			at := lineAfterCall()
			for _, message := range messages {
				wanted = append(wanted, at+": "+message)
			}
		})
	})
	expectEqual(t, "problems", wanted, got)
}

// nextLine gives "file:line" for the statement after its call, for messages that name a second place.
func nextLine() string { return lineAfterCall() }

// lineAfterCall gives the place of the first line after its caller's call, which may span several.
func lineAfterCall() string {
	_, file, line, _ := runtime.Caller(2)
	source, err := os.ReadFile(filepath.Base(file))
	if err != nil {
		panic(err)
	}
	lines := strings.Split(string(source), "\n")
	for strings.ContainsAny(lines[line-1][len(lines[line-1])-1:], "(,+") {
		line++
	}
	return fmt.Sprintf("%s:%d", filepath.Base(file), line+1)
}

// expectEqual fails the test unless got is want. Nil and empty are the same.
func expectEqual[T any](t testing.TB, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// files gives the content of every file that was written, by its path within the output.
func (o output) files() map[string]string {
	o.t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(o.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(o.dir, name))
		files[name] = string(content)
		return err
	})
	if err != nil {
		o.t.Fatal(err)
	}
	return files
}

// raw gives a stack's cdk.tf.json.
func (o output) raw(stack string) string {
	o.t.Helper()
	content, err := os.ReadFile(filepath.Join(o.dir, "stacks", stack, "cdk.tf.json"))
	if err != nil {
		o.t.Fatal(err)
	}
	return string(content)
}

// at gives the value at a path of keys in a stack's JSON, or nil.
func (o output) at(stack string, keys ...string) (value any) {
	o.t.Helper()
	if err := json.Unmarshal([]byte(o.raw(stack)), &value); err != nil {
		o.t.Fatal(err)
	}
	for _, key := range keys {
		parent, _ := value.(map[string]any)
		value = parent[key]
	}
	return value
}

// block gives the body of the resource at an address, such as "kubernetes_namespace_v1.shop".
func (o output) block(stack, address string) map[string]any {
	o.t.Helper()
	resourceType, name, _ := strings.Cut(address, ".")
	body, ok := o.at(stack, "resource", resourceType, name).(map[string]any)
	if !ok {
		o.t.Fatalf("the stack %s has no %s; it has %v", stack, address, o.addresses(stack))
	}
	return body
}

// addresses lists a stack's Kubernetes resources in order.
func (o output) addresses(stack string) (addresses []string) {
	o.t.Helper()
	resources, _ := o.at(stack, "resource").(map[string]any)
	for resourceType, bodies := range resources {
		for name := range bodies.(map[string]any) {
			if strings.HasPrefix(resourceType, "kubernetes_") {
				addresses = append(addresses, resourceType+"."+name)
			}
		}
	}
	slices.Sort(addresses)
	return addresses
}

// record gives what a stack has recorded for the command line.
func (o output) record(stack string) (r record.Record) {
	o.t.Helper()
	data, err := json.Marshal(o.block(stack, "terraform_data."+record.RecordName)["input"])
	if err == nil {
		err = json.Unmarshal(data, &r)
	}
	if err != nil {
		o.t.Fatal(err)
	}
	return r
}

// objects gives the objects of one type, by "namespace/name" or "name", from the named stacks or else
// from all. Strings are still Terraform templates: "$${HOME}", "${var.image}".
func objects[T any](o output, stacks ...string) map[string]*T {
	o.t.Helper()
	all, err := readObjects(o.dir, tfblock.TypeOf(any(new(T)).(tfblock.Object)), stacks)
	if err != nil {
		o.t.Fatal(err)
	}
	found := map[string]*T{}
	for _, each := range all {
		if found[objectName(each)] != nil {
			o.t.Fatalf("several stacks hold %s; name one", objectName(each))
		}
		found[objectName(each)] = any(each).(*T)
	}
	return found
}

// object gives one object that must exist, as in object[corev1.Service](out, "shop/web").
func object[T any](o output, name string, stacks ...string) *T {
	o.t.Helper()
	all := objects[T](o, stacks...)
	if all[name] == nil {
		o.t.Fatalf("there is no %s %s; there are %v", reflect.TypeFor[T]().Name(), name, slices.Sorted(maps.Keys(all)))
	}
	return all[name]
}

func objectName(o tfblock.Object) string {
	return path.Join(o.GetNamespace(), o.GetName()+o.GetGenerateName())
}

// readObjects decodes the resources of one type, or with nil of all, in order of stack and address.
func readObjects(dir string, only *tfblock.Type, stacks []string) (found []tfblock.Object, err error) {
	files, err := filepath.Glob(filepath.Join(dir, "stacks", "*", "cdk.tf.json"))
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if stacks != nil && !slices.Contains(stacks, filepath.Base(filepath.Dir(file))) {
			continue
		}
		var config struct {
			Resource map[string]map[string]map[string]any
		}
		content, err := os.ReadFile(file)
		if err == nil {
			err = json.Unmarshal(content, &config)
		}
		if err != nil {
			return nil, err
		}
		for _, typeName := range slices.Sorted(maps.Keys(config.Resource)) {
			resourceType, ok := tfblock.Lookup(typeName)
			if !ok || only != nil && resourceType != only {
				continue
			}
			for _, name := range slices.Sorted(maps.Keys(config.Resource[typeName])) {
				decoded, err := resourceType.Decode(config.Resource[typeName][name])
				if err != nil {
					return nil, fmt.Errorf("%s.%s: %w", typeName, name, err)
				}
				found = append(found, decoded.Object)
			}
		}
	}
	return found, nil
}
