package apicheck

import corev1 "k8s.io/api/core/v1"

func (p *Problems) scheduling(spec *corev1.PodSpec) {
	p.Within("node selector", func() { p.Labels(spec.NodeSelector) })
	for _, toleration := range spec.Tolerations {
		p.Within("toleration", func() { p.toleration(toleration) })
	}
	seen := map[string]bool{}
	for _, spread := range spec.TopologySpreadConstraints {
		p.LabelKey("topology key", spread.TopologyKey)
		p.unique(seen, "spreading by", spread.TopologyKey+" "+string(spread.WhenUnsatisfiable))
		AtLeast(p, "maxSkew", &spread.MaxSkew, 1)
		OneOf(p, "whenUnsatisfiable", spread.WhenUnsatisfiable, corev1.DoNotSchedule, corev1.ScheduleAnyway)
	}
	if spec.Affinity == nil {
		return
	}
	p.Within("affinity", func() {
		if node := spec.Affinity.NodeAffinity; node != nil {
			p.nodeAffinity(node)
		}
		if pod := spec.Affinity.PodAffinity; pod != nil {
			p.podAffinity(*pod)
		}
		if pod := spec.Affinity.PodAntiAffinity; pod != nil {
			p.podAffinity(corev1.PodAffinity(*pod))
		}
	})
}

func (p *Problems) toleration(t corev1.Toleration) {
	OneOf(p, "operator", t.Operator, corev1.TolerationOpEqual, corev1.TolerationOpExists)
	OneOf(p, "effect", t.Effect, corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute)
	switch exists := t.Operator == corev1.TolerationOpExists; {
	case t.Key == "" && !exists:
		p.Addf("with no key, the operator must be Exists")
	case exists && t.Value != "":
		p.Addf("Exists takes no value")
	case t.Key != "":
		p.Labels(map[string]string{t.Key: t.Value})
	}
	if t.TolerationSeconds != nil && t.Effect != corev1.TaintEffectNoExecute {
		p.Addf("tolerationSeconds needs the effect NoExecute")
	}
}

func (p *Problems) nodeAffinity(affinity *corev1.NodeAffinity) {
	var terms []corev1.NodeSelectorTerm
	if required := affinity.RequiredDuringSchedulingIgnoredDuringExecution; required != nil {
		if terms = append(terms, required.NodeSelectorTerms...); len(terms) == 0 {
			p.Addf("the required node selector has no terms")
		}
	}
	for _, preferred := range affinity.PreferredDuringSchedulingIgnoredDuringExecution {
		p.weight(preferred.Weight)
		terms = append(terms, preferred.Preference)
	}
	for _, term := range terms {
		for _, e := range term.MatchExpressions {
			p.LabelKey("label key", e.Key)
			if e.Operator != corev1.NodeSelectorOpGt && e.Operator != corev1.NodeSelectorOpLt {
				p.operator(e.Key, string(e.Operator), len(e.Values))
			} else if len(e.Values) != 1 {
				p.Addf("%s on %q takes one value", e.Operator, e.Key)
			}
		}
	}
}

func (p *Problems) podAffinity(affinity corev1.PodAffinity) {
	for _, term := range affinity.RequiredDuringSchedulingIgnoredDuringExecution {
		p.LabelKey("topology key", term.TopologyKey)
	}
	for _, preferred := range affinity.PreferredDuringSchedulingIgnoredDuringExecution {
		p.weight(preferred.Weight)
		p.LabelKey("topology key", preferred.PodAffinityTerm.TopologyKey)
	}
}

func (p *Problems) weight(weight int32) {
	if weight < 1 || weight > 100 {
		p.Addf("weight %d is outside 1-100", weight)
	}
}
