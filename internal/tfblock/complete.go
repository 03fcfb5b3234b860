package tfblock

import "slices"

// Complete adds an empty value for each argument and block that the provider requires and a block lacks,
// so that it fits the bindings' types. It gives their paths.
func (s *Schema) Complete(block Block) (missing []string) {
	s.complete(block, "", &missing)
	slices.Sort(missing)
	return missing
}

func (s *Schema) complete(block Block, path string, missing *[]string) {
	for name, attribute := range s.Attributes {
		if attribute.Required && block[name] == nil {
			*missing = append(*missing, join(path, name))
			block[name] = attribute.empty()
		}
	}
	for name, nested := range s.Blocks {
		if nested.MinItems > 0 && block[name] == nil {
			*missing = append(*missing, join(path, name))
			if block[name] = []Block{}; nested.MaxItems == 1 {
				block[name] = Block{}
			}
		}
		switch child := block[name].(type) {
		case Block:
			nested.Schema.complete(child, join(path, name), missing)
		case []Block:
			for _, each := range child {
				nested.Schema.complete(each, join(path, name), missing)
			}
		}
	}
}

func (a Attribute) empty() any {
	switch primitive, _ := a.Type.(string); primitive {
	case "string":
		return ""
	case "number":
		return int64(0)
	}
	return []any{}
}
