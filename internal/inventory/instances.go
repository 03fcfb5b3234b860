package inventory

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/paddock-cdk/paddock/internal/inventory/link"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// unknownConcept is that of a manifest whose kind is unknown.
const unknownConcept = "unknown"

type address struct {
	input *load.Input
	text  string
}

func newCluster(loaded *load.Cluster) *Cluster {
	engine := reach.New(loaded)
	c := &Cluster{
		Name: loaded.Name, Instances: []*Instance{}, Network: link.New(engine),
		byObject: map[*load.Object]*Instance{}, byWorkload: map[*reach.Workload]*Instance{},
		byID: map[string]*Instance{}, byAddress: map[address]*Instance{},
		workloads: map[string][]*reach.Workload{}, policies: map[*load.Object]*reach.Policy{},
	}
	for _, declared := range loaded.Record.Clusters {
		for _, name := range slices.Sorted(maps.Keys(declared.Details)) {
			if c.Details == nil {
				c.Details = map[string]string{}
			}
			c.Details[name] = load.Readable(declared.Details[name])
		}
	}
	for _, object := range loaded.Objects {
		c.byObject[object] = c.add(&Instance{
			Concept: conceptOf(object.Kind), Namespace: object.Value.GetNamespace(), Name: nameOf(object), Doubt: object.Doubt,
			Source: Source{File: object.Position.File, Line: object.Position.Line, Construct: object.Source.Path, At: object.Source.At},
			Object: object, resource: object.Resource, input: object.Input,
		})
	}
	for _, opaque := range loaded.Opaque {
		c.add(&Instance{
			Concept: unknownConcept, Namespace: cmp.Or(opaque.Namespace, tfblock.UnknownText), Name: tfblock.UnknownText,
			Doubt: "the manifest is " + opaque.Reason, Source: Source{File: opaque.Position.File, Line: opaque.Position.Line},
			resource: opaque.Resource, input: opaque.Input,
		})
	}
	for _, w := range engine.Workloads() {
		c.workloads[w.Namespace] = append(c.workloads[w.Namespace], w)
		if c.byWorkload[w] = c.byObject[w.Object]; w.Object == nil {
			source := Source{Construct: w.Source.Path, At: w.Source.At}
			c.byWorkload[w] = c.add(&Instance{Concept: conceptOf(w.Kind), Namespace: w.Namespace, Name: w.Name, Source: source})
		}
	}
	for _, policy := range engine.Policies() {
		if policy.Object != nil {
			c.policies[policy.Object] = policy
			source := &c.byObject[policy.Object].Source
			// A packed policy belongs to no one rule.
			if entries := slices.Concat(policy.Entries[:]...); len(entries) == 1 && source.Construct == "" {
				source.Construct, source.At = entries[0].Source().Path, entries[0].Source().At
			}
		}
	}

	for _, instance := range c.Instances {
		instance.Facts = c.factsOf(instance)
	}
	c.addConnections()
	slices.SortFunc(c.Instances, func(a, b *Instance) int { return strings.Compare(a.ID, b.ID) })
	return c
}

// nameOf counts a name that the API server generates as unknown.
func nameOf(object *load.Object) string { return cmp.Or(object.Value.GetName(), tfblock.UnknownText) }

// add gives an instance its ID, and leaves out a namespace or name that is unknown.
func (c *Cluster) add(instance *Instance) *Instance {
	name := instance.Name
	if instance.resource != nil {
		instance.Source.Address = instance.resource.Address
		c.byAddress[address{instance.input, instance.resource.Address}] = instance
		if name == tfblock.UnknownText {
			name = "(" + instance.resource.Address + ")"
		}
	}
	id := idOf(instance.Concept, instance.Namespace, name)
	instance.ID = id
	for n := 2; c.byID[instance.ID] != nil; n++ {
		instance.ID = id + "#" + strconv.Itoa(n)
	}
	c.byID[instance.ID] = instance

	if instance.Name == tfblock.UnknownText || instance.Namespace == tfblock.UnknownText {
		c.nameless = append(c.nameless, instance)
	}
	for _, text := range []*string{&instance.Name, &instance.Namespace} {
		if *text == tfblock.UnknownText {
			*text = ""
		}
	}
	c.Instances = append(c.Instances, instance)
	return instance
}

func idOf(concept, namespace, name string) string {
	if namespace == "" {
		return concept + "/" + load.Readable(name)
	}
	return concept + "/" + load.Readable(namespace) + "/" + load.Readable(name)
}

// conceptOf turns StatefulSet into stateful-set.
func conceptOf(kind string) string { return splitWords(kind, '-') }

func splitWords(name string, separator rune) string {
	var words strings.Builder
	var previous rune
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			words.WriteRune(separator)
		}
		words.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return words.String()
}
