package kube

import (
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/generated/kubernetes/statefulsetv1"
	"github.com/paddock-cdk/paddock/internal/apicheck"
)

// StatefulSetProps configures a StatefulSet.
type StatefulSetProps struct {
	// Name is the StatefulSet's name. Left out, the construct's path below its namespace.
	Name string
	// Pod is what it runs.
	Pod Pod
	// Replicas is the number of pods. Left out, 1. Under an autoscaler it is only the first number.
	Replicas *int
	// Claims gives each pod storage of its own. Changing them replaces the StatefulSet; the claims that
	// exist stay as they are, and outlive it.
	Claims []ClaimTemplate
	// Parallel starts and stops the pods all at once. Left out, one after another.
	Parallel bool
	// ServiceName is the name of its headless Service. Left out, "<name>-headless".
	ServiceName string

	// Labels and Annotations are put on the StatefulSet; those of its pods are in Pod.
	Labels      Labels
	Annotations map[string]string
	// Selector is the labels that select its pods, and are put on them. Left out, its name and kind.
	// Changing it replaces the StatefulSet, so keep versions out of it.
	Selector Labels
	// DependsOn holds what must be applied first, such as the Resource of a Job. Left out, it waits only
	// for its namespace and for what its pods use.
	DependsOn []cdktf.ITerraformDependable
	// Adopt takes over a live StatefulSet instead of creating one. Remove it after the first apply.
	Adopt bool
}

// ClaimTemplate is a claim that each pod of a StatefulSet gets. Name, Path and Size are required.
type ClaimTemplate struct {
	// Name starts the claims' names, and is their volume's name.
	Name string
	// Path is where the main container mounts it.
	Path string
	// Size is a quantity, such as "10Gi".
	Size string
	// StorageClass is the class to provision from. Left out, the cluster's default.
	StorageClass string
	// AccessModes says how the volume may be mounted. Left out, ReadWriteOnce.
	AccessModes []corev1.PersistentVolumeAccessMode
}

// StatefulSet runs pods with lasting names and storage, and brings their headless Service. It is a peer;
// db.AllowTo(db) lets its members reach each other.
type StatefulSet struct {
	constructs.Construct
	controller
	service *Service
}

// NewStatefulSet declares a StatefulSet in the namespace around scope.
func NewStatefulSet(scope constructs.Construct, id string, props StatefulSetProps) *StatefulSet {
	s := &StatefulSet{}
	s.kind = "StatefulSet"
	var mounts []corev1.VolumeMount
	for _, claim := range props.Claims {
		mounts = append(mounts, corev1.VolumeMount{Name: claim.Name, MountPath: claim.Path})
	}
	s.start(s, scope, id, controllerProps{
		name: props.Name, labels: props.Labels, annotations: props.Annotations, selector: props.Selector,
		pod: props.Pod, dependsOn: props.DependsOn, adopt: props.Adopt, claims: mounts,
	})
	if props.ServiceName == "" {
		props.ServiceName = s.ownName("-headless")
	}
	// Members must find each other before any of them is ready.
	s.service = NewService(s.self, "Headless", ServiceProps{
		Name: props.ServiceName, Workload: s, Type: ServiceTypeHeadless, PublishNotReady: true, Adopt: props.Adopt,
	})
	s.needs = append(s.needs, s.service.resource)
	spec := appsv1.StatefulSetSpec{
		Selector: s.labelSelector(), Template: s.template, Replicas: s.count("Replicas", props.Replicas, 1), ServiceName: s.service.name,
		PodManagementPolicy: appsv1.OrderedReadyPodManagement,
		// Kubernetes' default. The provider would send 0, which leaves nothing to roll back to.
		RevisionHistoryLimit: new(int32(10)),
	}
	if props.Parallel {
		spec.PodManagementPolicy = appsv1.ParallelPodManagement
	}
	for _, claim := range props.Claims {
		s.check(func(p *apicheck.Problems) { p.DNSLabel("claim name", claim.Name) })
		spec.VolumeClaimTemplates = append(spec.VolumeClaimTemplates, corev1.PersistentVolumeClaim{
			ObjectMeta: metav1.ObjectMeta{Name: claim.Name, Namespace: s.namespace.name},
			Spec:       s.claimSpec(claim.Size, claim.StorageClass, claim.AccessModes),
		})
	}
	s.fixedReplicas = props.Replicas != nil
	s.bind(&appsv1.StatefulSet{ObjectMeta: s.meta, Spec: spec}, "spec.template", waitForRollout)
	return s
}

// Service gives the headless Service, which names each pod, ready or not. Expose makes one for clients.
func (s *StatefulSet) Service() *Service { return s.service }

// Resource gives the StatefulSet's binding. Its pod template is an override, at "spec.template".
func (s *StatefulSet) Resource() statefulsetv1.StatefulSetV1 {
	return handOut[statefulsetv1.StatefulSetV1](s.resource)
}
