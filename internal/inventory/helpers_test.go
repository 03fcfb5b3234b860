package inventory

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/paddock-cdk/paddock/internal/load"
)

// configuration makes Terraform JSON from YAML, in which each of resources is "type.name: body", less the
// prefix kubernetes_. var.later is unknown, and var.hush is sensitive.
func configuration(t *testing.T, providers string, resources ...string) string {
	t.Helper()
	decode := func(text string) (value any) {
		text = strings.NewReplacer("LATER", `"${var.later}"`, "HUSH", `"${var.hush}"`).Replace(text)
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		return value
	}
	byType := map[string]map[string]any{}
	for _, resource := range resources {
		address, body, _ := strings.Cut(resource, ": ")
		kind, name, _ := strings.Cut(address, ".")
		if kind != "aws_vpc" {
			kind = "kubernetes_" + kind
		}
		if byType[kind] == nil {
			byType[kind] = map[string]any{}
		}
		byType[kind][name] = decode(body)
	}
	text, err := json.Marshal(map[string]any{
		"variable": decode("{later: {}, hush: {sensitive: true, default: hunter2}}"),
		"provider": map[string]any{"kubernetes": decode(providers)}, "resource": byType,
	})
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func inventoryOf(t *testing.T, input string) *Inventory {
	t.Helper()
	model, err := load.Text(input)
	if err != nil {
		t.Fatal(err)
	}
	return New(model)
}

// factsAbout spells the facts of one relation of the instance that is called "it".
func factsAbout(t *testing.T, inventory *Inventory, relation Relation) (lines []string) {
	t.Helper()
	for _, cluster := range inventory.Clusters {
		for _, instance := range cluster.Instances {
			for _, fact := range instance.Facts {
				if instance.Name == "it" && fact.Relation == relation {
					lines = append(lines, spell(fact))
				}
			}
		}
	}
	return lines
}

func spell(fact Fact) string {
	words := append([]string{string(fact.State), fact.Target, fact.Value, fact.Pods}, fact.Addresses...)
	if fact.Anywhere {
		words = append(words, "anywhere")
	}
	if fact.Ports != nil && !fact.Ports.IsEmpty() {
		words = append(words, fact.Ports.String())
	}
	words = append(append(words, fact.NamedPorts...), "@"+fact.Attribute)
	for _, via := range fact.Via {
		words = append(words, fmt.Sprintf("via %s@%s", via.Policy, via.Attribute))
	}
	if fact.Reason != "" {
		words = append(words, "("+fact.Reason+")")
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}
