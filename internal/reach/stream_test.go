package reach_test

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

func TestAWideOpenClusterAllocatesNothingByThePair(t *testing.T) {
	const n = 300
	var pods []tfblock.Object
	for i := range n {
		pods = append(pods, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("p", i), Namespace: "open"}})
	}
	e, rows := reach.FromObjects(pods...), 0
	allocations := testing.AllocsPerRun(1, func() {
		rows = 0
		for range e.Connections() {
			rows++
		}
	})
	if want := n*(n-1) + 4*n; rows != want || allocations > 50*n {
		t.Errorf("got %d rows for %.0f allocations, want %d rows for at most 50 a workload", rows, allocations, want)
	}
}
