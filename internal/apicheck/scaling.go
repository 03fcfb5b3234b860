package apicheck

import (
	"strconv"
	"strings"

	autoscalingv2 "k8s.io/api/autoscaling/v2"

	"github.com/paddock-cdk/paddock/internal/tftext"
)

// CountOrPercent checks a number of pods such as "2" or "25%". Only a surge may be above 100%.
func (p *Problems) CountOrPercent(what, value string, capped bool) {
	digits, percent := strings.CutSuffix(value, "%")
	number, err := strconv.ParseUint(digits, 10, 31)
	switch {
	case value == "" || tftext.HasToken(value):
	case err != nil:
		p.Addf("%s %q is not a count or a percentage; write it as 2 or 25%%", what, value)
	case percent && capped && number > 100:
		p.Addf("%s %s is above 100%%", what, value)
	}
}

// Autoscaler checks an autoscaler's bounds, metrics and behaviour.
func (p *Problems) Autoscaler(spec *autoscalingv2.HorizontalPodAutoscalerSpec) {
	AtLeast(p, "MinReplicas", spec.MinReplicas, 1)
	AtLeast(p, "MaxReplicas", &spec.MaxReplicas, max(1, *spec.MinReplicas))
	for i, metric := range spec.Metrics {
		p.Within("metric "+strconv.Itoa(i), func() { p.metric(metric) })
	}
	if spec.Behavior != nil {
		p.Within("scaleUp", func() { p.scalingRules(spec.Behavior.ScaleUp) })
		p.Within("scaleDown", func() { p.scalingRules(spec.Behavior.ScaleDown) })
	}
}

func (p *Problems) metric(m autoscalingv2.MetricSpec) {
	const value, average, utilization = autoscalingv2.ValueMetricType, autoscalingv2.AverageValueMetricType, autoscalingv2.UtilizationMetricType
	switch sources := countSet(m); {
	case sources != 1:
		p.Addf("it has %d sources; give it one", sources)
	case m.Type == autoscalingv2.ResourceMetricSourceType && m.Resource != nil:
		p.target(string(m.Resource.Name), m.Resource.Target, utilization, average)
	case m.Type == autoscalingv2.ContainerResourceMetricSourceType && m.ContainerResource != nil:
		p.DNSLabel("container", m.ContainerResource.Container)
		p.target(string(m.ContainerResource.Name), m.ContainerResource.Target, utilization, average)
	case m.Type == autoscalingv2.PodsMetricSourceType && m.Pods != nil:
		p.target(m.Pods.Metric.Name, m.Pods.Target, average)
	case m.Type == autoscalingv2.ExternalMetricSourceType && m.External != nil:
		p.target(m.External.Metric.Name, m.External.Target, value, average)
	case m.Type == autoscalingv2.ObjectMetricSourceType && m.Object != nil:
		p.Required("the described object's kind", m.Object.DescribedObject.Kind)
		p.Required("the described object's name", m.Object.DescribedObject.Name)
		p.target(m.Object.Metric.Name, m.Object.Target, value, average)
	default:
		p.Addf("type %q is not that of the source that is set", m.Type)
	}
}

func (p *Problems) target(name string, target autoscalingv2.MetricTarget, allowed ...autoscalingv2.MetricTargetType) {
	p.Required("the metric's name", name)
	p.Required("the target's type", string(target.Type))
	OneOf(p, "target type", target.Type, allowed...)
	positive := map[autoscalingv2.MetricTargetType]bool{
		autoscalingv2.ValueMetricType:        target.Value != nil && target.Value.Sign() > 0,
		autoscalingv2.AverageValueMetricType: target.AverageValue != nil && target.AverageValue.Sign() > 0,
		autoscalingv2.UtilizationMetricType:  target.AverageUtilization != nil && *target.AverageUtilization > 0,
	}
	if ok, known := positive[target.Type]; known && (!ok || countSet(target) != 1) {
		p.Addf("a target of type %s needs that one amount, above zero", target.Type)
	}
}

func (p *Problems) scalingRules(rules *autoscalingv2.HPAScalingRules) {
	if window := *rules.StabilizationWindowSeconds; window < 0 || window > 3600 {
		p.Addf("stabilization window %d is outside 0-3600", window)
	}
	OneOf(p, "select policy", *rules.SelectPolicy, autoscalingv2.MaxChangePolicySelect, autoscalingv2.MinChangePolicySelect, autoscalingv2.DisabledPolicySelect)
	for _, policy := range rules.Policies {
		p.Required("a policy's type", string(policy.Type))
		OneOf(p, "policy type", policy.Type, autoscalingv2.PodsScalingPolicy, autoscalingv2.PercentScalingPolicy)
		AtLeast(p, "a policy's value", &policy.Value, 1)
		if policy.PeriodSeconds < 1 || policy.PeriodSeconds > 1800 {
			p.Addf("period %d is outside 1-1800", policy.PeriodSeconds)
		}
	}
}
