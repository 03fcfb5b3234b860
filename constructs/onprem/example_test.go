package onprem_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/constructs/onprem"
)

// printOutput synthesizes an example's app, and prints its egress rules, Services and grants, or its problems.
func printOutput(app cdktf.App) {
	out, err := synthesize(app)
	if err != nil {
		fmt.Println(goLine.ReplaceAllString(err.Error(), "main.go:42"))
		return
	}
	if out.Model == nil {
		log.Fatal("the example has no stack")
	}
	lines := egress(out)
	for _, service := range objects[corev1.Service](out) {
		lines = append(lines, fmt.Sprintln("Service", service.Name, service.Annotations, service.Spec.LoadBalancerIP))
	}
	for _, binding := range objects[rbacv1.ClusterRoleBinding](out) {
		for _, subject := range binding.Subjects {
			lines = append(lines, fmt.Sprintln(subject.Name, "is", binding.RoleRef.Name))
		}
	}
	for _, line := range lines {
		fmt.Println(strings.TrimSpace(line))
	}
}

func Example() {
	app := newApp()
	plant := onprem.NewCluster(app, "cluster", onprem.ClusterProps{
		File:    "testdata/plant.tfvars",
		Cluster: kube.Cluster{APIServerAddresses: []string{"10.0.0.2-10.0.0.4"}, APIServerPorts: []int{6443}},
	})
	stack := kube.NewNamespaceStack(app, "telemetry", kube.NamespaceStackProps{Cluster: plant.Cluster()})
	broker := kube.NewDeployment(stack, "broker", kube.DeploymentProps{
		Pod: kube.Pod{Image: "example.com/broker:2", Ports: []kube.Port{kube.TCP(1883)}},
	})

	broker.AllowTo(plant.APIServer())
	broker.AllowTo(plant.Ingress())
	broker.Expose(kube.ServiceProps{
		Type: kube.ServiceTypeLoadBalancer, From: kube.CIDR("10.8.0.0/16"),
		Pool: plant.Pool("machines"), LoadBalancerAddress: "10.0.8.20",
	})
	plant.BindAdministrators(stack)

	printOutput(app)
	// Output:
	// broker-to-api-server-egress: 10.0.0.50/32 on 443
	// broker-to-api-server-egress: 10.0.0.2/31 10.0.0.4/32 on 6443
	// broker-to-gke-system-ingress-egress: 10.0.0.51/32 gke-system/istio=ingress-gke-system on 80 443
	// Service broker map[metallb.universe.tf/address-pool:machines] 10.0.8.20
	// ops@example.com is cluster-admin
}

func ExampleDescription() {
	app := newApp()
	plant := onprem.NewCluster(app, "cluster", onprem.ClusterProps{Description: onprem.Description{
		ProjectID: "example-fleet", AdminClusterName: "plant-admin", OnPremVersion: "1.30.100-gke.96",
		ControlPlaneVIP: "10.0.0.50", IngressVIP: "10.0.0.51",
		AdminUserEmails: []string{"ops@example.com"},
		LBAddressPools:  []kube.AddressPool{{Name: "office", Addresses: []string{"10.0.0.51-10.0.0.70"}}},
	}})
	_, web := stackOn(app, "shop", plant.Cluster())
	web.AllowTo(plant.Pool("office"), kube.TCP(443))

	fmt.Println(plant.Cluster().Name, "in", plant.Description().Region)
	printOutput(app)
	// Output:
	// vmware-metallb-user-cluster in us-west1
	// web-to-pool-office-443-tcp-egress: 10.0.0.51/32 10.0.0.52/30 10.0.0.56/29 10.0.0.64/30 10.0.0.68/31 10.0.0.70/32 on 443
}

func ExampleNewCluster_problems() {
	app := newApp()
	onprem.NewCluster(app, "cluster", onprem.ClusterProps{File: "testdata/faulty.tfvars"})

	printOutput(app)
	// Output:
	// testdata/faulty.tfvars:4: control_plane_node_replicas: a control plane cannot have 2 nodes; give 1 or 3
	// testdata/faulty.tfvars:6: ingress_vip: "300.1.1.1" is not an IPv4 address; write one address, such as 192.0.2.5
	// testdata/faulty.tfvars:9: lb_address_pools[1].addresses[0]: the range "10.0.8.9-10.0.8.1" is reversed; write 10.0.8.1-10.0.8.9
}

func ExampleNewCluster_variables() {
	app := newApp()
	plant := onprem.NewCluster(app, "plant", onprem.ClusterProps{Variables: true})
	_, web := stackOn(app, "shop", plant.Cluster())
	web.AllowTo(plant.Ingress())

	printOutput(app)
	// Output:
	// web-to-gke-system-ingress-egress: (unknown) gke-system/istio=ingress-gke-system on 80 443
}

func ExampleCluster_Pool() {
	app := newApp()
	plant := onprem.NewCluster(app, "cluster", onprem.ClusterProps{File: "testdata/plant.tfvars"})
	_, web := stackOn(app, "shop", plant.Cluster())
	web.Expose(kube.ServiceProps{Type: kube.ServiceTypeLoadBalancer, From: kube.Anywhere(), Pool: plant.Pool("machnes")})

	printOutput(app)
	// Output:
	// main.go:42: cluster: there is no pool "machnes"; did you mean "machines"?
}
