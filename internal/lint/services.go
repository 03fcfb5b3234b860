package lint

import (
	"cmp"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
	"github.com/paddock-cdk/paddock/internal/selectors"
)

// exposedPort is a port of a Service, at one of its workloads.
type exposedPort struct {
	object  *load.Object
	service *corev1.Service
	port    corev1.ServicePort
	// target is the pod's port. It is empty when the pod has no port of the name.
	target portset.Set
}

func (e exposedPort) protocol() corev1.Protocol { return cmp.Or(e.port.Protocol, corev1.ProtocolTCP) }

func (e exposedPort) isExternal() bool {
	return e.service.Spec.Type == corev1.ServiceTypeLoadBalancer || e.service.Spec.Type == corev1.ServiceTypeNodePort
}

// exposedPorts leaves out Services whose selector or ports are not known.
func (l *linter) exposedPorts() map[*reach.Workload][]exposedPort {
	exposed := map[*reach.Workload][]exposedPort{}
	for object, service := range objectsOf[corev1.Service](l) {
		if len(service.Spec.Selector) == 0 || hasGap(object, "metadata.namespace", "spec.selector") {
			continue
		}
		selector := selectors.OfLabels(service.Spec.Selector)
		for _, w := range l.in(service.Namespace).workloads {
			if !selector.Matches(w.Labels().Values) {
				continue
			}
			for i, port := range service.Spec.Ports {
				e := exposedPort{object: object, service: service, port: port}
				switch target := port.TargetPort; {
				case !portIsKnown(object, i):
					continue
				case target.Type == intstr.String && target.StrVal != "":
					e.target = reach.Ports{Named: []reach.NamedPort{{Name: target.StrVal, Protocol: e.protocol()}}}.At(w).Sure
				default:
					e.target = portset.One(port.Protocol, cmp.Or(target.IntVal, port.Port))
				}
				exposed[w] = append(exposed[w], e)
			}
		}
	}
	return exposed
}

// portIsKnown does not mind the node port, which a plan never knows.
func portIsKnown(object *load.Object, index int) bool {
	at := "spec.ports[" + strconv.Itoa(index) + "]."
	return !hasGap(object, at+"port", at+"targetPort", at+"protocol")
}

func hasGap(object *load.Object, fields ...string) bool {
	return slices.ContainsFunc(fields, func(field string) bool {
		_, gap := object.GapAt(field)
		return gap
	})
}

// isPublic reports whether a Service offers the workload outside the cluster.
func (l *linter) isPublic(w *reach.Workload) bool {
	return slices.ContainsFunc(l.exposed[w], exposedPort.isExternal)
}

// isServed reports whether a Service selects such pods and no workload: an operator makes them, then.
func (l *linter) isServed(namespace string, pods selectors.Selector) bool {
	return slices.ContainsFunc(l.in(namespace).services, func(object *load.Object) bool {
		labels := object.Value.(*corev1.Service).Spec.Selector
		return len(labels) > 0 && (pods.Matches(labels) || pods.Implies(selectors.OfLabels(labels))) &&
			!slices.ContainsFunc(l.in(namespace).workloads, func(w *reach.Workload) bool { return selectors.OfLabels(labels).Matches(w.Labels().Values) })
	})
}
