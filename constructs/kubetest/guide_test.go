package kubetest_test

import (
	"testing"

	"github.com/paddock-cdk/paddock/constructs/internal/guides"
)

func TestTheManualQuotesExamplesThatRun(t *testing.T) {
	guides.Quote(t, "testing.md", "example_test.go", "../kube/example_guardrail_test.go")
}
