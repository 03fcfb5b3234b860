package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/paddock-cdk/paddock/apps"
	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/constructs/onprem"
)

// onPremTfvars is the example's variables file, which also suits the Terraform-variable form.
func onPremTfvars() string { return filepath.Join(repoRoot, "apps", "onprem.tfvars") }

func expectOnPrem[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// liveEgress gives a line for each entry of a live policy: its CIDRs, "pods" for a selector, and its ports.
func liveEgress(t *testing.T, namespace, name string) (lines []string) {
	t.Helper()
	for _, entry := range get[networkingv1.NetworkPolicy](t, shared, namespace, name).Spec.Egress {
		var words []string
		for _, peer := range entry.To {
			if words = append(words, "pods"); peer.IPBlock != nil {
				words[len(words)-1] = peer.IPBlock.CIDR
			}
		}
		slices.Sort(words)
		for _, port := range entry.Ports {
			words = append(words, port.Port.String())
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}

var onPremOutputs = map[string]any{
	"cluster_name": "plant", "cluster_project": "example-fleet", "cluster_region": "europe-west4", "cluster_version": "1.30.100-gke.96",
	"cluster_control_plane": map[string]any{"replicas": 3.0, "cpus": 4.0, "memory": 16384.0},
}

func TestOnPremExampleDeploysAndStaysStill(t *testing.T) {
	t.Parallel()
	outdir := synth(t, func(app cdktf.App) { apps.OnPrem(app, apps.Settings{Cluster: exampleCluster}) })
	tf := newTerraform(t, "onprem").load(outdir)
	tf.apply()
	tf.expectEmptyPlan()
	expectAdmittedPods(t, shared, "telemetry", 2)

	broker := get[corev1.Service](t, shared, "telemetry", "broker")
	expectOnPrem(t, "the broker's pool and address", "machines 10.0.8.20", broker.Annotations["metallb.universe.tf/address-pool"]+" "+broker.Spec.LoadBalancerIP)
	expectOnPrem(t, "the API server", []string{"10.0.0.50/32 443", "10.0.0.2/32 6443"}, liveEgress(t, "telemetry", "dashboard-to-api-server-egress"))
	expectOnPrem(t, "the ingress", []string{"10.0.0.51/32 pods 443"}, liveEgress(t, "telemetry", "dashboard-to-gke-system-ingress-443-tcp-egress"))
	expectOnPrem(t, "outputs", onPremOutputs, tf.outputs())
	for user, want := range map[string]string{"platform@example.com": "yes", "visitor@example.com": "no"} {
		answer := run(t, command(t, "", "kubectl", "--kubeconfig", shared.Kubeconfig, "auth", "can-i", "*", "*", "--as", user))
		expectOnPrem(t, "whether "+user+" may do anything", want, strings.TrimSpace(answer.Stdout))
	}

	// MetalLB notes on each Service where its address is from, under either prefix.
	shared.kubectl(t, "annotate", "--namespace=telemetry", "service/broker", "metallb.universe.tf/ip-allocated-from-pool=machines")
	shared.kubectl(t, "annotate", "--namespace=telemetry", "service/dashboard", "metallb.io/ip-allocated-from-pool=office")
	tf.expectEmptyPlan()

	graph := mustRun(t, paddockCommand(t, "graph", "--format", "dot", outdir))
	for _, detail := range []string{"plant", "example-fleet", "europe-west4", "1.30.100-gke.96", "3 x 4 CPUs, 16384 MB"} {
		if !strings.Contains(graph, detail) {
			t.Errorf("the graph does not show %q", detail)
		}
	}
}

func TestOnPremVariablesServeAsPeersAndSubjects(t *testing.T) {
	t.Parallel()
	name := uniqueName("onprem")
	outdir := synth(t, func(app cdktf.App) {
		plant := onprem.NewCluster(app, "cluster", onprem.ClusterProps{Variables: true, Cluster: exampleCluster})
		stack := kube.NewNamespaceStack(app, name, kube.NamespaceStackProps{Cluster: plant.Cluster()})
		web := kube.NewExistingWorkload(stack, "web", kube.ExistingWorkloadProps{Labels: kube.Labels{"app": "web"}, Ports: []kube.Port{kube.TCP(80)}})
		web.AllowTo(plant.APIServer())
		web.AllowTo(plant.Ingress())
		web.AllowTo(plant.Pool("machines"), kube.TCP(1883))
		web.Expose(kube.ServiceProps{
			Type: kube.ServiceTypeLoadBalancer, Pool: plant.Pool("office"), LoadBalancerAddress: "10.0.0.70",
			From: kube.AnyOf(plant.Pool("machines"), kube.Addresses(plant.Description().ControlPlaneVIP)),
		})
		web.Expose(kube.ServiceProps{Name: "any", Type: kube.ServiceTypeLoadBalancer, From: kube.Anywhere()})
		kube.NewClusterRoleBinding(stack, name, kube.ClusterRoleBindingProps{
			Role: kube.NewClusterRole(stack, "view", kube.ClusterRoleProps{Existing: true}), Subjects: []kube.Subject{plant.Administrators()},
		})
	})
	tf := newTerraform(t, name).load(outdir)
	file := "-var-file=" + onPremTfvars()

	output, err := tf.try("plan", file, "-var", "ingress_vip=300.1.1.1")
	if want := `ingress_vip is "300.1.1.1", which is not an IPv4 address`; err == nil || !strings.Contains(output, want) || strings.Count(output, "Error:") != 1 {
		t.Errorf("want one error, %q, and got %v:\n%s", want, err, output)
	}

	planned := filepath.Join(t.TempDir(), "plan.json")
	writeFile(t, planned, tf.plan(file).JSON)
	verdicts := func(input string) (found []string) {
		listed := decodeJSON[struct {
			Connections []struct {
				From, To, Verdict string
				Ports             map[string][]string
			}
		}](t, []byte(paddock(t, "list", "--format", "json", input).Stdout))
		for _, c := range listed.Connections {
			if strings.HasPrefix(c.From, name+"/web") {
				found = append(found, fmt.Sprint(c.To, " ", c.Ports["TCP"], " ", c.Verdict))
			}
		}
		return found
	}
	if found := verdicts(outdir); !slices.ContainsFunc(found, func(line string) bool { return strings.HasSuffix(line, "unknown") }) ||
		!slices.Contains(found, "10.0.0.2-10.0.0.2 [6443] allowed") {
		t.Errorf("from the synthesized JSON, want only the variables' addresses unknown, and got %q", found)
	}
	expectOnPrem(t, "from the plan", []string{
		"10.0.0.2-10.0.0.2 [6443] allowed", "10.0.0.50-10.0.0.50 [443] allowed", "10.0.0.51-10.0.0.51 [80 443] allowed",
		"10.0.8.0-10.0.8.7 [1883] allowed", "10.0.8.20-10.0.8.20 [1883] allowed",
	}, verdicts(planned))

	tf.run("apply", "plan")
	expectOnPrem(t, "the API server", []string{"10.0.0.50/32 443", "10.0.0.2/32 6443"}, liveEgress(t, name, "web-to-api-server-egress"))
	expectOnPrem(t, "the ingress", []string{"10.0.0.51/32 pods 80 443"}, liveEgress(t, name, "web-to-gke-system-ingress-egress"))
	expectOnPrem(t, "the pool", []string{"10.0.8.0/29 10.0.8.20/32 1883"}, liveEgress(t, name, "web-to-pool-machines-1883-tcp-egress"))
	expectOnPrem(t, "source ranges", []string{"10.0.0.50/32", "10.0.8.0/29", "10.0.8.20/32"},
		slices.Sorted(slices.Values(get[corev1.Service](t, shared, name, "web").Spec.LoadBalancerSourceRanges)))
	expectOnPrem(t, "subjects", []rbacv1.Subject{
		{Kind: "User", APIGroup: rbacv1.GroupName, Name: "platform@example.com"}, {Kind: "User", APIGroup: rbacv1.GroupName, Name: "on-call@example.com"},
	}, get[rbacv1.ClusterRoleBinding](t, shared, "", name).Subjects)
	expectOnPrem(t, "outputs", onPremOutputs, tf.outputs())
	shared.kubectl(t, "annotate", "--namespace", name, "service/any", "metallb.io/ip-allocated-from-pool=office")
	tf.run("plan", file, "-detailed-exitcode")
}
