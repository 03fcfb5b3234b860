package kube_test

import (
	"testing"

	"github.com/paddock-cdk/paddock/constructs/internal/guides"
)

func TestTheManualQuotesExamplesThatRun(t *testing.T) {
	for _, page := range []string{"namespaces.md", "rules.md", "ingress-classes.md"} {
		guides.Quote(t, page, "example_namespaces_test.go", "example_rules_test.go")
	}
}
