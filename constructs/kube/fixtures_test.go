package kube_test

import (
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

// stackWith declares a NamespaceStack in a mode of isolation.
func stackWith(app constructs.Construct, name string, isolation kube.Isolation) *kube.NamespaceStack {
	return kube.NewNamespaceStack(app, name, kube.NamespaceStackProps{Namespace: kube.NamespaceProps{Isolation: isolation}})
}

// closedStack declares a NamespaceStack with every default.
func closedStack(app constructs.Construct, name string) *kube.NamespaceStack {
	return stackWith(app, name, "")
}

// podsCalled declares the pods with the label app=name.
func podsCalled(scope constructs.Construct, name string, ports ...kube.Port) *kube.ExistingWorkload {
	return kube.NewExistingWorkload(scope, name, kube.ExistingWorkloadProps{Labels: kube.Labels{"app": name}, Ports: ports})
}

// portList is short for a rule's Ports.
func portList(ports ...kube.Port) []kube.Port { return ports }

// inputVariable declares a Terraform variable.
func inputVariable(scope constructs.Construct, name string) cdktf.TerraformVariable {
	return cdktf.NewTerraformVariable(scope, jsii.String(name), &cdktf.TerraformVariableConfig{})
}
