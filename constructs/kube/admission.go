package kube

import (
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	psa "k8s.io/pod-security-admission/api"
	psapolicy "k8s.io/pod-security-admission/policy"

	"github.com/paddock-cdk/paddock/internal/apicheck"
)

var podSecurityEvaluator = sync.OnceValue(func() psapolicy.Evaluator {
	evaluator, err := psapolicy.NewEvaluator(psapolicy.DefaultChecks(), nil)
	if err != nil {
		panic(err) // The library's own checks are valid.
	}
	return evaluator
})

// admit finds why the namespace would refuse a workload's pods. The API server accepts such a workload,
// and its rollout then hangs.
func (n *Namespace) admit(p *apicheck.Problems, template *corev1.PodTemplateSpec) {
	if level, err := psa.ParseLevel(string(n.podSecurity)); err == nil {
		results := podSecurityEvaluator().EvaluatePod(psa.LevelVersion{Level: level, Version: psa.LatestVersion()}, &template.ObjectMeta, &template.Spec)
		if verdict := psapolicy.AggregateCheckResults(results); !verdict.Allowed {
			p.Addf("the %s Pod Security level of %s refuses the pod: %s; undo that, or lower the namespace's PodSecurity",
				level, n.name, strings.ReplaceAll(verdict.ForbiddenDetail(), "; ", ", "))
		}
	}
	if len(n.quota) == 0 && len(n.defaults.Limits) == 0 {
		return
	}
	for _, c := range slices.Concat(template.Spec.InitContainers, template.Spec.Containers) {
		p.Within("container "+c.Name, func() {
			n.admitAmount(p, c.Resources, corev1.ResourceCPU)
			n.admitAmount(p, c.Resources, corev1.ResourceMemory)
		})
	}
}

func (n *Namespace) admitAmount(p *apicheck.Problems, own corev1.ResourceRequirements, name corev1.ResourceName) {
	has := func(list corev1.ResourceList, name corev1.ResourceName) bool {
		_, ok := list[name]
		return ok
	}
	const fix = "set it in Resources, or in the namespace's DefaultResources"
	if (has(n.quota, name) || has(n.quota, "requests."+name)) && !n.requests(own, name) {
		p.Addf("the namespace's quota needs a %s request; %s", name, fix)
	}
	if has(n.quota, "limits."+name) && !has(own.Limits, name) && !has(n.defaults.Limits, name) {
		p.Addf("the namespace's quota needs a %s limit; %s", name, fix)
	}
	request, limit := own.Requests[name], n.defaults.Limits[name]
	if has(n.defaults.Limits, name) && !has(own.Limits, name) && request.Cmp(limit) > 0 && !apicheck.IsStandIn(request) {
		p.Addf("the %s request %s is above the namespace's default limit %s; give the container a limit of its own", name, &request, &limit)
	}
}

// requests reports whether a container ends up with a request, of its own or by default.
func (n *Namespace) requests(own corev1.ResourceRequirements, name corev1.ResourceName) bool {
	return slices.ContainsFunc([]corev1.ResourceList{own.Requests, own.Limits, n.defaults.Requests}, func(list corev1.ResourceList) bool {
		_, ok := list[name]
		return ok
	})
}
