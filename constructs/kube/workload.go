package kube

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

// Workload is a Deployment, StatefulSet, DaemonSet, Job, CronJob or ExistingWorkload.
type Workload interface {
	Peer
	// Name gives the workload's name.
	Name() string
	pods() *workload
}

// workload is what all workloads share.
type workload struct {
	object
	kind     string
	selector Labels
	ports    []Port
}

func (w *workload) pods() *workload { return w }

func (w *workload) endpoints(*apicheck.Problems) []endpoint {
	return []endpoint{{
		kind: podsInNamespace, label: w.name, namespace: w.namespace.name, home: w.namespace, declaredBy: &w.object,
		pods: metav1.LabelSelector{MatchLabels: w.selector}, ports: w.ports,
	}}
}

// Selector gives the labels that select the workload's pods.
func (w *workload) Selector() Labels { return merged(w.selector) }

// AllowTo declares a PolicyRule from the workload to a peer. With no ports, it opens the peer's own.
// The rule is named "<workload>-to-<peer>", followed by any ports.
func (w *workload) AllowTo(to Peer, ports ...Port) *PolicyRule {
	return w.allow(PolicyRuleProps{From: w, To: to, Ports: ports})
}

// AllowFrom declares a PolicyRule from a peer to the workload. With no ports, it opens the workload's own.
// The rule is named "<peer>-to-<workload>", followed by any ports.
func (w *workload) AllowFrom(from Peer, ports ...Port) *PolicyRule {
	return w.allow(PolicyRuleProps{From: from, To: w, Ports: ports})
}

func (o *object) allow(props PolicyRuleProps) *PolicyRule {
	props.Name = shorten(connectionName(props, o.namespace), apicheck.NameLimit("PolicyRule"))
	return NewPolicyRule(o.self, props.Name, props)
}

// Expose declares a Service for the workload, named after it unless props gives a Name.
func (w *workload) Expose(props ServiceProps) *Service {
	if props.Workload != nil {
		w.errorf("Expose was given a Workload; leave it out, or use NewService")
	}
	props.Workload = w
	id := "Service"
	if props.Name == "" {
		props.Name = w.ownName("")
	} else {
		id += "-" + tftext.Redact(props.Name)
	}
	return NewService(w.self, id, props)
}

// workloadOf checks the Workload prop of a construct, and gives nil if it has reported a problem.
func (o *object) workloadOf(given Workload) *workload {
	if isNil(given) {
		o.errorf("Workload is missing")
		return nil
	}
	if w := given.pods(); o.beside("the workload", &w.object) {
		return w
	}
	return nil
}
