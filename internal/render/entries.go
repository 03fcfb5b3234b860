package render

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/paddock-cdk/paddock/internal/inventory"
	"github.com/paddock-cdk/paddock/internal/load"
)

// addEntries adds the ways into the cluster, each with a route to the workloads behind it.
func (b *builder) addEntries() {
	nodes := map[string]*item{}
	for _, w := range b.now.Network.Engine.Workloads() {
		nodes[b.now.Of(w).ID] = b.workloads[w]
	}
	for _, instance := range b.now.Instances {
		if instance.Object == nil {
			continue
		}
		var entry *item
		// services holds the label of the route through each Service, by its name.
		services := map[string][]string{}
		switch value := instance.Object.Value.(type) {
		case *networkingv1.Ingress:
			entry = ingressNode(instance, value, services)
		case *corev1.Service:
			entry = serviceNode(instance, value, services)
		}
		if entry == nil {
			continue
		}
		var routes []*arrow
		for _, service := range append([]*inventory.Instance{instance}, b.targets(instance, inventory.RoutesTo)...) {
			for _, target := range b.targets(service, inventory.Selects) {
				label := strings.Join(services[service.Name], ", ")
				routes = append(routes, &arrow{Label: label, Route: true, from: entry, to: nodes[target.ID]})
			}
		}
		entry.Parent = b.namespace(instance.Object.Value.GetNamespace()).ID
		b.addNode(entry)
		for _, route := range routes {
			route.From, route.To = route.from.ID, route.to.ID
		}
		b.Arrows = append(b.Arrows, routes...)
	}
}

func (b *builder) targets(instance *inventory.Instance, relation inventory.Relation) (targets []*inventory.Instance) {
	for _, fact := range instance.Facts {
		if target := b.now.Find(fact.Target); fact.Relation == relation && fact.State == inventory.Resolved && !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
	}
	return targets
}

func ingressNode(instance *inventory.Instance, ingress *networkingv1.Ingress, services map[string][]string) *item {
	var lines details
	var hosts []string
	route := func(host, path string, backend *networkingv1.IngressBackend) {
		if backend != nil && backend.Service != nil {
			name := backend.Service.Name
			lines.add("Routes", host+path+" → "+name)
			if !slices.Contains(services[name], path) {
				services[name] = append(services[name], path)
			}
		}
	}
	for _, rule := range ingress.Spec.Rules {
		host := load.Readable(rule.Host)
		if host != "" && !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
		for _, path := range cmp.Or(rule.HTTP, &networkingv1.HTTPIngressRuleValue{}).Paths {
			route(host, load.Readable(cmp.Or(path.Path, "/")), &path.Backend)
		}
	}
	route("", "default", ingress.Spec.DefaultBackend)
	lines.addTargets(instance, inventory.Class, inventory.RoutesTo)
	lines.addSource(instance.Source)

	name := cmp.Or(instance.Name, instance.ID)
	node := &item{Kind: kindEntry, Name: name, Note: "Ingress", Details: lines}
	if len(hosts) == 1 {
		node.Name, node.Note = hosts[0], "Ingress "+name
	}
	return node
}

// serviceNode gives nil for a Service that only the cluster can reach.
func serviceNode(instance *inventory.Instance, service *corev1.Service, services map[string][]string) *item {
	if service.Spec.Type != corev1.ServiceTypeLoadBalancer && service.Spec.Type != corev1.ServiceTypeNodePort {
		return nil
	}
	for _, port := range service.Spec.Ports {
		label := "(unknown)"
		if port.Port != 0 {
			label = strconv.Itoa(int(port.Port))
		}
		services[instance.Name] = append(services[instance.Name], label)
	}
	var lines details
	for _, source := range service.Spec.LoadBalancerSourceRanges {
		lines.add("Admits", source)
	}
	lines.addSource(instance.Source)
	return &item{Kind: kindEntry, Name: cmp.Or(instance.Name, instance.ID), Note: string(service.Spec.Type) + " Service", Details: lines}
}
