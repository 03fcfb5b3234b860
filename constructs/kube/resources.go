package kube

import (
	corev1 "k8s.io/api/core/v1"
	apiresource "k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

// Resources is what a container asks for and what it may use, as quantities such as "250m" and "128Mi".
// What is left out is not set.
type Resources struct {
	// CPU and Memory are the requests. Left out, a request equals its limit.
	CPU, Memory string
	// CPULimit and MemoryLimit are the limits.
	CPULimit, MemoryLimit string
}

func (o *object) requirements(r Resources) corev1.ResourceRequirements {
	list := func(what, cpu, memory string) corev1.ResourceList {
		amounts := map[string]string{}
		for name, amount := range map[string]string{"cpu": cpu, "memory": memory} {
			if amount != "" {
				amounts[name] = amount
			}
		}
		return o.quantities(what, amounts)
	}
	return corev1.ResourceRequirements{Requests: list("request", r.CPU, r.Memory), Limits: list("limit", r.CPULimit, r.MemoryLimit)}
}

func (o *object) quantities(what string, amounts map[string]string) corev1.ResourceList {
	list := corev1.ResourceList{}
	for _, name := range sortedKeys(amounts) {
		if amount, ok := o.quantity(name+" "+what, amounts[name]); ok {
			list[corev1.ResourceName(name)] = amount
		}
	}
	return list
}

// quantity parses an amount. For a token it gives a stand-in, which escape turns back into the token.
func (o *object) quantity(what, text string) (apiresource.Quantity, bool) {
	if tftext.HasToken(text) {
		standIn := apicheck.StandIn(len(o.standIns))
		o.standIns = merged(o.standIns, map[string]string{standIn.String(): text})
		return standIn, true
	}
	amount, err := apiresource.ParseQuantity(text)
	if err != nil {
		o.errorf("%s %q is not a quantity; write it as 500m, 2, 128Mi or 10Gi", what, text)
	} else if rounded := amount.DeepCopy(); !rounded.RoundUp(apiresource.Milli) {
		// The server would round it, and every plan would want it back.
		amount = rounded
	}
	return amount, err == nil
}

// limit writes the namespace's quota and its containers' default resources.
func (n *Namespace) limit(quota map[string]string, defaults Resources) {
	meta := metav1.ObjectMeta{Name: "paddock", Namespace: n.name}
	if len(quota) > 0 {
		n.quota = n.quantities("quota", quota)
		n.check(func(p *apicheck.Problems) { p.Quota(n.quota) })
		object := &corev1.ResourceQuota{ObjectMeta: meta, Spec: corev1.ResourceQuotaSpec{Hard: n.quota}}
		n.becomeReady(bind(&n.object, draft{object: object, id: "Quota"}))
	}
	if defaults == (Resources{}) {
		return
	}
	n.defaults = n.requirements(defaults)
	n.check(func(p *apicheck.Problems) { p.Within("DefaultResources", func() { p.Resources(n.defaults) }) })
	// The server fills in a missing request from its limit, and every plan would want it gone.
	for name, limit := range n.defaults.Limits {
		if _, ok := n.defaults.Requests[name]; !ok {
			n.defaults.Requests[name] = limit
		}
	}
	object := &corev1.LimitRange{ObjectMeta: meta, Spec: corev1.LimitRangeSpec{Limits: []corev1.LimitRangeItem{
		{Type: corev1.LimitTypeContainer, Default: n.defaults.Limits, DefaultRequest: n.defaults.Requests},
	}}}
	n.becomeReady(bind(&n.object, draft{object: object, id: "Limits"}))
}
