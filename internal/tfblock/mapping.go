package tfblock

import (
	"reflect"
	"slices"
	"strings"
)

// irregular gives the Kubernetes name of each "GoType.provider_name" that the rule in pair misses.
var irregular = map[string]string{
	"AzureDiskVolumeSource.data_disk_uri":  "diskURI",
	"DaemonSetSpec.strategy":               "updateStrategy",
	"GlusterfsVolumeSource.endpoints_name": "endpoints",
	"HPAScalingRules.policy":               "policies",
	"RBDVolumeSource.ceph_monitors":        "monitors",
	"RBDVolumeSource.rados_user":           "user",
	"RBDVolumeSource.rbd_image":            "image",
	"RBDVolumeSource.rbd_pool":             "pool",
	"Secret.binary_data":                   "data",
	"Secret.data":                          "stringData",
}

// octal holds the attributes that the provider writes as file modes.
var octal = map[string]bool{"default_mode": true, "mode": true}

// mapping pairs a block's schema with a Go struct.
type mapping struct {
	schema *Schema
	// fields holds every field of the struct, in order; those that the provider lacks have no name.
	fields []*field
	byName map[string]*field
}

type field struct {
	jsonName string
	index    []int
	goType   reflect.Type

	name      string
	attribute Attribute
	block     NestedBlock
	nested    *mapping
}

// pair matches names without regard to case or underscores, and a singular block with a plural field.
func pair(schema *Schema, goType reflect.Type) *mapping {
	m := &mapping{schema: schema, fields: structFields(goType, nil), byName: map[string]*field{}}
	byKey := make(map[string]*field, len(m.fields))
	for _, f := range m.fields {
		byKey[strings.ToLower(f.jsonName)] = f
	}
	claim := func(name string) *field {
		key := strings.ReplaceAll(name, "_", "")
		if other, ok := irregular[goType.Name()+"."+name]; ok {
			key = strings.ToLower(other)
		}
		f := byKey[key]
		if f == nil {
			f = byKey[key+"s"]
		}
		if f != nil {
			f.name = name
			m.byName[name] = f
		}
		return f
	}
	for name, attribute := range schema.Attributes {
		// What only the server sets (uid, status) is no part of a configuration.
		if !attribute.Required && !attribute.Optional {
			continue
		}
		if f := claim(name); f != nil {
			f.attribute = attribute
		}
	}
	for name, block := range schema.Blocks {
		if f := claim(name); f != nil {
			f.block = block
			f.nested = pair(block.Schema, elementType(f.goType))
		}
	}
	return m
}

// structFields lists a struct's fields as JSON sees them, with inlined structs opened.
func structFields(goType reflect.Type, prefix []int) []*field {
	var fields []*field
	for i := range goType.NumField() {
		f := goType.Field(i)
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		index := slices.Concat(prefix, []int{i})
		switch {
		case f.Name == "TypeMeta" || name == "-":
		case name == "" && f.Anonymous:
			fields = append(fields, structFields(f.Type, index)...)
		default:
			fields = append(fields, &field{jsonName: name, index: index, goType: f.Type})
		}
	}
	return fields
}

func elementType(goType reflect.Type) reflect.Type {
	for goType.Kind() == reflect.Pointer || goType.Kind() == reflect.Slice {
		goType = goType.Elem()
	}
	return goType
}

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}
