package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/paddock-cdk/paddock/internal/inventory"
	"github.com/paddock-cdk/paddock/internal/inventory/link"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
)

// New makes the picture of a model. Given an earlier one, it marks what opens and closes.
func New(title string, model, before *load.Model) *Picture {
	p := &Picture{Title: title, Compared: before != nil, Groups: []*item{}, Nodes: []*item{}, Arrows: []*arrow{}, Rules: []rule{}, Notes: notesOn(model)}
	pairs := pairClusters(model, before)
	for _, pair := range pairs {
		b := builder{
			Picture: p, now: pair[0], then: pair[1], namespaces: map[string]*item{}, workloads: map[*reach.Workload]*item{},
			peers: map[string]*item{}, rules: map[link.Cause]int{},
		}
		b.addCluster(len(pairs) > 1)
	}
	p.tidy()
	return p
}

// pairClusters gives each cluster with its earlier state.
func pairClusters(model, before *load.Model) (pairs [][2]*inventory.Cluster) {
	now := inventory.New(model).Clusters
	if before == nil {
		for _, cluster := range now {
			pairs = append(pairs, [2]*inventory.Cluster{cluster})
		}
		return pairs
	}
	return load.PairClusters(now, inventory.New(before).Clusters, func(c *inventory.Cluster) string { return c.Name },
		func(empty *load.Cluster) *inventory.Cluster {
			return inventory.New(&load.Model{Clusters: []*load.Cluster{empty}}).Clusters[0]
		})
}

func notesOn(model *load.Model) []string {
	notes := []string{}
	for _, warning := range model.Warnings {
		notes = append(notes, warning.Error())
	}
	var others []string
	for _, other := range model.Uninterpreted {
		others = append(others, fmt.Sprintf("%s (%d)", other.Name, other.Count))
	}
	if len(others) > 0 {
		notes = append(notes, "Not interpreted: "+strings.Join(others, ", "))
	}
	return notes
}

// builder adds one cluster to a picture.
type builder struct {
	*Picture
	// then is nil unless the picture compares.
	now, then *inventory.Cluster
	// cluster is the ID of its group, and empty for a lone cluster with nothing to say of itself.
	cluster    string
	namespaces map[string]*item
	// workloads holds those of both states.
	workloads map[*reach.Workload]*item
	peers     map[string]*item
	rules     map[link.Cause]int
}

func (p *Picture) addGroup(group *item) *item {
	group.ID = "g" + strconv.Itoa(len(p.Groups))
	p.Groups = append(p.Groups, group)
	return group
}

func (p *Picture) addNode(node *item) *item {
	node.ID = "n" + strconv.Itoa(len(p.Nodes))
	p.Nodes = append(p.Nodes, node)
	return node
}

func (b *builder) addCluster(oneOfSeveral bool) {
	if oneOfSeveral || b.now.Name != "" || len(b.now.Details) > 0 {
		b.cluster = b.addGroup(clusterGroup(b.now)).ID
	}
	engine := b.now.Network.Engine
	namespaces := engine.Namespaces()
	slices.SortStableFunc(namespaces, func(a, b *reach.Namespace) int { return compareNames(a.Name, b.Name) })
	for _, namespace := range namespaces {
		b.namespace(namespace.Name)
	}
	users := usersOf(b.now)
	for _, w := range engine.Workloads() {
		b.addWorkload(b.now, w, users)
	}
	if b.then == nil {
		for _, l := range b.now.Network.Links {
			b.addArrow(link.Compared{Link: l, Whole: l.Ports, Doubter: b.now.Network, Doubted: l})
		}
	} else {
		b.compare()
	}
	b.addEntries()
}

// compareNames puts team-2 before team-10.
func compareNames(a, b string) int {
	const digits = "0123456789"
	return cmp.Or(strings.Compare(strings.TrimRight(a, digits), strings.TrimRight(b, digits)), cmp.Compare(len(a), len(b)))
}

func (b *builder) compare() {
	difference := reach.Diff(b.then.Network.Engine, b.now.Network.Engine)
	for _, w := range difference.After.Workloads() {
		if difference.Counterpart(w) == nil {
			b.workloads[w].mark(link.Opened, "new")
		}
	}
	users := usersOf(b.then)
	for _, w := range difference.Before.Workloads() {
		if later := difference.Counterpart(w); later != nil {
			b.workloads[w] = b.workloads[later]
		} else {
			b.addWorkload(b.then, w, users).mark(link.Closed, "removed")
		}
	}
	for _, compared := range link.Compare(b.then.Network, b.now.Network, difference) {
		b.addArrow(compared)
	}
}

func (node *item) mark(change link.Change, word string) {
	node.Change, node.Tags = change, append(node.Tags, tag{word, string(change)})
}

func (b *builder) namespace(name string) *item {
	if b.namespaces[name] == nil {
		b.namespaces[name] = b.addGroup(namespaceGroup(b.now, name))
		b.namespaces[name].Parent = b.cluster
	}
	return b.namespaces[name]
}

func (b *builder) addWorkload(cluster *inventory.Cluster, w *reach.Workload, users map[string][]*inventory.Instance) *item {
	node := b.addNode(workloadNode(cluster, w, users))
	node.Parent, b.workloads[w] = b.namespace(w.Namespace).ID, node
	return node
}

func (b *builder) addArrow(l link.Compared) {
	network := b.now.Network
	if l.Change == link.Closed {
		network = b.then.Network
	}
	causes := network.Causes(l.Link)
	a := &arrow{Label: portsLabel(l.Link), Change: l.Change, link: l.Link, wholeSide: l.Whole.IsAll() && (l.Change != link.Kept || l.Ports.IsAll())}
	a.from, a.to = b.end(network, l, l.From, causes), b.end(network, l, l.To, causes)
	a.From, a.To = a.from.ID, a.to.ID
	if l.Unknown {
		a.Unknown = cmp.Or(l.Doubter.Doubt(l.Doubted), "a value is not known")
	}
	if len(a.from.Covers)+len(a.to.Covers) > 0 {
		a.Spans = spansOf(l.Ports)
	}
	for _, cause := range causes {
		index, ok := b.rules[cause]
		if !ok {
			index, b.rules[cause], b.Rules = len(b.Rules), len(b.Rules), append(b.Rules, ruleOf(cause))
		}
		a.Rules = append(a.Rules, index)
	}
	b.Arrows = append(b.Arrows, a)
}

// FocusOn makes the picture open on the namespaces of a name. If there is none, it gives the names that there are.
func (p *Picture) FocusOn(namespace string) (names []string, ok bool) {
	for _, group := range p.Groups {
		if group.Kind != kindNamespace {
			continue
		}
		if names = append(names, group.Name); group.Name == namespace {
			p.Focus = append(p.Focus, group.ID)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), len(p.Focus) > 0
}
