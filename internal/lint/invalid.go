package lint

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// InvalidPolicies gives a warning for each policy that has no sure meaning, such as one with the type
// "ingress". It is for the commands that give verdicts and no findings.
func InvalidPolicies(model *load.Model) (warnings diag.List) {
	for _, cluster := range model.Clusters {
		for _, o := range cluster.Objects {
			policy, ok := o.Value.(*networkingv1.NetworkPolicy)
			if !ok || plainPolicy(&policy.Spec) || slices.ContainsFunc(o.Gaps, inSpec) {
				continue
			}
			var problems apicheck.Problems
			if problems.NetworkPolicy(&policy.Spec); problems != nil {
				summary, fix, _ := strings.Cut(problems[0], "; ")
				warnings = append(warnings, diag.Diagnostic{
					Position: o.Position, Subject: o.String(),
					Summary: summary + ", so the cluster may not do what Paddock says", Fix: cmp.Or(fix, "mend the value"),
				})
			}
		}
	}
	return warnings.Sorted()
}

func inSpec(gap tfblock.Gap) bool { return !strings.HasPrefix(gap.Field, "metadata.") }

// plainPolicy spares most policies the full validation, which would slow every command. It does not
// look at the spelling of labels, whose meaning is clear either way.
func plainPolicy(spec *networkingv1.NetworkPolicySpec) bool {
	for _, policyType := range spec.PolicyTypes {
		if policyType != networkingv1.PolicyTypeIngress && policyType != networkingv1.PolicyTypeEgress {
			return false
		}
	}
	for _, rule := range spec.Ingress {
		if !plainRule(rule.From, rule.Ports) {
			return false
		}
	}
	for _, rule := range spec.Egress {
		if !plainRule(rule.To, rule.Ports) {
			return false
		}
	}
	return plainSelector(&spec.PodSelector)
}

func plainRule(peers []networkingv1.NetworkPolicyPeer, ports []networkingv1.NetworkPolicyPort) bool {
	for _, peer := range peers {
		if peer.IPBlock != nil || peer.PodSelector == nil && peer.NamespaceSelector == nil ||
			!plainSelector(peer.PodSelector) || !plainSelector(peer.NamespaceSelector) {
			return false
		}
	}
	for _, port := range ports {
		if port.EndPort != nil || port.Port != nil && (port.Port.IntVal < 1 || port.Port.IntVal > 65535) ||
			port.Protocol != nil && *port.Protocol != corev1.ProtocolTCP && *port.Protocol != corev1.ProtocolUDP {
			return false
		}
	}
	return true
}

func plainSelector(selector *metav1.LabelSelector) bool {
	return selector == nil || len(selector.MatchExpressions) == 0
}
