package rollout

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/labelset"
	"github.com/paddock-cdk/paddock/internal/reach"
)

// witnessLimit bounds the pods that are made up for one selector.
const witnessLimit = 8

// addWitnesses makes up pods for the selectors that name no workload, and for those that take a whole
// namespace: a plan holds one stack, and its policies speak of others' pods too.
func (all *probes) addWitnesses(engines ...*reach.Engine) {
	sets, named := map[string]*reach.PodSet{}, map[string]bool{}
	for _, engine := range engines {
		for _, policy := range engine.Policies() {
			for _, set := range podSetsOf(policy) {
				if key := set.String(); set.IsKnown() && sets[key] != set {
					sets[key] = set
					named[key] = named[key] || set.Namespace != "" && !set.Pods.IsEverything() && len(set.Workloads()) > 0
				}
			}
			all.namedPorts = withNamedPorts(all.namedPorts, policy)
		}
	}
	keys := slices.Sorted(maps.Keys(sets))
	regions := make([]labelset.Set, len(keys))
	for i, key := range keys {
		regions[i] = labelset.Of(sets[key].Pods.LabelSelector()).And(labelset.OfNamespaces(sets[key].Namespaces.LabelSelector()))
		if name := sets[key].Namespace; name != "" {
			regions[i] = regions[i].And(labelset.OfNamespaces(metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: name}}))
		}
	}
	for i, key := range keys {
		if named[key] {
			continue
		}
		count := 0
		for witness := range regions[i].Witnesses(regions) {
			podLabels, namespaceLabels := labelset.Split(witness)
			namespace := sets[key].Namespace
			if namespace == "" {
				namespace = all.namespaceWith(namespaceLabels)
			}
			all.madeUp[all.add(namespace, podLabels, all.namedPorts, key)] = true
			if count++; count == witnessLimit {
				break
			}
		}
	}
}

// namespaceWith makes up a namespace, unless the labels give its name.
func (all *probes) namespaceWith(namespaceLabels map[string]string) string {
	name := namespaceLabels[corev1.LabelMetadataName]
	if name == "" {
		name = fmt.Sprintf("(elsewhere %d)", len(all.objects))
		all.objects = append(all.objects, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: namespaceLabels}})
	}
	return name
}

// withNamedPorts gives a number to each port that a policy names, for made-up pods to declare.
func withNamedPorts(ports []reach.ContainerPort, policy *reach.Policy) []reach.ContainerPort {
	for _, entry := range entriesOf(policy) {
		for _, named := range entry.Ports.Named {
			if !slices.ContainsFunc(ports, func(port reach.ContainerPort) bool { return port.Name == named.Name }) {
				ports = append(ports, reach.ContainerPort{Name: named.Name, Protocol: named.Protocol, Port: int32(65535 - len(ports))})
			}
		}
	}
	return ports
}
