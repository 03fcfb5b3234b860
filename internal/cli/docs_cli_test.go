package cli

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTheManualShowsRealOutput(t *testing.T) {
	manual, err := os.ReadFile("../../docs/cli.md")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir("testdata/reach")
	examples := regexp.MustCompile("(?s)```console\n\\$ paddock (.*?)\n(.*?)```").FindAllStringSubmatch(string(manual), -1)
	if want := strings.Count(string(manual), "```") / 2; len(examples) != want || want == 0 {
		t.Fatalf("found %d commands in %d blocks", len(examples), want)
	}
	for _, example := range examples {
		r := run(t, "", strings.Fields(strings.ReplaceAll(example[1], "'", ""))...)
		if diff := cmp.Diff(example[2], r.stdout+r.stderr); diff != "" {
			t.Errorf("paddock %s (-docs +got):\n%s", example[1], diff)
		}
	}
}
