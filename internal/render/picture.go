// Package render draws an inventory: as SVG, DOT, Mermaid, or a page to explore.
//
// [New] decides what the picture says. The scripts in web/ decide how it looks: they fold it, lay it out
// with dagre, and draw it. The page runs them in the browser, and the other formats in an interpreter, so
// all formats agree and none needs anything installed.
package render

import "github.com/paddock-cdk/paddock/internal/inventory/link"

// Picture is all that can be drawn. web/types.d.ts mirrors it.
type Picture struct {
	Title string `json:"title"`
	// Compared says that there is an earlier state, though nothing may have changed.
	Compared bool `json:"compared"`
	// Focus holds the namespaces with which the picture opens, or none for all.
	Focus []string `json:"focus,omitempty"`
	// Groups holds each cluster before its namespaces.
	Groups []*item  `json:"groups"`
	Nodes  []*item  `json:"nodes"`
	Arrows []*arrow `json:"arrows"`
	Rules  []rule   `json:"rules"`
	// Notes say what the picture leaves out.
	Notes []string `json:"notes"`
}

// The kinds of item. The first two are groups.
const (
	kindCluster   = "cluster"
	kindNamespace = "namespace"
	kindWorkload  = "workload"
	// kindEntry is an Ingress, or a Service that is published outside the cluster.
	kindEntry     = "entry"
	kindAddresses = "addresses"
	// kindPods is chosen by labels, and kindWide is anywhere, or every pod of some namespaces.
	kindPods = "pods"
	kindWide = "wide"
)

type item struct {
	// ID is made here, and is safe in any format.
	ID      string   `json:"id"`
	Kind    string   `json:"kind"`
	Name    string   `json:"name"`
	Note    string   `json:"note,omitempty"`
	Parent  string   `json:"parent,omitempty"`
	Icon    string   `json:"icon,omitempty"`
	Tags    []tag    `json:"tags,omitempty"`
	Details []detail `json:"details,omitempty"`
	// Shared holds a workload's tags that its namespace shows for it.
	Shared []tag `json:"shared,omitempty"`
	// Open marks a workload that anything may reach on any port.
	Open    bool        `json:"open,omitempty"`
	Unknown bool        `json:"unknown,omitempty"`
	Change  link.Change `json:"change,omitempty"`
	// Covers holds the clusters and workloads that a peer stands for without arrows to them.
	Covers []string `json:"covers,omitempty"`

	// short names a peer within a tag.
	short              string
	anywhere, resolves bool
}

type tag struct {
	Text string `json:"text"`
	// Tone is one of those below, or a link.Change.
	Tone string `json:"tone"`
}

const (
	tonePlain   = "plain"
	toneOpen    = "open"
	toneUnknown = "unknown"
)

type detail struct {
	Label string `json:"label"`
	Text  string `json:"text"`
	// State is that of a fact which is not resolved.
	State string `json:"state,omitempty"`
}

type arrow struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Label string `json:"label"`
	// Spans holds the ports of an arrow whose peer Covers something, for the page to intersect.
	Spans [][2]int32 `json:"spans,omitempty"`
	Route bool       `json:"route,omitempty"`
	// Quiet arrows are shown as tags, unless the reader asks for them.
	Quiet bool `json:"quiet,omitempty"`
	// Unknown says what the arrow hangs on.
	Unknown string      `json:"unknown,omitempty"`
	Change  link.Change `json:"change,omitempty"`
	// Rules holds indexes into Picture.Rules.
	Rules []int `json:"rules,omitempty"`

	from, to *item
	link     link.Link
	// wholeSide says that the arrow is, or is cut from, a link on every port.
	wholeSide bool
}

// rule is what lets an arrow through one side.
type rule struct {
	Side    string   `json:"side"`
	Title   string   `json:"title"`
	Details []detail `json:"details,omitempty"`
}
