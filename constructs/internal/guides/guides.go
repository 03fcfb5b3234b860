// Package guides lets tests hold the manual to examples that run.
package guides

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

var codeBlock = regexp.MustCompile("(?s)```\\w*\n(.*?)```")

// Quote fails unless each code block of a page in docs/ stands in one of the files. Indentation and the
// comment marks of an example's output do not count.
func Quote(t *testing.T, page string, files ...string) {
	t.Helper()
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
	var examples strings.Builder
	for _, file := range files {
		examples.WriteString(bare(read(file)) + "\n")
	}
	blocks := codeBlock.FindAllStringSubmatch(read("../../docs/"+page), -1)
	if len(blocks) == 0 {
		t.Errorf("docs/%s quotes nothing", page)
	}
	for _, block := range blocks {
		if !strings.Contains(examples.String(), bare(block[1])) {
			t.Errorf("docs/%s quotes what no example holds:\n%s", page, block[1])
		}
	}
}
