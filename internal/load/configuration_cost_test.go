package load_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/paddock-cdk/paddock/internal/load"
)

// perEntry gives a namespace for each of a map's 1,500 entries, with an expression as its label.
func perEntry(expression string) string {
	var entries []string
	for i := range 1500 {
		entries = append(entries, fmt.Sprintf(`"k%04d": %d`, i, i))
	}
	return fmt.Sprintf(`{"locals": {"m": {%s}, "list": "${keys(local.m)}",
		"long": "${formatlist(\"%%4000s\", local.list)}"},
		"resource": {"kubernetes_namespace": {"n": {"for_each": "${local.m}", "metadata": {"name": "${each.key}", "labels": {"a": %q}}}}}}`,
		strings.Join(entries, ", "), "${"+expression+"}")
}

// Were these to read their collection, they would pass the limit on reads.
func TestPickingFromALargeCollectionDoesNotReadIt(t *testing.T) {
	for expression, want := range map[string]string{
		`lookup(local.m, each.key, 0)`:        "1234",
		`lookup(local.m, "absent", each.key)`: "k1234",
		`length(local.m)`:                     "1500",
		`element(local.list, each.value + 1)`: "k1235",
	} {
		model := mustLoad(t, perEntry(expression))
		expect(t, expression, find(t, model, "Namespace k1234").Value.GetLabels()["a"], want)
	}
}

func TestReadingALargeCollectionInEachInstanceIsRefused(t *testing.T) {
	for _, expression := range []string{
		`contains(local.long, "k0000")`,
		`length(distinct(local.list))`,
		`length(local.list[*])`,
		`local.long == []`,
		`length(true ? local.long : [])`,
	} {
		const want = "kubernetes_namespace.n: expressions read more than 1000000 values; give Paddock the plan instead"
		if _, err := load.Text(perEntry(expression)); !strings.HasSuffix(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v\nwant %s", expression, err, want)
		}
	}
}
