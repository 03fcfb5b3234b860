package kube

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/constructs/kube/internal/builder"
	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/tfblock"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

// resource is one Terraform resource that a construct wrote.
type resource struct {
	owner   *object
	object  tfblock.Object
	handle  builder.Handle
	fetched cdktf.TerraformResource
	kind    string
	// importID is "namespace/name", or the name alone for a cluster-wide object.
	importID     string
	resourceType string
	logicalID    string
	needs        []*resource
	provider     cdktf.TerraformProvider
	hasTokens    bool
	// ofRules marks a policy whose source is found through its rules.
	ofRules bool
	// handedOut is set once the user has the binding, and may have changed it.
	handedOut bool
}

func (r *resource) address() string { return r.resourceType + "." + r.logicalID }

// binding is fetched on first use, which for most resources never comes.
func (r *resource) binding() cdktf.TerraformResource {
	if r.fetched == nil {
		r.fetched = r.handle.Binding()
	}
	return r.fetched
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
	// settings are further overrides, as they are to be written.
	settings []builder.Override
	// dependsOn is the user's; Paddock's own order is in resource.needs.
	dependsOn []cdktf.ITerraformDependable
	adopt     bool
}

// bind writes a draft through its typed binding.
func bind(o *object, d draft) *resource {
	defer alone()()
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
	tokensBefore := o.tokens
	o.escape(block)
	overrides := d.settings
	for _, path := range d.overrides {
		steps := strings.Split(path, ".")
		parent, name := block.Child(steps[:len(steps)-1]...), steps[len(steps)-1]
		overrides = append(overrides, builder.Override{Path: path, Value: parent[name]})
		delete(parent, name)
	}

	name, namespace := cmp.Or(d.object.GetName(), o.name), d.object.GetNamespace()
	r := &resource{
		hasTokens: o.tokens > tokensBefore,
		owner:     o, object: d.object, kind: resourceType.Kind.Kind, resourceType: resourceType.Name,
		importID: strings.TrimPrefix(namespace+"/"+name, "/"), logicalID: logicalID(namespace, name),
	}
	id := cmp.Or(d.id, "Resource")
	request := builder.Request{Type: r.resourceType, ID: id, LogicalID: r.logicalID, Block: block, Overrides: overrides, DependsOn: d.dependsOn}
	refusal := attempt(func() { r.handle = builder.Create(in.self, request) })
	if refusal != nil {
		if !strings.Contains(refusal.Error(), "already a Construct") {
			o.errorf("%s", firstLine(refusal))
		}
		request.ID = fmt.Sprintf("%s-%d", *o.project.spareID(), len(in.stack.resources))
		r.handle = builder.Create(in.self, request)
	}
	in.stack.add(r, name, in.namespace)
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
		binding = r.binding().(R)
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
		if tftext.HasToken(v) {
			o.tokens++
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

// terraformData writes a terraform_data. CDKTF's own class for it would run terraform at synth.
func terraformData(scope constructs.Construct, id, logicalID string) cdktf.TerraformResource {
	data := cdktf.NewTerraformResource(scope, &id, &cdktf.TerraformResourceConfig{TerraformResourceType: jsii.String("terraform_data")})
	data.OverrideLogicalId(&logicalID)
	return data
}

// token wraps a Terraform expression, which may hold tokens, so that it passes for one. The result
// cannot be nested in another expression.
func token(source string) string {
	return *cdktf.Token_AsString(cdktf.Token_AsAny("${"+source+"}"), nil)
}

func sortedKeys[K ~string, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }
