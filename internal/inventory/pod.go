package inventory

import (
	"cmp"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/internal/load"
)

// PodOf gives the pod that an object is or makes, or nil, and what goes before "spec" and "metadata" in the
// names of its fields.
func PodOf(object *load.Object) (spec *corev1.PodSpec, at string) {
	const template = "spec.template."
	switch value := object.Value.(type) {
	case *corev1.Pod:
		return &value.Spec, ""
	case *corev1.ReplicationController:
		return &cmp.Or(value.Spec.Template, &corev1.PodTemplateSpec{}).Spec, template
	case *appsv1.Deployment:
		return &value.Spec.Template.Spec, template
	case *appsv1.ReplicaSet:
		return &value.Spec.Template.Spec, template
	case *appsv1.StatefulSet:
		return &value.Spec.Template.Spec, template
	case *appsv1.DaemonSet:
		return &value.Spec.Template.Spec, template
	case *batchv1.Job:
		return &value.Spec.Template.Spec, template
	case *batchv1.CronJob:
		return &value.Spec.JobTemplate.Spec.Template.Spec, "spec.jobTemplate." + template
	}
	return nil, ""
}

func (c *Cluster) runsAs(instance *Instance, pod *corev1.PodSpec, at string) Fact {
	m := mention{at + "spec.serviceAccountName", "service-account", pod.ServiceAccountName}
	if m.name == "" && pod.DeprecatedServiceAccount != "" {
		m.field, m.name = at+"spec.serviceAccount", pod.DeprecatedServiceAccount
	}
	return c.resolve(instance, RunsAs, m)
}

// The concepts that a pod can mount.
const (
	claim     = "persistent-volume-claim"
	configMap = "config-map"
	secret    = "secret"
)

// mounts gives the claims, ConfigMaps and Secrets that a pod takes as volumes or as its environment.
func (c *Cluster) mounts(instance *Instance, pod *corev1.PodSpec, at string) []Fact {
	at += "spec."
	fields := []string{
		at + "volumes.persistentVolumeClaim.claimName", at + "volumes.configMap.name", at + "volumes.secret.secretName",
		at + "volumes.projected.sources.configMap.name", at + "volumes.projected.sources.secret.name",
	}
	var mentions []mention
	for i, volume := range pod.Volumes {
		mentions = append(mentions, volumeMentions(fmt.Sprintf("%svolumes[%d].", at, i), volume)...)
	}
	for _, list := range []struct {
		name       string
		containers []corev1.Container
	}{{"initContainers", pod.InitContainers}, {"containers", pod.Containers}} {
		for _, field := range []string{"envFrom.configMapRef", "envFrom.secretRef", "env.valueFrom.configMapKeyRef", "env.valueFrom.secretKeyRef"} {
			fields = append(fields, at+list.name+"."+field+".name")
		}
		for i, container := range list.containers {
			mentions = append(mentions, environmentMentions(fmt.Sprintf("%s%s[%d].", at, list.name, i), container)...)
		}
	}
	if set, ok := instance.Object.Value.(*appsv1.StatefulSet); ok {
		fields = append(fields, "spec.volumeClaimTemplates.metadata.name")
		for i, template := range set.Spec.VolumeClaimTemplates {
			// The controller makes one claim for each pod, and numbers them.
			name := template.Name + "-" + cmp.Or(instance.Name, "(unknown)") + "-*"
			mentions = append(mentions, mention{fmt.Sprintf("spec.volumeClaimTemplates[%d].metadata.name", i), claim, name})
		}
	}
	return c.resolveAll(instance, Mounts, at+"volumes", fields, mentions)
}

func volumeMentions(at string, volume corev1.Volume) (mentions []mention) {
	if source := volume.PersistentVolumeClaim; source != nil {
		mentions = append(mentions, mention{at + "persistentVolumeClaim.claimName", claim, source.ClaimName})
	}
	if source := volume.ConfigMap; source != nil {
		mentions = append(mentions, mention{at + "configMap.name", configMap, source.Name})
	}
	if source := volume.Secret; source != nil {
		mentions = append(mentions, mention{at + "secret.secretName", secret, source.SecretName})
	}
	for i, source := range cmp.Or(volume.Projected, &corev1.ProjectedVolumeSource{}).Sources {
		at := fmt.Sprintf("%sprojected.sources[%d].", at, i)
		if source.ConfigMap != nil {
			mentions = append(mentions, mention{at + "configMap.name", configMap, source.ConfigMap.Name})
		}
		if source.Secret != nil {
			mentions = append(mentions, mention{at + "secret.name", secret, source.Secret.Name})
		}
	}
	return mentions
}

func environmentMentions(at string, container corev1.Container) (mentions []mention) {
	for i, source := range container.EnvFrom {
		at := fmt.Sprintf("%senvFrom[%d].", at, i)
		if source.ConfigMapRef != nil {
			mentions = append(mentions, mention{at + "configMapRef.name", configMap, source.ConfigMapRef.Name})
		}
		if source.SecretRef != nil {
			mentions = append(mentions, mention{at + "secretRef.name", secret, source.SecretRef.Name})
		}
	}
	for i, variable := range container.Env {
		at, source := fmt.Sprintf("%senv[%d].valueFrom.", at, i), cmp.Or(variable.ValueFrom, &corev1.EnvVarSource{})
		if source.ConfigMapKeyRef != nil {
			mentions = append(mentions, mention{at + "configMapKeyRef.name", configMap, source.ConfigMapKeyRef.Name})
		}
		if source.SecretKeyRef != nil {
			mentions = append(mentions, mention{at + "secretKeyRef.name", secret, source.SecretKeyRef.Name})
		}
	}
	return mentions
}
