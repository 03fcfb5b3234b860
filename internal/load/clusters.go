package load

import (
	"cmp"
	"maps"
	"slices"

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
	// stacks places each unit's objects where their providers do not.
	stacks map[*unit]*stackPlaces
	// adrift is the site of the inputs that name no cluster, and drifter the first of them.
	adrift  *site
	drifter *unit
}

// stackPlaces is where an input's objects go: as a Paddock stack's record says, or for any other
// project as the providers of each namespace do.
type stackPlaces struct {
	byProvider, byNamespace, byClass map[string]*site
	// serving holds the providers of the objects that those name.
	serving map[*Provider]bool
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
			continue
		}
		// A provider that serves nothing of Paddock's may lead anywhere.
		for _, p := range u.toldProviders() {
			if !d.stacks[u].serving[p] && p.addresses() != nil {
				d.placeProvider(u, p, true)
			}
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
	places := &stackPlaces{byProvider: map[string]*site{}, byNamespace: map[string]*site{}, byClass: map[string]*site{}, serving: map[*Provider]bool{}}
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
			p := o.Resource.Provider
			if places.serving[p] || cmp.Or(places.byProvider[p.Key], places.byNamespace[homeOf(o)], places.byClass[o.Value.GetName()]) == nil {
				continue
			}
			places.serving[p] = true
			for _, a := range p.addresses() {
				s := d.siteOf(side, o.Resource, o)
				s.located = true
				d.byAddress[a] = cmp.Or(d.byAddress[a], s)
			}
		}
	}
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
