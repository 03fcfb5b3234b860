package importer

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkImport takes one namespace of 200 workloads, each with a policy of three entries.
func BenchmarkImport(b *testing.B) {
	const workloads = 200
	var input strings.Builder
	app := func(i int) string { return fmt.Sprint("w", i%workloads) }
	for i := range workloads {
		input.WriteString(deployment(app(i), "app: "+app(i), "{containerPort: 80}"))
		input.WriteString(netpol(app(i), fmt.Sprintf("%s, ingress: [{from: [{%s}, {%s}], ports: [{port: 80}]}], "+
			"egress: [{to: [{%s}], ports: [{port: 80}]}, {ports: [{port: 53, protocol: UDP}]}]", pods(app(i)), pods(app(i+1)), pods(app(i+7)), pods(app(i+workloads-1)))))
	}
	model := loaded(b, input.String())
	for b.Loop() {
		if _, err := Import(model, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
