package kube

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/tfblock"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

// resource is one Terraform resource that a construct wrote.
type resource struct {
	owner   *object
	object  tfblock.Object
	binding cdktf.TerraformResource
	kind    string
	// importID is "namespace/name", or the name alone for a cluster-wide object.
	importID      string
	resourceType  string
	logicalID     string
	needs         []*resource
	provider      cdktf.TerraformProvider
	ignoreChanges []string
	// ofRules marks a policy whose source is found through its rules.
	ofRules bool
	// handedOut is set once the user has the binding, and may have changed it.
	handedOut bool
}

func (r *resource) address() string { return r.resourceType + "." + r.logicalID }

// after has the resource applied after others.
func (r *resource) after(others []*resource) {
	for _, other := range others {
		if !slices.Contains(r.needs, other) {
			r.needs = append(r.needs, other)
		}
	}
}

// draft is a Kubernetes object on its way to a binding.
type draft struct {
	object tfblock.Object
	// id is the binding's construct id; "Resource" when left out.
	id string
	// in is the place of the binding, when that is not the construct itself.
	in *place
	// adjust sets what the provider has and Kubernetes does not.
	adjust func(tfblock.Block)
	// overrides holds the dotted paths of the blocks that the typed binding cannot carry.
	overrides []string
	// dependsOn is the user's; Paddock's own order is in resource.needs.
	dependsOn []cdktf.ITerraformDependable
	adopt     bool
}

// bind writes a draft through its typed binding. create is the binding's constructor.
func bind[C any, R cdktf.TerraformResource](o *object, d draft, create func(constructs.Construct, *string, *C) R) *resource {
	in := &o.place
	if d.in != nil {
		in = d.in
	}
	resourceType := tfblock.TypeOf(d.object)
	block, unsupported := resourceType.Encode(d.object)
	for _, field := range unsupported {
		o.errorf("the Kubernetes provider cannot express %s; leave it out", field)
	}
	if d.adjust != nil {
		d.adjust(block)
	}
	// What the provider requires is mostly missing for a reason that has been reported in better words.
	if missing := resourceType.Schema().Complete(block); missing != nil && !o.faulty() {
		o.errorf("the Kubernetes provider needs %s; give it a value", list(missing))
	}
	o.escape(block)
	overrides := make([]any, len(d.overrides))
	for i, path := range d.overrides {
		steps := strings.Split(path, ".")
		parent, name := block.Child(steps[:len(steps)-1]...), steps[len(steps)-1]
		overrides[i] = parent[name]
		delete(parent, name)
	}

	r := &resource{owner: o, object: d.object, kind: resourceType.Kind.Kind, resourceType: resourceType.Name}
	id, config := cmp.Or(d.id, "Resource"), typedConfig[C](block)
	if r.handedOut = len(d.dependsOn) > 0; r.handedOut {
		reflect.ValueOf(config).Elem().FieldByName("DependsOn").Set(reflect.ValueOf(&d.dependsOn))
	}
	refusal := attempt(func() { r.binding = create(in.self, &id, config) })
	if refusal != nil {
		r.binding = create(in.self, jsii.String(fmt.Sprintf("%s-%d", *o.project.spareID(), len(in.stack.resources))), config)
	}
	for i, path := range d.overrides {
		r.binding.AddOverride(&path, overrides[i])
	}
	in.stack.add(r, d.object, in.namespace)
	// An id that repeats here is mostly a name that repeats, which add has just reported.
	if refusal != nil && !o.faulty() {
		o.errorf("the id %q is taken within %s; give the construct that took it another", id, in.path)
	}
	if d.adopt {
		in.stack.imports = append(in.stack.imports, importBlock{to: r, id: r.importID})
	}
	return r
}

// faulty reports whether a problem has been found with the construct.
func (o *object) faulty() bool {
	return slices.ContainsFunc(o.project.problems, func(d diag.Diagnostic) bool { return d.Subject == o.path })
}

// handOut gives the user a resource's binding, or nil when the construct wrote none.
func handOut[R cdktf.TerraformResource](r *resource) (binding R) {
	if r != nil {
		r.handedOut = true
		binding = r.binding.(R)
	}
	return binding
}

// expression is Terraform source, which escape leaves as it is.
type expression string

// escape makes every string in a value mean itself to Terraform, in place where it can.
func (o *object) escape(value any) any {
	switch v := value.(type) {
	case string:
		if token, ok := o.standIns[v]; ok {
			v = token
		}
		if !utf8.ValidString(v) {
			o.errorf("a string is not valid UTF-8, which Terraform would corrupt; pass bytes as BinaryData")
		}
		return tftext.Escape(v)
	case map[string]string:
		escaped := make(map[string]string, len(v))
		for key, text := range v {
			escaped[tftext.EscapeKey(key)] = o.escape(text).(string)
		}
		return escaped
	case tfblock.Block:
		for name, child := range v {
			v[name] = o.escape(child)
		}
	case map[string]any:
		o.escape(tfblock.Block(v))
	case []tfblock.Block:
		for _, child := range v {
			o.escape(child)
		}
	case []any:
		for i, item := range v {
			v[i] = o.escape(item)
		}
	}
	return value
}

// typedConfig fills a binding's config, whose JSON names are the block's in camel case.
func typedConfig[C any](block tfblock.Block) *C {
	var config C
	data, err := json.Marshal(camelCase(block))
	if err == nil {
		err = json.Unmarshal(data, &config)
	}
	if err != nil {
		panic("the bindings do not fit the provider's schema, run make generate: " + err.Error())
	}
	return &config
}

func camelCase(value any) any {
	switch v := value.(type) {
	case tfblock.Block:
		renamed := make(map[string]any, len(v))
		for name, child := range v {
			words := strings.Split(name, "_")
			for i, word := range words[1:] {
				words[i+1] = strings.ToUpper(word[:1]) + word[1:]
			}
			renamed[strings.Join(words, "")] = camelCase(child)
		}
		return renamed
	case []tfblock.Block:
		items := make([]any, len(v))
		for i, child := range v {
			items[i] = camelCase(child)
		}
		return items
	}
	return value
}

// token wraps a Terraform expression, which may hold tokens, so that it passes for one.
func token(source string) string {
	return *cdktf.Token_AsString(cdktf.Token_AsAny("${"+source+"}"), nil)
}

func sortedKeys[K ~string, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }
