package rollout

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// probes is the ends of the connections that are judged: pods that run throughout the apply, and addresses.
type probes struct {
	// objects holds a Pod for each probe, and the namespaces that were made up for them.
	objects []tfblock.Object
	// titles holds what to call each Pod, by its name.
	titles map[string]string
	// madeUp holds the names of those that stand for a selector. They declare namedPorts.
	madeUp     map[string]bool
	namedPorts []reach.ContainerPort
	addresses  []netip.Addr
	// stranger is the name of a Pod that only the widest peers admit.
	stranger string

	seen map[string]bool
	// transient holds the namespaces that the plan creates or deletes, in which no pod runs throughout.
	transient map[string]bool
}

func (p *plan) probes(before, after *reach.Engine) *probes {
	all := &probes{titles: map[string]string{}, madeUp: map[string]bool{}, seen: map[string]bool{}, transient: p.transientNamespaces()}
	all.stranger = all.add("(elsewhere)", nil, nil, "a pod of another namespace")

	earlier := map[string]*reach.Workload{}
	for _, w := range before.Workloads() {
		earlier[w.String()] = w
	}
	for _, w := range after.Workloads() {
		// Pods that something else installs were there before they were declared.
		if old := earlier[w.String()]; w.Kind == reach.KindExisting || old != nil && maps.Equal(old.Labels().Values, w.Labels().Values) {
			all.add(w.Namespace, w.Labels().Values, w.Ports(), w.String())
		}
	}
	for _, w := range before.Workloads() {
		if w.Kind == reach.KindExisting {
			all.add(w.Namespace, w.Labels().Values, w.Ports(), w.String())
		}
	}
	all.addWitnesses(before, after)
	all.addAddresses(before, after)
	return all
}

func (p *plan) transientNamespaces() map[string]bool {
	transient := map[string]bool{}
	for _, c := range p.changes {
		if objectOf(c).Kind != "Namespace" {
			continue
		}
		if slices.Contains(c.Actions, "create") {
			transient[c.After.Value.GetName()] = true
		}
		if slices.Contains(c.Actions, "delete") {
			transient[c.Before.Value.GetName()] = true
		}
	}
	// A namespace whose name is not known yet is taken to be new.
	transient[tfblock.UnknownText] = true
	return transient
}

// add adds a pod and gives its name, unless one with the same labels is there.
func (all *probes) add(namespace string, podLabels map[string]string, ports []reach.ContainerPort, title string) (name string) {
	key := namespace + "/" + labels.Set(podLabels).String()
	if all.transient[namespace] || all.seen[key] {
		return ""
	}
	all.seen[key] = true
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprintf("%07d", len(all.titles)), Labels: podLabels}}
	pod.Spec.Containers = make([]corev1.Container, 1)
	for _, port := range ports {
		pod.Spec.Containers[0].Ports = append(pod.Spec.Containers[0].Ports, corev1.ContainerPort{Name: port.Name, Protocol: port.Protocol, ContainerPort: port.Port})
	}
	all.objects, all.titles[pod.Name] = append(all.objects, pod), title
	return pod.Name
}

// addAddresses takes an address from each stretch that the policies treat alike.
func (all *probes) addAddresses(engines ...*reach.Engine) {
	all.addresses = []netip.Addr{netip.IPv4Unspecified(), netip.IPv6Unspecified()}
	for _, engine := range engines {
		for _, policy := range engine.Policies() {
			for _, entry := range entriesOf(policy) {
				for _, peer := range entry.Peers {
					for _, r := range peer.PossibleAddresses.Ranges() {
						all.addresses = append(all.addresses, r.From(), r.To().Next())
					}
				}
			}
		}
	}
	all.addresses = slices.DeleteFunc(all.addresses, func(address netip.Addr) bool { return !address.IsValid() })
	slices.SortFunc(all.addresses, netip.Addr.Compare)
	all.addresses = slices.Compact(all.addresses)
}

func entriesOf(policy *reach.Policy) []*reach.Entry {
	return slices.Concat(policy.Entries[reach.Ingress], policy.Entries[reach.Egress])
}

// podSetsOf gives the pods that a policy selects, and those of each peer.
func podSetsOf(policy *reach.Policy) []*reach.PodSet {
	sets := []*reach.PodSet{policy.Selects}
	for _, entry := range entriesOf(policy) {
		for _, peer := range entry.Peers {
			if peer.Pods != nil && !peer.Anywhere {
				sets = append(sets, peer.Pods)
			}
		}
	}
	return sets
}

// loaded gives the probes as the engine takes them.
func (all *probes) loaded() []*load.Object { return load.Objects(all.objects...).Clusters[0].Objects }
