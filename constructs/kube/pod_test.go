package kube_test

import (
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

const anImage = "example.com/app:1"

func shopIn(app cdktf.App, props kube.NamespaceProps) *kube.NamespaceStack {
	return kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{Namespace: props})
}

func deploy(scope *kube.NamespaceStack, id string, pod kube.Pod) *kube.Deployment {
	pod.Image = anImage
	return kube.NewDeployment(scope, id, kube.DeploymentProps{Pod: pod})
}

func TestAPodIsLockedDownByDefault(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) { deploy(shopIn(app, kube.NamespaceProps{}), "web", kube.Pod{}) })
	web := object[appsv1.Deployment](out, "shop/web")
	selector := map[string]string{"app.kubernetes.io/name": "web", "paddock-cdk.github.io/kind": "Deployment"}
	expectEqual(t, "selector", selector, web.Spec.Selector.MatchLabels)
	expectEqual(t, "pod labels", selector, web.Spec.Template.Labels)
	id := new(int64(65532))
	expectEqual(t, "pod", corev1.PodSpec{
		ServiceAccountName: "default", AutomountServiceAccountToken: new(false),
		SecurityContext: &corev1.PodSecurityContext{
			RunAsUser: id, RunAsGroup: id, FSGroup: id, RunAsNonRoot: new(true), FSGroupChangePolicy: new(corev1.FSGroupChangeOnRootMismatch),
			SeccompProfile: &corev1.SeccompProfile{Type: "RuntimeDefault"},
		},
		Containers: []corev1.Container{{Name: "web", Image: anImage, SecurityContext: &corev1.SecurityContext{
			RunAsNonRoot: new(true), AllowPrivilegeEscalation: new(false), ReadOnlyRootFilesystem: new(true),
			Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		}}},
	}, web.Spec.Template.Spec)
	block := out.block("shop", "kubernetes_deployment_v1.shop_web")
	expectEqual[any](t, "depends_on", []any{"kubernetes_namespace_v1.shop", "kubernetes_network_policy_v1.shop_paddock-default-deny"}, block["depends_on"])
	expectEqual[any](t, "wait_for_rollout", true, block["wait_for_rollout"])
}

func TestNoWaitTurnsOffEveryWait(t *testing.T) {
	for _, noWait := range []bool{false, true} {
		out := synthesize(t, func(app cdktf.App) {
			shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{Cluster: kube.Cluster{NoWait: noWait}})
			pod := kube.Pod{Image: anImage, Ports: []kube.Port{kube.TCP(80)}}
			deploy(shop, "web", pod).Expose(kube.ServiceProps{Type: kube.ServiceTypeLoadBalancer, From: kube.Anywhere()})
			kube.NewStatefulSet(shop, "db", kube.StatefulSetProps{Pod: pod})
			kube.NewDaemonSet(shop, "agent", kube.DaemonSetProps{Pod: pod})
			kube.NewJob(shop, "job", kube.JobProps{Pod: pod})
			kube.NewPersistentVolumeClaim(shop, "files", kube.PersistentVolumeClaimProps{Name: "files", Size: "1Gi"})
		})
		for address, wait := range map[string]string{
			"deployment_v1.shop_web": "wait_for_rollout", "stateful_set_v1.shop_db": "wait_for_rollout", "daemon_set_v1.shop_agent": "wait_for_rollout",
			"job_v1.shop_job": "wait_for_completion", "service_v1.shop_web": "wait_for_load_balancer",
		} {
			expectEqual[any](t, address, !noWait, out.block("shop", "kubernetes_"+address)[wait])
		}
		expectEqual[any](t, "claim", false, out.block("shop", "kubernetes_persistent_volume_claim_v1.shop_files")["wait_until_bound"])
	}
}

func TestVariablesComeAfterThoseTheyReferTo(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		deploy(shopIn(app, kube.NamespaceProps{}), "web", kube.Pod{
			Env:     map[string]string{"A": "$(C)/$(IP)", "B": "$(B)", "C": "$(D)", "D": "d"},
			EnvFrom: []kube.EnvSource{kube.EnvFromField("IP", "status.podIP")},
		})
	})
	var names []string
	for _, env := range object[appsv1.Deployment](out, "shop/web").Spec.Template.Spec.Containers[0].Env {
		names = append(names, env.Name)
	}
	expectEqual(t, "order", []string{"IP", "D", "C", "A", "B"}, names)
}

func TestAUsersOverridesAndLifecycleAddToOurs(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		web := deploy(shopIn(app, kube.NamespaceProps{}), "web", kube.Pod{}).Resource()
		web.AddOverride(new("spec.template.spec.priority_class_name"), "high")
		web.SetLifecycle(&cdktf.TerraformResourceLifecycle{IgnoreChanges: []string{"spec[0].paused"}})
	})
	pod := object[appsv1.Deployment](out, "shop/web").Spec.Template.Spec
	expectEqual(t, "pod", []string{"high", anImage}, []string{pod.PriorityClassName, pod.Containers[0].Image})
	expectEqual[any](t, "lifecycle", map[string]any{"ignore_changes": []any{
		"spec[0].paused", `spec[0].template[0].metadata[0].annotations["kubectl.kubernetes.io/restartedAt"]`,
	}}, out.block("shop", "kubernetes_deployment_v1.shop_web")["lifecycle"])
}

func TestDependsOnAddsToTheNamespacesOrder(t *testing.T) {
	out := synthesize(t, func(app cdktf.App) {
		shop := shopIn(app, kube.NamespaceProps{Isolation: kube.IsolationNone})
		migrate := kube.NewJob(shop, "migrate", kube.JobProps{Pod: kube.Pod{Image: anImage}})
		kube.NewDeployment(shop, "web", kube.DeploymentProps{Pod: kube.Pod{Image: anImage}, DependsOn: []cdktf.ITerraformDependable{migrate.Resource()}})
	})
	expectEqual[any](t, "depends_on", []any{"kubernetes_namespace_v1.shop", "kubernetes_job_v1.shop_migrate"},
		out.block("shop", "kubernetes_deployment_v1.shop_web")["depends_on"])
}

func TestPodsThatANamespaceWouldRefuse(t *testing.T) {
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		shop := shopIn(app, kube.NamespaceProps{})
		const refuses, fix = "the restricted Pod Security level of shop refuses the pod: ", "; undo that, or lower the namespace's PodSecurity"
		want("shop/a: " + refuses + `unrestricted capabilities (container "a" must not include "NET_ADMIN" in securityContext.capabilities.add)` + fix)
		kube.NewDeployment(shop, "a", kube.DeploymentProps{Pod: kube.Pod{Image: anImage, Security: kube.Security{Capabilities: []string{"NET_ADMIN"}}}})
		want("shop/b: " + refuses + `host namespaces (hostNetwork=true)` + fix)
		kube.NewDaemonSet(shop, "b", kube.DaemonSetProps{Pod: kube.Pod{Image: anImage, Customize: func(s *corev1.PodSpec) { s.HostNetwork = true }}})

		lax := kube.NewNamespace(shop, "lax", kube.NamespaceProps{
			PodSecurity: kube.PodSecurityBaseline, Quota: map[string]string{"requests.cpu": "1"}, DefaultResources: kube.Resources{MemoryLimit: "1Gi"},
		})
		want("shop/lax/c: container c: the namespace's quota needs a cpu request; set it in Resources, or in the namespace's DefaultResources",
			"shop/lax/c: container c: the memory request 2Gi is above the namespace's default limit 1Gi; give the container a limit of its own")
		kube.NewJob(lax, "c", kube.JobProps{Pod: kube.Pod{Image: anImage, UserID: new(0), Resources: kube.Resources{Memory: "2Gi"}}})
	})
}

func TestBrokenReferencesNameTheirLine(t *testing.T) {
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		shop := shopIn(app, kube.NamespaceProps{})
		other := kube.NewNamespace(shop, "other", kube.NamespaceProps{})
		claim := kube.NewPersistentVolumeClaim(other, "files", kube.PersistentVolumeClaimProps{Name: "files", Size: "1Gi"})
		account := kube.NewServiceAccount(other, "robot", kube.ServiceAccountProps{})
		secret := kube.NewSecret(shop, "login", kube.SecretProps{Data: map[string]string{"password": "x"}})
		pod := kube.Pod{Image: anImage, Ports: []kube.Port{kube.TCP(8080).Named("http")}}
		web, agent := deploy(shop, "web", pod), kube.NewDaemonSet(shop, "agent", kube.DaemonSetProps{Pod: pod})
		service := web.Expose(kube.ServiceProps{Ports: []kube.ServicePort{{Port: 80}}})
		class := kube.NewIngressClass(shop, "edge", kube.IngressClassProps{Existing: true, Pods: kube.InNamespace("edge")})
		const elsewhere = " is in the namespace other, and only what is in shop can be used here; declare one in shop"

		want("shop/www: the Service shop/web/Service has no port 8080/tcp; it has 80/tcp (http)")
		kube.NewIngress(shop, "www", kube.IngressProps{Class: class, Routes: []kube.Route{{Service: service, Port: kube.TCP(8080)}}})
		want("shop/a: the service account shop/other/robot"+elsewhere, "shop/a: the claim at /f shop/other/files"+elsewhere)
		kube.NewJob(shop, "a", kube.JobProps{Pod: kube.Pod{Image: anImage, ServiceAccount: account, Mounts: []kube.Mount{kube.MountClaim("/f", claim)}}})
		want(`shop/b: shop/login has no key "pasword"; did you mean "password"?`, "shop/b: the ConfigMap is nil")
		kube.NewJob(shop, "b", kube.JobProps{Pod: kube.Pod{Image: anImage, EnvFrom: []kube.EnvSource{
			kube.EnvFromSecret("P", secret, "pasword"), kube.EnvFromWholeConfigMap(nil),
		}}})
		want("shop/c: the DaemonSet shop/agent has no replicas to scale; give a Deployment or a StatefulSet")
		kube.NewHorizontalPodAutoscaler(shop, "c", kube.HorizontalPodAutoscalerProps{Workload: agent, MaxReplicas: 2})
		want("shop/d: MaxReplicas is 2; it must be at least 3", "shop/d: container web of shop/web has no cpu request to take a percentage of; set it in Resources")
		kube.NewHorizontalPodAutoscaler(shop, "d", kube.HorizontalPodAutoscalerProps{Workload: web, MinReplicas: 3, MaxReplicas: 2})
		want("shop/e: Workload is missing")
		kube.NewPodDisruptionBudget(shop, "e", kube.PodDisruptionBudgetProps{Workload: (*kube.Deployment)(nil)})
		want("shop/f: shop/web has no port 9090/tcp; set Target to one of 8080/tcp (http)")
		kube.NewService(shop, "f", kube.ServiceProps{Workload: web, Ports: []kube.ServicePort{{Port: 80, Target: kube.TCP(9090)}}})
		want("shop/g: a subject is nil; a workload has a ServiceAccount only if its Pod sets OwnAccount or ServiceAccount")
		kube.NewRoleBinding(shop, "g", kube.RoleBindingProps{
			Role: kube.NewClusterRole(other, "view", kube.ClusterRoleProps{Existing: true}), Subjects: []kube.Subject{web.ServiceAccount()},
		})
	})
}

func TestBadValuesNameTheirLine(t *testing.T) {
	expectProblems(t, func(app cdktf.App, want func(...string)) {
		shop := shopIn(app, kube.NamespaceProps{})
		pod := kube.Pod{Image: anImage}
		want(`shop/a: memory request "1GB" is not a quantity; write it as 500m, 2, 128Mi or 10Gi`)
		kube.NewJob(shop, "a", kube.JobProps{Pod: kube.Pod{Image: anImage, Resources: kube.Resources{Memory: "1GB"}}})
		want(`shop/b: schedule "61 * * * *" is not valid: end of range (61) above maximum (59): 61; write minute, hour, day, month and weekday, as in "30 2 * * *"`)
		kube.NewCronJob(shop, "b", kube.CronJobProps{Pod: pod, Schedule: "61 * * * *"})
		want(`shop/c: name "My_Set" is not valid; use at most 63 lower-case letters, digits and '-', with a letter or digit at each end`)
		kube.NewStatefulSet(shop, "c", kube.StatefulSetProps{Name: "My_Set", Pod: kube.Pod{Image: anImage, OwnAccount: true}})
		want("shop/d: a probe's delay is 10ns; give whole seconds, as in 10*time.Second", "shop/d: container d: the image is missing")
		kube.NewJob(shop, "d", kube.JobProps{Pod: kube.Pod{Liveness: kube.ExecProbe("true").After(10).Every(time.Second)}})
		want("shop/e: the Kubernetes provider cannot express spec.template.spec.hostUsers; leave it out")
		kube.NewJob(shop, "e", kube.JobProps{Pod: kube.Pod{Image: anImage, Customize: func(s *corev1.PodSpec) { s.HostUsers = new(false) }}})
		want(`shop/f: a claim needs a Name, so that moving the construct cannot rename it and lose its data; set Name: "f"`)
		kube.NewPersistentVolumeClaim(shop, "f", kube.PersistentVolumeClaimProps{Size: "1Gi"})
		want("shop/g: Data has no effect with Existing, which creates nothing; leave one of them out")
		kube.NewSecret(shop, "g", kube.SecretProps{Existing: true, Data: map[string]string{"a": "b"}})
		at := nextLine()
		kube.NewJob(shop, "h", kube.JobProps{Pod: kube.Pod{Image: anImage, Labels: kube.Labels{"tier": "x"}}})
		want("shop/i: its Selector also matches the pods of shop/h (" + at + "); add a label that tells them apart")
		kube.NewDaemonSet(shop, "i", kube.DaemonSetProps{Pod: pod, Selector: kube.Labels{"tier": "x"}})
	})
}

func TestNoMessageHoldsASecretValue(t *testing.T) {
	found := problems(t, func(app cdktf.App) {
		kube.NewSecret(shopIn(app, kube.NamespaceProps{}), "pull", kube.SecretProps{
			Type: corev1.SecretTypeDockerConfigJson, BinaryData: map[string][]byte{"bad key": []byte("hunter2")},
			Data: map[string]string{".dockerconfigjson": "hunter2", "bad key": "hunter2\xff"},
		})
	})
	if all := strings.Join(found, "\n"); len(found) != 4 || strings.Contains(all, "hunter2") {
		t.Errorf("want four problems and no value, got:\n%s", all)
	}
}

func TestNoWorkloadConstructPanics(t *testing.T) {
	found := problems(t, func(app cdktf.App) {
		shop := shopIn(app, kube.NamespaceProps{})
		for _, scope := range []cdktf.TerraformStack{shop, shop, cdktf.NewTerraformStack(app, new("plain"))} {
			pod := kube.Pod{
				OwnAccount: true, Mounts: []kube.Mount{{}, kube.MountSecret("", nil), kube.MountClaim("", nil)}, EnvFrom: []kube.EnvSource{{}},
				ImagePullSecrets: []*kube.Secret{nil}, Ports: []kube.Port{{}}, Readiness: kube.TCPProbe(), Containers: []kube.Container{{}},
				Customize: func(s *corev1.PodSpec) { s.SecurityContext, s.Containers = nil, nil },
			}
			kube.NewDeployment(scope, "a", kube.DeploymentProps{Pod: pod}).Expose(kube.ServiceProps{}).Address()
			kube.NewStatefulSet(scope, "b", kube.StatefulSetProps{Pod: pod, Claims: []kube.ClaimTemplate{{}}})
			kube.NewDaemonSet(scope, "c", kube.DaemonSetProps{})
			kube.NewJob(scope, "d", kube.JobProps{})
			kube.NewCronJob(scope, "e", kube.CronJobProps{})
			kube.NewService(scope, "f", kube.ServiceProps{Ports: []kube.ServicePort{{}}, From: (*kube.Service)(nil)})
			kube.NewIngress(scope, "g", kube.IngressProps{Routes: []kube.Route{{}}, DefaultBackend: &kube.Backend{}, TLS: []kube.TLS{{}}})
			kube.NewHorizontalPodAutoscaler(scope, "h", kube.HorizontalPodAutoscalerProps{})
			kube.NewPodDisruptionBudget(scope, "i", kube.PodDisruptionBudgetProps{})
			kube.NewPersistentVolumeClaim(scope, "j", kube.PersistentVolumeClaimProps{})
			kube.NewRole(scope, "k", kube.RoleProps{}).Grant(nil, kube.UserList(nil), kube.User(""))
			kube.NewRoleBinding(scope, "l", kube.RoleBindingProps{})
			kube.NewClusterRoleBinding(scope, "m", kube.ClusterRoleBindingProps{Role: (*kube.Role)(nil)})
			kube.NewClusterRole(scope, "n", kube.ClusterRoleProps{})
		}
	})
	for _, id := range "abcdefghijklmn" {
		if !strings.Contains(strings.Join(found, "\n"), ": shop/"+string(id)+": ") {
			t.Errorf("nothing is said of shop/%c", id)
		}
	}
}
