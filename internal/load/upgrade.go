package load

import (
	"strings"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	networkingv1 "k8s.io/api/networking/v1"
	networkingv1beta1 "k8s.io/api/networking/v1beta1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/paddock-cdk/paddock/internal/tfblock"
)

var ingressFields = strings.NewReplacer("spec.backend", "spec.defaultBackend", "serviceName", "service.name", "servicePort", "service.port")

// upgrade converts the two older versions whose Go types differ, and renames their gaps in place.
func upgrade(value tfblock.Object, gaps []tfblock.Gap) tfblock.Object {
	switch old := value.(type) {
	case *autoscalingv1.HorizontalPodAutoscaler:
		return &autoscalingv2.HorizontalPodAutoscaler{ObjectMeta: old.ObjectMeta, Spec: autoscalingv2.HorizontalPodAutoscalerSpec{
			ScaleTargetRef: autoscalingv2.CrossVersionObjectReference(old.Spec.ScaleTargetRef),
			MinReplicas:    old.Spec.MinReplicas, MaxReplicas: old.Spec.MaxReplicas,
		}}
	case *networkingv1beta1.Ingress:
		for i := range gaps {
			gaps[i].Field = ingressFields.Replace(gaps[i].Field)
		}
		return upgradeIngress(old)
	}
	return value
}

func upgradeIngress(old *networkingv1beta1.Ingress) *networkingv1.Ingress {
	spec := networkingv1.IngressSpec{IngressClassName: old.Spec.IngressClassName}
	if old.Spec.Backend != nil {
		spec.DefaultBackend = new(upgradeBackend(*old.Spec.Backend))
	}
	for _, tls := range old.Spec.TLS {
		spec.TLS = append(spec.TLS, networkingv1.IngressTLS(tls))
	}
	for _, oldRule := range old.Spec.Rules {
		rule := networkingv1.IngressRule{Host: oldRule.Host}
		if oldRule.HTTP != nil {
			rule.HTTP = &networkingv1.HTTPIngressRuleValue{}
			for _, path := range oldRule.HTTP.Paths {
				rule.HTTP.Paths = append(rule.HTTP.Paths, networkingv1.HTTPIngressPath{
					Path: path.Path, PathType: (*networkingv1.PathType)(path.PathType), Backend: upgradeBackend(path.Backend),
				})
			}
		}
		spec.Rules = append(spec.Rules, rule)
	}
	return &networkingv1.Ingress{ObjectMeta: old.ObjectMeta, Spec: spec}
}

func upgradeBackend(old networkingv1beta1.IngressBackend) networkingv1.IngressBackend {
	if old.ServiceName == "" {
		return networkingv1.IngressBackend{Resource: old.Resource}
	}
	port := networkingv1.ServiceBackendPort{Number: old.ServicePort.IntVal}
	if old.ServicePort.Type == intstr.String {
		port.Name = old.ServicePort.StrVal
	}
	return networkingv1.IngressBackend{Service: &networkingv1.IngressServiceBackend{Name: old.ServiceName, Port: port}}
}
