package kube

import (
	"slices"

	"github.com/aws/constructs-go/constructs/v10"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/record"
)

// ExistingWorkloadProps describes pods that something else installs.
type ExistingWorkloadProps struct {
	// Name is what Paddock calls the workload. Left out, the construct's path below its namespace.
	Name string
	// Labels are labels that its pods have, and no other pods of the namespace. They are required.
	Labels Labels
	// Ports are the ports, or ranges, that its pods listen on. Left out, a rule to it must give some.
	Ports []Port
}

// ExistingWorkload is pods that Helm, an operator or another team installs. It creates nothing in the
// cluster. It is a peer like any workload, and the paddock command lists it.
type ExistingWorkload struct {
	constructs.Construct
	workload
}

// NewExistingWorkload describes pods in the namespace around scope.
func NewExistingWorkload(scope constructs.Construct, id string, props ExistingWorkloadProps) *ExistingWorkload {
	w := &ExistingWorkload{workload: workload{kind: "ExistingWorkload", selector: merged(props.Labels), ports: slices.Clone(props.Ports)}}
	w.declareInNamespace(w, scope, id)
	w.nameAs(w.kind, props.Name)
	w.claim(w.kind, w.namespace.name, w.name)
	w.check(func(p *apicheck.Problems) {
		if len(props.Labels) == 0 {
			p.Addf("Labels is empty, which would match every pod; give the pods' labels, or use the namespace as the peer")
		}
		p.Selector(&metav1.LabelSelector{MatchLabels: props.Labels})
		checkListening(p, props.Ports)
	})
	entry := record.ExistingWorkload{Name: w.name, Namespace: w.namespace.name, Labels: w.selector}
	for _, port := range w.ports {
		listening := record.Port{Name: port.name, Protocol: string(port.protocol), Port: int32(port.first)}
		if port.last != port.first {
			listening.EndPort = int32(port.last)
		}
		entry.Ports = append(entry.Ports, listening)
	}
	w.stack.record.ExistingWorkloads = append(w.stack.record.ExistingWorkloads, entry)
	w.stack.sources[record.WorkloadKey(entry.Namespace, entry.Name)] = w.source()
	return w
}

// checkListening checks the ports that a workload declares.
func checkListening(p *apicheck.Problems, ports []Port) {
	for i, port := range ports {
		port.check(p)
		if port.form == byName || port.form == everyPort {
			p.Addf("a workload's port needs a number, and %s has none; write it as kube.TCP(8080).Named(\"http\")", port)
		}
		if port.name != "" && slices.ContainsFunc(ports[:i], func(earlier Port) bool { return earlier.name == port.name }) {
			p.Addf("port name %q is used twice", port.name)
		}
	}
}
