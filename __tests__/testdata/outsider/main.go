// Command outsider is a user's program, which TestAnotherModuleInstallsPaddock builds in a module of its own.
package main

import (
	"log"
	"os"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

// database is the user's own construct, and a peer by way of what it embeds.
type database struct{ *kube.ExistingWorkload }

func newDatabase(scope constructs.Construct, id string, port int) database {
	group := constructs.NewConstruct(scope, &id)
	return database{kube.NewExistingWorkload(group, "primary", kube.ExistingWorkloadProps{
		Labels: kube.Labels{"app": id}, Ports: []kube.Port{kube.TCP(port)},
	})}
}

func main() {
	log.SetFlags(0)
	port := 5432
	if len(os.Args) > 1 {
		port = 70000
	}
	app := cdktf.NewApp(nil)
	stack := cdktf.NewTerraformStack(app, jsii.String("own"))
	kube.NewProvider(stack, "kubernetes", kube.ProviderProps{})
	shop := kube.NewNamespace(stack, "shop", kube.NamespaceProps{})
	kube.NewPolicyRule(shop, "orders", kube.PolicyRuleProps{From: shop, To: newDatabase(shop, "db", port)})
	err := kube.Synth(app)
	jsii.Close()
	if err != nil {
		log.Fatal(err)
	}
}
