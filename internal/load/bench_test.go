package load_test

import (
	"bytes"
	"fmt"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/paddock-cdk/paddock/internal/load"
)

func manyPolicies(n int) []byte {
	var text bytes.Buffer
	for i := range n {
		fmt.Fprintf(&text, `---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: p%d, namespace: team-%d}
spec:
  podSelector: {matchLabels: {app: w%d}}
  policyTypes: [Ingress]
  ingress:
    - from: [{namespaceSelector: {matchLabels: {team: a}}, podSelector: {matchLabels: {app: web}}}]
      ports: [{protocol: TCP, port: 8080}]
`, i, i/200, i/10)
	}
	return text.Bytes()
}

// BenchmarkManifests sets loading beside the parsing that it cannot avoid.
func BenchmarkManifests(b *testing.B) {
	data := manyPolicies(10_000)
	b.Run("parse", func(b *testing.B) {
		for b.Loop() {
			for decoder := yaml.NewDecoder(bytes.NewReader(data)); decoder.Decode(&yaml.Node{}) == nil; {
				continue
			}
		}
	})
	b.Run("load", func(b *testing.B) {
		for b.Loop() {
			if _, err := load.Bytes([]load.File{{Name: "policies.yaml", Data: data}}, load.Options{}); err != nil {
				b.Fatal(err)
			}
		}
	})
}
