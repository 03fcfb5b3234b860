// Package builder makes the generated bindings' resources with one call to Node each. They are the same
// constructs that the bindings' Go constructors make. Those cost a round trip for every setter and
// marshal each field by reflection, which was half the time of a synth.
package builder

import (
	"encoding/json"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go/runtime"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/internal/tfblock"
)

const class = packageName + ".Builder"

// Handle stands for a resource that Create made.
type Handle int

// Request describes a resource.
type Request struct {
	// Type is the resource type, such as kubernetes_deployment_v1.
	Type          string
	ID, LogicalID string
	// Block goes to the binding's constructor, and Overrides to its AddOverride.
	Block     tfblock.Block
	Overrides []Override
	DependsOn []cdktf.ITerraformDependable
}

// Override is a value for a dotted path.
type Override struct {
	Path  string `json:"path"`
	Value any    `json:"value"`
}

// Create makes a resource. Like any call through jsii, it panics with what Node throws.
func Create(scope constructs.Construct, r Request) Handle {
	load()
	request := encode(struct {
		Module    string     `json:"module"`
		ID        string     `json:"id"`
		LogicalID string     `json:"logicalId"`
		Config    any        `json:"config"`
		Overrides []Override `json:"overrides,omitempty"`
	}{camelCase(strings.TrimPrefix(r.Type, "kubernetes_")), r.ID, r.LogicalID, config(r.Block), r.Overrides})
	arguments := []any{scope, request}
	if len(r.DependsOn) > 0 {
		arguments = append(arguments, r.DependsOn)
	}
	var handle float64
	runtime.StaticInvoke(class, "create", arguments, &handle)
	return Handle(handle)
}

// Binding gives the resource as its generated Go type, if the program holds that type.
func (h Handle) Binding() (binding cdktf.TerraformResource) {
	runtime.StaticInvoke(class, "binding", []any{int(h)}, &binding)
	return binding
}

// Order puts addresses in front of whatever each resource's depends_on holds.
func Order(addresses map[Handle][]string) {
	if len(addresses) > 0 {
		runtime.StaticInvokeVoid(class, "order", []any{encode(addresses)})
	}
}

// AddOverride is a stack's AddOverride, for a large value.
func AddOverride(stack cdktf.TerraformStack, path string, value any) {
	load()
	runtime.StaticInvokeVoid(class, "addOverride", []any{stack, encode(Override{path, value})})
}

// Others gives the construct path of each resource in a stack that Create did not make, by its address.
func Others(stack cdktf.TerraformStack) (paths map[string]string) {
	load()
	var answer string
	runtime.StaticInvoke(class, "others", []any{stack}, &answer)
	if err := json.Unmarshal([]byte(answer), &paths); err != nil {
		panic(err) // It comes from JSON.stringify.
	}
	return paths
}

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // Blocks hold only what marshals.
	}
	return string(data)
}

// config gives a block as the bindings take it: with its own names in camel case, and a map's keys as they are.
func config(value any) any {
	switch v := value.(type) {
	case tfblock.Block:
		renamed := make(map[string]any, len(v))
		for name, child := range v {
			renamed[camelCase(name)] = config(child)
		}
		return renamed
	case []tfblock.Block:
		items := make([]any, len(v))
		for i, child := range v {
			items[i] = config(child)
		}
		return items
	}
	return value
}

func camelCase(name string) string {
	for {
		i := strings.IndexByte(name, '_')
		if i < 0 {
			return name
		}
		name = name[:i] + strings.ToUpper(name[i+1:i+2]) + name[i+2:]
	}
}
