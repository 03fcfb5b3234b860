package kube

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/internal/tftext"
)

// Mount puts a volume at a path in a container, and adds that volume to the pod. Make one with
// MountConfigMap and its kin.
type Mount struct {
	path, subPath string
	readOnly      bool
	// volume gives a volume with no name when it has reported a problem.
	volume func(b *podBuilder, subPath string) corev1.Volume
}

// MountConfigMap mounts a ConfigMap's keys as read-only files in the folder path.
func MountConfigMap(path string, config *ConfigMap) Mount {
	return Mount{path: path, readOnly: true, volume: func(b *podBuilder, key string) (volume corev1.Volume) {
		if from, ok := b.read("the ConfigMap at "+path, config, key); ok {
			volume.Name, volume.ConfigMap = volumeName("config", from.Name), &corev1.ConfigMapVolumeSource{LocalObjectReference: from}
		}
		return volume
	}}
}

// MountSecret mounts a Secret's keys in the folder path, as files that only the pod's group can read.
func MountSecret(path string, secret *Secret) Mount {
	return Mount{path: path, readOnly: true, volume: func(b *podBuilder, key string) (volume corev1.Volume) {
		if from, ok := b.read("the Secret at "+path, secret, key); ok {
			volume.Name, volume.Secret = volumeName("secret", from.Name), &corev1.SecretVolumeSource{SecretName: from.Name, DefaultMode: new(int32(0o440))}
		}
		return volume
	}}
}

// MountClaim mounts a claim at path.
func MountClaim(path string, claim *PersistentVolumeClaim) Mount {
	return Mount{path: path, volume: func(b *podBuilder, _ string) (volume corev1.Volume) {
		if refer(&b.object, "the claim at "+path, claim, &b.needs) {
			volume.Name = volumeName("claim", claim.name)
			volume.PersistentVolumeClaim = &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.name}
		}
		return volume
	}}
}

// MountEmptyDir mounts a folder that starts empty with the pod. Containers that give the same name share it.
func MountEmptyDir(path, name string) Mount {
	return Mount{path: path, volume: func(*podBuilder, string) corev1.Volume { return emptyDir(volumeName("shared", name)) }}
}

// ReadOnly keeps the container from writing to the mount.
func (m Mount) ReadOnly() Mount {
	m.readOnly = true
	return m
}

// SubPath mounts one file or folder of the volume, such as one key of a ConfigMap, instead of all of it.
func (m Mount) SubPath(path string) Mount {
	m.subPath = path
	return m
}

func emptyDir(name string) corev1.Volume {
	return corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}
}

// volumeName is a valid name that no other source gets.
func volumeName(kind, source string) string {
	source = tftext.Redact(source)
	name := slug(kind, source)
	if name != kind+"-"+source {
		name += hashOf(source)
	}
	return shorten(name, 63)
}

func (b *podBuilder) mount(built *corev1.Container, c Container) {
	mounts := slices.Clone(c.Mounts)
	for _, path := range c.WritablePaths {
		name := volumeName(slug(c.Name), strings.ReplaceAll(strings.Trim(tftext.Redact(path), "/"), "/", "-"))
		// /var/run and /var-run are two folders.
		for slices.ContainsFunc(b.spec.Volumes, func(v corev1.Volume) bool { return v.Name == name }) {
			name = shorten(name+hashOf(name), 63)
		}
		b.spec.Volumes = append(b.spec.Volumes, emptyDir(name))
		mounts = append(mounts, Mount{path: path, volume: func(*podBuilder, string) corev1.Volume { return emptyDir(name) }})
	}
	for _, m := range mounts {
		if m.volume == nil {
			b.errorf("a Mount is empty; make it with kube.MountConfigMap or its kin")
			continue
		}
		volume := m.volume(b, m.subPath)
		if volume.Name == "" {
			continue
		}
		if !slices.ContainsFunc(b.spec.Volumes, func(v corev1.Volume) bool { return v.Name == volume.Name }) {
			b.spec.Volumes = append(b.spec.Volumes, volume)
		}
		built.VolumeMounts = append(built.VolumeMounts, corev1.VolumeMount{Name: volume.Name, MountPath: m.path, SubPath: m.subPath, ReadOnly: m.readOnly})
	}
}
