package inventory

import (
	"slices"

	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/record"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// mention is a field that names another object.
type mention struct {
	field, concept, name string
}

// resolve finds the object that a field names: by its name, or by reference while that is unknown.
func (c *Cluster) resolve(instance *Instance, relation Relation, m mention) Fact {
	fact := Fact{Relation: relation, Attribute: instance.attribute(m.field)}
	referred := c.referredTo(instance, m)
	if gap, ok := instance.gapAt(m.field); ok {
		if referred == nil || gap.Field != m.field || !referred.explains(gap) {
			fact = instance.unknownAt(relation, gap)
			fact.Attribute = instance.attribute(m.field)
			return fact
		}
		return fact.on(referred)
	}
	if m.name == "" {
		fact.State = Absent
		return fact
	}

	namespace := ""
	if m.concept != "namespace" && m.concept != "ingress-class" {
		namespace = instance.Namespace
		if namespace == "" {
			if referred != nil {
				return fact.on(referred)
			}
			fact.State, fact.Reason = Indeterminate, "the instance's own namespace is unknown"
			return fact
		}
	}
	fact.State, fact.Target = External, idOf(m.concept, namespace, m.name)
	switch target := c.byID[fact.Target]; {
	case target != nil && (target == referred || relation != Ownership || c.shareProvider(instance, target)):
		return fact.on(target)
	case target != nil:
		fact.Reason = "the input's namespace of this name belongs to another provider configuration"
	default:
		if other := c.mightBe(m.concept, namespace, m.name); other != nil {
			fact.State, fact.Reason = Indeterminate, "it may be "+other.ID+", which is not wholly known"
		}
	}
	return fact
}

// on points a fact at an instance of the input.
func (fact Fact) on(target *Instance) Fact {
	fact.State, fact.Target = Resolved, target.ID
	if target.Doubt != "" {
		fact.State, fact.Reason = Indeterminate, "the target may not exist: "+target.Doubt
	}
	return fact
}

func (instance *Instance) gapAt(field string) (tfblock.Gap, bool) {
	if instance.Object == nil {
		return tfblock.Gap{}, false
	}
	return instance.Object.GapAt(field)
}

// explains reports whether a gap can be the instance's name or id and nothing else: an expression that
// adds a variable to it is unknown for another reason.
func (instance *Instance) explains(gap tfblock.Gap) bool {
	own, nameless := instance.gapAt("metadata.name")
	return gap.Reason != load.ReasonSensitive && (gap.Reason == load.ReasonApply || nameless && own.Reason == gap.Reason)
}

// referredTo gives the instance to which a field's expression refers, if it refers to no other.
func (c *Cluster) referredTo(instance *Instance, m mention) (target *Instance) {
	if instance.resource == nil {
		return nil
	}
	for _, reference := range instance.resource.References {
		if reference.Field == m.field {
			found := c.byAddress[address{instance.input, reference.Target}]
			if found == nil || found.Concept != m.concept || target != nil && found != target {
				return nil
			}
			target = found
		}
	}
	return target
}

// mightBe finds an instance that may turn out to have a name.
func (c *Cluster) mightBe(concept, namespace, name string) *Instance {
	for _, other := range c.nameless {
		if (other.Concept == concept || other.Concept == unknownConcept) && (other.Name == "" || other.Name == name) &&
			(other.Namespace == "" || other.Namespace == namespace) && !other.isGenerated() {
			return other
		}
	}
	return nil
}

// isGenerated reports whether the API server makes up the name, which nobody can then have written.
func (instance *Instance) isGenerated() bool {
	return instance.Object != nil && instance.Object.Value.GetGenerateName() != ""
}

// shareProvider reports whether two instances surely go to the same place. Separate inputs each bring their
// own provider, and loading them into one cluster has settled it.
func (c *Cluster) shareProvider(a, b *Instance) bool {
	if a.resource == nil || b.resource == nil || a.input != b.input {
		return true
	}
	p, q := a.resource.Provider, b.resource.Provider
	named := func(provider *load.Provider) bool {
		return slices.ContainsFunc(c.Network.Engine.Cluster.Record.Clusters, func(declared record.Cluster) bool { return declared.Provider == provider.Key })
	}
	_, setting := decidingSetting(p)
	alike := p.Host == q.Host && p.Context == q.Context && p.Kubeconfig == q.Kubeconfig
	return p == q || named(p) && named(q) || alike && setting.State == load.SettingKnown
}

// resolveAll gives a fact for each mention, and one for each gap that may hide more of them. With neither,
// it gives one that is absent. Fields holds the places of all possible mentions, without indexes.
func (c *Cluster) resolveAll(instance *Instance, relation Relation, list string, fields []string, mentions []mention) (facts []Fact) {
	for _, m := range mentions {
		if fact := c.resolve(instance, relation, m); fact.State != Absent {
			facts = append(facts, fact)
		}
	}
	for _, gap := range instance.Object.Gaps {
		told := slices.ContainsFunc(mentions, func(m mention) bool { own, ok := instance.gapAt(m.field); return ok && own == gap })
		if !told && slices.ContainsFunc(fields, func(field string) bool { return hides(gap, field) }) {
			facts = append(facts, instance.unknownAt(relation, gap))
		}
	}
	if len(facts) == 0 {
		return []Fact{{Relation: relation, State: Absent, Attribute: instance.attribute(list)}}
	}
	return facts
}
