package apicheck

import (
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// countSet counts the pointers that are set in a struct that is meant to have one.
func countSet(union any) (count int) {
	for _, field := range reflect.ValueOf(union).Fields() {
		if field.Kind() == reflect.Pointer && !field.IsNil() {
			count++
		}
	}
	return count
}

func (p *Problems) volume(volume corev1.Volume) {
	p.DNSLabel("name", volume.Name)
	if sources := countSet(volume.VolumeSource); sources != 1 {
		p.Addf("it has %d sources; give it one", sources)
	}
	switch {
	case volume.ConfigMap != nil:
		p.Required("the ConfigMap's name", volume.ConfigMap.Name)
		p.files(volume.ConfigMap.DefaultMode, volume.ConfigMap.Items)
	case volume.Secret != nil:
		p.Required("the Secret's name", volume.Secret.SecretName)
		p.files(volume.Secret.DefaultMode, volume.Secret.Items)
	case volume.PersistentVolumeClaim != nil:
		p.Required("the claim's name", volume.PersistentVolumeClaim.ClaimName)
	case volume.HostPath != nil:
		p.Required("the host path", volume.HostPath.Path)
	case volume.Ephemeral != nil && volume.Ephemeral.VolumeClaimTemplate != nil:
		p.Claim(&volume.Ephemeral.VolumeClaimTemplate.Spec)
	}
}

func (p *Problems) files(mode *int32, items []corev1.KeyToPath) {
	modes := []*int32{mode}
	for _, item := range items {
		p.Required("an item's key", item.Key)
		p.Required("an item's path", item.Path)
		p.relativePath("path", item.Path)
		modes = append(modes, item.Mode)
	}
	for _, mode := range modes {
		if mode != nil && (*mode < 0 || *mode > 0o777) {
			p.Addf("file mode %#o is outside 0-0777", *mode)
		}
	}
}

// Claim checks a claim, or the template of one.
func (p *Problems) Claim(spec *corev1.PersistentVolumeClaimSpec) {
	if size, ok := spec.Resources.Requests[corev1.ResourceStorage]; ok && size.Sign() <= 0 {
		p.Addf("the size must be above zero")
	}
	if len(spec.AccessModes) == 0 {
		p.Addf("the claim has no access mode")
	}
	for _, mode := range spec.AccessModes {
		p.Required("an access mode", string(mode))
		OneOf(p, "access mode", mode, corev1.ReadWriteOnce, corev1.ReadWriteOncePod, corev1.ReadOnlyMany, corev1.ReadWriteMany)
	}
	if len(spec.AccessModes) > 1 && slices.Contains(spec.AccessModes, corev1.ReadWriteOncePod) {
		p.Addf("ReadWriteOncePod goes with no other access mode")
	}
	if spec.StorageClassName != nil && *spec.StorageClassName != "" {
		p.Subdomain("storage class", *spec.StorageClassName)
	}
}
