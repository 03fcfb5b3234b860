package record

// SourcesKey is the key of Sources within the "//" object at the top of a cdk.tf.json.
const SourcesKey = "paddock"

// Sources leads from what a stack holds to the Go that declared it.
type Sources struct {
	Version int `json:"version"`
	// Constructs is keyed by Terraform address, or by the result of RuleKey, WorkloadKey or
	// GuardrailKey. A rule's policies are found through their rule.
	Constructs map[string]Source `json:"constructs"`
}

// Source is a construct and the call that made it.
type Source struct {
	Path string `json:"path"`
	// At is "file:line".
	At string `json:"at"`
}

// RuleKey is the key in Sources of the rule "namespace/name".
func RuleKey(rule string) string { return "rule:" + rule }

// WorkloadKey is the key in Sources of an ExistingWorkload.
func WorkloadKey(namespace, name string) string { return "workload:" + namespace + "/" + name }

// GuardrailKey is the key in Sources of a guardrail.
func GuardrailKey(name string) string { return "guardrail:" + name }
