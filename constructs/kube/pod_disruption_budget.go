package kube

import (
	"github.com/aws/constructs-go/constructs/v10"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/generated/kubernetes/poddisruptionbudgetv1"
	"github.com/paddock-cdk/paddock/internal/apicheck"
)

// PodDisruptionBudgetProps configures a PodDisruptionBudget.
type PodDisruptionBudgetProps struct {
	// Name is the budget's name. Left out, the construct's path below its namespace.
	Name string
	// Workload is whose pods to protect. It is required.
	Workload Workload
	// MinAvailable is how many pods must stay, or MaxUnavailable how many may go, as a count or a
	// percentage. With neither, MaxUnavailable is "1".
	MinAvailable, MaxUnavailable string

	// Labels and Annotations are put on the budget.
	Labels      Labels
	Annotations map[string]string
	// Adopt takes over a live budget instead of creating one. Remove it after the first apply.
	Adopt bool
}

// PodDisruptionBudget limits how many of a workload's pods a node drain may take at once.
type PodDisruptionBudget struct {
	constructs.Construct
	single
}

// NewPodDisruptionBudget declares a budget in the namespace around scope.
func NewPodDisruptionBudget(scope constructs.Construct, id string, props PodDisruptionBudgetProps) *PodDisruptionBudget {
	b := &PodDisruptionBudget{}
	b.declareInNamespace(b, scope, id)
	b.nameAs("PodDisruptionBudget", props.Name)
	b.check(func(p *apicheck.Problems) {
		p.CountOrPercent("MinAvailable", props.MinAvailable, true)
		p.CountOrPercent("MaxUnavailable", props.MaxUnavailable, true)
		if props.MinAvailable != "" && props.MaxUnavailable != "" {
			p.Addf("MinAvailable and MaxUnavailable are both set; keep one")
		}
	})
	spec := policyv1.PodDisruptionBudgetSpec{Selector: &metav1.LabelSelector{}}
	if w := b.workloadOf(props.Workload); w != nil {
		spec.Selector.MatchLabels = w.selector
	}
	if props.MinAvailable != "" {
		spec.MinAvailable = podCount(props.MinAvailable, "")
	} else {
		spec.MaxUnavailable = podCount(props.MaxUnavailable, "1")
	}
	object := &policyv1.PodDisruptionBudget{ObjectMeta: b.namespacedMetadata(props.Labels, props.Annotations), Spec: spec}
	b.resource = bind(&b.object, draft{object: object, adopt: props.Adopt})
	return b
}

// Resource gives the budget's binding.
func (b *PodDisruptionBudget) Resource() poddisruptionbudgetv1.PodDisruptionBudgetV1 {
	return handOut[poddisruptionbudgetv1.PodDisruptionBudgetV1](b.resource)
}
