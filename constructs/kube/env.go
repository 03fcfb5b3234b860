package kube

import (
	"regexp"

	corev1 "k8s.io/api/core/v1"
)

// EnvSource is environment that a container takes from elsewhere. Make one with EnvFromSecret and its kin.
type EnvSource struct {
	add func(*podBuilder, *corev1.Container)
}

// EnvFromSecret sets the variable name to one key of a Secret.
func EnvFromSecret(name string, secret *Secret, key string) EnvSource {
	return EnvSource{func(b *podBuilder, c *corev1.Container) {
		if from, ok := b.read("the Secret of "+name, secret, key); ok {
			c.Env = append(c.Env, corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{
				SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: from, Key: key},
			}})
		}
	}}
}

// EnvFromConfigMap sets the variable name to one key of a ConfigMap.
func EnvFromConfigMap(name string, config *ConfigMap, key string) EnvSource {
	return EnvSource{func(b *podBuilder, c *corev1.Container) {
		if from, ok := b.read("the ConfigMap of "+name, config, key); ok {
			c.Env = append(c.Env, corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{
				ConfigMapKeyRef: &corev1.ConfigMapKeySelector{LocalObjectReference: from, Key: key},
			}})
		}
	}}
}

// EnvFromField sets the variable name to a field of the pod, such as "metadata.name" or "status.podIP".
func EnvFromField(name, path string) EnvSource {
	return EnvSource{func(_ *podBuilder, c *corev1.Container) {
		c.Env = append(c.Env, corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: path}}})
	}}
}

// EnvFromWholeSecret sets a variable for each key of a Secret.
func EnvFromWholeSecret(secret *Secret) EnvSource {
	return EnvSource{func(b *podBuilder, c *corev1.Container) {
		if from, ok := b.read("the Secret", secret, ""); ok {
			c.EnvFrom = append(c.EnvFrom, corev1.EnvFromSource{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: from}})
		}
	}}
}

// EnvFromWholeConfigMap sets a variable for each key of a ConfigMap.
func EnvFromWholeConfigMap(config *ConfigMap) EnvSource {
	return EnvSource{func(b *podBuilder, c *corev1.Container) {
		if from, ok := b.read("the ConfigMap", config, ""); ok {
			c.EnvFrom = append(c.EnvFrom, corev1.EnvFromSource{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: from}})
		}
	}}
}

var envReference = regexp.MustCompile(`\$\(([^)]+)\)`)

// environment orders the variables so that each comes after those that it refers to: Kubernetes expands
// $(NAME) only from earlier ones.
func (b *podBuilder) environment(built *corev1.Container, c Container) {
	for _, source := range c.EnvFrom {
		if source.add == nil {
			b.errorf("an EnvSource is empty; make it with kube.EnvFromSecret or its kin")
			continue
		}
		source.add(b, built)
	}
	added := map[string]bool{}
	var add func(name string)
	add = func(name string) {
		value, ok := c.Env[name]
		if !ok || added[name] {
			return
		}
		added[name] = true
		for _, reference := range envReference.FindAllStringSubmatch(value, -1) {
			add(reference[1])
		}
		built.Env = append(built.Env, corev1.EnvVar{Name: name, Value: value})
	}
	for _, name := range sortedKeys(c.Env) {
		add(name)
	}
}
