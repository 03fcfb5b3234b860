package main

import (
	"math/rand/v2"
	"strconv"
)

const perNamespace, image, listens = 20, "example.com/app:1", 8080

// fleet is the made-up system that every benchmark works on: namespaces of twenty workloads, closed in
// both directions. One rule in five leads into another namespace.
type fleet struct {
	Workloads []workload `json:"workloads"`
	Rules     []rule     `json:"rules"`
}

type workload struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// rule leads from one workload to another, by their indexes.
type rule struct {
	From int `json:"from"`
	To   int `json:"to"`
	Port int `json:"port"`
}

func newFleet(workloads, rulesEach int) (f fleet) {
	random := rand.New(rand.NewPCG(1, 1))
	for from := range workloads {
		f.Workloads = append(f.Workloads, workload{"team-" + strconv.Itoa(from/perNamespace), "w" + strconv.Itoa(from)})
		first := from - from%perNamespace
		// Destinations do not repeat, since cdk8s-plus allows a pair only one rule.
		near, far := random.Perm(perNamespace-1), random.IntN(workloads-perNamespace)
		for i := range rulesEach {
			to := first + (from+1+near[i%len(near)])%perNamespace
			if i%5 == 4 {
				to = (first + perNamespace + (far+i)%(workloads-perNamespace)) % workloads
			}
			f.Rules = append(f.Rules, rule{from, to, 1024 + random.IntN(9000)})
		}
	}
	return f
}

func (f fleet) ruleName(r rule) string {
	return f.Workloads[r.From].Name + "-to-" + f.Workloads[r.To].Name
}
