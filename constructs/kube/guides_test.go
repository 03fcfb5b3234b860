package kube_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestTheGuidesQuoteExamplesThatRun(t *testing.T) {
	read := func(path string) string {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
	// Indentation and comment marks differ between a guide and an example.
	bare := func(text string) string {
		return strings.Join(strings.Fields(strings.ReplaceAll(text, "\t// ", "")), " ")
	}
	examples := bare(read("example_namespaces_test.go") + read("example_rules_test.go"))
	for _, guide := range []string{"namespaces", "rules", "ingress-classes"} {
		blocks := regexp.MustCompile("(?s)```\\w*\n(.*?)```").FindAllStringSubmatch(read("../../docs/"+guide+".md"), -1)
		if len(blocks) == 0 {
			t.Errorf("docs/%s.md quotes nothing", guide)
		}
		for _, block := range blocks {
			if !strings.Contains(examples, bare(block[1])) {
				t.Errorf("docs/%s.md quotes what no example holds:\n%s", guide, block[1])
			}
		}
	}
}
