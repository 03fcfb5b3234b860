package inventory

import (
	"cmp"
	"fmt"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/load"
)

// factsOf gives all of an instance's facts but its connections.
func (c *Cluster) factsOf(instance *Instance) []Fact {
	facts := append(c.ownership(instance), runtimeOf(instance))
	if instance.Object == nil {
		return facts
	}
	if pod, at := PodOf(instance.Object); pod != nil {
		return append(append(facts, c.runsAs(instance, pod, at)), c.mounts(instance, pod, at)...)
	}
	switch value := instance.Object.Value.(type) {
	case *corev1.Service:
		var selector *metav1.LabelSelector
		if len(value.Spec.Selector) > 0 {
			selector = &metav1.LabelSelector{MatchLabels: value.Spec.Selector}
		}
		return append(facts, c.selects(instance, "spec.selector", selector)...)
	case *policyv1.PodDisruptionBudget:
		return append(facts, c.selects(instance, "spec.selector", value.Spec.Selector)...)
	case *networkingv1.NetworkPolicy:
		return append(facts, c.selects(instance, "spec.podSelector", &value.Spec.PodSelector)...)
	case *networkingv1.Ingress:
		return append(append(facts, c.class(instance, value)), c.routes(instance, value)...)
	case *autoscalingv2.HorizontalPodAutoscaler:
		return append(facts, c.scales(instance, value.Spec.ScaleTargetRef))
	}
	return facts
}

// ownership gives no fact for a kind that lives in no namespace.
func (c *Cluster) ownership(instance *Instance) []Fact {
	m := mention{"metadata.namespace", "namespace", instance.Namespace}
	switch object := instance.Object; {
	case object == nil && instance.Namespace == "":
		return []Fact{{Relation: Ownership, State: Indeterminate, Attribute: instance.attribute(m.field), Reason: cmp.Or(instance.Doubt, "the value is unknown")}}
	case object == nil && instance.Concept != unknownConcept:
		m.field = "namespace"
	case object == nil:
	case object.Value.GetNamespace() == "":
		return nil
	case object.NamespaceOmitted:
		m.name = ""
	}
	return []Fact{c.resolve(instance, Ownership, m)}
}

func runtimeOf(instance *Instance) Fact {
	fact := Fact{Relation: Runtime, State: Indeterminate, Attribute: "provider"}
	if instance.resource == nil || instance.resource.Provider == nil {
		fact.Reason = "no provider manages it"
		return fact
	}
	provider := instance.resource.Provider
	name, setting := decidingSetting(provider)
	fact.Attribute = "provider." + provider.Key + "." + name
	switch {
	case !provider.Configured:
		fact.Reason = "the input holds no provider configuration"
	case setting.State == load.SettingKnown:
		fact.State, fact.Value = Resolved, setting.Value
	case setting.State == load.SettingNull:
		fact.Reason = "the provider sets neither host nor config_context"
	default:
		fact.Reason = "the value is " + setting.Reason
	}
	return fact
}

// decidingSetting prefers the host, which overrides a kubeconfig's.
func decidingSetting(provider *load.Provider) (string, load.Setting) {
	if provider.Host.State == load.SettingNull && provider.Context.State != load.SettingNull {
		return "config_context", provider.Context
	}
	return "host", provider.Host
}

const classAnnotation = "kubernetes.io/ingress.class"

func (c *Cluster) class(instance *Instance, ingress *networkingv1.Ingress) Fact {
	m := mention{field: "spec.ingressClassName", concept: "ingress-class"}
	if ingress.Spec.IngressClassName != nil {
		m.name = *ingress.Spec.IngressClassName
	}
	fact := c.resolve(instance, Class, m)
	if fact.State != Absent {
		return fact
	}
	annotated := c.resolve(instance, Class, mention{"metadata.annotations[" + classAnnotation + "]", m.concept, ingress.Annotations[classAnnotation]})
	if annotated.State != Absent {
		return annotated
	}
	return fact
}

func (c *Cluster) routes(instance *Instance, ingress *networkingv1.Ingress) []Fact {
	var mentions []mention
	add := func(field string, backend *networkingv1.IngressBackend) {
		switch {
		case backend == nil:
		case backend.Service != nil:
			mentions = append(mentions, mention{field + ".service.name", "service", backend.Service.Name})
		case backend.Resource != nil:
			mentions = append(mentions, mention{field + ".resource.name", conceptOf(load.Readable(backend.Resource.Kind)), backend.Resource.Name})
		}
	}
	add("spec.defaultBackend", ingress.Spec.DefaultBackend)
	for i, rule := range ingress.Spec.Rules {
		if rule.HTTP != nil {
			for j, path := range rule.HTTP.Paths {
				add(fmt.Sprintf("spec.rules[%d].http.paths[%d].backend", i, j), &path.Backend)
			}
		}
	}
	fields := []string{"spec.defaultBackend.service.name", "spec.rules.http.paths.backend.service.name"}
	return c.resolveAll(instance, RoutesTo, "spec.rules", fields, mentions)
}

func (c *Cluster) scales(instance *Instance, target autoscalingv2.CrossVersionObjectReference) Fact {
	if gap, ok := instance.gapAt("spec.scaleTargetRef.kind"); ok {
		return instance.unknownAt(Scales, gap)
	}
	return c.resolve(instance, Scales, mention{"spec.scaleTargetRef.name", conceptOf(target.Kind), target.Name})
}
