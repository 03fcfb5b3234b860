package reach_test

import (
	"fmt"
	"math/rand/v2"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// The words of random clusters are few, so that they meet often.
var (
	someNamespaces = []string{"a", "b", "c"}
	someKeys       = []string{"app", "tier"}
	someValues     = []string{"x", "y", ""}
	somePortNames  = []string{"http", "dns"}
	someProtocols  = []corev1.Protocol{"TCP", "TCP", "UDP", "SCTP"}
	someCIDRs      = []string{"0.0.0.0/0", "10.0.0.0/8", "10.1.0.0/16", "10.1.2.3/32", "255.0.0.0/8", "::/0", "2001:db8::/32", "2001:db8:1::/48"}
)

// generator makes a random cluster with holes. From one seed it makes the cluster as an input would give
// it, with gaps, or any number of ways in which the holes could turn out.
type generator struct {
	*rand.Rand
	// holes is the chance that a field is a hole.
	holes float64
	// filling seeds what goes in the holes. Zero leaves gaps.
	filling uint64
	gaps    *[]tfblock.Gap
}

// maybeHole gives a field's value. In a gap that is what tfblock.Decode would leave.
func maybeHole[T any](g generator, path string, build func(generator) T) (value T) {
	seed := g.Uint64()
	switch {
	case g.Float64() >= g.holes:
		return build(g)
	case g.filling != 0:
		return build(generator{Rand: rand.New(rand.NewPCG(seed, g.filling))})
	}
	*g.gaps = append(*g.gaps, tfblock.Gap{Field: path, Reason: load.ReasonApply})
	switch target := any(&value).(type) {
	case *string:
		*target = tfblock.UnknownText
	case **intstr.IntOrString:
		*target = new(intstr.FromString(tfblock.UnknownText))
	}
	return value
}

func oneOf[T any](g generator, items ...T) T { return items[g.IntN(len(items))] }

func (g generator) word(path string, words ...string) string {
	return maybeHole(g, path, func(g generator) string { return oneOf(g, words...) })
}

func listOf[T any](g generator, path string, least, most int, item func(g generator, path string) T) []T {
	return maybeHole(g, path, func(g generator) (items []T) {
		for i := range least + g.IntN(most-least+1) {
			items = append(items, item(g, fmt.Sprintf("%s[%d]", path, i)))
		}
		return items
	})
}

// optional is a block that may be absent.
func optional[T any](g generator, path string, build func(g generator, path string) T) *T {
	return maybeHole(g, path, func(g generator) *T {
		if g.IntN(3) == 0 {
			return nil
		}
		return new(build(g, path))
	})
}

func (g generator) labels(path string, oneIn int) map[string]string {
	return maybeHole(g, path, func(g generator) map[string]string {
		labels := map[string]string{}
		for _, key := range someKeys {
			if g.IntN(oneIn) == 0 {
				labels[key] = g.word(path+"["+key+"]", someValues...)
			}
		}
		return labels
	})
}

func (g generator) selector(path string) metav1.LabelSelector {
	return metav1.LabelSelector{
		MatchLabels: g.labels(path+".matchLabels", 4),
		MatchExpressions: listOf(g, path+".matchExpressions", 0, g.IntN(3), func(g generator, path string) (r metav1.LabelSelectorRequirement) {
			r.Key = g.word(path+".key", someKeys...)
			if g.IntN(3) == 0 {
				r.Operator = metav1.LabelSelectorOperator(g.word(path+".operator", "Exists", "DoesNotExist"))
				return r
			}
			r.Operator = metav1.LabelSelectorOperator(g.word(path+".operator", "In", "NotIn"))
			r.Values = listOf(g, path+".values", 1, 2, func(g generator, path string) string { return g.word(path, someValues...) })
			return r
		}),
	}
}

func (g generator) namespaceSelector(path string) metav1.LabelSelector {
	switch g.IntN(4) {
	case 0:
		name := g.word(path+".matchLabels["+corev1.LabelMetadataName+"]", someNamespaces...)
		return metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: name}}
	case 1:
		return metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{
			Key: corev1.LabelMetadataName, Operator: oneOf[metav1.LabelSelectorOperator](g, "In", "NotIn"),
			Values: []string{oneOf(g, someNamespaces...), oneOf(g, someNamespaces...)},
		}}}
	}
	return g.selector(path)
}

func (g generator) peer(path string) networkingv1.NetworkPolicyPeer {
	return maybeHole(g, path, func(g generator) (peer networkingv1.NetworkPolicyPeer) {
		if g.IntN(3) == 0 {
			cidr := func(g generator, path string) string { return g.word(path, someCIDRs...) }
			peer.IPBlock = maybeHole(g, path+".ipBlock", func(g generator) *networkingv1.IPBlock {
				return &networkingv1.IPBlock{CIDR: cidr(g, path+".ipBlock.cidr"), Except: listOf(g, path+".ipBlock.except", 0, 2, cidr)}
			})
			return peer
		}
		peer.PodSelector = optional(g, path+".podSelector", generator.selector)
		peer.NamespaceSelector = optional(g, path+".namespaceSelector", generator.namespaceSelector)
		return peer
	})
}

func (g generator) protocol(path string) corev1.Protocol {
	return corev1.Protocol(maybeHole(g, path, func(g generator) string { return string(oneOf(g, someProtocols...)) }))
}

func (g generator) policyPort(path string) networkingv1.NetworkPolicyPort {
	return maybeHole(g, path, func(g generator) (port networkingv1.NetworkPolicyPort) {
		if g.IntN(3) > 0 {
			port.Protocol = new(g.protocol(path + ".protocol"))
		}
		isRange := g.IntN(3) == 0
		port.Port = maybeHole(g, path+".port", func(g generator) *intstr.IntOrString {
			number := new(intstr.FromInt32(1 + g.Int32N(3)))
			if isRange {
				return number
			}
			return oneOf(g, number, number, new(intstr.FromString(oneOf(g, somePortNames...))), nil)
		})
		if isRange {
			port.EndPort = maybeHole(g, path+".endPort", func(g generator) *int32 { return new(oneOf[int32](g, 3, 4, 65535)) })
		}
		return port
	})
}

func (g generator) policySpec() (spec networkingv1.NetworkPolicySpec) {
	spec.PodSelector = maybeHole(g, "spec.podSelector", func(g generator) metav1.LabelSelector { return g.selector("spec.podSelector") })
	spec.PolicyTypes = listOf(g, "spec.policyTypes", 0, 2, func(g generator, path string) networkingv1.PolicyType {
		return networkingv1.PolicyType(g.word(path, "Ingress", "Egress"))
	})
	entry := func(list string) func(generator, string) networkingv1.NetworkPolicyIngressRule {
		return func(g generator, path string) networkingv1.NetworkPolicyIngressRule {
			return maybeHole(g, path, func(g generator) networkingv1.NetworkPolicyIngressRule {
				return networkingv1.NetworkPolicyIngressRule{
					From: listOf(g, path+list, min(g.IntN(6), 1), 2, generator.peer), Ports: listOf(g, path+".ports", 0, 2, generator.policyPort),
				}
			})
		}
	}
	spec.Ingress = listOf(g, "spec.ingress", 0, 2, entry(".from"))
	for _, rule := range listOf(g, "spec.egress", 0, 2, entry(".to")) {
		spec.Egress = append(spec.Egress, networkingv1.NetworkPolicyEgressRule{To: rule.From, Ports: rule.Ports})
	}
	return spec
}

func (g generator) podTemplate(path string) (template corev1.PodTemplateSpec) {
	template.Labels = g.labels(path+".metadata.labels", 1+g.IntN(2))
	template.Spec.Containers = listOf(g, path+".spec.containers", 1, 2, func(g generator, path string) corev1.Container {
		return corev1.Container{Ports: listOf(g, path+".ports", 0, 2, func(g generator, path string) corev1.ContainerPort {
			return corev1.ContainerPort{
				Name: g.word(path+".name", somePortNames...), Protocol: g.protocol(path + ".protocol"),
				ContainerPort: maybeHole(g, path+".containerPort", func(g generator) int32 { return 1 + g.Int32N(5) }),
			}
		})}
	})
	return template
}

func randomCluster(seed uint64, holes float64, filling uint64) *load.Cluster {
	g := generator{rand.New(rand.NewPCG(seed, 0)), holes, filling, new([]tfblock.Gap)}
	cluster := &load.Cluster{}
	add := func(kind string, value tfblock.Object) *load.Object {
		object := &load.Object{Kind: kind, Value: value, Gaps: *g.gaps}
		cluster.Objects, *g.gaps = append(cluster.Objects, object), nil
		return object
	}
	meta := func(name string, i int) metav1.ObjectMeta {
		return metav1.ObjectMeta{Name: fmt.Sprint(name, i), Namespace: g.word("metadata.namespace", someNamespaces...)}
	}
	// The last namespace is only implied, unless a nameless one turns out to be it.
	for i, name := range someNamespaces[:2] {
		names := []string{name, someNamespaces[2]}[:1+i]
		name = maybeHole(g, "metadata.name", func(inner generator) string {
			if inner.Rand == g.Rand {
				return name
			}
			return oneOf(inner, names...)
		})
		add("Namespace", &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: g.labels("metadata.labels", 2)}})
	}
	// Past eight workloads, the engine looks destinations up.
	for i := range oneOf(g, 3, 5, 10) {
		add("Deployment", &appsv1.Deployment{ObjectMeta: meta("w", i), Spec: appsv1.DeploymentSpec{Template: g.podTemplate("spec.template")}})
	}
	for i := range g.IntN(14) {
		policy := add("NetworkPolicy", &networkingv1.NetworkPolicy{ObjectMeta: meta("p", i), Spec: maybeHole(g, "spec", generator.policySpec)})
		switch {
		case g.Float64() >= holes:
		case filling == 0:
			policy.Doubt = "its count is known only at apply"
		case rand.New(rand.NewPCG(filling, uint64(i))).IntN(2) == 0:
			cluster.Objects = cluster.Objects[:len(cluster.Objects)-1]
		}
	}
	return cluster
}
