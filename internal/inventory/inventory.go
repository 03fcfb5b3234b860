// Package inventory lists what the inputs hold, and what each thing has to do with the others.
//
// The types here are the JSON of paddock graph, which docs/graph.md describes: fields are only ever added.
package inventory

import (
	"encoding/json"
	"io"

	"github.com/paddock-cdk/paddock/internal/inventory/link"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

// Version is the version of the JSON.
const Version = 1

// Inventory is everything that the inputs hold.
type Inventory struct {
	Version       int             `json:"version"`
	Clusters      []*Cluster      `json:"clusters"`
	Uninterpreted []Uninterpreted `json:"uninterpreted"`
}

// Cluster is the instances that can reach one another.
type Cluster struct {
	Name    string            `json:"name"`
	Details map[string]string `json:"details,omitempty"`
	// Instances is sorted by ID.
	Instances []*Instance `json:"instances"`

	Network *link.Network `json:"-"`

	byObject   map[*load.Object]*Instance
	byWorkload map[*reach.Workload]*Instance
	byID       map[string]*Instance
	byAddress  map[address]*Instance
	// nameless holds the instances whose concept, namespace or name is unknown.
	nameless []*Instance
	// workloads is by namespace.
	workloads map[string][]*reach.Workload
	policies  map[*load.Object]*reach.Policy
}

// Uninterpreted counts the things of one sort that are no instances.
type Uninterpreted struct {
	// One of Type, for Terraform, and Kind, for Kubernetes, is set.
	Type  string `json:"type,omitempty"`
	Kind  string `json:"kind,omitempty"`
	Count int    `json:"count"`
}

// Instance is a resource instance, a manifest or an ExistingWorkload.
type Instance struct {
	// ID is "concept/namespace/name" or "concept/name", and unique within the cluster.
	ID        string `json:"id"`
	Concept   string `json:"concept"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
	Doubt     string `json:"doubt,omitempty"`
	Source    Source `json:"source,omitzero"`
	Facts     []Fact `json:"facts"`

	// Object is nil for an ExistingWorkload and for a manifest that is unknown.
	Object *load.Object `json:"-"`

	resource *load.Resource
	input    *load.Input
}

// Source is where an instance was declared.
type Source struct {
	File      string `json:"file,omitempty"`
	Line      int    `json:"line,omitempty"`
	Address   string `json:"address,omitempty"`
	Construct string `json:"construct,omitempty"`
	At        string `json:"at,omitempty"`
}

// Relation is what a fact is about.
type Relation string

// The relations.
const (
	Ownership Relation = "ownership"
	Runtime   Relation = "runtime"
	RunsAs    Relation = "runs-as"
	Selects   Relation = "selects"
	RoutesTo  Relation = "routes-to"
	Class     Relation = "class"
	Scales    Relation = "scales"
	Mounts    Relation = "mounts"
	Reaches   Relation = "reaches"
	ReachedBy Relation = "reached-by"
)

// State is how much is known of a fact.
type State string

// The states.
const (
	// Resolved has its target in the input.
	Resolved State = "resolved"
	// External has a known target that the input does not hold.
	External State = "external"
	// Absent has no target.
	Absent State = "absent"
	// Indeterminate may or may not have one.
	Indeterminate State = "indeterminate"
)

// Fact is one relation of an instance to one target.
type Fact struct {
	Relation  Relation `json:"relation"`
	State     State    `json:"state"`
	Attribute string   `json:"attribute"`
	// Target is the ID of an instance, or the ID that an external one would have.
	Target string `json:"target,omitempty"`
	// Value is the host or context of a runtime.
	Value string `json:"value,omitempty"`
	// Pods, Addresses and Anywhere take the place of a Target that is no single instance.
	Pods      string   `json:"pods,omitempty"`
	Addresses []string `json:"addresses,omitempty"`
	Anywhere  bool     `json:"anywhere,omitempty"`

	Ports      *portset.Set `json:"ports,omitempty"`
	NamedPorts []string     `json:"namedPorts,omitempty"`
	Via        []Via        `json:"via,omitempty"`
	Reason     string       `json:"reason,omitempty"`
}

// Via is an entry of a policy that allows a connection.
type Via struct {
	Policy    string `json:"policy"`
	Attribute string `json:"attribute"`
}

// New takes stock of a model.
func New(model *load.Model) *Inventory {
	inventory := &Inventory{Version: Version, Uninterpreted: []Uninterpreted{}}
	for _, cluster := range model.Clusters {
		inventory.Clusters = append(inventory.Clusters, newCluster(cluster))
	}
	for _, other := range model.Uninterpreted {
		if other.Terraform {
			inventory.Uninterpreted = append(inventory.Uninterpreted, Uninterpreted{Type: other.Name, Count: other.Count})
		} else {
			inventory.Uninterpreted = append(inventory.Uninterpreted, Uninterpreted{Kind: other.Name, Count: other.Count})
		}
	}
	return inventory
}

// WriteJSON writes the inventory, indented.
func (inventory *Inventory) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(inventory)
}

// Of gives the instance that declares one of the cluster's workloads.
func (c *Cluster) Of(w *reach.Workload) *Instance { return c.byWorkload[w] }

// Find gives the instance of an ID, or nil.
func (c *Cluster) Find(id string) *Instance { return c.byID[id] }
