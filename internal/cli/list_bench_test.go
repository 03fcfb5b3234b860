package cli

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/paddock-cdk/paddock/internal/load"
	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// BenchmarkList is all of list but the loading. In each shape the rows grow with the workloads, and so
// should the time.
func BenchmarkList(b *testing.B) {
	for _, shape := range []string{"closed", "egress-open", "ingress-open", "hub"} {
		for _, workloads := range []int{1000, 10000} {
			b.Run(fmt.Sprint(shape, "/", workloads), func(b *testing.B) {
				model := load.Objects(benchmarkObjects(shape, workloads)...)
				filter, _ := parseListFilter(nil, nil, nil)
				b.ReportAllocs()
				for b.Loop() {
					l := &listing{out: bufio.NewWriter(io.Discard), format: formatText}
					l.listTables([]*reach.Engine{reach.New(model.Clusters[0])}, filter)
				}
			})
		}
	}
}

// benchmarkObjects has twenty workloads to a namespace, and five rules from each.
func benchmarkObjects(shape string, workloads int) (objects []tfblock.Object) {
	namespace := func(i int) string { return fmt.Sprint("team-", i/20) }
	pods := func(i int) metav1.LabelSelector {
		return metav1.LabelSelector{MatchLabels: map[string]string{"app": fmt.Sprint("w", i)}}
	}
	peer := func(i int) []networkingv1.NetworkPolicyPeer {
		name := &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: namespace(i)}}
		return []networkingv1.NetworkPolicyPeer{{NamespaceSelector: name, PodSelector: new(pods(i))}}
	}
	policy := func(i int, direction networkingv1.PolicyType, spec networkingv1.NetworkPolicySpec) {
		if shape != strings.ToLower(string(direction))+"-open" {
			spec.PolicyTypes = []networkingv1.PolicyType{direction}
			meta := metav1.ObjectMeta{Name: fmt.Sprint("p", len(objects)), Namespace: namespace(i)}
			objects = append(objects, &networkingv1.NetworkPolicy{ObjectMeta: meta, Spec: spec})
		}
	}
	for i := range workloads {
		if i%20 == 0 {
			policy(i, "Ingress", networkingv1.NetworkPolicySpec{})
			policy(i, "Egress", networkingv1.NetworkPolicySpec{})
		}
		deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("w", i), Namespace: namespace(i)}}
		deployment.Spec.Template.Labels = pods(i).MatchLabels
		objects = append(objects, deployment)
		for rule, step := range []int{1, 2, 3, 5, 313} {
			j, ports := (i+step)%workloads, []networkingv1.NetworkPolicyPort{{Port: new(intstr.FromInt(8000 + step))}}
			if shape == "hub" {
				j = rule
			}
			policy(i, "Egress", networkingv1.NetworkPolicySpec{PodSelector: pods(i), Egress: []networkingv1.NetworkPolicyEgressRule{{To: peer(j), Ports: ports}}})
			policy(j, "Ingress", networkingv1.NetworkPolicySpec{PodSelector: pods(j), Ingress: []networkingv1.NetworkPolicyIngressRule{{From: peer(i), Ports: ports}}})
		}
	}
	return objects
}
