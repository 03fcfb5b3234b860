package load

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

type objectKey struct{ kind, namespace, name string }

func keyOf(o *Object) objectKey { return objectKey{o.Kind, o.Value.GetNamespace(), o.Value.GetName()} }

// clusterBuilder keeps each object of a cluster once.
type clusterBuilder struct {
	*Cluster
	index map[objectKey]int
}

func (c *clusterBuilder) add(o *Object) diag.List {
	key := keyOf(o)
	i, seen := c.index[key]
	identified := o.Doubt == "" && key.name != "" && key.name != tfblock.UnknownText && key.namespace != tfblock.UnknownText
	if !seen || !identified {
		if identified {
			c.index[key] = len(c.Objects)
		}
		c.Objects = append(c.Objects, o)
		return nil
	}
	earlier := c.Objects[i]
	warning := diag.Diagnostic{Position: o.Position, Subject: o.String()}
	switch sameState := o.Input == earlier.Input && o.Resource != nil; {
	case sameState && o.Resource.Address == earlier.Resource.Address:
		return nil // Deposed, and made again.
	case sameState && o.Input.Format == FormatState && differentUIDs(o, earlier):
		c.Objects = append(c.Objects, o)
		warning.Summary = "the state holds two of that name, so it spans clusters that it does not tell apart"
		warning.Fix = "give Paddock the output of terraform state pull, or a plan"
	case decidesAlike(earlier.Value, o.Value):
		// The later one counts, unless the earlier knows more: its Terraform address, or its Go source.
		if !sameState && (earlier.Resource == nil || o.Resource != nil) && (earlier.Source.At == "" || o.Source.At != "") {
			c.Objects[i], o.Replaced = o, earlier.Replaced
		}
		return nil
	default:
		c.Objects[i] = o
		o.Replaced = slices.Concat(earlier.Replaced, []*Object{earlier})
		warning.Summary = "it is also at " + earlier.Position.String() + ", and differs there; this later one counts"
	}
	return diag.List{warning}
}

func differentUIDs(a, b *Object) bool {
	return a.Value.GetUID() != "" && b.Value.GetUID() != "" && a.Value.GetUID() != b.Value.GetUID()
}

// decidesAlike reports whether two copies of an object let the same pods reach the same pods.
func decidesAlike(a, b tfblock.Object) bool {
	switch a := a.(type) {
	case *networkingv1.NetworkPolicy:
		return equality.Semantic.DeepEqual(defaulted(a), defaulted(b.(*networkingv1.NetworkPolicy)))
	case *corev1.Namespace:
		return maps.Equal(ownLabels(a.Labels), ownLabels(b.GetLabels()))
	}
	labelsA, specA, hasPods := podTemplate(a)
	labelsB, specB, alsoHasPods := podTemplate(b)
	return hasPods == alsoHasPods && (!hasPods || maps.Equal(ownLabels(labelsA), ownLabels(labelsB)) && slices.Equal(portsOf(specA), portsOf(specB)))
}

// ownLabels leaves out those that the server adds.
func ownLabels(labels map[string]string) map[string]string {
	labels = maps.Clone(labels)
	for _, key := range []string{corev1.LabelMetadataName, "controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name"} {
		delete(labels, key)
	}
	return labels
}

func portsOf(spec *corev1.PodSpec) (ports []corev1.ContainerPort) {
	for _, container := range slices.Concat(spec.InitContainers, spec.Containers) {
		for _, port := range container.Ports {
			ports = append(ports, corev1.ContainerPort{Name: port.Name, ContainerPort: port.ContainerPort, Protocol: cmp.Or(port.Protocol, corev1.ProtocolTCP)})
		}
	}
	return ports
}

// defaulted gives a policy's spec as the server would store it.
func defaulted(policy *networkingv1.NetworkPolicy) *networkingv1.NetworkPolicySpec {
	spec := policy.Spec.DeepCopy()
	if len(spec.PolicyTypes) == 0 {
		if spec.PolicyTypes = []networkingv1.PolicyType{networkingv1.PolicyTypeIngress}; len(spec.Egress) > 0 {
			spec.PolicyTypes = append(spec.PolicyTypes, networkingv1.PolicyTypeEgress)
		}
	}
	withProtocols := func(ports []networkingv1.NetworkPolicyPort) {
		for i := range ports {
			ports[i].Protocol = cmp.Or(ports[i].Protocol, new(corev1.ProtocolTCP))
		}
	}
	for _, rule := range spec.Ingress {
		withProtocols(rule.Ports)
	}
	for _, rule := range spec.Egress {
		withProtocols(rule.Ports)
	}
	return spec
}
