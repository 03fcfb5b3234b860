package kubetest_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestTheGuideQuotesExamplesThatRun(t *testing.T) {
	read := func(path string) string {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
	bare := func(text string) string {
		return strings.Join(strings.Fields(strings.ReplaceAll(text, "\t//", "")), " ")
	}
	examples := bare(read("example_test.go") + read("../kube/example_guardrail_test.go"))
	blocks := regexp.MustCompile("(?s)```\\w*\n(.*?)```").FindAllStringSubmatch(read("../../docs/testing.md"), -1)
	if len(blocks) == 0 {
		t.Error("the guide quotes nothing")
	}
	for _, block := range blocks {
		if !strings.Contains(examples, bare(block[1])) {
			t.Errorf("no example holds:\n%s", block[1])
		}
	}
}
