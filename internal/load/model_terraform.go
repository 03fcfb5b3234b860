package load

import "github.com/paddock-cdk/paddock/internal/load/tfconfig"

// Format is the sort of file that an input is.
type Format string

// The formats.
const (
	FormatManifests Format = "manifests"
	// FormatConfiguration is Terraform JSON, such as a cdk.tf.json.
	FormatConfiguration Format = "configuration"
	FormatPlan          Format = "plan"
	// FormatState is the raw file or the output of terraform show -json.
	FormatState Format = "state"
)

// Input is one file.
type Input struct {
	// File is the path as the user would type it, or "<stdin>".
	File   string
	Format Format
	// Stack is the name of the CDKTF stack, or empty.
	Stack string
	// Resources holds every managed resource instance, of any type: for a plan, those that the apply
	// leaves (and in Model.Before, those that it starts from).
	Resources []*Resource
}

// Resource is an instance of a managed Terraform resource.
type Resource struct {
	// Address is whole: module.app["a"].kubernetes_network_policy.db[0].
	Address string
	// Module is the part of Address before the type, without the last dot; empty at the root.
	Module string
	// Type is as written: kubernetes_network_policy, kubernetes_manifest.
	Type, Name string
	// Key is the instance key with its brackets, [0] or ["a"], or empty.
	Key string
	// Provider is never nil for the resource of an Object. Resources of one input that use the same
	// provider configuration share the pointer.
	Provider *Provider
	// References holds the attributes whose expressions refer to other resources. A state has none.
	References []Reference
	// DependsOn holds addresses without instance keys: depends_on as configured, or in a state all
	// that Terraform recorded.
	DependsOn []string
	// Actions is what a plan does to it, as in Change. It is nil for other inputs.
	Actions []string
}

// Reference says that an attribute's expression refers to another managed resource.
type Reference struct {
	// Field and Attribute are the place, as in tfblock.Gap: metadata.namespace.
	Field, Attribute string
	// Target is the address of the resource, with its instance key when that is known.
	Target string
}

// Provider is a configuration of the Kubernetes provider, without its credentials.
type Provider struct {
	// Key is "kubernetes" or "kubernetes.ALIAS", after "module.NAME:" for one declared in a module.
	// It is "kubernetes" where the input does not tell: in the output of terraform show -json for a
	// state, and for a resource that a plan's configuration no longer has.
	Key   string
	Alias string
	// Configured is false for a state, which holds no provider configuration: all settings are then
	// SettingUnknown.
	Configured bool
	// Host has no user, password or query.
	Host Setting
	// Context is config_context, and Kubeconfig is config_path.
	Context, Kubeconfig Setting
}

// Setting is an argument of a provider.
type Setting struct {
	State SettingState
	// Value is set for SettingKnown, and is then not empty.
	Value string
	// Reason completes "the value is ..." for SettingUnknown and SettingSensitive.
	Reason string
}

// SettingState says whether a Setting has a value.
type SettingState int

// The states of a Setting.
const (
	// SettingNull is left out, null or empty.
	SettingNull SettingState = iota
	SettingKnown
	SettingUnknown
	SettingSensitive
)

// Reasons that a Gap or a Setting often has. Others name a variable or a resource.
const (
	ReasonApply     = tfconfig.ReasonApply
	ReasonSensitive = tfconfig.ReasonSensitive
)

// Change is what a plan does to one resource instance.
type Change struct {
	Resource *Resource
	Input    *Input
	// Actions is in Terraform's words and order: ["no-op"], ["create"], ["update"], ["delete"],
	// ["forget"], ["delete", "create"], or ["create", "delete"] under create_before_destroy.
	Actions []string
	// PreviousAddress is set when the instance moves.
	PreviousAddress string
	// Importing says that the plan takes over a live object, which Before then holds.
	Importing bool
	// Deposed marks the deletion of an object left over from an earlier replacement.
	Deposed bool
	// Before and After are nil where there is no object, or the type is not interpreted. A forgotten
	// object stays in the cluster, so it has an After, unless another change imports it.
	Before, After *Object
}
