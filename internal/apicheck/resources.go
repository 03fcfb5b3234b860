package apicheck

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/internal/diag"
)

var (
	computeResources = []string{"cpu", "memory", "ephemeral-storage"}
	quotaResources   = []string{
		"cpu", "memory", "ephemeral-storage", "requests.cpu", "requests.memory", "requests.storage",
		"requests.ephemeral-storage", "limits.cpu", "limits.memory", "limits.ephemeral-storage",
	}
	countedResources = []string{
		"pods", "services", "services.nodeports", "services.loadbalancers", "replicationcontrollers",
		"resourcequotas", "secrets", "configmaps", "persistentvolumeclaims",
	}
)

// Quota checks the names and amounts of a resource quota.
func (p *Problems) Quota(hard corev1.ResourceList) {
	p.resourceList("quota", hard, slices.Concat(quotaResources, countedResources))
}

func (p *Problems) resourceList(what string, list corev1.ResourceList, standard []string) {
	for _, key := range sortedKeys(list) {
		name, amount := string(key), list[key]
		extended := strings.Contains(name, "/")
		switch {
		case extended:
			p.LabelKey(what, name)
		case !slices.Contains(standard, name) && !strings.HasPrefix(strings.TrimPrefix(name, "requests."), corev1.ResourceHugePagesPrefix):
			hint := diag.DidYouMean(name, standard)
			if hint == "" {
				hint = "use one of " + strings.Join(standard, ", ") + ", or a name with a '/'"
			}
			p.Addf("%s %q is no resource; %s", what, name, hint)
		}
		whole := slices.Contains(countedResources, name) || extended && !strings.HasPrefix(name, "requests.") && !strings.Contains(name, "kubernetes.io/")
		if amount.Sign() < 0 {
			p.Addf("%s %s is negative", what, name)
		} else if whole && amount.MilliValue()%1000 != 0 {
			p.Addf("%s %s must be a whole number", what, name)
		}
	}
}

// Resources checks requests and limits, and that no request is above its limit.
func (p *Problems) Resources(resources corev1.ResourceRequirements) {
	p.resourceList("request", resources.Requests, computeResources)
	p.resourceList("limit", resources.Limits, computeResources)
	for _, name := range sortedKeys(resources.Requests) {
		request := resources.Requests[name]
		if limit, ok := resources.Limits[name]; ok && request.Cmp(limit) > 0 && !IsStandIn(request) && !IsStandIn(limit) {
			p.Addf("the %s request %s is above its limit %s", name, &request, &limit)
		}
	}
}
