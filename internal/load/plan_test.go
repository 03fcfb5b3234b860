package load_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/paddock-cdk/paddock/internal/load"
)

// change is the planned change of a namespace, from one name to another. An empty name is no object.
func change(name, actions, before, after, more string) string {
	values := func(name string) string {
		if name == "" {
			return "null"
		}
		return fmt.Sprintf(`{"metadata": [{"name": %q}]}`, name)
	}
	return fmt.Sprintf(`{%s "type": "kubernetes_namespace", "name": %q, "change": {"actions": [%s], "before": %s, "after": %s}}`, more, name, actions, values(before), values(after))
}

func planOf(more string, changes ...string) string {
	return `{"format_version": "1.2", ` + more + ` "resource_changes": [` + strings.Join(changes, ",\n") + `]}`
}

func names(model *load.Model) string {
	return strings.ReplaceAll(strings.Join(contents(model), ", "), "Namespace ", "")
}

func TestBothSidesOfAPlan(t *testing.T) {
	const prior = `"prior_state": {"values": {"root_module": {"child_modules": [{"address": "module.m[0]", "resources": [
		{"address": "x", "type": "kubernetes_namespace", "name": "untargeted", "index": "a\"b", "values": {"metadata": [{"name": "untargeted"}]}}]}]}}},`
	importing := func(change string) string {
		return strings.Replace(change, `"actions"`, `"importing": {"id": "x"}, "actions"`, 1)
	}
	model := mustLoad(t, planOf(prior+`"deferred_changes": [{"resource_change": `+change("late", `"create"`, "", "deferred", "")+`}],`,
		change("a", `"create"`, "", "new", ""),
		change("b", `"delete"`, "gone", "", ""),
		change("c", `"create", "delete"`, "old-name", "new-name", ""),
		change("c", `"delete"`, "deposed", "", `"deposed": "00000001",`),
		change("d", `"no-op"`, "moved", "moved", `"previous_address": "kubernetes_namespace.was",`),
		change("e", `"forget"`, "forgotten", "", ""),
		change("f", `"forget"`, "superseded", "", ""),
		importing(change("g", `"create", "delete"`, "superseded", "successor", "")),
		change("h", `"read"`, "", "data", `"mode": "data",`),
	), namespaceYAML("other"))
	expect(t, "before", names(model.Before), "gone, old-name, moved, forgotten, superseded, deposed, untargeted, other")
	expect(t, "after", names(model), "new, new-name, moved, successor, deferred, untargeted, forgotten, other")
	expect(t, "warnings", model.Warnings.Error(), "")
	expect(t, "address", find(t, model, "Namespace untargeted").Resource.Address, `module.m[0].kubernetes_namespace.untargeted["a\"b"]`)
	expect(t, "doubt", find(t, model, "Namespace deferred").Doubt, "its change is deferred to a later plan")
	var changes []string
	for _, c := range model.Changes {
		changes = append(changes, fmt.Sprint(c.Resource.Name, c.Actions, c.Before != nil, c.After != nil, c.Importing, c.Deposed, c.PreviousAddress))
	}
	expect(t, "changes", changes, []string{
		"a[create] false true false false", "b[delete] true false false false", "c[create delete] true true false false",
		"d[no-op] true true false falsekubernetes_namespace.was", "e[forget] true true false false", "f[forget] true false false false",
		"g[create delete] true true true false", "c[delete] true false false true", "late[create] false true false false",
	})
	if mustLoad(t, smallState).Before != nil {
		t.Error("a state has a Before")
	}
}

func TestUnknownsOfAPlan(t *testing.T) {
	for name, c := range map[string]struct {
		expressions string
		want        []string
	}{
		"left out":   {`{}`, []string{"spec.volumes: known only at apply"}},
		"null":       {`{"service_account_name": {"constant_value": null}}`, []string{"spec.volumes: known only at apply"}},
		"configured": {`{"service_account_name": {"references": ["local.x"]}}`, []string{"spec.serviceAccountName: known only at apply", "spec.volumes: known only at apply"}},
	} {
		t.Run(name, func(t *testing.T) {
			model := mustLoad(t, planOf(`"configuration": {"root_module": {"resources": [{"address": "kubernetes_pod.p", "expressions": {"metadata": [{}], "spec": [`+c.expressions+`]}}]}},`,
				`{"type": "kubernetes_pod", "name": "p", "change": {"actions": ["create"], "after": {"metadata": [{"name": "p", "labels": {"a": "b"}}], "spec": [{}]},
				"after_unknown": {"id": true, "spec": [{"service_account_name": true, "readiness_gate": true, "volume": true}]},
				"after_sensitive": {"metadata": [{"labels": true}]}}}`))
			expect(t, "gaps", gaps(find(t, model, "Pod default/p")), append([]string{"metadata.labels: sensitive"}, c.want...))
		})
	}
}

func TestProvidersOfAPlan(t *testing.T) {
	model := mustLoad(t, planOf(`"variables": {"context": {"value": "east"}, "host": {"value": "hunter2"}}, "configuration": {
		"provider_config": {
			"kubernetes": {"name": "kubernetes", "expressions": {"config_context": {"references": ["var.context"]}, "host": {"references": ["var.host"]}}},
			"kubernetes.dr": {"name": "kubernetes", "alias": "dr", "expressions": {"host": {"constant_value": "https://dr.example"}}}},
		"root_module": {"variables": {"host": {"sensitive": true}}, "resources": [
			{"address": "kubernetes_namespace.a", "provider_config_key": "kubernetes"}, {"address": "kubernetes_namespace.b", "provider_config_key": "kubernetes.dr"}]}},`,
		change("a", `"no-op"`, "a", "a", ""), change("b", `"no-op"`, "b", "b", ""),
		`{"type": "kubernetes_pod", "name": "p", "change": {"actions": ["delete"], "before": {"metadata": [{"name": "p", "namespace": "b"}]}}}`))
	expect(t, "before", names(model.Before), "dr.example: b, dr.example: Pod b/p, east: a")
	expect(t, "host", find(t, model, "Namespace a").Resource.Provider.Host.State, load.SettingSensitive)
	expect(t, "alias", find(t, model, "Namespace b").Resource.Provider.Alias, "dr")
}

func TestNamingAClusterMovesNothing(t *testing.T) {
	model := mustLoad(t, planOf("", change("a", `"no-op"`, "a", "a", ""), `{"type": "terraform_data", "name": "paddock_record", "change": {"actions": ["update"],
		"before": {"input": {"namespaces": [{"name": "a"}]}}, "after": {"input": {"namespaces": [{"name": "a", "cluster": "prod"}]}}}}`))
	expect(t, "before", names(model.Before), "prod: a")
	expect(t, "clusters", len(model.Clusters), 1)
}

func TestAnImportedManifestCannotTellEmptyFromAbsent(t *testing.T) {
	const none = `{"matchLabels": null, "matchExpressions": null}`
	model := mustLoad(t, `{"format_version": "1.0", "values": {"root_module": {"resources": [{"type": "kubernetes_manifest", "name": "p", "values": {"manifest": null,
		"object": {"apiVersion": "networking.k8s.io/v1", "kind": "NetworkPolicy", "metadata": {"name": "p"}, "spec": {"podSelector": `+none+`, "egress": [{"to": null}], "ingress": [{"from": [
			{"ipBlock": {"cidr": "192.0.2.0/24"}, "podSelector": `+none+`, "namespaceSelector": `+none+`},
			{"ipBlock": {"cidr": null}, "podSelector": `+none+`, "namespaceSelector": `+none+`}]}]}}}}]}}}`)
	o := find(t, model, "NetworkPolicy default/p")
	expect(t, "spec", policySpec(o), "{podSelector:{},ingress:[{from:[{ipBlock:{cidr:192.0.2.0/24}},{podSelector:{}}]}],egress:[{}]}")
	expect(t, "gaps", gaps(o), []string{"spec.ingress[0].from[1].namespaceSelector: not recorded until an imported manifest is applied"})
}
