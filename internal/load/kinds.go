package load

import (
	"reflect"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// kind is a kind of object that Paddock interprets.
type kind struct {
	schema.GroupVersionKind
	goType     reflect.Type
	namespaced bool
}

var kinds = byName(
	kindOf[corev1.Namespace](corev1.SchemeGroupVersion, false),
	kindOf[corev1.Service](corev1.SchemeGroupVersion, true),
	kindOf[corev1.ServiceAccount](corev1.SchemeGroupVersion, true),
	kindOf[corev1.ConfigMap](corev1.SchemeGroupVersion, true),
	kindOf[corev1.Secret](corev1.SchemeGroupVersion, true),
	kindOf[corev1.PersistentVolumeClaim](corev1.SchemeGroupVersion, true),
	kindOf[corev1.ResourceQuota](corev1.SchemeGroupVersion, true),
	kindOf[corev1.LimitRange](corev1.SchemeGroupVersion, true),
	kindOf[corev1.Pod](corev1.SchemeGroupVersion, true),
	kindOf[corev1.ReplicationController](corev1.SchemeGroupVersion, true),
	kindOf[appsv1.Deployment](appsv1.SchemeGroupVersion, true),
	kindOf[appsv1.ReplicaSet](appsv1.SchemeGroupVersion, true),
	kindOf[appsv1.StatefulSet](appsv1.SchemeGroupVersion, true),
	kindOf[appsv1.DaemonSet](appsv1.SchemeGroupVersion, true),
	kindOf[batchv1.Job](batchv1.SchemeGroupVersion, true),
	kindOf[batchv1.CronJob](batchv1.SchemeGroupVersion, true),
	kindOf[networkingv1.NetworkPolicy](networkingv1.SchemeGroupVersion, true),
	kindOf[networkingv1.Ingress](networkingv1.SchemeGroupVersion, true),
	kindOf[networkingv1.IngressClass](networkingv1.SchemeGroupVersion, false),
	kindOf[autoscalingv2.HorizontalPodAutoscaler](autoscalingv2.SchemeGroupVersion, true),
	kindOf[policyv1.PodDisruptionBudget](policyv1.SchemeGroupVersion, true),
	kindOf[rbacv1.Role](rbacv1.SchemeGroupVersion, true),
	kindOf[rbacv1.RoleBinding](rbacv1.SchemeGroupVersion, true),
	kindOf[rbacv1.ClusterRole](rbacv1.SchemeGroupVersion, false),
	kindOf[rbacv1.ClusterRoleBinding](rbacv1.SchemeGroupVersion, false),
)

func kindOf[T any](version schema.GroupVersion, namespaced bool) *kind {
	goType := reflect.TypeFor[T]()
	return &kind{version.WithKind(goType.Name()), goType, namespaced}
}

func byName(list ...*kind) map[string]*kind {
	result := make(map[string]*kind, len(list))
	for _, k := range list {
		result[k.Kind] = k
	}
	return result
}

// findKind gives nil for other kinds, and for custom resources that borrow a name: Calico's
// NetworkPolicy, Knative's Service. No custom resource has a group without a dot.
func findKind(apiVersion, name string) *kind {
	k, group := kinds[name], groupOf(apiVersion)
	if k == nil || group != k.Group && strings.Contains(group, ".") {
		return nil
	}
	return k
}

func groupOf(apiVersion string) string {
	if group, _, ok := strings.Cut(apiVersion, "/"); ok {
		return group
	}
	return ""
}

func (k *kind) new() tfblock.Object { return reflect.New(k.goType).Interface().(tfblock.Object) }

// otherPolicies holds, by API group, the kinds that allow or deny traffic and are not evaluated.
var otherPolicies = map[string][]string{
	"cilium.io":                {"CiliumNetworkPolicy", "CiliumClusterwideNetworkPolicy"},
	"projectcalico.org":        {"NetworkPolicy", "GlobalNetworkPolicy"},
	"crd.projectcalico.org":    {"NetworkPolicy", "GlobalNetworkPolicy"},
	"policy.networking.k8s.io": {"AdminNetworkPolicy", "BaselineAdminNetworkPolicy", "ClusterNetworkPolicy"},
	"k8s.ovn.org":              {"EgressFirewall"},
	"security.istio.io":        {"AuthorizationPolicy"},
	"policy.linkerd.io":        {"AuthorizationPolicy", "Server", "ServerAuthorization"},
}

// isOtherPolicy also goes by name, for Antrea, GKE, EKS, Multus and whoever comes next.
func isOtherPolicy(group, name string) bool {
	return slices.Contains(otherPolicies[group], name) || strings.HasSuffix(name, "NetworkPolicy") && !strings.HasPrefix(name, "Staged")
}
