package lint

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/reach/portset"
	"github.com/paddock-cdk/paddock/internal/selectors"
)

// controller is what serves a class, as far as the input says.
type controller struct {
	groups []group
	// onNodes says that backends see it as a node's address.
	onNodes bool
}

func (l *linter) checkIngresses() {
	controllers := map[string]controller{}
	for object, ingress := range objectsOf[networkingv1.Ingress](l) {
		class := l.classOf(ingress)
		if _, done := controllers[class]; !done {
			controllers[class] = l.controllerOf(class)
		}
		for _, backend := range backendsOf(ingress) {
			for _, w := range l.in(ingress.Namespace).workloads {
				for _, e := range l.exposed[w] {
					if e.service.Name == backend.Name && e.protocol() == corev1.ProtocolTCP && !e.target.IsEmpty() &&
						(backend.Port.Number == e.port.Port || backend.Port.Name != "" && backend.Port.Name == e.port.Name) {
						l.checkBackend(object, controllers[class], w, e.target)
					}
				}
			}
		}
	}
}

func backendsOf(ingress *networkingv1.Ingress) (backends []*networkingv1.IngressServiceBackend) {
	if ingress.Spec.DefaultBackend != nil {
		backends = append(backends, ingress.Spec.DefaultBackend.Service)
	}
	for _, rule := range ingress.Spec.Rules {
		if rule.HTTP != nil {
			for _, path := range rule.HTTP.Paths {
				backends = append(backends, path.Backend.Service)
			}
		}
	}
	return slices.DeleteFunc(backends, func(b *networkingv1.IngressServiceBackend) bool { return b == nil })
}

func (l *linter) classOf(ingress *networkingv1.Ingress) string {
	if name := cmp.Or(*cmp.Or(ingress.Spec.IngressClassName, new("")), ingress.Annotations["kubernetes.io/ingress.class"]); name != "" {
		return name
	}
	for _, class := range objectsOf[networkingv1.IngressClass](l) {
		if class.Annotations[networkingv1.AnnotationIsDefaultIngressClass] == "true" {
			return class.Name
		}
	}
	return ""
}

func (l *linter) controllerOf(class string) (c controller) {
	add := func(g group, is func(*reach.Workload) bool) {
		for _, w := range l.engine.Workloads() {
			if is(w) {
				g.workloads, c.onNodes = append(g.workloads, w), c.onNodes || w.PodSpec().HostNetwork
			}
		}
		if len(g.workloads) > 0 || g.namespace != "" || !g.pods.IsEmpty() {
			c.groups = append(c.groups, g)
		}
	}
	for _, recorded := range l.engine.Cluster.Record.IngressClasses {
		if recorded.Name != class {
			continue
		}
		c.onNodes = c.onNodes || len(recorded.Pods.CIDRLists) > 0
		for _, peer := range recorded.Pods.Peers {
			if peer.IPBlock != nil {
				c.onNodes = true
				continue
			}
			namespaces, g := selectors.Of(peer.NamespaceSelector), group{pods: selectors.Of(peer.PodSelector)}
			if names := namespaces.Values(corev1.LabelMetadataName); len(names) == 1 {
				g.namespace = names[0]
			}
			add(g, func(w *reach.Workload) bool {
				return namespaces.Matches(w.NamespaceLabels().Values) && g.pods.Matches(w.Labels().Values)
			})
		}
		return c
	}
	for _, object := range objectsOf[networkingv1.IngressClass](l) {
		if object.Name == class {
			class += " " + object.Spec.Controller
		}
	}
	add(group{}, func(w *reach.Workload) bool {
		word := controllers[productOfLabels(w.Labels().Values)]
		return word != "" && (class == "" || strings.Contains(class, word)) && w.Kind != "Job"
	})
	return c
}

func (l *linter) checkBackend(ingress *load.Object, c controller, backend *reach.Workload, port portset.Set) {
	if backend.Closed(reach.Ingress) != reach.Yes || backend.PodSpec().HostNetwork {
		return
	}
	var peers []reach.Peer
	for _, p := range backend.Policies(reach.Ingress) {
		if p.Assumed != "" && len(c.groups) == 0 {
			return // The namespace's owner may admit the controller.
		}
		for _, entry := range p.Entries[reach.Ingress] {
			if entry.Ports.At(backend).Possible.Overlaps(port) {
				peers = append(peers, entry.Peers...)
			}
		}
	}
	report := func(format string, arguments ...any) *Finding {
		return l.report(ingressBlocked, objectSubject(ingress), backend.String()+" "+port.String(),
			"leads to %s on %s, "+format, append([]any{backend, port}, arguments...)...)
	}
	byAddress := slices.ContainsFunc(peers, func(peer reach.Peer) bool { return !peer.PossibleAddresses.IsEmpty() })
	switch {
	case c.onNodes && !byAddress:
		report("but its controller is on the host network, and no policy admits any address there; allow the nodes' addresses to that port")
	case c.onNodes:
	case len(c.groups) > 0:
		l.checkController(report, c, backend, port, peers)
	case len(peers) == 0:
		report("where no policy admits anything; allow the ingress controller's pods, by namespace and labels, to that port")
	case !byAddress && all(peers, func(peer reach.Peer) bool { return l.isNoController(peer.Pods, backend.Namespace) }):
		report("where policies admit no pod that could be its controller; allow the controller's pods, by namespace and labels, to that port").Severity = Warning
	}
}

func (l *linter) checkController(report func(string, ...any) *Finding, c controller, backend *reach.Workload, port portset.Set, peers []reach.Peer) {
	var admitted []*reach.Workload
	for _, g := range c.groups {
		if !slices.ContainsFunc(peers, func(peer reach.Peer) bool { return l.mayHold(peer.Pods, g) }) {
			continue
		}
		if len(g.workloads) == 0 || slices.ContainsFunc(g.workloads, func(w *reach.Workload) bool {
			return l.engine.Access(w.Endpoint(), backend.Endpoint()).Possible.Overlaps(port)
		}) {
			return
		}
		admitted = append(admitted, g.workloads...)
	}
	if len(admitted) > 0 {
		report("but its controller, %s, is closed for egress and may not connect there; allow it at the controller too", list(admitted))
		return
	}
	g := c.groups[0]
	who := cmp.Or(list(g.workloads), cmp.Or(g.namespace, "*")+"/{"+g.pods.String()+"}")
	report("where no policy admits its controller, %s; allow those pods, by namespace and labels, to that port", who)
}

// isNoController reports whether a set is the backend's own namespace, or a name for known workloads.
func (l *linter) isNoController(set *reach.PodSet, namespace string) bool {
	return set == nil || set.IsKnown() && (set.Namespace == namespace || set.Namespace != "" && len(l.groupOf(set).workloads) > 0 &&
		!slices.ContainsFunc(l.workloads(set), l.isPublic))
}
