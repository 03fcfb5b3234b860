package tfblock

import (
	"reflect"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	networkingv1beta1 "k8s.io/api/networking/v1beta1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Object is a Kubernetes object of k8s.io/api.
type Object interface {
	runtime.Object
	metav1.Object
}

// Type is a resource type of the provider, with the Kubernetes kind that it manages.
type Type struct {
	// Name is the type's current name, such as kubernetes_deployment_v1.
	Name string
	Kind schema.GroupVersionKind
	// kin are older types with the same blocks.
	kin     []string
	goType  reflect.Type
	mapping func() *mapping
}

var types = []*Type{
	newType[corev1.Namespace](corev1.SchemeGroupVersion, "namespace_v1", "namespace"),
	newType[corev1.Service](corev1.SchemeGroupVersion, "service_v1", "service"),
	newType[corev1.ServiceAccount](corev1.SchemeGroupVersion, "service_account_v1", "service_account",
		"default_service_account", "default_service_account_v1"),
	newType[corev1.ConfigMap](corev1.SchemeGroupVersion, "config_map_v1", "config_map"),
	newType[corev1.Secret](corev1.SchemeGroupVersion, "secret_v1", "secret"),
	newType[corev1.PersistentVolumeClaim](corev1.SchemeGroupVersion, "persistent_volume_claim_v1", "persistent_volume_claim"),
	newType[corev1.ResourceQuota](corev1.SchemeGroupVersion, "resource_quota_v1", "resource_quota"),
	newType[corev1.LimitRange](corev1.SchemeGroupVersion, "limit_range_v1", "limit_range"),
	newType[corev1.Pod](corev1.SchemeGroupVersion, "pod_v1", "pod"),
	newType[corev1.ReplicationController](corev1.SchemeGroupVersion, "replication_controller_v1", "replication_controller"),
	newType[appsv1.Deployment](appsv1.SchemeGroupVersion, "deployment_v1", "deployment"),
	newType[appsv1.StatefulSet](appsv1.SchemeGroupVersion, "stateful_set_v1", "stateful_set"),
	newType[appsv1.DaemonSet](appsv1.SchemeGroupVersion, "daemon_set_v1", "daemonset"),
	newType[batchv1.Job](batchv1.SchemeGroupVersion, "job_v1", "job"),
	newType[batchv1.CronJob](batchv1.SchemeGroupVersion, "cron_job_v1", "cron_job"),
	newType[networkingv1.NetworkPolicy](networkingv1.SchemeGroupVersion, "network_policy_v1", "network_policy"),
	newType[networkingv1.IngressClass](networkingv1.SchemeGroupVersion, "ingress_class_v1", "ingress_class"),
	newType[networkingv1.Ingress](networkingv1.SchemeGroupVersion, "ingress_v1"),
	newType[networkingv1beta1.Ingress](networkingv1beta1.SchemeGroupVersion, "ingress"),
	newType[autoscalingv2.HorizontalPodAutoscaler](autoscalingv2.SchemeGroupVersion, "horizontal_pod_autoscaler_v2",
		"horizontal_pod_autoscaler_v2beta2", "horizontal_pod_autoscaler"),
	newType[autoscalingv1.HorizontalPodAutoscaler](autoscalingv1.SchemeGroupVersion, "horizontal_pod_autoscaler_v1"),
	newType[policyv1.PodDisruptionBudget](policyv1.SchemeGroupVersion, "pod_disruption_budget_v1", "pod_disruption_budget"),
	newType[rbacv1.Role](rbacv1.SchemeGroupVersion, "role_v1", "role"),
	newType[rbacv1.RoleBinding](rbacv1.SchemeGroupVersion, "role_binding_v1", "role_binding"),
	newType[rbacv1.ClusterRole](rbacv1.SchemeGroupVersion, "cluster_role_v1", "cluster_role"),
	newType[rbacv1.ClusterRoleBinding](rbacv1.SchemeGroupVersion, "cluster_role_binding_v1", "cluster_role_binding"),
}

const typePrefix = "kubernetes_"

func newType[T any](version schema.GroupVersion, name string, kin ...string) *Type {
	goType := reflect.TypeFor[T]()
	t := &Type{Name: typePrefix + name, Kind: version.WithKind(goType.Name()), kin: kin, goType: goType}
	t.mapping = sync.OnceValue(func() *mapping { return pair(readSchema(t.Name), goType) })
	return t
}

var typesByName = sync.OnceValue(func() map[string]*Type {
	byName := map[string]*Type{}
	for _, t := range types {
		byName[t.Name] = t
		for _, name := range t.kin {
			byName[typePrefix+name] = t
		}
	}
	return byName
})

// Lookup finds a resource type by its name, or by the name of its unversioned or older kin.
func Lookup(name string) (*Type, bool) {
	t, ok := typesByName()[name]
	return t, ok
}

// TypeOf gives the resource type that manages an object, or nil when there is none.
func TypeOf(object Object) *Type {
	goType := reflect.TypeOf(object).Elem()
	for _, t := range types {
		if t.goType == goType {
			return t
		}
	}
	return nil
}

// Schema gives the provider's schema of the type.
func (t *Type) Schema() *Schema { return t.mapping().schema }
