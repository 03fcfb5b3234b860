package importer

import (
	"cmp"
	"fmt"
	"go/format"
	"maps"
	"strconv"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/internal/load"
)

const (
	cdktfImport = `"github.com/hashicorp/terraform-cdk-go/cdktf"`
	kubeImport  = `"github.com/paddock-cdk/paddock/constructs/kube"`
)

// write gives the plan as a formatted Go file.
func (p *plan) write(packageName string) ([]byte, error) {
	body := &source{imports: names{cdktfImport: true}}
	entry := "Declare"
	if packageName == "main" {
		entry = "declare"
		body.linef("func main() {\napp := cdktf.NewApp(nil)\ndeclare(app)\nif err := kube.Synth(app); err != nil {\nlog.Fatal(err)\n}\n}\n")
	}
	p.writeStacks(body, entry)

	var file source
	file.comment("Written by paddock import, and yours to edit. It allows exactly what the imported policies allow, " +
		"provided that they are all the policies of their namespaces.")
	if once := usedOnce(body.String()); once != "" {
		file.linef("//")
		file.comment("After the first apply, delete " + once + ": taking over is then done, and would fail on an empty cluster.")
	}
	file.linef("\npackage %s\n\nimport (", packageName)
	if packageName == "main" {
		file.linef("\"log\"\n")
	}
	file.linef("%s\n\n%s\n)\n\n%s", strings.Join(sortedKeys(body.imports), "\n"), kubeImport, body)
	code, err := format.Source(file.Bytes())
	if err != nil {
		return nil, fmt.Errorf("the generated Go does not parse, which is a fault in paddock import: %w", err)
	}
	return code, nil
}

// usedOnce names the things in the code that only the first apply needs.
func usedOnce(code string) string {
	var found []string
	for _, thing := range [][2]string{{"Adopt: true", "every Adopt"}, {"Replaces: ", "every Replaces"}, {"kube.Forget(", "every kube.Forget"}} {
		if strings.Contains(code, thing[0]) {
			found = append(found, thing[1])
		}
	}
	if last := len(found) - 1; last > 0 {
		return strings.Join(found[:last], ", ") + " and " + found[last]
	}
	return strings.Join(found, "")
}

// writeStacks writes one function for a lone namespace, and otherwise one more for each.
func (p *plan) writeStacks(s *source, entry string) {
	s.comment(entry + " adds the imported stacks to an app. They connect through the provider's environment variables, " +
		"such as KUBE_CONFIG_PATH, unless you set their Cluster.")
	s.linef("func %s(app cdktf.App) {", entry)
	functions := names{}
	var later []func()
	function := func(name, parameter, argument string, write func()) {
		name = functions.identifier("declare-"+name, "Stack")
		s.linef("%s(%s)", name, argument)
		later = append(later, func() {
			s.linef("\nfunc %s(%s) {", name, parameter)
			write()
			s.linef("}")
		})
	}
	for _, st := range p.stacks {
		write := func() { p.writeStack(s, st, function) }
		if len(p.stacks) == 1 {
			write()
		} else {
			function(st.id, "app cdktf.App", "app", write)
		}
	}
	s.linef("}")
	for i := 0; i < len(later); i++ {
		later[i]()
	}
}

func (p *plan) writeStack(s *source, st *stack, function func(name, parameter, argument string, write func())) {
	if st.input != nil {
		s.comment("This stack takes over the state of the old project. Give it the same backend, or copy a local state to terraform." +
			st.id + ".tfstate.")
	}
	var cluster fields
	if p.cluster != "" {
		cluster.add("Cluster", "kube.Cluster{Name: "+strconv.Quote(p.cluster)+"}")
	}
	scope := "stack"
	if len(st.namespaces) == 1 {
		n := st.namespaces[0]
		w := p.newNamespaceWriter(s, n)
		props := append(nameUnless(st.id, n.name), w.props()...)
		cluster.add("Namespace", block("kube.NamespaceProps{", props, "}"))
		w.write(declaration("NamespaceStack", "app", st.id, cluster), st.input != nil || len(st.classes) > 0)
		scope = w.scope
	} else {
		s.imports[`"github.com/aws/jsii-runtime-go"`] = true
		s.linef("stack := cdktf.NewTerraformStack(app, jsii.String(%q))", st.id)
		s.linef("%s", declaration("Provider", "stack", "Provider", cluster))
		ids := names{backendID: true}
		for _, n := range st.namespaces {
			id := ids.id(n.name, "namespace")
			function(n.name, "stack cdktf.TerraformStack", "stack", func() {
				w := p.newNamespaceWriter(s, n)
				w.write(declaration("Namespace", "stack", id, append(nameUnless(id, n.name), w.props()...)), false)
			})
		}
	}
	for _, class := range st.classes {
		writeClass(s, scope, class)
	}
	if len(st.taken) > 0 {
		s.blank()
		s.comment("The old addresses of what this stack declares. Terraform forgets them and destroys nothing.")
		s.linef("%s", wrap("kube.Forget("+scope+", ", quoteAll(st.taken), ")"))
	}
	for _, alias := range sortedKeys(st.aliases) {
		s.comment("The old state refers to this provider. Delete it along with kube.Forget.")
		s.linef("%s", declaration("Provider", scope, "Provider."+alias, fields{"Alias: " + strconv.Quote(alias)}))
	}
	if len(st.others) > 0 {
		s.blank()
		s.comment("The rest of the old state. These keep running, and Terraform stops managing them. " +
			"To go on managing one here, declare it at the same address and take it off this list.")
		s.linef("%s", wrap("kube.Forget("+scope+", ", quoteAll(st.others), ")"))
	}
}

func writeClass(s *source, scope string, o *load.Object) {
	class := o.Value.(*networkingv1.IngressClass)
	isDefault := func(key, value string) bool {
		return key == networkingv1.AnnotationIsDefaultIngressClass && value == "true"
	}
	var props fields
	props.add("Name", strconv.Quote(class.Name))
	props.add("Controller", strconv.Quote(class.Spec.Controller))
	annotations := without(annotationsOf(class), isDefault)
	if !maps.Equal(annotations, annotationsOf(class)) {
		props.add("Default", "true")
	}
	if owner := ownerOf(class); owner != "" {
		props.explain("The class belongs to "+owner+".", "Existing", "true")
	} else {
		if given := class.Spec.Parameters; given != nil {
			var parameters fields
			for _, field := range []struct {
				name  string
				value *string
			}{{"APIGroup", given.APIGroup}, {"Kind", &given.Kind}, {"Name", &given.Name}, {"Namespace", given.Namespace}} {
				parameters.add(field.name, stringLiteral(*cmp.Or(field.value, new(""))))
			}
			props.add("Parameters", wrap("&kube.IngressClassParameters{", parameters, "}"))
		}
		props.add("Labels", mapLiteral("kube.Labels", class.Labels))
		props.add("Annotations", mapLiteral("map[string]string", annotations))
		props.add("Adopt", "true")
	}
	s.blank()
	s.linef("%s", declaration("IngressClass", scope, "class."+class.Name, props))
}
