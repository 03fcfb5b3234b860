package load

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/paddock-cdk/paddock/internal/diag"
)

// settle joins what names no cluster to the one that it must be, or that the user chose.
func (d *directory) settle(chosen string) (warnings diag.List, err error) {
	remaining := func() []*site {
		return slices.DeleteFunc(slices.Clone(d.sites), func(s *site) bool { return s.merged != nil })
	}
	target := d.byName[chosen]
	if chosen == "" {
		target = nil
	}
	if chosen != "" && (target == nil || target.guessed == nil) {
		for _, s := range remaining() {
			if s.guessed != nil {
				if target == nil {
					target = d.declared(chosen)
				}
				s.merged = target
			}
		}
	}
	// An unnamed stack that gives no address is no more specific than a manifest.
	if sites, unnamed := remaining(), d.byName[""]; len(sites) == 2 && unnamed != nil && !unnamed.located {
		if other := sites[1-slices.Index(sites, unnamed)]; !other.declared {
			unnamed.merged = other
		}
	}
	sites := remaining()
	switch {
	case len(sites) == 0:
		target = d.newSite(chosen)
	case len(sites) == 1 && target == nil && (chosen == "" || sites[0].name == ""):
		if target = sites[0]; !target.declared || target.name == "" {
			target.name = chosen
		}
	case target == nil && d.drifter != nil:
		return nil, d.whichCluster(sites, chosen)
	}
	d.adrift.merged = target
	for _, s := range sites {
		if s.guessed != nil && len(sites) > 1 {
			warnings = append(warnings, diag.Diagnostic{
				Position: at(s.guessed.input.File, 0),
				Summary:  fmt.Sprintf("a provider's address is not known, so it is taken for a cluster of its own, %q", s.name),
				Fix:      "if it is another of the clusters, name that one with --cluster; any new name joins all such providers",
			})
		}
	}
	return warnings, nil
}

func (d *directory) whichCluster(sites []*site, chosen string) error {
	var names, quoted []string
	for _, s := range sites {
		names = append(names, s.name)
	}
	slices.Sort(names)
	for _, name := range names {
		quoted = append(quoted, fmt.Sprintf("%q", name))
	}
	if names[0] == "" {
		quoted[0] = "one with no name (give it a Cluster.Name)"
	}
	list := strings.Join(quoted, ", ")
	if chosen != "" {
		return diag.Diagnostic{Summary: fmt.Sprintf("the input has no cluster %q", chosen), Fix: cmp.Or(diag.DidYouMean(chosen, names), "it has "+list)}
	}
	return diag.Diagnostic{
		Position: at(d.drifter.input.File, 0),
		Summary:  "it does not say which cluster its objects are in, and there are several: " + list,
		Fix:      "choose one with --cluster",
	}
}
