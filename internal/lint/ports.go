package lint

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
)

// checkPorts holds each port of an entry against the workloads that it leads to.
func (l *linter) checkPorts() {
	for entry := range l.entries() {
		_, ports, _ := written(entry)
		destinations, complete := l.destinations(entry)
		if len(destinations) == 0 || baselineOf(entry.Policy) != "" {
			continue
		}
		for _, port := range ports {
			if port.Port != nil {
				l.checkPort(entry, port, destinations, complete)
			}
		}
	}
}

// destinations gives the workloads that an entry leads to, and none if it leads elsewhere too. They are
// not complete when it leads to a whole namespace.
func (l *linter) destinations(entry *reach.Entry) (workloads []*reach.Workload, complete bool) {
	sets := []*reach.PodSet{entry.Policy.Selects}
	if entry.Direction == reach.Egress {
		sets = nil
		for _, peer := range entry.Peers {
			sets = append(sets, peer.Pods)
		}
	}
	complete = true
	for _, set := range sets {
		if set == nil || !set.IsKnown() || len(l.workloads(set)) == 0 || set.Namespace == "" && set.Pods.IsEverything() {
			return nil, false
		}
		workloads, complete = append(workloads, l.workloads(set)...), complete && !l.pods(set).Matches(nil)
	}
	return workloads, complete
}

func (l *linter) checkPort(entry *reach.Entry, written networkingv1.NetworkPolicyPort, destinations []*reach.Workload, complete bool) {
	port := reach.NewPorts([]networkingv1.NetworkPolicyPort{written})
	named := len(port.Named) > 0
	if !named && port.Possible.IsEmpty() || slices.ContainsFunc(destinations, func(w *reach.Workload) bool {
		return port.At(w).Possible.Overlaps(l.listening(w))
	}) {
		return
	}
	s, text := entrySubject(entry), describePorts(port)
	for _, w := range destinations {
		for _, e := range l.exposed[w] {
			dialled := port.Sure.Equal(portset.One(e.protocol(), e.port.Port)) || named && port.Named[0] == reach.NamedPort{Name: e.port.Name, Protocol: e.protocol()}
			if dialled && !e.target.IsEmpty() && !entry.Ports.At(w).Possible.Covers(e.target) {
				l.report(servicePort, s, text, "allows %s, a port of Service %s, but policies see the pod's port, %s; allow %[3]s instead", text, e.service.Name, e.target)
				return
			}
		}
	}
	var declared portset.Set
	var names []string
	for _, w := range destinations {
		declared = declared.Union(l.listening(w))
		for _, own := range w.Ports() {
			names = append(names, own.Name)
			if !named && (written.EndPort != nil || own.Port != written.Port.IntVal) || named && own.Name != port.Named[0].Name {
				continue
			}
			// Both protocols of a number, as for DNS, is a habit and no mistake.
			if !entry.Ports.At(w).Possible.Covers(own.Access().Sure) {
				l.report(wrongProtocol, s, text, "allows %s, but %s declares that port as %s; set the protocol to %[3]s", text, w, own.Protocol)
			}
			return
		}
	}
	switch {
	case !complete:
	case named:
		hint := diag.DidYouMean(port.Named[0].Name, slices.DeleteFunc(names, func(name string) bool { return name == "" }))
		l.report(unusedPort, s, text, "allows the port named %s, which is no port of %s, so it allows nothing there; %s",
			text, list(destinations), cmp.Or(hint, "give the number, or name the container's port"))
	case all(destinations, func(w *reach.Workload) bool { return len(w.Ports())+len(l.exposed[w]) > 0 }):
		l.report(unusedPort, s, text, "allows %s, but the ports of %s are %s; allow one of those, or declare the port on the container",
			text, list(destinations), declared)
	}
}

// listening gives the ports that a workload is known, or suspected, to listen on: a container need not
// declare the ports that its Services and probes use.
func (l *linter) listening(w *reach.Workload) (ports portset.Set) {
	for _, port := range w.Ports() {
		ports = ports.Union(port.Access().Possible)
	}
	for _, e := range l.exposed[w] {
		ports = ports.Union(e.target)
	}
	containers := w.PodSpec().Containers
	for i := range containers {
		for _, probe := range []*corev1.Probe{containers[i].LivenessProbe, containers[i].ReadinessProbe, containers[i].StartupProbe} {
			switch {
			case probe == nil:
			case probe.HTTPGet != nil:
				ports = ports.Union(portset.One(corev1.ProtocolTCP, probe.HTTPGet.Port.IntVal))
			case probe.TCPSocket != nil:
				ports = ports.Union(portset.One(corev1.ProtocolTCP, probe.TCPSocket.Port.IntVal))
			case probe.GRPC != nil:
				ports = ports.Union(portset.One(corev1.ProtocolTCP, probe.GRPC.Port))
			}
		}
	}
	return ports
}
