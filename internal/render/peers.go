package render

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/paddock-cdk/paddock/internal/addresses"
	"github.com/paddock-cdk/paddock/internal/inventory/link"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/addrset"
)

// end gives the node for one end of a link. A peer that is no workload has one node as a source and another
// as a destination, so that traffic runs from left to right.
func (b *builder) end(network *link.Network, l link.Compared, peer link.Peer, causes []link.Cause) *item {
	if peer.Workload != nil {
		return b.workloads[peer.Workload]
	}
	w, direction, _ := l.Side()
	key := direction.String() + " " + peer.String()
	// Which addresses these are is unknown, so they need not be those of any other rule.
	vague := l.Unknown && peer.Addresses.IsAll()
	if vague {
		key += " " + w.String()
	}
	if node := b.peers[key]; node != nil {
		if node.Kind == kindAddresses && node.Note != purposeOf(causes) {
			node.Note = "addresses of several rules"
		}
		return node
	}

	var node *item
	switch {
	case peer.Anywhere:
		node = &item{Kind: kindWide, Name: "Anywhere", Note: "any pod or address", short: "anywhere", anywhere: true, Covers: []string{b.cluster}}
	case peer.Pods != nil:
		node = b.podsNode(network, peer.Pods)
	case vague:
		node = &item{Kind: kindAddresses, Name: "Unknown addresses", Note: purposeOf(causes), short: "unknown addresses", Unknown: true}
	default:
		node = addressesNode(peer.Addresses, purposeOf(causes))
	}
	b.peers[key] = b.addNode(node)
	return node
}

// purposeOf gives what the rule says of itself, since an address says nothing.
func purposeOf(causes []link.Cause) string {
	for _, cause := range causes {
		if cause.Entry != nil {
			if declared, ok := cause.Entry.Rule(); ok {
				return load.Readable(cmp.Or(declared.Description, declared.Name))
			}
		}
	}
	return "addresses"
}

func (b *builder) podsNode(network *link.Network, set *reach.PodSet) *item {
	where := "in " + load.Readable(set.Namespace)
	switch {
	case set.Namespace == "" && set.Namespaces.IsEverything():
		where = "in any namespace"
	case set.Namespace == "":
		where = "in namespaces with " + set.Namespaces.String()
	case !set.Namespaces.IsEverything():
		where += " if it has " + set.Namespaces.String()
	}
	node := &item{Kind: kindPods, Name: nameOf(set.Pods), Note: "pods " + where, Parent: b.cluster, Unknown: !set.IsKnown()}
	node.short, node.Details = node.Name, []detail{{Label: "Pods", Text: set.String()}}
	node.resolves = slices.ContainsFunc([]string{"kube-dns", "coredns", "openshift-dns", "node-local-dns"}, func(name string) bool {
		return strings.Contains(set.String(), name)
	})
	if set.Pods.IsEverything() {
		node.Kind, node.Name, node.Note, node.short = kindWide, "Any pod", where, "any pod "+where
	}
	switch {
	case set.String() == "*/*":
		node.short, node.Covers = "any pod", []string{b.cluster}
	case network.IsWide(set):
		for _, member := range network.Members(set) {
			if set.Matches(member) == reach.Yes {
				node.Covers = append(node.Covers, b.workloads[member].ID)
			}
		}
	}
	return node
}

// nameOf gives what pods are called, if their selector says so, and otherwise the selector.
func nameOf(selector reach.Selector) string {
	for _, r := range selector.Requirements {
		naming := slices.Contains([]string{"app.kubernetes.io/name", "app", "k8s-app", "name"}, r.Key)
		if naming && r.Operator == "In" && len(r.Values) == 1 && len(selector.Requirements) == 1 {
			return load.Readable(r.Values[0])
		}
	}
	return strings.ReplaceAll(selector.String(), "app.kubernetes.io/", "")
}

var internet = sync.OnceValue(func() (public addrset.Set) {
	for _, block := range addresses.Internet() {
		set := addrset.OfPrefix(netip.MustParsePrefix(block.CIDR))
		for _, except := range block.Except {
			set = set.Subtract(addrset.OfPrefix(netip.MustParsePrefix(except)))
		}
		public = public.Union(set)
	}
	return public
})

func addressesNode(set addrset.Set, purpose string) *item {
	node := &item{Kind: kindAddresses, Name: addressesName(set), Note: purpose}
	node.short = node.Name
	for _, r := range set.Ranges() {
		node.Details = append(node.Details, detail{Label: "Addresses", Text: addrset.Describe(r)})
	}
	return node
}

func addressesName(set addrset.Set) string {
	ranges := set.Ranges()
	ipv4 := addrset.OfPrefix(netip.PrefixFrom(netip.IPv4Unspecified(), 0))
	switch {
	case set.IsAll():
		return "Any address"
	case set.Equal(internet()):
		return "Internet"
	case set.Equal(ipv4):
		return "Any IPv4 address"
	case len(ranges) == 1:
		return addrset.Describe(ranges[0])
	case set.Covers(internet().Intersect(ipv4)):
		return "Internet, and some more"
	}
	return fmt.Sprintf("%s and %d more", addrset.Describe(ranges[0]), len(ranges)-1)
}
