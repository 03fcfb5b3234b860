package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
)

// plan is all that the Go file will declare.
type plan struct {
	cluster    string
	namespaces []*namespace
	byName     map[string]*namespace
	classes    []*load.Object
	stacks     []*stack

	problems, warnings diag.List
}

func newPlan(model *load.Model, keep bool) (*plan, error) {
	if len(model.Clusters) > 1 {
		var names []string
		for _, cluster := range model.Clusters {
			names = append(names, fmt.Sprintf("%q", cluster.Name))
		}
		return nil, diag.Diagnostic{Summary: "the input holds several clusters, " + strings.Join(names, " and "), Fix: "choose one with --cluster"}
	}
	cluster := model.Clusters[0]
	p := &plan{cluster: cluster.Name, byName: map[string]*namespace{}}
	p.read(cluster)
	if len(p.problems) > 0 {
		return nil, p.problems.Err()
	}
	if len(p.namespaces)+len(p.classes) == 0 {
		return nil, diag.Diagnostic{
			Summary: "the input holds no network policy, namespace or ingress class",
			Fix:     "pass a Terraform state, or the output of kubectl get namespaces,networkpolicies -o yaml",
		}
	}
	p.readWorkloads(reach.New(cluster))
	slices.SortFunc(p.namespaces, func(a, b *namespace) int { return cmp.Compare(a.name, b.name) })
	for _, n := range p.namespaces {
		slices.SortStableFunc(n.policies, func(a, b *policy) int { return cmp.Compare(a.name, b.name) })
		p.isolate(n, keep)
	}
	p.describeWorkloads()
	p.makeRules()
	p.nameAll()
	p.makeStacks()
	return p, p.problems.Err()
}

// read takes in the objects that the file will take over.
func (p *plan) read(cluster *load.Cluster) {
	for _, opaque := range cluster.Opaque {
		p.problems = append(p.problems, diag.Diagnostic{
			Position: opaque.Position, Summary: "a manifest is " + opaque.Reason + ", and may be a policy", Fix: useState,
		})
	}
	for _, n := range cluster.Record.Namespaces {
		if n.Existing && n.Isolation != "None" {
			p.problems = append(p.problems, diag.Diagnostic{
				Summary: "the namespace " + n.Name + " is closed by policies that its stack does not hold", Fix: "import the live objects instead",
			})
		}
	}
	for _, o := range cluster.Objects {
		switch value := o.Value.(type) {
		case *corev1.Namespace:
			if p.admit(o) {
				p.namespace(value.Name).object = o
			}
		case *networkingv1.NetworkPolicy:
			if p.admit(o) {
				n := p.namespace(value.Namespace)
				n.policies = append(n.policies, p.readPolicy(o, value))
			}
		case *networkingv1.IngressClass:
			if p.admit(o) && p.check(o, func(found *apicheck.Problems) { found.IngressClass(&value.Spec) }) {
				p.classes = append(p.classes, o)
			}
		}
	}
}

func (p *plan) namespace(name string) *namespace {
	if p.byName[name] == nil {
		p.byName[name] = &namespace{name: name}
		p.namespaces = append(p.namespaces, p.byName[name])
	}
	return p.byName[name]
}

const useState = "import the state or the live objects instead"

// fixFor says where an unknown value can be had. A state hides a sensitive one too.
func fixFor(reason string) string {
	if reason == load.ReasonSensitive {
		return "import the live objects instead, which puts the value in the Go file"
	}
	return useState
}

// admit refuses an object of which anything that the file would hold is unknown or invalid.
func (p *plan) admit(o *load.Object) bool {
	if o.Doubt != "" {
		p.refuse(o, "it may not exist: "+o.Doubt, useState)
		return false
	}
	for _, field := range []string{"metadata.name", "metadata.namespace", "metadata.labels", "metadata.annotations", "spec"} {
		if gap, ok := o.GapAt(field); ok && (field != "spec" || o.Kind != "Namespace") {
			p.refuse(o, cmp.Or(gap.Field, field)+" is "+gap.Reason, fixFor(gap.Reason))
			return false
		}
	}
	p.warnOfOwner(o)
	return p.check(o, func(found *apicheck.Problems) {
		checkMetadata(found, o.Value)
		if o.Kind == "NetworkPolicy" {
			found.Within("namespace", func() { found.Name("Namespace", o.Value.GetNamespace()) })
		} else {
			found.Name(o.Kind, o.Value.GetName())
		}
	})
}

// check refuses an object for whatever find reports, and says whether there was nothing.
func (p *plan) check(o *load.Object, find func(*apicheck.Problems)) bool {
	var found apicheck.Problems
	find(&found)
	for _, problem := range found {
		summary, fix, _ := strings.Cut(problem, "; ")
		p.refuse(o, summary, fix)
	}
	return len(found) == 0
}

func (p *plan) refuse(o *load.Object, summary, fix string) {
	p.problems = append(p.problems, diag.Diagnostic{Position: o.Position, Subject: o.String(), Summary: summary, Fix: fix})
}

func (p *plan) warn(o *load.Object, summary, fix string) {
	p.warnings = append(p.warnings, diag.Diagnostic{Position: o.Position, Subject: o.String(), Summary: summary, Fix: fix})
}
