package tfblock

import (
	"embed"
	"encoding/json"
	"fmt"
)

//go:embed schema/*.json
var schemaFiles embed.FS

// Schema is a block as `terraform providers schema -json` describes it.
type Schema struct {
	Attributes map[string]Attribute   `json:"attributes"`
	Blocks     map[string]NestedBlock `json:"block_types"`
}

// Attribute is an argument or a computed value of a block.
type Attribute struct {
	// Type is "string", "number", "bool", or a pair such as ["list", "string"].
	Type      any  `json:"type"`
	Required  bool `json:"required"`
	Optional  bool `json:"optional"`
	Sensitive bool `json:"sensitive"`
}

// NestedBlock is a block within a block.
type NestedBlock struct {
	Schema   *Schema `json:"block"`
	MinItems int     `json:"min_items"`
	MaxItems int     `json:"max_items"`
}

// element gives the primitive type of the attribute, or of its elements.
func (a Attribute) element() string {
	if pair, ok := a.Type.([]any); ok {
		name, _ := pair[1].(string)
		return name
	}
	name, _ := a.Type.(string)
	return name
}

func readSchema(resourceType string) *Schema {
	var schema Schema
	data, err := schemaFiles.ReadFile("schema/" + resourceType + ".json")
	if err == nil {
		err = json.Unmarshal(data, &schema)
	}
	if err != nil {
		panic(fmt.Sprintf("the embedded schema of %s is unusable, run make generate: %v", resourceType, err))
	}
	return &schema
}
