// Command paddock-examples is the CDKTF app: it synthesizes the example stacks in apps/.
//
// The stacks connect through the provider's environment variables, such as KUBE_CONFIG_PATH.
// PADDOCK_NO_WAIT=1 is for a cluster with no nodes, PADDOCK_ALLOW_DESTROY=1 lets cdktf destroy delete
// the namespaces, and PADDOCK_STATE_DIR moves the local state.
package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/apps"
	"github.com/paddock-cdk/paddock/constructs/kube"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run() error {
	defer jsii.Close()
	app := cdktf.NewApp(nil)
	cluster := kube.Cluster{
		NoWait: os.Getenv("PADDOCK_NO_WAIT") == "1",
		// For your own cluster, see kubectl get endpointslice kubernetes.
		APIServerAddresses: []string{"10.0.0.2"}, APIServerPorts: []int{6443},
	}
	settings := apps.Settings{Cluster: cluster, AllowDestroy: os.Getenv("PADDOCK_ALLOW_DESTROY") == "1"}
	stacks := []cdktf.TerraformStack{apps.Shop(app, settings), apps.Boutique(app, settings), apps.OnPrem(app, settings)}

	if dir := os.Getenv("PADDOCK_STATE_DIR"); dir != "" {
		for _, stack := range stacks {
			path := filepath.Join(dir, "terraform."+*stack.Node().Id()+".tfstate")
			cdktf.NewLocalBackend(stack, &cdktf.LocalBackendConfig{Path: &path})
		}
	}
	return kube.Synth(app)
}
