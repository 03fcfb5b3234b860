package rollout_test

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// change is one resource of a made-up plan. The end-to-end tests use real ones.
type change struct {
	address, actions string
	before, after    tfblock.Object
	dependsOn        []string
	importing        bool
	// file is the plan's name; left out, plan.json.
	file string
}

func keeps(o tfblock.Object) change {
	return change{address: "r." + o.GetName(), actions: "no-op", before: o, after: o}
}

func creates(o tfblock.Object, dependsOn ...string) change {
	return change{address: "r." + o.GetName(), actions: "create", after: o, dependsOn: dependsOn}
}

func deletes(o tfblock.Object, dependsOn ...string) change {
	return change{address: "r." + o.GetName(), actions: "delete", before: o, dependsOn: dependsOn}
}

func edits(before, after tfblock.Object) change {
	return change{address: "r." + after.GetName(), actions: "update", before: before, after: after}
}

// withBarrier adds a barrier that depends on everything, in the configuration and in the state.
func withBarrier(changes ...change) []change {
	barrier := change{address: "terraform_data.paddock_barrier", actions: "update"}
	for _, c := range changes {
		barrier.dependsOn = append(barrier.dependsOn, c.address)
	}
	return append(slices.Clone(changes), barrier)
}

func modelOf(changes []change) *load.Model {
	m := &load.Model{Clusters: []*load.Cluster{{}}, Before: &load.Model{Clusters: []*load.Cluster{{}}}}
	inputs := map[string]*load.Input{}
	for _, c := range changes {
		if c.file == "" {
			c.file = "plan.json"
		}
		if inputs[c.file] == nil {
			inputs[c.file] = &load.Input{File: c.file, Format: load.FormatPlan}
		}
		resource := &load.Resource{Address: c.address, DependsOn: c.dependsOn}
		add := func(to *load.Model, value tfblock.Object) *load.Object {
			if value == nil {
				return nil
			}
			object := load.Objects(value).Clusters[0].Objects[0]
			object.Input, object.Resource = inputs[c.file], resource
			to.Clusters[0].Objects = append(to.Clusters[0].Objects, object)
			return object
		}
		m.Changes = append(m.Changes, load.Change{
			Resource: resource, Input: inputs[c.file], Actions: strings.Split(c.actions, ","), Importing: c.importing,
			Before: add(m.Before, c.before), After: add(m, c.after),
		})
	}
	return m
}

func pod(name, app string) *corev1.Pod {
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name, Labels: selector(app).MatchLabels}}
}

// selector selects one app, or with "" all pods.
func selector(app string) metav1.LabelSelector {
	if app == "" {
		return metav1.LabelSelector{}
	}
	return metav1.LabelSelector{MatchLabels: map[string]string{"app": app}}
}

// closes is a policy that closes a direction of some pods.
func closes(name string, direction networkingv1.PolicyType, app string) *networkingv1.NetworkPolicy {
	return &networkingv1.NetworkPolicy{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name},
		Spec:       networkingv1.NetworkPolicySpec{PodSelector: selector(app), PolicyTypes: []networkingv1.PolicyType{direction}},
	}
}

// allows is closes with one entry. The peer "*" is anywhere, one with a slash a CIDR, and no ports are all.
func allows(name string, direction networkingv1.PolicyType, app, peer string, numbers ...int) *networkingv1.NetworkPolicy {
	policy := closes(name, direction, app)
	var peers []networkingv1.NetworkPolicyPeer
	if strings.Contains(peer, "/") {
		peers = append(peers, networkingv1.NetworkPolicyPeer{IPBlock: &networkingv1.IPBlock{CIDR: peer}})
	} else if peer != "*" {
		peers = append(peers, networkingv1.NetworkPolicyPeer{PodSelector: new(selector(peer))})
	}
	var ports []networkingv1.NetworkPolicyPort
	for _, number := range numbers {
		ports = append(ports, networkingv1.NetworkPolicyPort{Port: new(intstr.FromInt(number))})
	}
	if direction == ingress {
		policy.Spec.Ingress = []networkingv1.NetworkPolicyIngressRule{{From: peers, Ports: ports}}
	} else {
		policy.Spec.Egress = []networkingv1.NetworkPolicyEgressRule{{To: peers, Ports: ports}}
	}
	return policy
}

const (
	ingress = networkingv1.PolicyTypeIngress
	egress  = networkingv1.PolicyTypeEgress
)
