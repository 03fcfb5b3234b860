package onprem_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestTheGuideQuotesExamplesThatRun(t *testing.T) {
	// Indentation and comment marks differ between the guide and an example.
	read := func(path string) string {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return regexp.MustCompile(`(?m)^\t+(// )?`).ReplaceAllString(string(content), "")
	}
	examples := read("example_test.go") + read("testdata/plant.tfvars")
	blocks := regexp.MustCompile("(?s)```\\w*\n(.*?)```").FindAllStringSubmatch(read("../../docs/on-premises.md"), -1)
	if len(blocks) == 0 {
		t.Error("the guide quotes nothing")
	}
	for _, block := range blocks {
		if !strings.Contains(examples, block[1]) {
			t.Errorf("the guide quotes what no example holds:\n%s", block[1])
		}
	}
}
