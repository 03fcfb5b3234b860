package load_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/paddock-cdk/paddock/internal/load"
)

func TestClusters(t *testing.T) {
	foreign := func(namespace, provider string) string {
		return namespaceJSON(namespace, `"variable": {"x": {}, "y": {}}, "provider": {"kubernetes": {`+provider+`}},`)
	}
	paddock := func(namespace, cluster, provider string) string {
		return strings.Replace(foreign(namespace, provider), `"resource": {`,
			fmt.Sprintf(`"resource": {"terraform_data": {"paddock_record": {"input": {"namespaces": [{"name": %q, "cluster": %q}]}}},`, namespace, cluster), 1)
	}
	const (
		east, west = `"config_context": "east"`, `"config_context": "west"`
		aliases    = `{"provider": {"kubernetes": [{}, {"alias": "dr", "host": "https://dr.example"}]}, "resource": {"kubernetes_namespace": {
			"a": {"metadata": {"name": "a"}}, "b": {"provider": "kubernetes.dr", "metadata": {"name": "a"}}}}}`
		rawAliases = `{"version": 4, "lineage": "x", "resources": [
			{"type": "kubernetes_namespace", "name": "a", "provider": "provider[\"registry.terraform.io/hashicorp/kubernetes\"]", "instances": [{"attributes": {"metadata": [{"name": "a"}]}}]},
			{"type": "kubernetes_namespace", "name": "b", "provider": "provider[\"registry.terraform.io/hashicorp/kubernetes\"].dr", "instances": [{"attributes": {"metadata": [{"name": "b"}]}}]}]}`
	)
	yaml := namespaceYAML("m")
	for name, c := range map[string]struct {
		inputs       []string
		chosen, want string
	}{
		"one cluster needs no name":        {[]string{foreign("a", east), foreign("b", east), yaml, foreign("c", ""), smallState}, "", "a, b, m, c, stated"},
		"contexts":                         {[]string{foreign("a", east), foreign("a", west)}, "", "east: a, west: a"},
		"spellings of a host":              {[]string{foreign("a", `"host": "https://K8s.example:443/"`), foreign("b", `"host": "k8s.example"`)}, "", "a, b"},
		"one context name at two hosts":    {[]string{foreign("a", east+`, "host": "one"`), foreign("a", east+`, "host": "two"`)}, "", "east: a, two: a"},
		"kubeconfigs":                      {[]string{foreign("a", `"config_path": "one"`), foreign("a", `"config_path": "two"`)}, "", "one: a, two: a"},
		"the usual kubeconfig":             {[]string{foreign("a", `"config_path": "~/.kube/config"`), foreign("b", east)}, "", "a, b"},
		"aliases":                          {[]string{aliases}, "", "default: a, dr.example: a"},
		"aliases in a raw state":           {[]string{rawAliases}, "", "default: a, dr: b"},
		"aliases joined by the user":       {[]string{rawAliases}, "prod", "prod: a, prod: b"},
		"an alias chosen by the user":      {[]string{rawAliases, yaml}, "dr", "default: a, dr: b, dr: m"},
		"the same unknown host":            {[]string{foreign("a", `"host": "${var.x}"`), foreign("b", `"host": "${var.x}"`)}, "", "a, b"},
		"different unknown hosts":          {[]string{foreign("a", `"host": "${var.x}"`), foreign("b", `"host": "${var.y}"`)}, "", "a: a, b: b"},
		"unnamed stacks are one":           {[]string{paddock("a", "", east), paddock("b", "", west)}, "", "a, b"},
		"a named stack takes manifests":    {[]string{yaml, paddock("a", "prod", "")}, "", "prod: m, prod: a"},
		"named and unnamed":                {[]string{paddock("a", "prod", ""), paddock("b", "", "")}, "", "b, prod: a"},
		"a project finds a stack":          {[]string{foreign("c", west), paddock("a", "one", east), paddock("b", "two", west)}, "", "one: a, two: c, two: b"},
		"a stack with no address":          {[]string{paddock("a", "", ""), foreign("b", east)}, "", "a, b"},
		"a stack with another address":     {[]string{paddock("a", "", west), foreign("b", east)}, "", "a, east: b"},
		"manifests go where the user says": {[]string{foreign("a", east), foreign("b", west), yaml}, "west", "east: a, west: b, west: m"},
		"a stack's other provider": {[]string{strings.Replace(paddock("a", "prod", east), `"kubernetes": {`+east+`}}, "resource": {`,
			`"kubernetes": [{`+east+`}, {"alias": "w", `+west+`}]}, "resource": {"kubernetes_namespace": {"b": {"provider": "kubernetes.w", "metadata": {"name": "b"}}},`, 1)},
			"", "prod: a, west: b"},
		"the user names the only cluster": {[]string{yaml}, "prod", "prod: m"},
		"manifests have nowhere to go": {[]string{foreign("a", east), foreign("b", west), yaml}, "",
			`c: it does not say which cluster its objects are in, and there are several: "east", "west"; choose one with --cluster`},
		"a misspelt choice": {[]string{foreign("a", east), foreign("b", west), yaml}, "wests", `the input has no cluster "wests"; did you mean "west"?`},
	} {
		t.Run(name, func(t *testing.T) {
			model, err := load.Bytes(files(c.inputs...), load.Options{Cluster: c.chosen})
			got := fmt.Sprint(err)
			if err == nil {
				got = strings.ReplaceAll(strings.Join(contents(model), ", "), "Namespace ", "")
			}
			expect(t, "clusters", got, c.want)
		})
	}
}

func TestProviderSettings(t *testing.T) {
	model := mustLoad(t, namespaceJSON("a", `"variable": {"s": {"sensitive": true}, "c": {"default": "east"}},
		"provider": {"kubernetes": {"host": "${var.s}", "config_context": "${var.c}", "config_path": ""}},`), smallState)
	expect(t, "configured", find(t, model, "Namespace a").Resource.Provider, &load.Provider{
		Key: "kubernetes", Configured: true,
		Host: load.Setting{State: load.SettingSensitive, Reason: "sensitive"}, Context: load.Setting{State: load.SettingKnown, Value: "east"},
	})
	stated := find(t, model, "Namespace stated").Resource.Provider
	if stated.Configured || stated.Host.State != load.SettingUnknown {
		t.Errorf("a state's provider is %+v", stated)
	}
}

func TestAShownStateOfTwoClustersIsNotMergedInSilence(t *testing.T) {
	model := mustLoad(t, `{"format_version": "1.0", "values": {"root_module": {"resources": [
		{"type": "kubernetes_namespace", "name": "a", "values": {"metadata": [{"name": "n", "uid": "1"}]}},
		{"type": "kubernetes_namespace", "name": "b", "values": {"metadata": [{"name": "n", "uid": "2"}]}}]}}}`)
	expect(t, "objects", contents(model), []string{"Namespace n", "Namespace n"})
	expect(t, "warnings", model.Warnings.Error(),
		"a:3: Namespace n: the state holds two of that name, so it spans clusters that it does not tell apart; give Paddock the output of terraform state pull, or a plan")
}
