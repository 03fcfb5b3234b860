// Package record defines what Paddock's constructs write down for its command line: the record that
// travels with a stack into plans and state, the source map in the JSON's metadata, and the
// annotations on policies. Users store all three, so fields are only ever added.
package record

import networkingv1 "k8s.io/api/networking/v1"

// Version is the version of Record and Sources.
const Version = 1

// The names of the terraform_data resources that a stack holds besides its Kubernetes objects.
const (
	// RecordName holds a Record as its input.
	RecordName = "paddock_record"
	// BarrierName depends on every policy, so that old ones go only after new ones exist.
	BarrierName = "paddock_barrier"
	// GuardName has one instance for each namespace and claim that a plan may not destroy.
	GuardName = "paddock_guard"
	// ReleasedName is where a lifted guard's instance moves, to be destroyed without objection.
	ReleasedName = "paddock_released"
)

// Record is what a stack declares that no Kubernetes object says. It holds no construct paths or Go
// lines, so that moving code plans no change.
type Record struct {
	Version int `json:"version"`
	// Clusters holds the named clusters that the stack's objects go to.
	Clusters          []Cluster          `json:"clusters,omitempty"`
	Namespaces        []Namespace        `json:"namespaces,omitempty"`
	ExistingWorkloads []ExistingWorkload `json:"existingWorkloads,omitempty"`
	IngressClasses    []IngressClass     `json:"ingressClasses,omitempty"`
	LeftSides         []LeftSide         `json:"leftSides,omitempty"`
	Guardrails        []Guardrail        `json:"guardrails,omitempty"`
}

// Cluster names the cluster behind one provider configuration.
type Cluster struct {
	Name string `json:"name"`
	// Provider is "kubernetes" or "kubernetes.ALIAS".
	Provider string `json:"provider"`
	// Details describes the cluster to people: its region, its version.
	Details map[string]string `json:"details,omitempty"`
}

// Namespace is a namespace that the stack creates or writes into.
type Namespace struct {
	Name    string `json:"name"`
	Cluster string `json:"cluster,omitempty"`
	// Isolation is Full, Ingress, Egress, Permissive or None. For an existing namespace it is what
	// the owner is said to enforce, by policies that the stack does not hold.
	Isolation string `json:"isolation"`
	Existing  bool   `json:"existing,omitempty"`
	// Labels are those that an existing namespace is said to have.
	Labels map[string]string `json:"labels,omitempty"`
}

// ExistingWorkload is pods that something else installs.
type ExistingWorkload struct {
	Name      string            `json:"name"`
	Namespace string            `json:"namespace"`
	Labels    map[string]string `json:"labels"`
	Ports     []Port            `json:"ports,omitempty"`
}

// Port is a port or range that an ExistingWorkload listens on.
type Port struct {
	Name     string `json:"name,omitempty"`
	Protocol string `json:"protocol"`
	Port     int32  `json:"port"`
	EndPort  int32  `json:"endPort,omitempty"`
}

// Peers is a set of peers that means the same in any namespace: each pod peer has a namespaceSelector.
type Peers struct {
	// Anywhere is every pod and every address.
	Anywhere bool                             `json:"anywhere,omitempty"`
	Peers    []networkingv1.NetworkPolicyPeer `json:"peers,omitempty"`
	// CIDRLists holds lists that Terraform supplies.
	CIDRLists [][]string `json:"cidrLists,omitempty"`
}

// IngressClass says which pods serve a class, whether the stack creates it or not.
type IngressClass struct {
	Name    string `json:"name"`
	Cluster string `json:"cluster,omitempty"`
	Pods    Peers  `json:"pods"`
}

// Connection is traffic between two sets of peers. No ports means every port.
type Connection struct {
	From  Peers                            `json:"from"`
	To    Peers                            `json:"to"`
	Ports []networkingv1.NetworkPolicyPort `json:"ports,omitempty"`
}

// LeftSide is the side of a rule that falls to the owner of a namespace outside the app.
type LeftSide struct {
	// Rule is "namespace/name".
	Rule    string `json:"rule"`
	Cluster string `json:"cluster,omitempty"`
	// Namespace is where the side belongs, and Direction is Ingress or Egress.
	Namespace  string                  `json:"namespace"`
	Direction  networkingv1.PolicyType `json:"direction"`
	Connection Connection              `json:"connection"`
}

// Guardrail is traffic that nothing may allow.
type Guardrail struct {
	Name        string       `json:"name"`
	Description string       `json:"description,omitempty"`
	Cluster     string       `json:"cluster,omitempty"`
	Forbid      []Connection `json:"forbid"`
	Except      []Connection `json:"except,omitempty"`
	// Elsewhere names the namespaces in its reach that the app's other stacks declare. An input that
	// lacks them, such as one stack's plan, cannot show what they block.
	Elsewhere []string `json:"elsewhere,omitempty"`
}
