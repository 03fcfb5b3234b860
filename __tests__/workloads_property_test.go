package e2e

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/internal/load"
)

// dice draws props that are mostly sound, and now and then near or past an edge.
type dice struct{ *rand.Rand }

func oddOr[T any](d dice, usual T, odd ...T) T {
	if d.IntN(28) > 0 {
		return usual
	}
	return odd[d.IntN(len(odd))]
}

func (d dice) name(usual string) string {
	return oddOr(d, usual, "1"+usual, "A"+usual, usual+".x", usual+"-", usual+"_x", usual+strings.Repeat("x", 48), usual+strings.Repeat("x", 58), usual+strings.Repeat("x", 70))
}

func (d dice) port(usual int) int { return oddOr(d, usual, -1, 0, 1, 65535, 65536, 1<<32+80) }

func (d dice) amount(usual string) string {
	return oddOr(d, usual, "0", "-1", "0.0001", "1e3", "1.5Gi", "100Gi", "1K", " 1")
}

func (d dice) pods(usual string) string {
	return oddOr(d, usual, "0", "0%", "100%", "101%", "-1", "1.5", "one")
}

func (d dice) pod(config *kube.ConfigMap) kube.Pod {
	return kube.Pod{
		Image: oddOr(d, "example.com/a:1", "", " a"), ContainerName: d.name("main"),
		Ports:     []kube.Port{kube.TCP(d.port(8080)).Named(oddOr(d, "http", "80", "a--b", "sixteen-letters-", "dns")), kube.UDP(53).Named("dns")},
		Env:       map[string]string{oddOr(d, "A", "", "1 a", "a=b", "é", "B"): "x"},
		EnvFrom:   []kube.EnvSource{kube.EnvFromField("B", oddOr(d, "status.podIP", "", "spec.image", "metadata.labels", "metadata.labels['a']", "metadata.labels['a b']"))},
		Resources: kube.Resources{CPU: d.amount("100m"), CPULimit: d.amount("1"), Memory: d.amount("1Gi")},
		Liveness:  kube.HTTPProbe(oddOr(d, "/", "", "x")).Header(oddOr(d, "A", "", "a b"), "v").Failures(oddOr(d, 0, -1, 9)),
		Readiness: oddOr(d, kube.TCPProbe(), kube.ExecProbe(), kube.GRPCProbe().OnPort(kube.UDP(53)), kube.TCPProbe().Every(-time.Second)),
		Mounts:    []kube.Mount{kube.MountConfigMap(oddOr(d, "/etc/a", "", "etc", "/tmp"), config).SubPath(oddOr(d, "", "a", "../a", "/a"))},
		UserID:    oddOr(d, nil, new(0), new(-1), new(1<<31)), WritablePaths: []string{oddOr(d, "/tmp", "/", "/É", "")},
		Labels: kube.Labels{oddOr(d, "a", "", "a/b/c", "x.io/a"): oddOr(d, "b", "", "-b", "b c")},
		Spread: oddOr(d, nil, []kube.Spread{""}, []kube.Spread{kube.SpreadZones, kube.SpreadZones}, []kube.Spread{"rack"}),
		Tolerations: oddOr(d, nil, []corev1.Toleration{{}}, []corev1.Toleration{{Operator: "Exists"}},
			[]corev1.Toleration{{Key: "a", TolerationSeconds: new(int64(1))}}),
	}
}

func (d dice) declare(ns *kube.NamespaceStack) {
	config := kube.NewConfigMap(ns, "config", kube.ConfigMapProps{Name: d.name("config"), Data: map[string]string{oddOr(d, "a", "", "..", "a/b", ".a"): "x"}})
	pod, name := d.pod(config), d.name("app")
	var workload kube.Workload
	switch d.IntN(5) {
	case 0:
		workload = kube.NewDeployment(ns, "w", kube.DeploymentProps{Name: name, Pod: pod, MaxSurge: d.pods("0"), MaxUnavailable: d.pods("1")})
		kube.NewHorizontalPodAutoscaler(ns, "h", kube.HorizontalPodAutoscalerProps{Workload: workload, MinReplicas: oddOr(d, 0, -1, 9), MaxReplicas: oddOr(d, 3, 0)})
	case 1:
		workload = kube.NewStatefulSet(ns, "w", kube.StatefulSetProps{Name: name, Pod: pod, Replicas: oddOr(d, nil, new(-1), new(0)), Claims: []kube.ClaimTemplate{
			{Name: d.name("data"), Path: oddOr(d, "/data", "/tmp", ""), Size: d.amount("1Gi"), StorageClass: d.name("fast")},
		}})
	case 2:
		workload = kube.NewDaemonSet(ns, "w", kube.DaemonSetProps{Name: name, Pod: pod, MaxUnavailable: d.pods("1")})
	case 3:
		workload = kube.NewJob(ns, "w", kube.JobProps{Name: name, Pod: pod, Parallelism: oddOr(d, 0, -1, 5), Deadline: oddOr(d, 0, -time.Second, time.Hour)})
	default:
		workload = kube.NewCronJob(ns, "w", kube.CronJobProps{
			Name: name, Pod: pod, Schedule: oddOr(d, "0 * * * *", "", "@every 1h", "* * * *", "TZ=UTC 0 * * * *"),
			TimeZone: oddOr(d, "", "Local", "Mars/Base", "UTC", "europe/paris"),
		})
	}
	kube.NewPodDisruptionBudget(ns, "b", kube.PodDisruptionBudgetProps{Workload: workload, MinAvailable: d.pods("1")})
	service := kube.NewService(ns, "s", kube.ServiceProps{
		Name: d.name("svc"), Workload: workload, Type: oddOr(d, "", kube.ServiceTypeHeadless, kube.ServiceTypeLoadBalancer, kube.ServiceTypeExternalName, "Other"),
		From: kube.Anywhere(), Ports: []kube.ServicePort{{Port: d.port(8080), Name: d.name("web"), AppProtocol: oddOr(d, "", "a b")}, {Port: oddOr(d, 53, 8080)}},
	})
	kube.NewIngress(ns, "i", kube.IngressProps{
		Class: kube.NewIngressClass(ns, "c", kube.IngressClassProps{Existing: true, Pods: kube.InNamespace("edge")}),
		Routes: []kube.Route{{
			Host: oddOr(d, "a.example.com", "*.example.com", "*", "a.*.com", "192.0.2.1", "A.com", "a.com:80"), Service: service, Port: kube.TCP(8080),
			Path: oddOr(d, "/a", "a", "/a//b", "/a/..", "/a%2fb"),
		}},
	})
}

func TestWhatSynthAcceptsTheAPIServerAccepts(t *testing.T) {
	t.Parallel()
	name := uniqueName("odd")
	shared.create(t, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})
	accepted := 0
	const cases = 300
	for seed := range uint64(cases) {
		outdir, err := trySynth(t, func(app cdktf.App) {
			dice{rand.New(rand.NewPCG(seed, 3))}.declare(nodelessStack(app, name, kube.NamespaceProps{
				Existing: true, Isolation: kube.IsolationFull, PodSecurity: kube.PodSecurityBaseline,
			}))
		})
		if err != nil {
			if !strings.HasPrefix(err.Error(), "workloads_property_test.go:") {
				t.Errorf("seed %d: a problem has no place: %v", seed, err)
			}
			continue
		}
		accepted++
		model, err := load.Paths([]string{outdir}, load.Options{})
		if err != nil || len(model.Clusters[0].Objects) < 6 {
			t.Fatalf("seed %d: the output is unreadable: %v", seed, err)
		}
		for _, o := range model.Clusters[0].Objects {
			if err := shared.dryRun(t, o.Value); err != nil {
				t.Errorf("seed %d: synth accepted %s: %v", seed, o, err)
			}
		}
	}
	if accepted < cases/5 || accepted > cases*4/5 {
		t.Errorf("%d of %d cases were accepted, so one half of the test is idle", accepted, cases)
	}
}
