package load_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load"
)

// checkAnyInput requires a diagnostic or a model that keeps its promises, and the same one twice.
func checkAnyInput(t *testing.T, input string) {
	model, err := load.Text(input)
	again, errAgain := load.Text(input)
	if err != nil {
		if !errors.As(err, &diag.List{}) && !errors.As(err, &diag.Diagnostic{}) || errAgain == nil {
			t.Fatalf("got %#v, then %v", err, errAgain)
		}
		return
	}
	if len(model.Clusters) == 0 {
		t.Fatal("no cluster")
	}
	expect(t, "second reading", compact(again), compact(model))
	for _, cluster := range model.Clusters {
		for _, o := range cluster.Objects {
			if o.Kind != o.Value.GetObjectKind().GroupVersionKind().Kind || o.Position.Line < 1 || o.Resource != nil && o.Resource.Provider == nil {
				t.Fatalf("incomplete object %+v", o)
			}
		}
	}
}

func fuzzInputs(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(checkAnyInput)
}

func FuzzManifests(f *testing.F) {
	fuzzInputs(f, cleanYAML, cleanJSON, "kind: PodList\nitems: [&a {metadata: {name: a}}, {<<: *a}]", "\xff\xfek\x00:\x00", "a: |\n  {{ x }}\nb: {{")
}

func FuzzConfiguration(f *testing.F) {
	fuzzInputs(f, "{"+declarations+`"a": {}}}`,
		policyJSON(`{"ingress": {"dynamic": {"from": {"for_each": "${var.open}", "content": {"ip_block": {"cidr": "${from.value}"}}}}}}`, `"count": 2,`))
}

func FuzzPlan(f *testing.F) {
	fuzzInputs(f, planOf(`"configuration": {"provider_config": {"kubernetes": {"name": "kubernetes"}}, "root_module": {"module_calls": {"m": {"expressions": {"v": {"references": ["module.m.o"]}},
		"module": {"outputs": {"o": {"expression": {"references": ["var.v"]}}}, "resources": [{"address": "kubernetes_namespace.a", "expressions": {"metadata": [{"name": {"references": ["var.v"]}}]}}]}}}}},`,
		change("a", `"create", "delete"`, "a", "b", `"module_address": "module.m",`), change("b", `"forget"`, "c", "", "")))
}

func FuzzState(f *testing.F) {
	fuzzInputs(f, smallState, `{"format_version": "1.0", "values": {"root_module": {"resources": [{"type": "terraform_data", "name": "paddock_record",
		"values": {"input": {"namespaces": [{"name": "a", "cluster": "b"}]}}, "sensitive_values": {"input": {"namespaces": [true]}}}]}}}`)
}

func FuzzExpression(f *testing.F) {
	for _, seed := range []string{`${[for k, v in local.mixed : upper(k) if v != ""]}`, `%{if var.open}${aws_subnet.s[*].id}%{endif}`, `${lookup({a = 1}, "a")}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, template string) {
		checkAnyInput(t, fmt.Sprintf(`{%s "kubernetes_pod": {"p": {"metadata": {"name": %[2]q}}, "q": {"for_each": %[2]q}}}}`, declarations, template))
	})
}
