package kube

import (
	"slices"

	"github.com/aws/constructs-go/constructs/v10"
	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/generated/kubernetes/persistentvolumeclaimv1"
	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// PersistentVolumeClaimProps configures a PersistentVolumeClaim.
type PersistentVolumeClaimProps struct {
	// Name is the claim's name. It is required, so that moving or renaming code cannot rename the claim.
	Name string
	// Size is a quantity, such as "10Gi". It is required. It can grow; to shrink it would destroy the data.
	Size string
	// StorageClass is the class to provision from. Left out, the cluster's default.
	StorageClass string
	// AccessModes says how the volume may be mounted. Left out, ReadWriteOnce.
	AccessModes []corev1.PersistentVolumeAccessMode
	// AllowDestroy lets a plan destroy or replace the claim, and so its data. Left out, such a plan is
	// refused, unless the namespace allows it. To rename or remove the claim, first deploy it with this set.
	AllowDestroy bool
	// Existing refers to a claim that something else creates.
	Existing bool

	// Labels and Annotations are put on the claim.
	Labels      Labels
	Annotations map[string]string
	// Adopt takes over a live claim instead of creating one. Remove it after the first apply.
	Adopt bool
}

// PersistentVolumeClaim is storage that outlives pods. Mount it with MountClaim.
type PersistentVolumeClaim struct {
	constructs.Construct
	single
}

// NewPersistentVolumeClaim declares a claim in the namespace around scope.
func NewPersistentVolumeClaim(scope constructs.Construct, id string, props PersistentVolumeClaimProps) *PersistentVolumeClaim {
	c := &PersistentVolumeClaim{}
	c.declareInNamespace(c, scope, id)
	c.nameAs("PersistentVolumeClaim", props.Name)
	if props.Existing {
		c.onlyReferTo(props)
		return c
	}
	if props.Name == "" {
		c.errorf("a claim needs a Name, so that moving the construct cannot rename it and lose its data; set Name: %q", c.name)
	}
	object := &corev1.PersistentVolumeClaim{
		ObjectMeta: c.namespacedMetadata(props.Labels, props.Annotations),
		Spec:       c.claimSpec(props.Size, props.StorageClass, props.AccessModes),
	}
	// Most classes bind a claim only once a pod uses it, and that pod waits for the claim.
	noWait := func(block tfblock.Block) { block["wait_until_bound"] = false }
	c.resource = bind(&c.object, draft{object: object, adopt: props.Adopt, adjust: noWait})
	c.stack.protect(c.resource, props.AllowDestroy)
	return c
}

// Resource gives the claim's binding, or nil with Existing.
func (c *PersistentVolumeClaim) Resource() persistentvolumeclaimv1.PersistentVolumeClaimV1 {
	return handOut[persistentvolumeclaimv1.PersistentVolumeClaimV1](c.resource)
}

func (o *object) claimSpec(size, class string, modes []corev1.PersistentVolumeAccessMode) corev1.PersistentVolumeClaimSpec {
	spec := corev1.PersistentVolumeClaimSpec{AccessModes: slices.Clone(modes), StorageClassName: optional(class)}
	if modes == nil {
		spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	}
	spec.Resources.Requests = o.quantities("size", map[string]string{"storage": size})
	o.check(func(p *apicheck.Problems) { p.Claim(&spec) })
	return spec
}
