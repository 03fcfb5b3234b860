package onprem_test

import (
	"testing"

	"github.com/paddock-cdk/paddock/constructs/internal/guides"
)

func TestTheManualQuotesExamplesThatRun(t *testing.T) {
	guides.Quote(t, "on-premises.md", "example_test.go", "testdata/plant.tfvars")
}
