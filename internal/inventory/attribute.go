package inventory

import (
	"regexp"
	"strings"

	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// providerNames holds the names on the way to a fact that the provider does not merely spell in snake case.
var providerNames = strings.NewReplacer(
	"rules[", "rule[", "paths[", "path[", "volumes[", "volume[", "containers[", "container[", "volume_claim_templates[", "volume_claim_template[",
)

var legacyIngressNames = strings.NewReplacer("default_backend", "backend", "service.name", "service_name")

// attribute spells a field, given in Kubernetes' words, as the instance's author would have.
func (instance *Instance) attribute(field string) string {
	switch {
	case instance.resource == nil:
		return field
	case instance.resource.Type == "kubernetes_manifest":
		return "manifest." + field
	}
	if _, ok := tfblock.Lookup(instance.resource.Type); !ok {
		return field
	}
	attribute := providerNames.Replace(splitWords(field, '_'))
	for _, list := range []string{"rule", "volume"} {
		if strings.HasSuffix(attribute, "."+list+"s") {
			attribute = strings.TrimSuffix(attribute, "s")
		}
	}
	if instance.resource.Type == "kubernetes_ingress" {
		return legacyIngressNames.Replace(attribute)
	}
	return attribute
}

var indexes = regexp.MustCompile(`\[\d+\]`)

// hides reports whether a gap lies at or around a field that is given without its indexes.
func hides(gap tfblock.Gap, field string) bool {
	return gap.Field == "" || strings.HasPrefix(field+".", indexes.ReplaceAllString(gap.Field, "")+".")
}

// unknownAt gives the fact that a gap leaves.
func (instance *Instance) unknownAt(relation Relation, gap tfblock.Gap) Fact {
	return Fact{Relation: relation, State: Indeterminate, Attribute: instance.attribute(gap.Field), Reason: "the value is " + gap.Reason}
}
