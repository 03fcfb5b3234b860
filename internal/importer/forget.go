package importer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load"
)

// forget lists every resource of the old state. Terraform would destroy any that was left out.
func (p *plan) forget(s *stack) {
	objects := slices.Clone(s.classes)
	for _, n := range s.namespaces {
		objects = append(objects, n.objects()...)
	}
	taken := map[*load.Resource]bool{}
	for _, o := range objects {
		if o.Resource == nil {
			continue
		}
		taken[o.Resource] = true
		if actions := o.Resource.Actions; slices.Contains(actions, "create") || slices.Contains(actions, "update") {
			p.warn(o, "the plan changes it, so the live object is not as imported", "apply the plan first")
		}
	}
	s.aliases = names{}
	for _, r := range s.input.Resources {
		if r.Provider != nil && r.Provider.Key == "kubernetes."+r.Provider.Alias {
			s.aliases[r.Provider.Alias] = true
		}
		switch address := withoutKeys(r.Address); {
		case strings.HasPrefix(address, "terraform_data.paddock_"):
			// The new stack has these too.
		case taken[r]:
			s.taken = append(s.taken, address)
		default:
			s.others = append(s.others, address)
		}
	}
	slices.Sort(s.taken)
	slices.Sort(s.others)
	s.taken, s.others = slices.Compact(s.taken), slices.Compact(s.others)
	p.checkAddresses(s)

	at := diag.Position{File: s.input.File}
	if len(s.others) > 0 {
		p.warnings = append(p.warnings, diag.Diagnostic{
			Position: at, Summary: "the state also holds " + list(s.others) + ", which the stack leaves running and stops managing",
			Fix: "to go on managing them, keep the old project and give the stack a state of its own",
		})
	}
	if s.input.Format == load.FormatConfiguration {
		p.warnings = append(p.warnings, diag.Diagnostic{
			Position: at, Summary: "a configuration may not show all that its state holds, and the stack would destroy the rest",
			Fix: "import the state, or read the first plan closely",
		})
	}
}

var instanceKey = regexp.MustCompile(`\[("([^"\\]|\\.)*"|\d+)\]`)

func withoutKeys(address string) string { return instanceKey.ReplaceAllString(address, "") }

var resourceTypes = map[string]string{
	"Namespace": "kubernetes_namespace_v1", "NetworkPolicy": "kubernetes_network_policy_v1", "IngressClass": "kubernetes_ingress_class_v1",
}

// addressOf gives the Terraform address that package kube gives an object.
func addressOf(kind, namespace, name string) string {
	id := strings.ReplaceAll(strings.TrimPrefix(namespace+"_"+name, "_"), ".", "_")
	if id[0] <= '9' {
		id = "_" + id
	}
	return resourceTypes[kind] + "." + id
}

// checkAddresses refuses a state that holds one object where another is to go. Terraform would skip the
// import, and replace the one with the other.
func (p *plan) checkAddresses(s *stack) {
	held := map[string]*load.Resource{}
	for _, r := range s.input.Resources {
		held[withoutKeys(r.Address)] = r
	}
	check := func(o *load.Object, address string, adopted bool) {
		if r := held[address]; r != nil && (!adopted || r != o.Resource || r.Key != "") {
			p.refuse(o, "the stack needs the address "+address+", where the state holds something else",
				"give that resource another name with terraform state mv, and import again")
		}
	}
	for _, class := range s.classes {
		check(class, addressOf(class.Kind, "", class.Value.GetName()), true)
	}
	for _, n := range s.namespaces {
		if n.whyNotAdopted() == "" {
			check(n.object, addressOf("Namespace", "", n.name), true)
		}
		for _, kept := range n.kept {
			check(kept.source.object, addressOf("NetworkPolicy", n.name, kept.name), kept.adopt)
		}
	}
}

// list joins items for a message, and counts those past the first few.
func list(items []string) string {
	const shown = 3
	if len(items) > shown+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
	}
	return strings.Join(items, ", ")
}
