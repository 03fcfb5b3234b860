package apps

import (
	"embed"

	"github.com/aws/constructs-go/constructs/v10"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/constructs/onprem"
)

//go:embed onprem.tfvars
var plantFiles embed.FS

// OnPrem declares a factory's telemetry in the stack "onprem", on the cluster that onprem.tfvars describes.
func OnPrem(scope constructs.Construct, settings Settings) *kube.NamespaceStack {
	plant := onprem.NewCluster(scope, "cluster", onprem.ClusterProps{File: "onprem.tfvars", FS: plantFiles, Cluster: settings.Cluster})
	stack := kube.NewNamespaceStack(scope, "onprem", kube.NamespaceStackProps{
		Cluster: plant.Cluster(), Namespace: kube.NamespaceProps{Name: "telemetry", AllowDestroy: settings.AllowDestroy},
	})

	broker := kube.NewDeployment(stack, "broker", kube.DeploymentProps{Pod: kube.Pod{
		//nolint:misspell // The broker's name has two t's.
		Image: "eclipse-mosquitto:2.0.22", UserID: new(1883), Args: []string{"mosquitto", "-c", "/mosquitto-no-auth.conf"},
		Ports: []kube.Port{kube.TCP(1883).Named("mqtt")},
	}})
	// The machines have this address built in, so it is fixed. Synth checks it against the pool.
	broker.Expose(kube.ServiceProps{
		Type: kube.ServiceTypeLoadBalancer, Pool: plant.Pool("machines"), LoadBalancerAddress: "10.0.8.20", From: kube.CIDR("10.8.0.0/16"),
	})

	dashboard := kube.NewDeployment(stack, "dashboard", kube.DeploymentProps{Pod: kube.Pod{
		Image: "grafana/grafana:12.1.1", UserID: new(472), WritablePaths: []string{"/var/lib/grafana", "/tmp"},
		Ports: []kube.Port{kube.TCP(3000).Named("http")},
	}})
	dashboard.Expose(kube.ServiceProps{
		Type: kube.ServiceTypeLoadBalancer, Pool: plant.Pool("office"), Ports: []kube.ServicePort{{Port: 80}}, From: kube.CIDR("10.4.0.0/16"),
	})
	dashboard.AllowTo(broker)
	// No address is copied here: the peers come from the description.
	dashboard.AllowTo(plant.APIServer())
	dashboard.AllowTo(plant.Ingress(), kube.TCP(443))

	plant.BindAdministrators(stack)
	return stack
}
