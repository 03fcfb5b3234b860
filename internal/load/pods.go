package load

import (
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// podTemplate gives the labels and the spec of the pods that an object makes or is.
func podTemplate(value tfblock.Object) (labels map[string]string, spec *corev1.PodSpec, ok bool) {
	var template *corev1.PodTemplateSpec
	switch value := value.(type) {
	case *corev1.Pod:
		return value.Labels, &value.Spec, true
	case *corev1.ReplicationController:
		template = value.Spec.Template
	case *appsv1.Deployment:
		template = &value.Spec.Template
	case *appsv1.ReplicaSet:
		template = &value.Spec.Template
	case *appsv1.StatefulSet:
		template = &value.Spec.Template
	case *appsv1.DaemonSet:
		template = &value.Spec.Template
	case *batchv1.Job:
		template = &value.Spec.Template
	case *batchv1.CronJob:
		template = &value.Spec.JobTemplate.Spec.Template
	}
	if template == nil {
		return nil, nil, false
	}
	return template.Labels, &template.Spec, true
}

// hostNetworkWarnings gives one warning for each file, which counts workloads and not their replicas.
func hostNetworkWarnings(objects []*Object) (warnings diag.List) {
	var onHost []*Object
	covered := map[objectKey]bool{}
	for _, o := range objects {
		if _, spec, ok := podTemplate(o.Value); ok && spec.HostNetwork {
			onHost = append(onHost, o)
			covered[keyOf(o)] = true
		}
	}
	byFile := map[string][]*Object{}
	for _, o := range onHost {
		if owner := metav1.GetControllerOfNoCopy(o.Value); owner != nil && owner.Kind != "Node" {
			key := objectKey{owner.Kind, o.Value.GetNamespace(), owner.Name}
			if covered[key] {
				continue
			}
			covered[key] = true
		}
		byFile[o.Position.File] = append(byFile[o.Position.File], o)
	}
	for _, users := range byFile {
		summary := "it uses the host network, where most plugins ignore policies and others see a node's address; Paddock treats it as any other pod"
		var others []string
		for _, o := range users[1:] {
			others = append(others, o.String())
		}
		if others != nil {
			summary += ", and likewise " + strings.Join(others, ", ")
		}
		warnings = append(warnings, diag.Diagnostic{Position: users[0].Position, Subject: users[0].String(), Summary: summary})
	}
	return warnings
}
