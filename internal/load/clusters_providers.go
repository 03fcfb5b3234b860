package load

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// toldProviders gives the providers in a fixed order, without the untoldProvider.
func (u *unit) toldProviders() (providers []*Provider) {
	for _, key := range slices.Sorted(maps.Keys(u.providers)) {
		if key != "" {
			providers = append(providers, u.providers[key])
		}
	}
	return providers
}

// placeProvider finds or makes a provider's cluster. One that says nothing of it gets none, unless its
// input has others that differ.
func (d *directory) placeProvider(u *unit, p *Provider, amongOthers bool) {
	addresses, guessed := p.addresses(), false
	name := cmp.Or(p.Alias, strings.TrimSuffix(strings.TrimSuffix(p.Key, "kubernetes"), ":"), "default")
	switch expression := u.expressions[p]; {
	case addresses != nil:
		name = addresses[len(addresses)-1].name
	case expression != "":
		addresses, guessed = []address{{"expression", expression}}, true
		if !amongOthers {
			name = cmp.Or(u.input.Stack, u.input.File)
		}
	case amongOthers:
		addresses, guessed = []address{{"provider", name}}, true
	default:
		return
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

func (d *directory) readProviders(u *unit) {
	providers, distinct := u.toldProviders(), map[string]bool{}
	for _, p := range providers {
		if p.Configured {
			distinct[fmt.Sprint(p.addresses(), u.expressions[p])] = true
		} else {
			distinct[p.Key] = true
		}
	}
	for _, p := range providers {
		d.placeProvider(u, p, len(distinct) > 1)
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
