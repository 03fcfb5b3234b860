package importer

import (
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func (w *namespaceWriter) writeKept(kept *keptPolicy) {
	meta := kept.source.object.Value
	labels, annotations := meta.GetLabels(), annotationsOf(meta)
	if !kept.adopt {
		labels, annotations = inheritable(labels), inheritable(annotations)
	}
	props := nameUnless(kept.id, kept.name)
	props.add("Labels", mapLiteral("kube.Labels", labels))
	props.add("Annotations", mapLiteral("map[string]string", annotations))
	props.add("Spec", w.spec(&kept.spec))
	if kept.adopt {
		props.add("Adopt", "true")
	}
	w.blank()
	if kept.why != "" {
		w.comment(kept.why)
	}
	w.linef("%s", declaration("NetworkPolicy", w.scope, kept.id, props))
}

func (s *source) spec(spec *networkingv1.NetworkPolicySpec) string {
	s.imports[`networkingv1 "k8s.io/api/networking/v1"`] = true
	var parts fields
	parts.add("PodSelector", s.selector("", &spec.PodSelector))
	var types []string
	for _, d := range spec.PolicyTypes {
		types = append(types, "networkingv1.PolicyType"+string(d))
	}
	parts.add("PolicyTypes", wrap("[]networkingv1.PolicyType{", types, "}"))
	for _, d := range directions {
		var entries []string
		for _, e := range entriesOf(spec, d) {
			var entry fields
			entry.add(map[direction]string{ingress: "From", egress: "To"}[d], sliceOf("networkingv1.NetworkPolicyPeer", e.peers, s.policyPeer))
			entry.add("Ports", sliceOf("networkingv1.NetworkPolicyPort", e.ports, s.policyPort))
			entries = append(entries, wrap("{", entry, "}"))
		}
		parts.add(string(d), sliceOf("networkingv1.NetworkPolicy"+string(d)+"Rule", entries, func(entry string) string { return entry }))
	}
	return block("networkingv1.NetworkPolicySpec{", parts, "}")
}

// sliceOf gives "" for no items. A lone one shares the slice's lines.
func sliceOf[T any](typeName string, items []T, literal func(T) string) string {
	var literals []string
	for _, item := range items {
		literals = append(literals, literal(item))
	}
	switch len(literals) {
	case 0:
		return ""
	case 1:
		return "[]" + typeName + "{" + literals[0] + "}"
	}
	return block("[]"+typeName+"{", literals, "}")
}

func (s *source) selector(prefix string, selector *metav1.LabelSelector) string {
	if selector == nil {
		return ""
	}
	s.imports[`metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"`] = true
	var parts fields
	parts.add("MatchLabels", mapLiteral("kube.Labels", selector.MatchLabels))
	parts.add("MatchExpressions", sliceOf("metav1.LabelSelectorRequirement", selector.MatchExpressions, func(e metav1.LabelSelectorRequirement) string {
		requirement := fields{"Key: " + strconv.Quote(e.Key), "Operator: metav1.LabelSelectorOp" + string(e.Operator)}
		requirement.add("Values", stringsLiteral(e.Values))
		return wrap("{", requirement, "}")
	}))
	return wrap(prefix+"metav1.LabelSelector{", parts, "}")
}

func (s *source) policyPeer(peer networkingv1.NetworkPolicyPeer) string {
	var parts fields
	if peer.IPBlock != nil {
		addresses := fields{"CIDR: " + strconv.Quote(peer.IPBlock.CIDR)}
		addresses.add("Except", stringsLiteral(peer.IPBlock.Except))
		parts.add("IPBlock", wrap("&networkingv1.IPBlock{", addresses, "}"))
	}
	parts.add("NamespaceSelector", s.selector("&", peer.NamespaceSelector))
	parts.add("PodSelector", s.selector("&", peer.PodSelector))
	return wrap("{", parts, "}")
}

func (s *source) policyPort(port networkingv1.NetworkPolicyPort) string {
	var parts fields
	if protocol := port.Protocol; protocol != nil && *protocol != "" && (*protocol != corev1.ProtocolTCP || port.Port == nil) {
		parts.add("Protocol", "new(kube.Protocol"+string(*protocol)+")")
	} else if port.Port == nil {
		parts.add("Protocol", "new(kube.ProtocolTCP)")
	}
	if port.Port != nil {
		s.imports[`"k8s.io/apimachinery/pkg/util/intstr"`] = true
		if isNamed(port) {
			parts.add("Port", fmt.Sprintf("new(intstr.FromString(%q))", port.Port.StrVal))
		} else {
			parts.add("Port", fmt.Sprintf("new(intstr.FromInt32(%d))", port.Port.IntVal))
		}
	}
	if port.EndPort != nil {
		parts.add("EndPort", fmt.Sprintf("new(int32(%d))", *port.EndPort))
	}
	return wrap("{", parts, "}")
}

func stringsLiteral(texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	return wrap("[]string{", quoteAll(texts), "}")
}
