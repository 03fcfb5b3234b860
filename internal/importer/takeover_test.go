package importer

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"
	"strings"
	"testing"
)

func namespaceYAML(metadata string) string {
	return "---\n{apiVersion: v1, kind: Namespace, metadata: {" + metadata + "}}\n"
}

func TestNamespacesAreTakenAsTheyAre(t *testing.T) {
	for name, c := range map[string]struct {
		input string
		want  []string
	}{
		"labels and annotations stay": {
			namespaceYAML("name: shop, labels: {team: a, kubernetes.io/metadata.name: shop}, "+
				"annotations: {owner: sales, kubectl.kubernetes.io/last-applied-configuration: '{}'}") + denyAll,
			[]string{`Labels: kube.Labels{"team": "a"}, Annotations: map[string]string{"owner": "sales"}`, "Adopt: true", "PodSecurity: kube.PodSecurityNone"},
		},
		"Pod Security stays": {
			namespaceYAML("name: shop, labels: {pod-security.kubernetes.io/enforce: baseline}"),
			[]string{"PodSecurity: kube.PodSecurityBaseline", "!enforce"},
		},
		"default is never adopted": {
			namespaceYAML("name: default") + netpol("name: deny, namespace: default", "podSelector: {}") + namespaceYAML("name: kube-system"),
			[]string{"it belongs to Kubernetes. Unmanaged: true", "it belongs to Kubernetes. Existing: true", "!Adopt"},
		},
		"nor one whose labels are not known": {denyAll, []string{"the input did not hold it. Unmanaged: true", "!Adopt"}},
		"nor Helm's": {
			namespaceYAML("name: shop, labels: {app.kubernetes.io/managed-by: Helm}") + denyAll, []string{"it belongs to Helm. Unmanaged: true", "!Adopt"},
		},
		"ingress classes": {
			`{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: edge, annotations: {ingressclass.kubernetes.io/is-default-class: "true"}},
  spec: {controller: example.com/edge, parameters: {apiGroup: example.com, kind: Config, name: main, scope: Namespace, namespace: edge}}}
---
{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: chart, annotations: {meta.helm.sh/release-name: x}}, spec: {controller: example.com/chart}}`,
			[]string{
				`Controller: "example.com/edge", Default: true, Parameters: &kube.IngressClassParameters{APIGroup: "example.com", Kind: "Config", Name: "main", Namespace: "edge"}, Adopt: true`,
				"The class belongs to Helm. Existing: true",
			},
		},
	} {
		t.Run(name, func(t *testing.T) { expectCode(t, imported(t, Options{}, c.input), c.want...) })
	}
}

func TestRulesInheritMetadataButNoToolsMark(t *testing.T) {
	input := netpol("name: web, namespace: shop, labels: {team: a, app.kubernetes.io/managed-by: Helm}, "+
		"annotations: {ticket: '7', meta.helm.sh/release-name: web}", "podSelector: {}, ingress: [{}]")
	result := imported(t, Options{}, input)
	expectCode(t, result, `Labels: kube.Labels{"team": "a"}, Annotations: map[string]string{"ticket": "7"}`)
	expectWarnings(t, result, "in1:2: NetworkPolicy shop/web: Helm manages it, and would put it back; turn it off there once the stack is applied")
	expectCode(t, imported(t, Options{Keep: true}, input), `"app.kubernetes.io/managed-by": "Helm"`, `"meta.helm.sh/release-name": "web"`)
}

// state is a raw Terraform state. Each resource is its address, a space, and its attributes.
func state(resources ...string) string {
	for i, resource := range resources {
		address, attributes, _ := strings.Cut(resource, " ")
		parts := strings.Split(address, ".")
		last := len(parts) - 1
		resources[i] = fmt.Sprintf(`{"module": %q, "mode": "managed", "type": %q, "name": %q,
			"provider": "provider[\"registry.terraform.io/hashicorp/kubernetes\"]", "instances": [{"attributes": {%s}}]}`,
			strings.Join(parts[:last-1], "."), parts[last-1], parts[last], attributes)
	}
	return `{"version": 4, "terraform_version": "1.9.0", "serial": 1, "lineage": "x", "resources": [` + strings.Join(resources, ",") + `]}`
}

func closing(namespace, name string) string {
	return fmt.Sprintf(`"metadata": [{"name": %q, "namespace": %q}], "spec": [{"pod_selector": [{}], "policy_types": ["Ingress"]}]`, name, namespace)
}

func TestAStateStaysOneStackAndLosesNothing(t *testing.T) {
	result := imported(t, Options{}, state(
		`kubernetes_namespace.main "metadata": [{"name": "shop"}]`,
		"kubernetes_network_policy.deny "+closing("shop", "deny"),
		"module.net.kubernetes_network_policy_v1.deny "+closing("bank", "deny"),
		`helm_release.web "name": "web"`,
	))
	expectCode(t, result, `stack := cdktf.NewTerraformStack(app, jsii.String("network"))`,
		`kube.NewNamespace(stack, "bank"`, `kube.NewNamespace(stack, "shop"`,
		`kube.Forget(stack, "kubernetes_namespace.main", "kubernetes_network_policy.deny", "module.net.kubernetes_network_policy_v1.deny")`,
		`kube.Forget(stack, "helm_release.web")`, "After the first apply, delete every Adopt, every Replaces and every kube.Forget")
	expectWarnings(t, result, "in1: the state also holds helm_release.web, which the stack leaves running and stops managing; "+
		"to go on managing them, keep the old project and give the stack a state of its own")
}

func TestRefusals(t *testing.T) {
	expectRefusal(t, Options{Package: "my-net"}, `"my-net" is not the name of a Go package; use one word, such as network`, denyAll)
	expectRefusal(t, Options{}, "the input holds no network policy, namespace or ingress class; "+
		"pass a Terraform state, or the output of kubectl get namespaces,networkpolicies -o yaml", deployment("web", "app: web", ""))
	expectRefusal(t, Options{}, `in1:2: NetworkPolicy shop/deny: "note" holds text that CDKTF would take for one of its tokens; remove it from the input`,
		netpol("name: deny, namespace: shop, annotations: {note: '${TfToken[TOKEN.1]}'}", "podSelector: {}"))

	for want, inputs := range map[string][]string{
		"one stack cannot take over two states": {
			state(`kubernetes_namespace.main "metadata": [{"name": "shop"}]`), state("kubernetes_network_policy.deny " + closing("shop", "deny")),
		},
		"the stack needs the address kubernetes_namespace_v1.shop, where the state holds something else": {state(
			`kubernetes_namespace_v1.shop "metadata": [{"name": "shop-eu"}]`, `kubernetes_namespace_v1.main "metadata": [{"name": "shop"}]`,
		)},
		"spec.ingress[0].from[0].ipBlock.cidr is known only at apply; import the state or the live objects instead": {`{"resource": {
			"aws_vpc": {"main": {}},
			"kubernetes_network_policy": {"vpc": {"metadata": {"name": "vpc"}, "spec": {"pod_selector": {}, "policy_types": ["Ingress"],
				"ingress": {"from": {"ip_block": {"cidr": "${aws_vpc.main.cidr_block}"}}}}}}}}`},
	} {
		if result, err := Import(loaded(t, inputs...), Options{}); result != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v\nwant %s", err, want)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	const hostile = "*/ \" ` ${x}\n}\r\nfunc init() { panic(0) }\u202e\ufeff\x1b[2J\n//go:build ignore"
	quoted := strconv.QuoteToASCII(hostile)
	result := imported(t, Options{}, namespaceYAML("name: func, ownerReferences: [{kind: "+quoted+", name: x}]")+
		netpol("name: "+quoted+", namespace: func, annotations: {note: "+quoted+"}", "podSelector: {}, ingress: [{}]"))
	file, err := parser.ParseFile(token.NewFileSet(), "main.go", result.Code, 0)
	if err != nil {
		t.Fatal(err)
	}
	intact := false
	ast.Inspect(file, func(node ast.Node) bool {
		if name, ok := node.(*ast.Ident); ok && name.Name == "panic" {
			t.Errorf("text became code:\n%s", result.Code)
		}
		if literal, ok := node.(*ast.BasicLit); ok {
			text, _ := strconv.Unquote(literal.Value)
			intact = intact || text == hostile
		}
		return true
	})
	if code := string(result.Code); !intact || strings.ContainsAny(code, "\r\x1b\u202e\ufeff") || strings.Contains(code, "\t//go:") {
		t.Errorf("the text is changed, or can act on a terminal or the compiler:\n%q", code)
	}
}
