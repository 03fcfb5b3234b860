package load

import (
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load/document"
	"github.com/paddock-cdk/paddock/internal/record"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

const manifestType = "kubernetes_manifest"

// installers holds the types that change what is in a cluster in ways that Paddock cannot see.
var installers = map[string]string{
	"helm_release":           "add the output of helm template as another input",
	"kubectl_manifest":       "add its YAML as another input",
	"kustomization_resource": "add the output of kubectl kustomize as another input",
	"kubernetes_labels":      "selectors are matched without the labels that it sets",
}

func isKubernetes(resourceType string) bool {
	_, ok := tfblock.Lookup(resourceType)
	return ok || resourceType == manifestType
}

func (r *Resource) isRecord() bool { return r.Type == "terraform_data" && r.Name == record.RecordName }

// isRead reports whether Paddock has any use for a resource's values.
func (r *Resource) isRead() bool { return isKubernetes(r.Type) || r.isRecord() }

// instance adds a resource instance of any type. Its body may be nil unless isRead.
func (u *unit) instance(r *Resource, body map[string]any, where diag.Position) *Object {
	if r.Type == manifestType {
		manifest := body["manifest"]
		if manifest == nil {
			manifest = importedManifest(body["object"])
		}
		return u.terraformManifest(manifest, where, r)
	}
	if resourceType, ok := tfblock.Lookup(r.Type); ok {
		return u.block(resourceType, r, body, where)
	}
	switch {
	case r.isRecord():
		u.readRecord(body["input"], where)
	case r.Type == "terraform_data" && strings.HasPrefix(r.Name, "paddock_"):
	default:
		u.uninterpreted[Uninterpreted{Name: r.Type, Terraform: true}]++
		if fix, ok := installers[r.Type]; ok {
			u.warn(where, r.Address, "what it puts in the cluster is not read", fix)
		}
	}
	return nil
}

func (u *unit) block(resourceType *tfblock.Type, r *Resource, body map[string]any, where diag.Position) *Object {
	for _, name := range []string{"data", "binary_data"} {
		delete(body, name)
	}
	decoded, err := resourceType.Decode(body)
	if err != nil {
		u.fail(where, r.Address, err.Error(), "")
	}
	for _, path := range decoded.Dropped {
		u.warn(where, r.Address, "the provider drops all of "+path+", because the first is empty", "remove the empty block")
	}
	if uid, ok := firstBlock(body, "metadata")["uid"].(string); ok {
		decoded.Object.SetUID(types.UID(uid))
	}
	return u.add(decoded.Object, decoded.Gaps, where, r)
}

// importedManifest reads the attribute object, which is all that an imported kubernetes_manifest has.
// There the provider spells out every field, so an empty selector looks like none.
func importedManifest(object any) any {
	switch value := object.(type) {
	case []any:
		for i, item := range value {
			if value[i] = importedManifest(item); value[i] == nil && item != nil {
				value[i] = map[string]any{}
			}
		}
	case map[string]any:
		_, isPeer := value["ipBlock"]
		for name, member := range value {
			if value[name] = importedManifest(member); value[name] == nil {
				delete(value, name)
			}
		}
		if isPeer && value["ipBlock"] == nil && value["namespaceSelector"] == nil {
			value["namespaceSelector"] = tfblock.Unknown{Reason: "not recorded until an imported manifest is applied"}
			if value["podSelector"] == nil {
				value["podSelector"] = map[string]any{}
			}
		}
		if len(value) == 0 {
			return nil
		}
	}
	return object
}

// refer notes a reference at a path of names and indexes through a resource's body.
func (r *Resource) refer(path []any, target string) {
	reference := Reference{Target: target}
	if resourceType, ok := tfblock.Lookup(r.Type); ok {
		if reference.Field, reference.Attribute, ok = resourceType.Place(path); !ok {
			return
		}
	} else if r.Type == manifestType && path[0] == "manifest" {
		reference.Attribute = document.Path(path)
		reference.Field = strings.TrimPrefix(strings.TrimPrefix(reference.Attribute, "manifest"), ".")
	} else {
		return
	}
	r.References = append(r.References, reference)
}
