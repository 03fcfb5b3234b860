package load

import (
	"cmp"
	"slices"

	"github.com/paddock-cdk/paddock/internal/load/document"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// plan is the reading of one plan into two units.
type plan struct {
	after, before *unit
	config        *planConfig
	// seen holds the addresses that the plan mentions, old and new.
	seen map[string]bool
	// forgotten holds the indexes of the changes that leave an object behind.
	forgotten []int
}

// plan reads the output of terraform show -json for a plan.
func (l *loader) plan(name string, fields map[string]document.JSON) {
	if errored := fields["errored"]; errored.IsTrue() {
		l.fail(at(name, errored.Line()), "the plan failed, so it is incomplete", "mend what terraform plan reports, and plan again")
		return
	}
	p := &plan{after: l.newUnit(name, FormatPlan), before: l.detachedUnit(name, FormatPlan), seen: map[string]bool{}}
	p.config = newPlanConfig(fields["configuration"], fields["variables"])
	p.after.checkFormat(fields["format_version"])
	p.after.before = p.before
	p.before.providers, p.before.expressions = p.after.providers, p.after.expressions

	prior := map[string]shownInstance{}
	priorInstances := slices.Collect(shownInstances(fields["prior_state"].Get("values", "root_module")))
	for _, instance := range priorInstances {
		prior[instance.Address] = instance
	}
	var deposed []document.JSON
	for change := range fields["resource_changes"].Elements() {
		if change.Get("deposed").Exists() {
			deposed = append(deposed, change) // Last, so that the current object of the same name counts.
		} else {
			p.change(change, prior, "")
		}
	}
	for _, change := range deposed {
		p.change(change, prior, "")
	}
	for deferred := range fields["deferred_changes"].Elements() {
		p.change(deferred.Get("resource_change"), prior, "its change is deferred to a later plan")
	}
	// A plan with -target or -refresh-only says nothing of what it leaves alone.
	for _, instance := range priorInstances {
		if !p.seen[instance.Address] {
			p.untouched(instance, p.before, p.after)
		}
	}
	if !fields["resource_changes"].Exists() {
		for instance := range shownInstances(fields["planned_values"].Get("root_module")) {
			if _, ok := prior[instance.Address]; !ok {
				p.untouched(instance, p.after)
			}
		}
	}
	p.keepForgotten()
	p.resolveNamespaces()
	renameClusters(p.before.record, p.after.record)
}

func (p *plan) untouched(instance shownInstance, units ...*unit) {
	p.configure(instance.Resource)
	for _, u := range units {
		u.input.Resources = append(u.input.Resources, instance.Resource)
		u.shown(instance)
	}
}

// configure adds what the configuration says of a resource. A plan does not say which provider
// configuration served one that has left it.
func (p *plan) configure(r *Resource) (expressions document.JSON) {
	module := p.config.module(r.Module)
	declared := module.resources[r.Type+"."+r.Name]
	for _, address := range declared["depends_on"].Texts() {
		r.DependsOn = append(r.DependsOn, inModule(instanceKeys.ReplaceAllString(r.Module, ""), instanceKeys.ReplaceAllString(address, "")))
	}
	if !isKubernetes(r.Type) {
		return document.JSON{}
	}
	if key, known := p.config.providerKey(declared["provider_config_key"].Text()); known {
		r.Provider = p.after.provider(key, p.config.providerArguments(key))
	} else {
		r.Provider = p.after.untoldProvider()
	}
	module.walk(declared["expressions"], nil, r.refer)
	return declared["expressions"]
}

func (p *plan) change(entry document.JSON, prior map[string]shownInstance, doubt string) {
	fields := entry.Fields()
	if fields["mode"].Text() == "data" {
		return
	}
	detail := fields["change"].Fields()
	r := newResource(fields["module_address"].Text(), fields, fields["index"])
	r.Actions = detail["actions"].Texts()
	c := Change{
		Resource: r, Input: p.after.input, Actions: r.Actions, PreviousAddress: fields["previous_address"].Text(),
		Importing: detail["importing"].Exists(), Deposed: fields["deposed"].Exists(),
	}
	p.seen[r.Address], p.seen[c.PreviousAddress] = true, true
	expressions := p.configure(r)
	where := at(p.after.input.File, entry.Line())
	values := func(side string) any {
		if !r.isRead() {
			return nil
		}
		return mask(detail[side].Value(), detail[side+"_sensitive"], ReasonSensitive)
	}

	if detail["before"].Exists() && (!c.Deposed || isKubernetes(r.Type)) {
		old := *r
		if instance, ok := prior[r.Address]; ok {
			old.DependsOn = instance.DependsOn
		}
		if !c.Deposed && !c.Importing {
			p.before.input.Resources = append(p.before.input.Resources, &old)
		}
		c.Before = p.before.instance(&old, bodyOf(maskKept(values("before"), detail["after"], detail["after_sensitive"])), where)
	}
	forgets := slices.Contains(r.Actions, "forget")
	if forgets && c.Before != nil {
		p.forgotten = append(p.forgotten, len(p.after.changes))
	}
	if stays := !forgets && !slices.Contains(r.Actions, "delete"); stays || slices.Contains(r.Actions, "create") {
		body := bodyOf(mask(values("after"), detail["after_unknown"], ReasonApply))
		if resourceType, ok := tfblock.Lookup(r.Type); ok && expressions.Exists() {
			restore(resourceType.Schema(), body, expressions, r.Type)
		}
		p.after.input.Resources = append(p.after.input.Resources, r)
		if c.After = p.after.instance(r, body, where); c.After != nil {
			c.After.Doubt = doubt
		}
	}
	p.after.changes = append(p.after.changes, c)
}

// keepForgotten leaves forgotten objects in the cluster, unless the plan takes them over elsewhere.
func (p *plan) keepForgotten() {
	takenOver := map[objectKey]bool{}
	for _, c := range p.after.changes {
		if c.Before != nil && !slices.Contains(c.Actions, "forget") {
			takenOver[keyOf(c.Before)] = true
		}
	}
	for _, i := range p.forgotten {
		c := &p.after.changes[i]
		if takenOver[keyOf(c.Before)] {
			continue
		}
		kept := *c.Before
		kept.Input = p.after.input
		p.after.objects = append(p.after.objects, &kept)
		c.After = cmp.Or(c.After, &kept)
	}
}

// resolveNamespaces fills in namespace = kubernetes_namespace.x.id. The provider calls a new
// namespace's id unknown, though it is always the name.
func (p *plan) resolveNamespaces() {
	names := map[string]string{}
	for _, o := range p.after.objects {
		if o.Kind == "Namespace" && o.Value.GetName() != tfblock.UnknownText && o.Value.GetName() != "" {
			names[o.Resource.Address] = o.Value.GetName()
		}
	}
	for _, o := range p.after.objects {
		i := slices.IndexFunc(o.Gaps, func(gap tfblock.Gap) bool { return gap.Field == "metadata.namespace" && gap.Reason == ReasonApply })
		if i < 0 {
			continue
		}
		module := p.config.module(o.Resource.Module)
		for metadata := range module.resources[o.Resource.Type+"."+o.Resource.Name]["expressions"].Get("metadata").Elements() {
			sources := module.follow(metadata.Get("namespace"), 0)
			if len(sources) == 1 && sources[0].attribute == ".id" && names[sources[0].address] != "" {
				o.Value.SetNamespace(names[sources[0].address])
				o.Gaps = slices.Delete(o.Gaps, i, i+1)
			}
			break
		}
	}
}
