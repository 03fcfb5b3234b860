package record

import (
	"cmp"
	"strconv"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
)

// Prefix starts every label and annotation key of Paddock's own.
const Prefix = "paddock-cdk.github.io/"

// Annotations on a policy that holds one rule.
const (
	RuleAnnotation        = Prefix + "rule"
	DescriptionAnnotation = Prefix + "description"
	// RuleNamespaceAnnotation is there only when the rule was declared in another namespace.
	RuleNamespaceAnnotation = Prefix + "rule-namespace"
)

// BaselineAnnotation marks a policy that a namespace brings, with one of the Baseline values.
const BaselineAnnotation = Prefix + "baseline"

// The values of BaselineAnnotation.
const (
	BaselineDeny = "default-deny"
	BaselineDNS  = "allow-dns"
	// BaselineAllowAll makes a namespace Permissive.
	BaselineAllowAll = "allow-all"
	// BaselineReplaced selects no pod. It holds the Terraform address at which an old policy was
	// imported in order to be deleted.
	BaselineReplaced = "replaced"
)

// Rule is the PolicyRule behind an entry of a policy.
type Rule struct {
	Namespace, Name, Description string
}

// String gives "namespace/name".
func (r Rule) String() string { return r.Namespace + "/" + r.Name }

// PackedAnnotation is the key under which a policy that packs several rules lists those of one
// direction: "namespace/name" for each entry in order, separated by commas.
func PackedAnnotation(direction networkingv1.PolicyType) string {
	return Prefix + strings.ToLower(string(direction)) + "-rules"
}

// PackedDescription is the key of the description of one entry of a packed policy.
func PackedDescription(direction networkingv1.PolicyType, index int) string {
	return DescriptionAnnotation + "." + strings.ToLower(string(direction)) + "." + strconv.Itoa(index)
}

// RuleOf finds the rule that wrote entry index of a policy's ingress or egress list, in either layout.
func RuleOf(policyNamespace string, annotations map[string]string, direction networkingv1.PolicyType, index int) (Rule, bool) {
	if name := annotations[RuleAnnotation]; name != "" {
		namespace := cmp.Or(annotations[RuleNamespaceAnnotation], policyNamespace)
		return Rule{namespace, name, annotations[DescriptionAnnotation]}, true
	}
	rules := strings.Split(annotations[PackedAnnotation(direction)], ",")
	if index < 0 || index >= len(rules) {
		return Rule{}, false
	}
	namespace, name, ok := strings.Cut(rules[index], "/")
	if !ok {
		return Rule{}, false
	}
	return Rule{namespace, name, annotations[PackedDescription(direction, index)]}, true
}

// The descriptions of the rules that an Ingress, a Service and a namespace bring start with these.
const (
	DerivedFromIngress = "The Ingress "
	DerivedFromService = "Clients of the Service "
	DerivedFromDNS     = "DNS lookups from "
)

// Derived reports whether another construct brought the rule, so that nobody can remove it by itself.
func (r Rule) Derived() bool {
	return strings.HasPrefix(r.Description, DerivedFromIngress) || strings.HasPrefix(r.Description, DerivedFromService) ||
		strings.HasPrefix(r.Description, DerivedFromDNS)
}
