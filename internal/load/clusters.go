package load

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/record"
)

// site is a cluster, while the inputs are being sorted into clusters.
type site struct {
	name string
	// declared says that Paddock's stacks gave the name, or left it empty.
	declared bool
	// located says that a provider gives its address.
	located bool
	// guessed is set for providers that differ in ways that Paddock cannot follow.
	guessed *unit
	// merged leads to the site that this one turned out to be.
	merged *site
}

func (s *site) final() *site {
	for s.merged != nil {
		s = s.merged
	}
	return s
}

// directory decides which cluster each object is in. docs/inputs.md gives the rules.
type directory struct {
	sites      []*site
	byName     map[string]*site
	byAddress  map[address]*site
	byProvider map[*Provider]*site
	// stacks holds the records that place each unit's objects, and plans the namespaces that each
	// plan's providers serve.
	stacks map[*unit]*stackPlaces
	// adrift is the site of the inputs that name no cluster, and drifter the first of them.
	adrift  *site
	drifter *unit
}

// stackPlaces is what a Paddock stack's record says of where its objects go.
type stackPlaces struct {
	byProvider, byNamespace, byClass map[string]*site
	// only is set when the stack has a single cluster.
	only *site
}

func (d *directory) newSite(name string) *site {
	s := &site{name: name}
	d.sites = append(d.sites, s)
	return s
}

// declared gives the cluster that Paddock's stacks call by a name. Unnamed ones are one.
func (d *directory) declared(name string) *site {
	if d.byName[name] == nil {
		d.byName[name] = d.newSite(name)
		d.byName[name].declared = true
	}
	return d.byName[name]
}

func newDirectory(units []*unit) *directory {
	d := &directory{
		byName: map[string]*site{}, byAddress: map[address]*site{}, byProvider: map[*Provider]*site{},
		stacks: map[*unit]*stackPlaces{}, adrift: &site{},
	}
	// Paddock's stacks come first, so that other projects find their clusters by address.
	for _, u := range units {
		d.readRecords(u)
	}
	for _, u := range units {
		if d.stacks[u] == nil {
			d.readProviders(u)
		}
	}
	return d
}

// sides gives a unit, and for a plan the unit that it starts from.
func (u *unit) sides() []*unit {
	if u.before == nil {
		return []*unit{u}
	}
	return []*unit{u.before, u}
}

func (d *directory) readRecords(u *unit) {
	places := &stackPlaces{byProvider: map[string]*site{}, byNamespace: map[string]*site{}, byClass: map[string]*site{}}
	all := map[*site]bool{}
	note := func(into map[string]*site, key, name string) {
		into[key] = d.declared(name)
		all[into[key]] = true
	}
	for _, side := range u.sides() {
		r := cmp.Or(side.record, &record.Record{})
		for _, cluster := range r.Clusters {
			note(places.byProvider, cluster.Provider, cluster.Name)
		}
		for _, namespace := range r.Namespaces {
			note(places.byNamespace, namespace.Name, namespace.Cluster)
		}
		for _, class := range r.IngressClasses {
			note(places.byClass, class.Name, class.Cluster)
		}
	}
	if len(all) == 0 {
		return
	}
	if len(all) == 1 {
		places.only = slices.Collect(maps.Keys(all))[0]
	}
	for _, side := range u.sides() {
		d.stacks[side] = places
		for _, o := range side.objects {
			s := d.siteOf(side, o.Resource, o)
			for _, a := range o.Resource.Provider.addresses() {
				s.located = true
				d.byAddress[a] = cmp.Or(d.byAddress[a], s)
			}
		}
	}
}

func (d *directory) readProviders(u *unit) {
	var providers []*Provider
	distinct := map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(u.providers)) {
		if p := u.providers[key]; key != "" {
			providers = append(providers, p)
			if p.Configured {
				key = fmt.Sprint(p.addresses(), u.expressions[p])
			}
			distinct[key] = true
		}
	}
	for _, p := range providers {
		addresses, guessed := p.addresses(), false
		name := cmp.Or(p.Alias, strings.TrimSuffix(strings.TrimSuffix(p.Key, "kubernetes"), ":"), "default")
		switch expression := u.expressions[p]; {
		case addresses != nil:
			name = addresses[len(addresses)-1].name
		case expression != "":
			addresses, guessed = []address{{"expression", expression}}, true
			if len(distinct) == 1 {
				name = cmp.Or(u.input.Stack, u.input.File)
			}
		case len(distinct) > 1:
			addresses, guessed = []address{{"provider", name}}, true
		default:
			continue
		}
		s := d.byAddress[addresses[0]]
		if s == nil {
			// A context that is called what a stack calls its cluster is that cluster.
			if s = d.byName[name]; s == nil || s.located || s.guessed != nil {
				s = d.newSite(d.freeName(name, addresses[0].name, guessed))
				d.byName[s.name] = s
			}
			if s.located = !guessed; guessed && !s.declared {
				s.guessed = u
			}
		}
		for _, a := range addresses {
			d.byAddress[a] = cmp.Or(d.byAddress[a], s)
		}
		d.byProvider[p] = s
	}
	// A plan does not say which provider served what it deletes, but the namespace may.
	places := &stackPlaces{byNamespace: map[string]*site{}}
	for _, o := range u.objects {
		if o.Resource == nil || d.byProvider[o.Resource.Provider] == nil {
			continue
		}
		s := d.byProvider[o.Resource.Provider]
		if other, ok := places.byNamespace[homeOf(o)]; ok && other != s {
			s = nil
		}
		places.byNamespace[homeOf(o)] = s
	}
	if len(distinct) == 1 {
		places.only = d.byProvider[providers[0]]
	}
	for _, side := range u.sides() {
		d.stacks[side] = places
	}
}

// freeName prefers name, then other unless that is an expression, then name with a number.
func (d *directory) freeName(name, other string, guessed bool) string {
	if d.byName[name] != nil && !guessed {
		name = other
	}
	free := name
	for n := 2; d.byName[free] != nil; n++ {
		free = fmt.Sprintf("%s-%d", name, n)
	}
	return free
}

// homeOf gives the namespace that an object is in, or is.
func homeOf(o *Object) string {
	if o.Kind == "Namespace" {
		return o.Value.GetName()
	}
	return o.Value.GetNamespace()
}

// siteOf places an object, or with a nil object an Opaque.
func (d *directory) siteOf(u *unit, r *Resource, o *Object) *site {
	var s *site
	if places := d.stacks[u]; r != nil {
		told := r.Provider != u.providers[""]
		if s = d.byProvider[r.Provider]; told {
			s = cmp.Or(s, places.byProvider[r.Provider.Key])
		}
		if o != nil && o.Kind == "IngressClass" {
			s = cmp.Or(s, places.byClass[o.Value.GetName()])
		} else if o != nil {
			s = cmp.Or(s, places.byNamespace[homeOf(o)])
		}
		if s = cmp.Or(s, places.only); s == nil && told && places.byProvider != nil {
			s = d.declared("")
		}
	}
	if s == nil {
		s, d.drifter = d.adrift, cmp.Or(d.drifter, u)
	}
	return s.final()
}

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
