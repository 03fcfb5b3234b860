package kube

import (
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/paddock-cdk/paddock/generated/kubernetes/daemonsetv1"
	"github.com/paddock-cdk/paddock/internal/apicheck"
)

// DaemonSetProps configures a DaemonSet.
type DaemonSetProps struct {
	// Name is the DaemonSet's name. Left out, the construct's path below its namespace.
	Name string
	// Pod is what it runs.
	Pod Pod
	// MaxUnavailable is how many nodes an update works on at once, as a count or a percentage. Left out, 1.
	MaxUnavailable string

	// Labels and Annotations are put on the DaemonSet; those of its pods are in Pod.
	Labels      Labels
	Annotations map[string]string
	// Selector is the labels that select its pods, and are put on them. Left out, its name and kind.
	// Changing it replaces the DaemonSet, so keep versions out of it.
	Selector Labels
	// DependsOn holds what must be applied first, such as the Resource of a Job. Left out, it waits only
	// for its namespace and for what its pods use.
	DependsOn []cdktf.ITerraformDependable
	// Adopt takes over a live DaemonSet instead of creating one. Remove it after the first apply.
	Adopt bool
}

// DaemonSet runs a pod on each node. It is a peer.
type DaemonSet struct {
	constructs.Construct
	controller
}

// NewDaemonSet declares a DaemonSet in the namespace around scope.
func NewDaemonSet(scope constructs.Construct, id string, props DaemonSetProps) *DaemonSet {
	d := &DaemonSet{}
	d.kind = "DaemonSet"
	d.start(d, scope, id, controllerProps{
		name: props.Name, labels: props.Labels, annotations: props.Annotations, selector: props.Selector,
		pod: props.Pod, dependsOn: props.DependsOn, adopt: props.Adopt,
	})
	d.check(func(p *apicheck.Problems) {
		p.CountOrPercent("MaxUnavailable", props.MaxUnavailable, true)
		if isNoPods(props.MaxUnavailable) {
			p.Addf("MaxUnavailable is zero, so no pod could be replaced; raise it")
		}
	})
	spec := appsv1.DaemonSetSpec{Selector: d.labelSelector(), Template: d.template, UpdateStrategy: appsv1.DaemonSetUpdateStrategy{
		Type:          appsv1.RollingUpdateDaemonSetStrategyType,
		RollingUpdate: &appsv1.RollingUpdateDaemonSet{MaxUnavailable: podCount(props.MaxUnavailable, "1")},
	}}
	d.bind(&appsv1.DaemonSet{ObjectMeta: d.meta, Spec: spec}, "spec.template", waitForRollout)
	return d
}

// Resource gives the DaemonSet's binding. Its pod template is an override, at "spec.template".
func (d *DaemonSet) Resource() daemonsetv1.DaemonSetV1 {
	return handOut[daemonsetv1.DaemonSetV1](d.resource)
}
