package reach_test

import (
	"fmt"
	"iter"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

func ports(t *testing.T, text string) portset.Set {
	t.Helper()
	set, err := portset.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// clusterOf loads YAML documents.
func clusterOf(t *testing.T, documents ...string) *load.Cluster {
	t.Helper()
	model, err := load.Bytes([]load.File{{Name: "in.yaml", Data: []byte(strings.Join(documents, "\n---\n"))}}, load.Options{Namespace: "shop"})
	if err != nil {
		t.Fatal(err)
	}
	return model.Clusters[0]
}

// deployment has the label app with its name, and port 8080 named http.
func deployment(name string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s}, spec: {selector: {matchLabels: {app: %[1]s}}, template: `+
		`{metadata: {labels: {app: %[1]s, version: v1}}, spec: {containers: [{name: main, ports: [{name: http, containerPort: 8080}]}]}}}}`, name)
}

func policy(name, spec string) string {
	return fmt.Sprintf(`{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: %s}, spec: {%s}}`, name, spec)
}

var denyAll = policy("deny", "podSelector: {}, policyTypes: [Ingress, Egress]")

func expectRows[T fmt.Stringer](t *testing.T, rows iter.Seq[T], want ...string) {
	t.Helper()
	var got []string
	for row := range rows {
		got = append(got, row.String())
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("rows (-want +got):\n%s", diff)
	}
}
