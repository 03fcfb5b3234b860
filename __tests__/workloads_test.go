package e2e

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

func nodelessStack(app cdktf.App, name string, namespace kube.NamespaceProps) *kube.NamespaceStack {
	return kube.NewNamespaceStack(app, name, kube.NamespaceStackProps{Cluster: kube.Cluster{NoWait: true}, Namespace: namespace})
}

// kubernetesChanges is a plan's changes without those of terraform_data.
func kubernetesChanges(p plan) map[string]string {
	changes := maps.Clone(p.Changes)
	maps.DeleteFunc(changes, func(address, _ string) bool { return strings.HasPrefix(address, "terraform_data.") })
	return changes
}

func TestContentRollsThePodsThatUseItAndSecretsStayHidden(t *testing.T) {
	t.Parallel()
	name := uniqueName("roll")
	app := func(setting string) string {
		return synth(t, func(app cdktf.App) {
			ns := nodelessStack(app, name, kube.NamespaceProps{})
			variable := func(id string, sensitive bool) string {
				return *cdktf.NewTerraformVariable(ns, &id, &cdktf.TerraformVariableConfig{Type: new("string"), Sensitive: &sensitive}).StringValue()
			}
			config := kube.NewConfigMap(ns, "config", kube.ConfigMapProps{
				Data: map[string]string{"setting": setting, "color": variable("color", false), "empty": ""}, BinaryData: map[string][]byte{"raw": {0, 255}},
			})
			secret := kube.NewSecret(ns, "secret", kube.SecretProps{Data: map[string]string{"password": variable("password", true), "literal": "swordfish"}})
			binary := kube.NewSecret(ns, "binary", kube.SecretProps{BinaryData: map[string][]byte{"key": {1, 254}}})
			configured := kube.Pod{Image: "example.com/a:1", Mounts: []kube.Mount{kube.MountConfigMap("/etc/a", config)}}
			kube.NewDeployment(ns, "configured", kube.DeploymentProps{Pod: configured})
			kube.NewJob(ns, "job", kube.JobProps{Pod: configured})
			kube.NewStatefulSet(ns, "secretive", kube.StatefulSetProps{Pod: kube.Pod{
				Image: "example.com/a:1", EnvFrom: []kube.EnvSource{kube.EnvFromSecret("PASSWORD", secret, "password")},
				Mounts: []kube.Mount{kube.MountSecret("/etc/key", binary)},
			}})
			kube.NewDeployment(ns, "bystander", kube.DeploymentProps{Pod: kube.Pod{Image: "example.com/a:1"}})
		})
	}
	tf := newTerraform(t, name).load(app("a"))
	tf.Vars["color"], tf.Vars["password"] = "red", "hunter2"
	printed := tf.apply()
	tf.expectEmptyPlan()
	change := func(want map[string]string) {
		t.Helper()
		p := tf.plan()
		if diff := cmp.Diff(want, kubernetesChanges(p)); diff != "" {
			t.Errorf("planned changes (-want +got):\n%s", diff)
		}
		printed += p.Text + tf.run("apply", "plan")
	}
	rolled := map[string]string{
		"kubernetes_config_map_v1." + name + "_config":     "update",
		"kubernetes_deployment_v1." + name + "_configured": "update",
		"kubernetes_job_v1." + name + "_job":               "delete,create",
	}
	tf.load(app("b"))
	change(rolled)
	tf.Vars["color"] = "blue"
	change(rolled)
	tf.Vars["password"] = "hunter3"
	change(map[string]string{"kubernetes_secret_v1." + name + "_secret": "update", "kubernetes_stateful_set_v1." + name + "_secretive": "update"})
	tf.expectEmptyPlan()

	if got := get[appsv1.Deployment](t, shared, name, "configured").Generation; got != 3 {
		t.Errorf("the Deployment is at generation %d, want 3", got)
	}
	secretive := get[appsv1.StatefulSet](t, shared, name, "secretive")
	if secretive.Generation != 2 {
		t.Errorf("the StatefulSet is at generation %d, want 2", secretive.Generation)
	}
	printed += string(encodeJSON(t, secretive))
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte(`[{"literal":"swordfish","password":"hunter3"}]`)))
	if !strings.Contains(string(tf.state()), hash) {
		t.Error("the state lacks the hash that this test looks for")
	}
	for _, leak := range []string{"hunter2", "hunter3", "swordfish", hash[:16]} {
		if strings.Contains(printed, leak) {
			t.Errorf("%q shows in a plan or on the pods", leak)
		}
	}
}

func TestWhatIsRemovedFromAWorkloadLeavesTheCluster(t *testing.T) {
	t.Parallel()
	name := uniqueName("removed")
	app := func(full bool) string {
		return synth(t, func(app cdktf.App) {
			ns := nodelessStack(app, name, kube.NamespaceProps{})
			pod := kube.Pod{Image: "example.com/a:2", Ports: []kube.Port{kube.TCP(8080)}}
			web, service := kube.DeploymentProps{Recreate: true}, kube.ServiceProps{}
			if full {
				pod.Image, pod.OwnAccount, pod.Env = "example.com/a:1", true, map[string]string{"A": "b"}
				pod.Resources, pod.Ports = kube.Resources{CPU: "100m", MemoryLimit: "1Gi"}, []kube.Port{kube.TCP(9090)}
				web = kube.DeploymentProps{Replicas: new(3), MaxSurge: "1"}
				service = kube.ServiceProps{Type: kube.ServiceTypeLoadBalancer, From: kube.CIDR("192.0.2.0/24"), Ports: []kube.ServicePort{{Port: 8080}}}
			}
			web.Pod = pod
			kube.NewDeployment(ns, "web", web).Expose(service)
			kube.NewJob(ns, "job", kube.JobProps{Pod: pod})
			kube.NewCronJob(ns, "cron", kube.CronJobProps{Pod: pod, Schedule: "@yearly"})
			kube.NewStatefulSet(ns, "set", kube.StatefulSetProps{Pod: pod})
			kube.NewDaemonSet(ns, "agent", kube.DaemonSetProps{Pod: pod})
		})
	}
	tf := newTerraform(t, name)
	tf.load(app(true)).apply()
	tf.load(app(false)).apply()
	tf.expectEmptyPlan()

	web := get[appsv1.Deployment](t, shared, name, "web")
	for kind, pod := range map[string]corev1.PodSpec{
		"Deployment":  web.Spec.Template.Spec,
		"Job":         get[batchv1.Job](t, shared, name, "job").Spec.Template.Spec,
		"CronJob":     get[batchv1.CronJob](t, shared, name, "cron").Spec.JobTemplate.Spec.Template.Spec,
		"StatefulSet": get[appsv1.StatefulSet](t, shared, name, "set").Spec.Template.Spec,
		"DaemonSet":   get[appsv1.DaemonSet](t, shared, name, "agent").Spec.Template.Spec,
	} {
		c := pod.Containers[0]
		if pod.ServiceAccountName != "default" || c.Image != "example.com/a:2" || len(c.Env)+len(c.Resources.Requests)+len(c.Resources.Limits) > 0 {
			t.Errorf("the %s runs %s as %s, with %v and %v", kind, c.Image, pod.ServiceAccountName, c.Env, c.Resources)
		}
	}
	if *web.Spec.Replicas != 1 || web.Spec.Strategy.Type != appsv1.RecreateDeploymentStrategyType {
		t.Errorf("%d replicas, strategy %v", *web.Spec.Replicas, web.Spec.Strategy)
	}
	if spec := get[corev1.Service](t, shared, name, "web").Spec; spec.Type != corev1.ServiceTypeClusterIP || spec.Ports[0].TargetPort.IntValue() != 8080 {
		t.Errorf("the Service is %v", spec)
	}
}

// TestEveryWorkloadPropReachesTheCluster also deploys with the newest provider, which reads the same blocks.
func TestEveryWorkloadPropReachesTheCluster(t *testing.T) {
	t.Parallel()
	for i, version := range []string{"~> 2.37.1", "3.1.0"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			name := uniqueName("props")
			var sent corev1.PodSpec
			tf := newTerraform(t, name).load(synth(t, func(app cdktf.App) {
				ns := kube.NewNamespaceStack(app, name, kube.NamespaceStackProps{
					Cluster:   kube.Cluster{NoWait: true, ProviderVersion: version, NodeAddresses: []string{"10.1.0.0/16"}},
					Namespace: kube.NamespaceProps{PodSecurity: kube.PodSecurityPrivileged},
				})
				declareEveryProp(ns, 30100+i, &sent)
			}))
			tf.apply()
			tf.expectEmptyPlan()

			got := get[appsv1.Deployment](t, shared, name, "web").Spec.Template.Spec
			sent.Containers[0].Resources.Requests["cpu"] = resource.MustParse("250m") // The variable's default.
			sent.Containers[0].LivenessProbe.GRPC.Service = new("")
			for _, c := range sent.Containers {
				// Left out, the provider would send false, and so undo the pod's true.
				c.SecurityContext.RunAsNonRoot = new(true)
			}
			if diff := cmp.Diff(decodeJSON[any](t, encodeJSON(t, sent)), decodeJSON[any](t, encodeJSON(t, got)), serverDefaults); diff != "" {
				t.Errorf("the pod (-sent +stored):\n%s", diff)
			}
			for service, want := range map[string][]string{
				"listed": {"192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24"}, "spread": {"192.0.2.128/25"},
			} {
				ranges := get[corev1.Service](t, shared, name, service).Spec.LoadBalancerSourceRanges
				if diff := cmp.Diff(want, ranges, cmpopts.SortSlices(strings.Compare)); diff != "" {
					t.Errorf("source ranges of %s (-want +got):\n%s", service, diff)
				}
			}
			for who, want := range map[string]string{"ann": "yes", "system:serviceaccount:" + name + ":web": "yes", "eve": "no"} {
				answer := run(t, command(t, "", "kubectl", "--kubeconfig", shared.Kubeconfig, "auth", "can-i", "get", "pods", "-n", name, "--as", who))
				if !strings.HasPrefix(answer.Stdout, want) {
					t.Errorf("may %s read pods? %s", who, answer.Stdout)
				}
			}
			tf.Vars["offices"] = "[]"
			if output, err := tf.try("plan"); err == nil || !strings.Contains(output, "is empty") {
				t.Errorf("an empty list of source ranges was planned: %v\n%s", err, output)
			}
		})
	}
}

// serverDefaults ignores what the server and the provider add to a pod, where nothing was sent.
var serverDefaults = cmp.FilterPath(func(path cmp.Path) bool {
	step, ok := path.Last().(cmp.MapIndex)
	if !ok {
		return false
	}
	sent, stored := step.Values()
	return !sent.IsValid() && (stored.Interface() == false || slices.Contains(strings.Fields(
		"dnsPolicy schedulerName enableServiceLinks serviceAccount restartPolicy imagePullPolicy terminationMessagePath terminationMessagePolicy "+
			"mountPropagation apiVersion defaultMode scheme periodSeconds timeoutSeconds successThreshold failureThreshold operator"), step.Key().String()))
}, cmp.Ignore())

func declareEveryProp(ns *kube.NamespaceStack, nodePort int, sent *corev1.PodSpec) {
	cpu := cdktf.NewTerraformVariable(ns, new("cpu"), &cdktf.TerraformVariableConfig{Type: new("string"), Default: "250m"})
	offices := cdktf.NewTerraformVariable(ns, new("offices"), &cdktf.TerraformVariableConfig{
		Type: new("list(string)"), Default: []string{"198.51.100.0/24", "203.0.113.0/24"},
	})
	config := kube.NewConfigMap(ns, "config", kube.ConfigMapProps{Data: map[string]string{"a.conf": "x"}})
	secret := kube.NewSecret(ns, "theirs", kube.SecretProps{Existing: true})
	claim := kube.NewPersistentVolumeClaim(ns, "files", kube.PersistentVolumeClaimProps{Name: "files", Size: "1024Mi", StorageClass: "fast"})
	web := kube.NewDeployment(ns, "web", kube.DeploymentProps{MinReady: 20 * time.Minute, MaxUnavailable: "0", Pod: kube.Pod{
		Image: "example.com/web:1", Command: []string{"sh", "-c"}, Args: []string{`echo "${HOME}" %{x}`},
		Ports: []kube.Port{kube.TCP(8080).Named("http"), kube.UDP(53), kube.TCP(53)},
		Env:   map[string]string{"A": "$(Z)", "Z": "z", "EMPTY": ""},
		EnvFrom: []kube.EnvSource{
			kube.EnvFromSecret("S", secret, "k"), kube.EnvFromConfigMap("C", config, "a.conf"), kube.EnvFromField("IP", "status.podIP"),
			kube.EnvFromWholeConfigMap(config), kube.EnvFromWholeSecret(secret),
		},
		Resources: kube.Resources{CPU: *cpu.StringValue(), Memory: "0.5Gi", MemoryLimit: "1024Mi"},
		Readiness: kube.HTTPSProbe("/ready").Header("A", "b").Timeout(2 * time.Second).Failures(5),
		Liveness:  kube.GRPCProbe().OnPort(kube.TCP(9000)), Startup: kube.ExecProbe("true").Every(time.Second),
		Mounts: []kube.Mount{
			kube.MountConfigMap("/etc/a.conf", config).SubPath("a.conf"), kube.MountSecret("/keys", secret),
			kube.MountClaim("/files", claim).ReadOnly(), kube.MountEmptyDir("/shared", "logs"),
		},
		WritablePaths: []string{"/var/run", "/var-run"}, Security: kube.Security{Capabilities: []string{"NET_BIND_SERVICE"}},
		UserID: new(1000), GroupID: new(2000), OwnAccount: true, MountToken: true, ImagePullSecrets: []*kube.Secret{secret},
		Containers: []kube.Container{{
			Name: "logs", Image: "example.com/logs:1", Mounts: []kube.Mount{kube.MountEmptyDir("/in", "logs")},
			Resources: kube.Resources{CPU: "10m"}, Ports: []kube.Port{kube.TCP(2020)}, Readiness: kube.TCPProbe(),
		}},
		InitContainers: []kube.Container{{
			Name: "tune", Image: "busybox", UserID: new(0), Security: kube.Security{Privileged: true, WritableRoot: true, UnconfinedSeccomp: true},
		}},
		NodeSelector: kube.Labels{"pool": "web"}, Spread: []kube.Spread{kube.SpreadNodes, kube.SpreadZones}, GracePeriod: new(time.Duration(0)),
		Tolerations: []corev1.Toleration{{Key: "spot", Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(30))}},
		Customize: func(spec *corev1.PodSpec) {
			spec.HostAliases = []corev1.HostAlias{{IP: "192.0.2.1", Hostnames: []string{"old.example.com"}}}
			spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{
				{TopologyKey: "rack", LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"a": "b"}}},
			}}}
			spec.Containers[0].Lifecycle = &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Exec: &corev1.ExecAction{Command: []string{"sleep", "5"}}}}
			*sent = *spec.DeepCopy()
		},
	}})
	service := web.Expose(kube.ServiceProps{})
	http := []kube.ServicePort{{Port: 80, Target: kube.NamedPort("http", kube.ProtocolTCP), AppProtocol: "http"}}
	web.Expose(kube.ServiceProps{Name: "nodes", Type: kube.ServiceTypeNodePort, From: kube.Anywhere(), Ports: []kube.ServicePort{{Port: 8080, NodePort: nodePort}}})
	web.Expose(kube.ServiceProps{
		Name: "listed", Type: kube.ServiceTypeLoadBalancer, Ports: http, LoadBalancerClass: "example.com/lb",
		From: kube.AnyOf(kube.CIDR("192.0.2.0/24"), kube.CIDRList(offices.ListValue())),
	})
	web.Expose(kube.ServiceProps{
		Name: "spread", Type: kube.ServiceTypeLoadBalancer, Ports: http,
		From: kube.CIDR("192.0.2.0/24", "192.0.2.0/25"), ExternalTrafficPolicy: corev1.ServiceExternalTrafficPolicyCluster,
	})
	kube.NewIngress(ns, "www", kube.IngressProps{
		Class: kube.NewIngressClass(ns, "theirs-class", kube.IngressClassProps{Existing: true, Pods: kube.InNamespace("edge")}),
		Routes: []kube.Route{
			{Host: "*.example.com", Path: "/a", PathType: kube.PathTypeExact, Service: service, Port: kube.NamedPort("http", kube.ProtocolTCP)},
			{Service: service, Port: kube.TCP(2020)},
		},
		DefaultBackend: &kube.Backend{Service: service, Port: kube.TCP(8080)}, TLS: []kube.TLS{{Secret: secret}},
	})
	kube.NewHorizontalPodAutoscaler(ns, "web-scaling", kube.HorizontalPodAutoscalerProps{
		Workload: web, MaxReplicas: 4, CPUPercent: 60,
		Metrics: []autoscalingv2.MetricSpec{
			{Type: autoscalingv2.PodsMetricSourceType, Pods: &autoscalingv2.PodsMetricSource{
				Metric: autoscalingv2.MetricIdentifier{Name: "requests"},
				Target: autoscalingv2.MetricTarget{Type: autoscalingv2.AverageValueMetricType, AverageValue: new(resource.MustParse("1000"))},
			}},
			{Type: autoscalingv2.ObjectMetricSourceType, Object: &autoscalingv2.ObjectMetricSource{
				DescribedObject: autoscalingv2.CrossVersionObjectReference{APIVersion: "networking.k8s.io/v1", Kind: "Ingress", Name: "www"},
				Metric:          autoscalingv2.MetricIdentifier{Name: "hits"},
				Target:          autoscalingv2.MetricTarget{Type: autoscalingv2.ValueMetricType, Value: new(resource.MustParse("0.5"))},
			}},
		},
		Behavior: &autoscalingv2.HorizontalPodAutoscalerBehavior{ScaleDown: &autoscalingv2.HPAScalingRules{StabilizationWindowSeconds: new(int32(60))}},
	})
	kube.NewPodDisruptionBudget(ns, "web-budget", kube.PodDisruptionBudgetProps{Workload: web, MaxUnavailable: "10%"})
	pod := kube.Pod{Image: "example.com/a:1"}
	kube.NewStatefulSet(ns, "set", kube.StatefulSetProps{Pod: pod, Parallel: true, Replicas: new(0), Claims: []kube.ClaimTemplate{{Name: "d", Path: "/d", Size: "1.5Gi"}}})
	kube.NewDaemonSet(ns, "agent", kube.DaemonSetProps{Pod: pod, MaxUnavailable: "10%", Selector: kube.Labels{"app": "agent"}})
	kube.NewJob(ns, "job", kube.JobProps{Pod: pod, Retries: new(0), Completions: 3, Parallelism: 2, Deadline: time.Hour})
	kube.NewCronJob(ns, "cron", kube.CronJobProps{Pod: pod, Schedule: "*/5 * * * 1-5", TimeZone: "Europe/Paris", Suspend: true, Concurrency: kube.ConcurrencyReplace})
	kube.NewRole(ns, "reader", kube.RoleProps{Rules: []rbacv1.PolicyRule{{Resources: []string{"pods"}, Verbs: []string{"get"}}}}).
		Grant(web.ServiceAccount(), kube.User("ann"), kube.Group("ops"))
	health := kube.NewClusterRole(ns, "health", kube.ClusterRoleProps{
		Name: ns.Name() + ":health", Rules: []rbacv1.PolicyRule{{NonResourceURLs: []string{"/healthz"}, Verbs: []string{"get"}}},
	})
	kube.NewClusterRoleBinding(ns, "health-grant", kube.ClusterRoleBindingProps{Name: ns.Name(), Role: health, Subjects: []kube.Subject{kube.User("ann")}})
}
