package kube

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/generated/kubernetes/horizontalpodautoscalerv2"
	"github.com/paddock-cdk/paddock/internal/apicheck"
)

// HorizontalPodAutoscalerProps configures a HorizontalPodAutoscaler.
type HorizontalPodAutoscalerProps struct {
	// Name is the autoscaler's name. Left out, the construct's path below its namespace.
	Name string
	// Workload is the Deployment or StatefulSet to scale. It is required.
	Workload Workload
	// MinReplicas is the fewest pods. Left out, 1.
	MinReplicas int
	// MaxReplicas is the most pods. It is required.
	MaxReplicas int
	// CPUPercent and MemoryPercent are the use to aim for, as a percentage of the pods' requests. With no
	// target of any kind, CPUPercent is 80.
	CPUPercent, MemoryPercent int
	// Metrics are further targets, of any source.
	Metrics []autoscalingv2.MetricSpec
	// Behavior bounds how fast it scales. What is left out is Kubernetes' default.
	Behavior *autoscalingv2.HorizontalPodAutoscalerBehavior

	// Labels and Annotations are put on the autoscaler.
	Labels      Labels
	Annotations map[string]string
	// Adopt takes over a live autoscaler instead of creating one. Remove it after the first apply.
	Adopt bool
}

// HorizontalPodAutoscaler scales a workload by its load. Terraform then leaves the workload's replicas to it.
type HorizontalPodAutoscaler struct {
	constructs.Construct
	single
}

// NewHorizontalPodAutoscaler declares an autoscaler in the namespace around scope.
func NewHorizontalPodAutoscaler(scope constructs.Construct, id string, props HorizontalPodAutoscalerProps) *HorizontalPodAutoscaler {
	a := &HorizontalPodAutoscaler{}
	a.declareInNamespace(a, scope, id)
	a.nameAs("HorizontalPodAutoscaler", props.Name)
	if props.CPUPercent == 0 && props.MemoryPercent == 0 && len(props.Metrics) == 0 {
		props.CPUPercent = 80
	}
	spec := autoscalingv2.HorizontalPodAutoscalerSpec{
		MinReplicas: new(a.int32("MinReplicas", cmp.Or(props.MinReplicas, 1))), MaxReplicas: a.int32("MaxReplicas", props.MaxReplicas),
		Metrics:  slices.Concat(a.utilization(corev1.ResourceCPU, props.CPUPercent), a.utilization(corev1.ResourceMemory, props.MemoryPercent), props.Metrics),
		Behavior: wholeBehavior(props.Behavior),
	}
	a.check(func(p *apicheck.Problems) { p.Autoscaler(&spec) })
	target := a.scale(props.Workload, &spec)
	object := &autoscalingv2.HorizontalPodAutoscaler{ObjectMeta: a.namespacedMetadata(props.Labels, props.Annotations), Spec: spec}
	a.resource = bind(&a.object, draft{object: object, adopt: props.Adopt})
	if target != nil && target.stack == a.stack {
		a.resource.needs = append(a.resource.needs, target.resource)
	}
	return a
}

func (a *HorizontalPodAutoscaler) utilization(name corev1.ResourceName, percent int) []autoscalingv2.MetricSpec {
	if percent == 0 {
		return nil
	}
	return []autoscalingv2.MetricSpec{{Type: autoscalingv2.ResourceMetricSourceType, Resource: &autoscalingv2.ResourceMetricSource{
		Name:   name,
		Target: autoscalingv2.MetricTarget{Type: autoscalingv2.UtilizationMetricType, AverageUtilization: new(a.int32("the percentage", percent))},
	}}}
}

// scale points spec at a workload, and has Terraform leave that workload's replicas alone.
func (a *HorizontalPodAutoscaler) scale(given Workload, spec *autoscalingv2.HorizontalPodAutoscalerSpec) (target *controller) {
	w := a.workloadOf(given)
	if w == nil {
		return nil
	}
	switch kind := given.(type) {
	case *Deployment:
		target = &kind.controller
	case *StatefulSet:
		target = &kind.controller
	default:
		a.errorf("the %s %s has no replicas to scale; give a Deployment or a StatefulSet", w.kind, w.path)
		return nil
	}
	if other := target.autoscaler; other != nil {
		a.errorf("%s is already scaled by %s (%s); give one autoscaler all the metrics", w.path, other.path, other.at)
	}
	target.autoscaler = a
	spec.ScaleTargetRef = autoscalingv2.CrossVersionObjectReference{APIVersion: "apps/v1", Kind: w.kind, Name: w.name}
	for _, metric := range spec.Metrics {
		if metric.Resource == nil || metric.Resource.Target.Type != autoscalingv2.UtilizationMetricType || w.namespace.existing {
			continue
		}
		for _, c := range target.template.Spec.Containers {
			if !w.namespace.requests(c.Resources, metric.Resource.Name) {
				a.errorf("container %s of %s has no %s request to take a percentage of; set it in Resources", c.Name, w.path, metric.Resource.Name)
			}
		}
	}
	target.resource.binding().AddOverride(jsii.String(ignoreChanges), []string{restartedAt, "spec[0].replicas"})
	if !target.fixedReplicas {
		target.resource.binding().AddOverride(jsii.String("spec.replicas"), strconv.Itoa(int(*spec.MinReplicas)))
	}
	return target
}

// wholeBehavior fills in what the server would, since every plan would want it gone again.
func wholeBehavior(given *autoscalingv2.HorizontalPodAutoscalerBehavior) *autoscalingv2.HorizontalPodAutoscalerBehavior {
	if given == nil {
		return nil
	}
	double := autoscalingv2.HPAScalingPolicy{Type: autoscalingv2.PercentScalingPolicy, Value: 100, PeriodSeconds: 15}
	fourPods := autoscalingv2.HPAScalingPolicy{Type: autoscalingv2.PodsScalingPolicy, Value: 4, PeriodSeconds: 15}
	whole := func(rules *autoscalingv2.HPAScalingRules, window int32, policies ...autoscalingv2.HPAScalingPolicy) *autoscalingv2.HPAScalingRules {
		rules = cmp.Or(rules.DeepCopy(), &autoscalingv2.HPAScalingRules{})
		rules.StabilizationWindowSeconds = cmp.Or(rules.StabilizationWindowSeconds, &window)
		rules.SelectPolicy = cmp.Or(rules.SelectPolicy, new(autoscalingv2.MaxChangePolicySelect))
		if len(rules.Policies) == 0 {
			rules.Policies = policies
		}
		return rules
	}
	return &autoscalingv2.HorizontalPodAutoscalerBehavior{ScaleUp: whole(given.ScaleUp, 0, fourPods, double), ScaleDown: whole(given.ScaleDown, 300, double)}
}

// Resource gives the autoscaler's binding.
func (a *HorizontalPodAutoscaler) Resource() horizontalpodautoscalerv2.HorizontalPodAutoscalerV2 {
	return handOut[horizontalpodautoscalerv2.HorizontalPodAutoscalerV2](a.resource)
}
