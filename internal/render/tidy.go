package render

import (
	"slices"

	"github.com/paddock-cdk/paddock/internal/inventory/link"
)

// manyArrows is how many arrows a peer that is no workload may have before they become tags.
const manyArrows = 4

// tidy turns the arrows that would bury the others into tags: DNS, open sides, and the pods that many
// workloads admit, such as a scraper. A tag that all workloads of a namespace share moves to the namespace.
func (p *Picture) tidy() {
	arrows := map[*item]int{}
	for _, a := range p.Arrows {
		if !a.isDNS() && !a.isOpenSide() {
			arrows[a.from]++
			arrows[a.to]++
		}
	}
	for _, a := range p.Arrows {
		own, far, side, preposition := a.from, a.to, "egress", "to "
		if own.Kind != kindWorkload {
			own, far, side, preposition = a.to, a.from, "ingress", "from "
		}
		t := tag{Tone: tonePlain}
		if far.Kind == kindWide {
			t.Tone = toneOpen
		}
		switch {
		case a.isOpenSide():
			t.Text = side + " open"
			own.Open = own.Open || side == "ingress" && a.Unknown == "" && a.Change != link.Closed
		case a.isDNS():
			t = tag{"DNS allowed", tonePlain}
			if far.Kind == kindWide || far.Kind == kindAddresses {
				t.Text = "DNS to " + far.short
			}
		case (far.Kind == kindWide || far.Kind == kindPods) && arrows[far] > manyArrows:
			t.Text = preposition + far.short + ": " + a.Label
		default:
			continue
		}
		if a.Quiet, t = true, a.toned(t); !slices.Contains(own.Tags, t) {
			own.Tags = append(own.Tags, t)
		}
	}
	p.hoistTags()
}

// isOpenSide reports whether an arrow is a side that nothing narrows, or the change from or to one.
func (a *arrow) isOpenSide() bool {
	return (a.from.anywhere || a.to.anywhere) && a.wholeSide
}

func (a *arrow) toned(t tag) tag {
	if a.Unknown != "" {
		t = tag{t.Text + " ?", toneUnknown}
	}
	switch a.Change {
	case link.Opened:
		return tag{"+ " + t.Text, string(a.Change)}
	case link.Closed:
		return tag{"− " + t.Text, string(a.Change)}
	}
	return t
}

func (p *Picture) hoistTags() {
	members := map[string][]*item{}
	for _, node := range p.Nodes {
		if node.Kind == kindWorkload {
			members[node.Parent] = append(members[node.Parent], node)
		}
	}
	for _, group := range p.Groups {
		workloads := members[group.ID]
		if len(workloads) < 2 {
			continue
		}
		for _, t := range slices.Clone(workloads[0].Tags) {
			if slices.ContainsFunc(workloads, func(node *item) bool { return !slices.Contains(node.Tags, t) }) {
				continue
			}
			group.Tags = append(group.Tags, tag{"all: " + t.Text, t.Tone})
			for _, node := range workloads {
				node.Tags = slices.DeleteFunc(node.Tags, func(other tag) bool { return other == t })
				node.Shared = append(node.Shared, t)
			}
		}
	}
}
