package load

import (
	"path/filepath"
	"strings"

	"github.com/paddock-cdk/paddock/internal/load/document"
	"github.com/paddock-cdk/paddock/internal/load/tfconfig"
)

// configuration notes a file of Terraform JSON. It is evaluated when all inputs are there, for it may
// read the outputs of a later one.
func (l *loader) configuration(name string, root document.JSON, how origin) {
	// The .tf.json files of one folder are one module.
	dir, shared := filepath.Dir(name), how == found && strings.HasSuffix(name, ".tf.json")
	u := l.configurations[dir]
	if u == nil || !shared {
		u = l.newUnit(name, FormatConfiguration)
		u.module = tfconfig.NewModule()
	}
	if shared {
		l.configurations[dir] = u
	}
	u.module.Add(name, root)
	u.input.Stack = u.module.Stack
	u.readSources(root)
}

func (l *loader) evaluateConfigurations() {
	// Stacks of the same name in two apps must not be confused: cdktf.out/stacks/NAME/cdk.tf.json.
	apps := map[string][]*tfconfig.Module{}
	appOf := func(u *unit) string {
		if stacks := filepath.Dir(filepath.Dir(u.input.File)); filepath.Base(stacks) == "stacks" {
			return stacks
		}
		return ""
	}
	for _, u := range l.units {
		if u.module != nil {
			apps[appOf(u)] = append(apps[appOf(u)], u.module)
		}
	}
	for _, u := range l.units {
		if u.module != nil {
			u.module.Peers = apps[appOf(u)]
		}
	}
	for _, u := range l.units {
		if u.module != nil {
			u.evaluate()
		}
	}
	for _, u := range l.units {
		if u.module != nil {
			u.problems = append(u.problems, u.module.Problems...)
		}
	}
}

func (u *unit) evaluate() {
	for _, call := range u.module.Calls {
		u.warn(call.Position, "module."+call.Name, "what a module holds is not read from a configuration", planFix)
	}
	for instance := range u.module.Instances() {
		r := &Resource{
			Address: instance.Type + "." + instance.Name + instance.Key,
			Type:    instance.Type, Name: instance.Name, Key: instance.Key, DependsOn: instance.DependsOn,
		}
		u.input.Resources = append(u.input.Resources, r)
		var configured tfconfig.Configured
		if r.isRead() {
			configured = instance.Configured()
		}
		if isKubernetes(r.Type) {
			r.Provider = u.provider(instance.Provider, func(name string) (any, string) { return u.module.ProviderArgument(instance.Provider, name) })
		}
		for _, link := range configured.Links {
			r.refer(link.Path, link.Target)
		}
		if o := u.instance(r, configured.Body, instance.Position); o != nil {
			o.Doubt, o.Source = instance.Doubt, u.sources[r.Type+"."+r.Name]
			u.strays(o, configured.Strays)
		}
	}
}
