package load_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/record"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

const declarations = `
"variable": {"name": {"default": "web"}, "literal": {"default": "${x}"}, "open": {}, "secret": {"default": "s", "sensitive": true},
	"set": {"type": "set(string)", "default": ["b", "a", "b"]}, "typed": {"type": "object({port = optional(number, 80)})", "default": {}}},
"locals": {"mixed": {"known": "${var.name}", "open": "${var.open}", "secret": "${var.secret}"}, "ns": "${kubernetes_namespace.main.id}"},
"module": {"net": {"source": "./net"}},
"data": {"aws_vpc": {"v": {"id": "vpc-1"}}, "kubernetes_namespace": {"d": {"metadata": {"name": "theirs"}}}},
"terraform": {"backend": {"s3": {"bucket": "b", "key": "this"}}},
"resource": {
	"kubernetes_namespace": {"main": {"metadata": {"name": "shop"}}, "team": {"for_each": "${var.set}", "metadata": [{"name": "team-${each.key}"}]}},
	"kubernetes_service_account": {"sa": {"metadata": {"name": "robot"}}},
	"aws_subnet": {"s": {"count": 2, "cidr_block": "${cidrsubnet(\"10.0.0.0/16\", 8, count.index)}"}},`

func TestExpressions(t *testing.T) {
	const open = "? taken from var.open, which has no default"
	for template, want := range map[string]string{
		`$${HOME} %%{x} ${"$"}{y}`: "${HOME} %{x} ${y}",
		`${var.name}-${1 + 1}`:     "web-2",
		`${var.literal}`:           "${x}",
		`${var.typed.port}`:        "80",
		`${join(",", var.set)}`:    "a,b",
		`${local.mixed.known}`:     "web",
		`${local.mixed.open}`:      open,
		`x${upper(var.open)}`:      open,
		`${var.open ? "a" : "b"}`:  open,
		`${var.open.a[0]}`:         open,
		`${try(var.open.a, "b")}`:  open,
		`${local.mixed.secret}`:    "? sensitive",
		`${var.open}${var.secret}`: "? sensitive",

		`${lookup(local.mixed, "known", "")}${merge(local.mixed, {}).known}`: "webweb",
		`${try(local.mixed.absent, "fallback")}`:                             "fallback",
		`%{for k in var.set}${k}%{endfor}%{if true}!%{endif}`:                "ab!",

		`${element(["a", var.open, "c"], 5)}${element(tolist(["a", "b"]), "1")}${element(["a", "b"], -1)}`: "cbb",
		`${element(["a", var.open], 1)}`:                           open,
		`${element(["a"], var.open)}`:                              open,
		`${lookup(local.mixed, var.open, "")}`:                     open,
		`${lookup(local.mixed, "secret", "")}`:                     "? sensitive",
		`${length(local.mixed)}${max([1, 7]...)}${max(9, [1]...)}`: "379",
		`${true ? 1 : [][0]}${join("", [{a = 2}][*].a)}`:           "12",
		`${try(base64decode("/w=="), "not text")}`:                 "not text",

		`${local.ns}`: "shop",
		`${kubernetes_namespace.team["a"].metadata.0.name}`:   "team-a",
		`${kubernetes_namespace.main.metadata[0].uid}`:        "? known only at apply",
		`${kubernetes_service_account.sa.id}`:                 "default/robot",
		`${data.kubernetes_namespace.d.id}`:                   "theirs",
		`${data.kubernetes_namespace.d.metadata[0].labels.a}`: "? read from data.kubernetes_namespace.d, which only a plan shows",
		`${aws_subnet.s[1].cidr_block}`:                       "10.0.1.0/24",
		`${length(aws_subnet.s)}`:                             "2",
		`${try(aws_subnet.s[0].arn, "guess")}`:                "? known only at apply",
		`${lookup(aws_subnet.s[0], "arn", "guess")}`:          "? known only at apply",
		`${data.aws_vpc.v.cidr_block}`:                        "? read from data.aws_vpc.v, which only a plan shows",
		`${module.net.cidr}`:                                  "? an output of module.net, which only a plan shows",
		`${var.absent}`:                                       "? taken from var.absent, which this input does not declare",
		`${try(file("/etc/hostname"), "guess")}`:              "? the result of file(), which Paddock does not evaluate",
		`${[][0]}`:                                            "? not computable before the plan (invalid index)",
		`x${1e999999999}`:                                     "? too large a number",
	} {
		t.Run(template, func(t *testing.T) {
			model := mustLoad(t, fmt.Sprintf(`{%s "kubernetes_pod": {"p": {"metadata": {"name": "p", "labels": {"a": %q}}}}}}`, declarations, template))
			pod := find(t, model, "Pod default/p")
			got := pod.Value.GetLabels()["a"]
			if got == tfblock.UnknownText {
				got = "? " + pod.Gaps[0].Reason
			}
			expect(t, "label", got, want)
		})
	}
}

func TestRemoteStateIsFoundByItsBackend(t *testing.T) {
	reader := func(output string) string {
		return namespaceJSON("${data.terraform_remote_state.r.outputs."+output+"}",
			`"data": {"terraform_remote_state": {"r": {"backend": "s3", "config": {"bucket": "b", "key": "theirs"}}}},`)
	}
	writer := func(key string) string {
		return fmt.Sprintf(`{"terraform": {"backend": {"s3": {"bucket": "b", "key": %[1]q}}}, "output": {"name": {"value": %[1]q}, "secret": {"value": "s", "sensitive": true}}}`, key)
	}
	expect(t, "objects", contents(mustLoad(t, reader("name"), writer("other"), writer("theirs"))), []string{"Namespace theirs"})
	expect(t, "gaps", gaps(mustLoad(t, reader("secret"), writer("theirs")).Clusters[0].Objects[0]), []string{"metadata.name: sensitive"})
}

func TestInstancesAndReferences(t *testing.T) {
	model := mustLoad(t, "{"+declarations+`
	"helm_release": {"db": {}},
	"kubernetes_pod_v1": {
		"none": {"count": 0},
		"each": {"for_each": "${kubernetes_namespace.team}", "depends_on": ["${aws_subnet.s}"], "metadata": {"name": "p", "namespace": "${each.value.id}"},
			"spec": {"service_account_name": "${kubernetes_service_account.sa.metadata[0].name}", "container": [{"name": "${local.ns}"}]}},
		"maybe": {"count": "${var.open}", "metadata": {"name": "maybe"}},
		"some": {"for_each": "${toset(var.open)}", "metadata": {"name": "${each.key}"}}},
	"kubernetes_manifest": {
		"known": {"manifest": {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "m", "namespace": "${local.ns}", "labels": {"a": "${var.open}"}}}},
		"opaque": {"manifest": "${yamldecode(file(\"x\"))}"}}}}`)
	expect(t, "objects", contents(model), []string{
		"Namespace shop", "Namespace team-a", "Namespace team-b", "ServiceAccount default/robot",
		"Pod team-a/p", "Pod team-b/p", "Pod default/maybe", "Pod default/(unknown)", "Pod shop/m",
	})
	each := find(t, model, "Pod team-b/p")
	expect(t, "resource", each.Resource, &load.Resource{
		Address: `kubernetes_pod_v1.each["b"]`, Type: "kubernetes_pod_v1", Name: "each", Key: `["b"]`,
		Provider: &load.Provider{Key: "kubernetes", Configured: true}, DependsOn: []string{"aws_subnet.s"},
		References: []load.Reference{
			{Field: "metadata.namespace", Attribute: "metadata.namespace", Target: `kubernetes_namespace.team["b"]`},
			{Field: "spec.serviceAccountName", Attribute: "spec.service_account_name", Target: "kubernetes_service_account.sa"},
			{Field: "spec.containers[0].name", Attribute: "spec.container[0].name", Target: "kubernetes_namespace.main"},
		},
	})
	expect(t, "position", each.Position.String(), "a:15")
	expect(t, "doubt", each.Doubt, "")
	expect(t, "doubt", find(t, model, "Pod default/maybe").Doubt, "its count is taken from var.open, which has no default")
	manifest := find(t, model, "Pod shop/m")
	expect(t, "gaps", manifest.Gaps, []tfblock.Gap{{Field: "metadata.labels[a]", Attribute: "manifest.metadata.labels[a]", Reason: "taken from var.open, which has no default"}})
	expect(t, "references", manifest.Resource.References, []load.Reference{{Field: "metadata.namespace", Attribute: "manifest.metadata.namespace", Target: "kubernetes_namespace.main"}})
	expect(t, "opaque", model.Clusters[0].Opaque[0].Resource.Address, "kubernetes_manifest.opaque")
	expect(t, "uninterpreted", model.Uninterpreted, []load.Uninterpreted{{Name: "aws_subnet", Terraform: true, Count: 2}, {Name: "helm_release", Terraform: true, Count: 1}})
	expect(t, "resources", len(model.Inputs[0].Resources), 13)
	var warned []string
	for _, warning := range model.Warnings {
		warned = append(warned, warning.Subject+": "+warning.Summary)
	}
	expect(t, "warnings", warned, []string{
		"module.net: what a module holds is not read from a configuration",
		"helm_release.db: what it puts in the cluster is not read",
		"kubernetes_manifest.opaque: the manifest is the result of file(), which Paddock does not evaluate, so it may be any object",
	})
}

func policyJSON(spec, more string) string {
	return `{"variable": {"open": {}}, "resource": {"kubernetes_network_policy": {"p": {` + more + `"metadata": {"name": "p"},` + "\n" + `"spec": ` + spec + `}}}}`
}

func TestDynamicBlocks(t *testing.T) {
	const (
		addresses = `"dynamic": {"from": {"for_each": "${var.open}", "content": {"ip_block": {"cidr": "${from.value}"}}}}`
		pods      = `"dynamic": [{"from": {"for_each": "${var.open}", "content": {"pod_selector": {}}}}]`
		static    = `"from": {"namespace_selector": {}}, `
		nonEmpty  = `"lifecycle": {"precondition": [{"condition": "${length(var.open) > 0}"}]},`
	)
	for name, c := range map[string]struct{ rule, more, want, gap string }{
		"known": {`"dynamic": {"ports": {"for_each": {"TCP": 80, "UDP": 53}, "iterator": "p", "content": {"port": "${p.value}", "protocol": "${p.key}"}}}`, "",
			"{ports:[{protocol:TCP,port:80},{protocol:UDP,port:53}]}", ""},
		"empty":                   {`"dynamic": {"from": {"for_each": [], "content": {}}}`, "", "{}", ""},
		"perhaps none":            {addresses, "", "{}", "spec.ingress[0].from"},
		"addresses, never none":   {addresses, nonEmpty, "{from:[{ipBlock:{cidr:?}}]}", "spec.ingress[0].from[0].ipBlock.cidr"},
		"addresses beside a peer": {static + addresses, "", "{from:[{namespaceSelector:{}},{ipBlock:{cidr:?}}]}", "spec.ingress[0].from[1].ipBlock.cidr"},
		"pods beside a peer":      {static + pods, "", "{from:[{namespaceSelector:{}},{}]}", "spec.ingress[0].from[1]"},
	} {
		t.Run(name, func(t *testing.T) {
			o := find(t, mustLoad(t, policyJSON(`{"ingress": {`+c.rule+`}}`, c.more)), "NetworkPolicy default/p")
			expect(t, "spec", policySpec(o), "{podSelector:{},ingress:["+c.want+"]}")
			gap, _ := o.GapAt("spec")
			expect(t, "gap", gap.Field, c.gap)
		})
	}
}

func TestAnEmptyFirstExpressionDropsTheOthers(t *testing.T) {
	model := mustLoad(t, policyJSON(`{"pod_selector": {"match_expressions": [{}, {"key": "app", "operator": "Exists"}]}}`, ""))
	expect(t, "spec", policySpec(find(t, model, "NetworkPolicy default/p")), "{podSelector:{}}")
	expect(t, "warnings", model.Warnings.Error(),
		"a:1: kubernetes_network_policy.p: the provider drops all of spec.pod_selector.match_expressions, because the first is empty; remove the empty block")
}

func TestConfigurationMessages(t *testing.T) {
	doubling := func(step string) string {
		locals := `"l0": "0123456789"`
		for i := 1; i <= 60; i++ {
			locals += fmt.Sprintf(`, "l%d": "%s"`, i, strings.ReplaceAll(step, "@", fmt.Sprintf("local.l%d", i-1)))
		}
		return namespaceJSON("${local.l60}", `"locals": {`+locals+"},")
	}
	chain := `"l0": "x"`
	for i := 1; i <= 1100; i++ {
		chain += fmt.Sprintf(`, "l%d": "${local.l%d}"`, i, i-1)
	}
	const tooMany = "expressions make more than 1000000 values; give Paddock the plan instead"
	for name, c := range map[string]struct{ input, want string }{
		"misspelt":   {policyJSON(`{"ingress": {"form": {}}}`, ""), `a:2: NetworkPolicy default/p: unknown field spec.ingress.form; did you mean "from"?`},
		"wrong type": {policyJSON(`{"policy_types": "Ingress"}`, ""), "a:1: kubernetes_network_policy.p: spec.policy_types must be a list"},
		"syntax":     {namespaceJSON("${a b}", ""), `a:1: kubernetes_namespace_v1.n: invalid expression: extra characters after interpolation expression; terraform validate says more; write "$${" for a literal "${"`},
		"cycle":      {namespaceJSON("${local.a}", `"locals": {"a": "${local.a}"},`), "a:1: local.a: it depends on itself; break the cycle"},
		"count":      {policyJSON("{}", `"count": -1,`), "a:1: kubernetes_network_policy.p: count must be a whole number, zero or more"},
		"for_each":   {policyJSON("{}", `"for_each": [1],`), "a:1: kubernetes_network_policy.p: for_each must be a map, or a set of strings"},
		"instances":  {policyJSON("{}", `"count": 1e9,`), "it has more than 10000 instances; give Paddock the plan instead"},
		"nesting":    {namespaceJSON("${"+strings.Repeat("(", 5000)+"}", ""), "an expression nests more than 200 deep; move parts of it into locals"},
		"chain":      {namespaceJSON("${local.l1100}", `"locals": {`+chain+"},"), "references form a chain longer than 1000; give Paddock the plan instead"},
		"text":       {doubling("${@}${@}"), tooMany},
		"lists":      {doubling("${[@, @]}"), tooMany},
		"product":    {namespaceJSON("${setproduct(range(999), range(999), range(999))}", ""), tooMany},
		"padding":    {namespaceJSON(`${format("%999999999s", "")}`, ""), tooMany},
		"loops":      {namespaceJSON("${[for a in local.r : [for b in local.r : [for c in local.r : [] if false]]]}", `"locals": {"r": "${range(1000)}"},`), tooMany},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := load.Bytes(files(c.input), load.Options{}); !strings.HasSuffix(fmt.Sprint(err), c.want) {
				t.Errorf("got %v\nwant %s", err, c.want)
			}
		})
	}
}

func TestRecordsAreJoined(t *testing.T) {
	stack := func(namespace, more string) string {
		return fmt.Sprintf(`{"variable": {"open": {}}, "//": {"paddock": {"constructs": {"rule:%[1]s/r": {"path": "p", "at": "main.go:7"}, "kubernetes_namespace_v1.n": {"at": "main.go:3"}}}},
			"resource": {"kubernetes_namespace_v1": {"n": {"metadata": {"name": %[1]q}}}, "terraform_data": {"paddock_barrier": {}, "paddock_record": {"input": {"version": 1,
				"namespaces": [{"name": %[1]q, "isolation": "Full"}], "existingWorkloads": [{"name": "db", "namespace": %[1]q, "ports": [{"port": 5432}]}] %[2]s}}}}}`, namespace, more)
	}
	guarded := stack("a", `, "guardrails": [{"name": "g", "except": [{"to": {"cidrLists": ["${var.open}"]}}]}]`)
	model := mustLoad(t, guarded, stack("b", ""), guarded)
	cluster := model.Clusters[0]
	expect(t, "namespaces", cluster.Record.Namespaces, []record.Namespace{{Name: "a", Isolation: "Full"}, {Name: "b", Isolation: "Full"}})
	expect(t, "workloads", compact(cluster.Record.ExistingWorkloads[1]), "{name:db,namespace:b,labels:null,ports:[{protocol:,port:5432}]}")
	expect(t, "guardrails", len(cluster.Record.Guardrails), 1)
	expect(t, "list", cluster.Record.Guardrails[0].Except[0].To.CIDRLists, [][]string{{tfblock.UnknownText}})
	expect(t, "gap", cluster.RecordGaps[0].Field, "guardrails[0].except[0].to.cidrLists[0]")
	expect(t, "rule", cluster.Sources[record.RuleKey("b/r")], record.Source{Path: "p", At: "main.go:7"})
	expect(t, "source", find(t, model, "Namespace b").Source.At, "main.go:3")
	expect(t, "uninterpreted", model.Uninterpreted, nil)
}
