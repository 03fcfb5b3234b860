package kube

import (
	"cmp"
	"strings"
	"time"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/paddock-cdk/paddock/generated/kubernetes/deploymentv1"
	"github.com/paddock-cdk/paddock/internal/apicheck"
)

// DeploymentProps configures a Deployment.
type DeploymentProps struct {
	// Name is the Deployment's name. Left out, the construct's path below its namespace.
	Name string
	// Pod is what it runs.
	Pod Pod
	// Replicas is the number of pods. Left out, 1. Under an autoscaler it is only the first number.
	Replicas *int
	// Recreate stops all old pods before new ones start, as a claim that one pod holds needs. Left out,
	// pods are replaced a few at a time.
	Recreate bool
	// MaxSurge and MaxUnavailable bound a rolling update, as a count or a percentage. Left out, "25%".
	MaxSurge, MaxUnavailable string
	// MinReady is how long a new pod must be ready before the rollout goes on. Left out, no time.
	MinReady time.Duration

	// Labels and Annotations are put on the Deployment; those of its pods are in Pod.
	Labels      Labels
	Annotations map[string]string
	// Selector is the labels that select its pods, and are put on them. Left out, its name and kind.
	// Changing it replaces the Deployment, so keep versions out of it.
	Selector Labels
	// DependsOn holds what must be applied first, such as the Resource of a Job. Left out, it waits only
	// for its namespace and for what its pods use.
	DependsOn []cdktf.ITerraformDependable
	// Adopt takes over a live Deployment instead of creating one. Remove it after the first apply.
	Adopt bool
}

// Deployment runs interchangeable pods. It is a peer.
type Deployment struct {
	constructs.Construct
	controller
}

// NewDeployment declares a Deployment in the namespace around scope.
func NewDeployment(scope constructs.Construct, id string, props DeploymentProps) *Deployment {
	d := &Deployment{}
	d.kind = "Deployment"
	d.start(d, scope, id, controllerProps{
		name: props.Name, labels: props.Labels, annotations: props.Annotations, selector: props.Selector,
		pod: props.Pod, dependsOn: props.DependsOn, adopt: props.Adopt,
	})
	spec := appsv1.DeploymentSpec{
		Selector: d.labelSelector(), Template: d.template, Replicas: d.count("Replicas", props.Replicas, 1),
		MinReadySeconds: d.seconds("MinReady", props.MinReady), Strategy: appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType},
	}
	if spec.MinReadySeconds > 0 {
		// The deadline, ten minutes by default, must be the longer of the two.
		spec.ProgressDeadlineSeconds = new(d.seconds("MinReady", props.MinReady.Truncate(time.Second)+10*time.Minute))
	}
	if !props.Recreate {
		spec.Strategy = appsv1.DeploymentStrategy{Type: appsv1.RollingUpdateDeploymentStrategyType, RollingUpdate: &appsv1.RollingUpdateDeployment{
			MaxSurge: podCount(props.MaxSurge, "25%"), MaxUnavailable: podCount(props.MaxUnavailable, "25%"),
		}}
	}
	d.check(func(p *apicheck.Problems) {
		p.CountOrPercent("MaxSurge", props.MaxSurge, false)
		p.CountOrPercent("MaxUnavailable", props.MaxUnavailable, true)
		if props.Recreate && props.MaxSurge+props.MaxUnavailable != "" {
			p.Addf("Recreate is set along with MaxSurge or MaxUnavailable; keep one")
		}
		if isNoPods(props.MaxSurge) && isNoPods(props.MaxUnavailable) {
			p.Addf("MaxSurge and MaxUnavailable are both zero, so no pod could be replaced; raise one")
		}
	})
	d.fixedReplicas = props.Replicas != nil
	d.bind(&appsv1.Deployment{ObjectMeta: d.meta, Spec: spec}, "spec.template", waitForRollout)
	return d
}

// Resource gives the Deployment's binding. Its pod template is an override, at "spec.template".
func (d *Deployment) Resource() deploymentv1.DeploymentV1 {
	return handOut[deploymentv1.DeploymentV1](d.resource)
}

func podCount(given, otherwise string) *intstr.IntOrString {
	return new(intstr.Parse(cmp.Or(given, otherwise)))
}

func isNoPods(count string) bool { return count != "" && strings.Trim(count, "0%") == "" }
