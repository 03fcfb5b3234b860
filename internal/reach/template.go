package reach

import (
	"cmp"
	"maps"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/load"
)

// generatedLabels differ between the pods of a workload, or from one rollout to the next.
var generatedLabels = map[string]bool{
	appsv1.DefaultDeploymentUniqueLabelKey: true, appsv1.ControllerRevisionHashLabelKey: true, "pod-template-generation": true,
	appsv1.StatefulSetPodNameLabel: true, appsv1.PodIndexLabel: true,
	batchv1.ControllerUidLabel: true, "controller-uid": true, batchv1.JobCompletionIndexAnnotation: true,
}

// maxReplicas is how many of a StatefulSet's pods are told apart. Past it, their names are unknown.
const maxReplicas = 256

// template is an object that makes pods, or is one.
type template struct {
	object   *load.Object
	meta     *metav1.ObjectMeta
	spec     *corev1.PodSpec
	selector *metav1.LabelSelector
	at       place
}

func templateOf(object *load.Object) (template, bool) {
	at := place{gaps: object.Gaps}
	of := func(t *corev1.PodTemplateSpec, selector *metav1.LabelSelector) (template, bool) {
		if t == nil {
			t = &corev1.PodTemplateSpec{}
		}
		return template{object, &t.ObjectMeta, &t.Spec, selector, at.field("spec.template")}, true
	}
	switch value := object.Value.(type) {
	case *corev1.Pod:
		return template{object, &value.ObjectMeta, &value.Spec, nil, at}, true
	case *corev1.ReplicationController:
		return of(value.Spec.Template, &metav1.LabelSelector{MatchLabels: value.Spec.Selector})
	case *appsv1.Deployment:
		return of(&value.Spec.Template, value.Spec.Selector)
	case *appsv1.ReplicaSet:
		return of(&value.Spec.Template, value.Spec.Selector)
	case *appsv1.StatefulSet:
		return of(&value.Spec.Template, value.Spec.Selector)
	case *appsv1.DaemonSet:
		return of(&value.Spec.Template, value.Spec.Selector)
	case *batchv1.Job:
		return of(&value.Spec.Template, nil)
	case *batchv1.CronJob:
		at = at.field("spec.jobTemplate")
		return of(&value.Spec.JobTemplate.Spec.Template, nil)
	}
	return template{}, false
}

// pods gives the template's pod, with the labels that its controller is sure to add and that a policy
// asks about.
func (t template) pods(selectedKeys map[string]bool) []*Pod {
	pod := &Pod{Labels: labelsAt(t.meta.Labels, t.at.field("metadata.labels")), Ports: containerPorts(t.spec, t.at.field("spec"))}
	name := place{gaps: t.object.Gaps}.field("metadata.name").text(cmp.Or(t.object.Value.GetName(), unknownText))
	switch value := t.object.Value.(type) {
	case *batchv1.Job:
		manual := value.Spec.ManualSelector != nil && *value.Spec.ManualSelector
		if !manual && (selectedKeys["job-name"] || selectedKeys[batchv1.JobNameLabel]) {
			pod = pod.with(map[string]string{"job-name": name, batchv1.JobNameLabel: name})
		}
	case *appsv1.StatefulSet:
		if selectedKeys[appsv1.StatefulSetPodNameLabel] || selectedKeys[appsv1.PodIndexLabel] {
			return replicasOf(pod, name, &value.Spec, place{gaps: t.object.Gaps}.field("spec"))
		}
	}
	return []*Pod{pod}
}

func replicasOf(pod *Pod, name string, spec *appsv1.StatefulSetSpec, at place) (pods []*Pod) {
	count, start := 1, 0
	if spec.Replicas != nil {
		count = max(int(*spec.Replicas), 1)
	}
	if spec.Ordinals != nil {
		start = int(spec.Ordinals.Start)
	}
	if name == unknownText || count > maxReplicas || at.field("replicas").unknown() || at.field("ordinals.start").unknown() {
		return []*Pod{pod.with(map[string]string{appsv1.StatefulSetPodNameLabel: unknownText, appsv1.PodIndexLabel: unknownText})}
	}
	for i := range count {
		index := strconv.Itoa(start + i)
		pods = append(pods, pod.with(map[string]string{appsv1.StatefulSetPodNameLabel: name + "-" + index, appsv1.PodIndexLabel: index}))
	}
	return pods
}

func (pod *Pod) with(labels map[string]string) *Pod {
	values := map[string]string{}
	maps.Copy(values, pod.Labels.Values)
	maps.Copy(values, labels)
	return &Pod{Labels: Labels{values, pod.Labels.Partial}, Ports: pod.Ports}
}

func namespaceOf(object *load.Object) string {
	return place{gaps: object.Gaps}.field("metadata.namespace").text(object.Value.GetNamespace())
}
