package reach_test

import (
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/reach"
	"github.com/paddock-cdk/paddock/internal/record"
)

func owned(kind, name, ownerKind, owner, labels, rest string) string {
	version := map[string]string{"Pod": "v1", "Job": "batch/v1", "CronJob": "batch/v1"}[kind]
	if version == "" {
		version = "apps/v1"
	}
	return fmt.Sprintf(`{apiVersion: %s, kind: %s, metadata: {name: %s, labels: {%s}, ownerReferences: [{kind: %s, name: %s, controller: true}]}, %s}`,
		version, kind, name, labels, ownerKind, owner, rest)
}

const runs = "spec: {containers: [{name: main}]}"

func TestOwnedObjectsFoldIntoTheirOwners(t *testing.T) {
	e := reach.New(clusterOf(t,
		owned("Pod", "web-1-a", "ReplicaSet", "web-1", "app: web, pod-template-hash: abc", "spec: {containers: [{name: main, ports: [{name: http, containerPort: 8080}]}]}"),
		owned("ReplicaSet", "web-1", "Deployment", "web", "", "spec: {}"), deployment("web"),
		owned("Pod", "nightly-1-a", "Job", "nightly-1", "", runs), owned("Job", "nightly-1", "CronJob", "nightly", "", "spec: {}"),
		`{apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}, spec: {}}`,
		owned("Pod", "api-1-a", "ReplicaSet", "api-1", "", runs), owned("Pod", "api-1-b", "ReplicaSet", "api-1", "", runs),
		owned("ReplicaSet", "cache-1", "Deployment", "cache", "", "spec: {}"),
		owned("Pod", "etcd", "Node", "node-1", "", runs),
		owned("StatefulSet", "metrics", "Prometheus", "main", "", "spec: {}"),
		owned("Job", "hen", "Job", "egg", "", "spec: {}"), owned("Job", "egg", "Job", "hen", "", "spec: {}"),
	))
	expectRows(t, slices.Values(e.Workloads()), "shop/api-1[ReplicaSet]", "shop/cache-1[ReplicaSet]", "shop/egg[Job]", "shop/etcd[Pod]",
		"shop/hen[Job]", "shop/metrics[StatefulSet]", "shop/nightly[CronJob]", "shop/web[Deployment]")
	if web := e.Find("web")[0]; len(web.Owned) != 2 || len(web.Pods) != 1 {
		t.Errorf("web owns %v and has %d sorts of pod, want two objects and one sort", web.Owned, len(web.Pods))
	}
}

func admits(selector string, port int) string {
	return policy(fmt.Sprint("port-", port), fmt.Sprintf("podSelector: {matchLabels: {%s}}, ingress: [{from: [{podSelector: {}}], ports: [{port: %d}]}]", selector, port))
}

var denyIngress = policy("deny", "podSelector: {}")

func TestAWorkloadIsReachedWhereAnyOfItsPodsIs(t *testing.T) {
	for name, test := range map[string]struct {
		documents []string
		want      string
	}{
		"a label gained while running": {[]string{
			deployment("db"), owned("Pod", "db-a", "Deployment", "db", "app: db, role: primary", runs), admits("role: primary", 1), admits("version: v1", 2),
		}, "1-2/tcp"},
		"an old replica set and a failed pod": {[]string{
			deployment("db"), owned("ReplicaSet", "db-0", "Deployment", "db", "", "spec: {template: {metadata: {labels: {version: v0}}}}"),
			owned("Pod", "db-0-a", "ReplicaSet", "db-0", "version: v0", runs+", status: {phase: Failed}"), admits("version: v0", 1), admits("version: v1", 2),
		}, "2/tcp"},
		"one pod of a stateful set": {[]string{
			`{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {replicas: 2}}`,
			admits("statefulset.kubernetes.io/pod-name: db-1", 1), admits("statefulset.kubernetes.io/pod-name: db-2", 2),
		}, "1/tcp"},
		"the name that a job gives its pods": {[]string{
			`{apiVersion: batch/v1, kind: Job, metadata: {name: db}, spec: {}}`, admits("job-name: db", 1), admits("job-name: other", 2),
		}, "1/tcp"},
		"a sidecar's named port": {[]string{
			`{apiVersion: v1, kind: Pod, metadata: {name: db}, spec: {initContainers: [{name: a, ports: [{name: a, containerPort: 1}]}, ` +
				`{name: b, restartPolicy: Always, ports: [{name: b, containerPort: 2}]}]}}`,
			policy("names", "podSelector: {}, ingress: [{ports: [{port: a}, {port: b}]}]"),
		}, "2/tcp"},
	} {
		e := reach.New(clusterOf(t, append(test.documents, deployment("web"), denyIngress)...))
		if got := e.Access(e.Find("web")[0].Endpoint(), e.Find("db")[0].Endpoint()); got.Sure.String() != test.want || !got.Unknown().IsEmpty() {
			t.Errorf("%s: got %v, want %s", name, got, test.want)
		}
	}
}

func TestExistingWorkloadsGiveWayToRealOnes(t *testing.T) {
	cluster := clusterOf(t, deployment("postgresql"), denyAll,
		policy("out", "podSelector: {}, egress: [{to: [{podSelector: {}}]}], ingress: [{from: [{podSelector: {}}], ports: [{port: redis}]}]"))
	cluster.Record.ExistingWorkloads = []record.ExistingWorkload{
		{Name: "db", Namespace: "shop", Labels: map[string]string{"app": "postgresql"}},
		{Name: "db", Namespace: "other", Labels: map[string]string{"app": "postgresql"}},
		{Name: "cache", Namespace: "shop", Labels: map[string]string{"app": "redis"}, Ports: []record.Port{{Name: "redis", Protocol: "TCP", Port: 6379}}},
	}
	e := reach.New(cluster)
	expectRows(t, slices.Values(e.Workloads()), "other/db[ExistingWorkload]", "shop/cache[ExistingWorkload]", "shop/postgresql[Deployment]")
	expectRows(t, slices.Values(e.Find("shop/db")), "shop/postgresql[Deployment]")
	expectRows(t, slices.Values(e.Between(e.Find("postgresql")[0].Endpoint(), e.Find("cache")[0].Endpoint())),
		"shop/postgresql[Deployment] -> shop/cache[ExistingWorkload] 6379/tcp")
}

func TestRecordedIsolationClosesAnExistingNamespace(t *testing.T) {
	for isolation, want := range map[string]string{
		"Full": "none none", "Ingress": "none all", "Egress": "all none", "Permissive": "all all", "None": "all all",
	} {
		cluster := clusterOf(t, deployment("web"))
		cluster.Record.Namespaces = []record.Namespace{{Name: "shop", Isolation: isolation, Existing: true}}
		e := reach.New(cluster)
		web, stranger := e.Find("web")[0].Endpoint(), e.Pod("elsewhere", nil).Endpoint()
		if got := fmt.Sprint(e.Access(stranger, web).Possible, " ", e.Access(web, stranger).Possible); got != want {
			t.Errorf("%s: ingress and egress are %s, want %s", isolation, got, want)
		}

		// The owner's stack has the last word.
		cluster.Record.Namespaces = append(cluster.Record.Namespaces, record.Namespace{Name: "shop", Isolation: "None"})
		if policies := reach.New(cluster).Policies(); len(policies) > 0 {
			t.Errorf("%s: %v are assumed though the namespace's own stack is in the input", isolation, policies)
		}
	}
}

func TestFromObjects(t *testing.T) {
	e := reach.FromObjects(
		&corev1.Pod{ObjectMeta: metav1.ObjectMeta{GenerateName: "run-", Namespace: "shop"}},
		&corev1.Pod{ObjectMeta: metav1.ObjectMeta{GenerateName: "run-", Namespace: "shop"}},
		&networkingv1.NetworkPolicy{ObjectMeta: metav1.ObjectMeta{Name: "deny", Namespace: "shop"}},
	)
	expectRows(t, e.Connections(),
		"shop/run-*#2[Pod] -> 0.0.0.0-255.255.255.255 all", "shop/run-*#2[Pod] -> ::-ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff all",
		"shop/run-*[Pod] -> 0.0.0.0-255.255.255.255 all", "shop/run-*[Pod] -> ::-ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff all")
}
