package load

import (
	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/record"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// Model is everything that the inputs hold. Of a plan, it holds what the apply will leave.
type Model struct {
	// Clusters is sorted by name and never empty.
	Clusters []*Cluster
	// Inputs has one entry for each file that was read, in order.
	Inputs []*Input
	// Uninterpreted counts the resource types and kinds that did not become objects, sorted by name.
	Uninterpreted []Uninterpreted
	// Warnings is for the user to see, whatever the command: policies that are not evaluated,
	// host-network pods, modules that are not read.
	Warnings diag.List

	// Before is the same inputs with each plan replaced by the state that it starts from. It is nil
	// when no input is a plan. Its clusters have the same names as this model's.
	Before *Model
	// Changes holds what the plans do to each managed resource instance of any type, "no-op" too.
	Changes []Change
}

// Cluster is the objects that can reach one another.
type Cluster struct {
	// Name is what Paddock's stacks call the cluster. Among several clusters of other projects it is
	// the provider's context, host or alias. It is empty for a cluster that needs no name.
	Name string
	// Objects is in the order of the input, with each kind, namespace and name once. (An object with
	// a Doubt, or with an unknown or generated name, is never taken for another.)
	Objects []*Object
	// Opaque holds objects of which only a little is known.
	Opaque []Opaque
	// Record joins what the Paddock stacks declare about this cluster. A string that is unknown holds
	// tfblock.UnknownText, and a list of strings that is unknown (a CIDR list) holds that alone.
	Record record.Record
	// RecordGaps has the reason for each of those. Field is like guardrails[0].forbid.to.cidrLists[0],
	// with the indexes of the stack's own record.
	RecordGaps []tfblock.Gap
	// Sources joins the stacks' record.Sources: look up record.RuleKey, WorkloadKey or GuardrailKey.
	// Only synthesized JSON has them.
	Sources map[string]record.Source
}

// Object is a Kubernetes object and where it came from.
type Object struct {
	// Value is a pointer to a type of k8s.io/api, with its kind set, and the same type for a kind
	// whatever version the input used: core/v1, apps/v1, batch/v1, networking/v1, autoscaling/v2,
	// policy/v1, rbac/v1. A namespaced object always has a namespace. No other default is applied.
	// Of a manifest's status, only a Pod's phase, podIP and hostIP are read.
	Value tfblock.Object
	// Kind is Value's kind, such as "Deployment".
	Kind string
	// NamespaceOmitted says that the input named no namespace for a namespaced object.
	NamespaceOmitted bool
	// Gaps holds the places in Value that are unknown or sensitive; names and namespaces may be.
	Gaps []tfblock.Gap
	// Doubt is empty for an object that surely exists. Otherwise the object stands for any number of
	// instances, perhaps none, and Doubt says why: "its count is known only at apply".
	Doubt string
	// Replaced holds earlier objects of the same kind, namespace and name that would have given
	// another answer. A mere copy is not among them.
	Replaced []*Object

	Position diag.Position
	Input    *Input
	// Resource is nil unless the object came from Terraform.
	Resource *Resource
	// Source is the Go that declared the resource, or zero. That of a rule's policy is found through
	// record.RuleOf and Cluster.Sources.
	Source record.Source
}

// Opaque is a kubernetes_manifest, or the like, whose kind is unknown: it may be any object, or several.
type Opaque struct {
	// Namespace is empty when it is unknown too.
	Namespace string
	// Reason completes "the manifest is ...".
	Reason   string
	Position diag.Position
	Input    *Input
	Resource *Resource
}

// Uninterpreted is a Terraform resource type ("aws_vpc") or a kind ("Certificate.cert-manager.io").
type Uninterpreted struct {
	Name      string
	Terraform bool
	Count     int
}

// String gives "Kind namespace/name", or "Kind name", with "(unknown)" for what is.
func (o *Object) String() string {
	name := Readable(o.Value.GetName())
	if name == "" {
		name = Readable(o.Value.GetGenerateName())
	}
	if namespace := o.Value.GetNamespace(); namespace != "" {
		name = Readable(namespace) + "/" + name
	}
	return o.Kind + " " + name
}

// Readable gives text, or "(unknown)" in place of tfblock.UnknownText.
func Readable(text string) string {
	if text == tfblock.UnknownText {
		return "(unknown)"
	}
	return text
}

// GapAt finds a gap that touches a field, such as "spec.template.metadata.labels": one at the field,
// within it, or around it.
func (o *Object) GapAt(field string) (tfblock.Gap, bool) {
	for _, gap := range o.Gaps {
		if within(gap.Field, field) || within(field, gap.Field) {
			return gap, true
		}
	}
	return tfblock.Gap{}, false
}

func within(inner, outer string) bool {
	n := len(outer)
	return n == 0 || len(inner) >= n && inner[:n] == outer && (len(inner) == n || inner[n] == '.' || inner[n] == '[')
}
