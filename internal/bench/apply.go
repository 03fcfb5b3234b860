package main

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/internal/localcluster"
)

// benchApply applies one stack of 1,000 rules among 100 workloads that exist already, in each layout.
func benchApply(dir string) error {
	defer jsii.Close()
	var costs []cost
	for _, layout := range []kube.Layout{kube.LayoutPerWorkload, kube.LayoutPerRule} {
		c, err := applyFleet(filepath.Join(dir, "apply-"+string(layout)), newFleet(100, 10), layout)
		if err != nil {
			return err
		}
		costs = append(costs, c)
	}
	compare("apply 1,000 rules among 100 workloads: per workload / per rule", costs[0], costs[1], 0.1)
	return nil
}

func applyFleet(dir string, f fleet, layout kube.Layout) (cost, error) {
	cluster, err := localcluster.Start(context.Background(), filepath.Join(dir, "cluster"))
	if err != nil {
		return cost{}, err
	}
	defer cluster.Stop()

	app := cdktf.NewApp(&cdktf.AppConfig{Outdir: new(filepath.Join(dir, "out"))})
	stack := kube.NewNamespaceStack(app, "fleet", kube.NamespaceStackProps{
		Cluster: kube.Cluster{Kubeconfig: cluster.Kubeconfig}, Namespace: kube.NamespaceProps{Layout: layout},
	})
	cdktf.NewLocalBackend(stack, &cdktf.LocalBackendConfig{Path: new(filepath.Join(dir, "terraform.tfstate"))})
	var peers []kube.Peer
	for _, w := range f.Workloads {
		peers = append(peers, kube.NewExistingWorkload(stack, w.Name, kube.ExistingWorkloadProps{Labels: kube.Labels{"app": w.Name}}))
	}
	for _, r := range f.Rules {
		kube.NewPolicyRule(stack, f.ruleName(r), kube.PolicyRuleProps{From: peers[r.From], To: peers[r.To], Ports: []kube.Port{kube.TCP(r.Port)}})
	}
	if err := kube.Synth(app); err != nil {
		return cost{}, err
	}
	terraform := func(args ...string) (cost, error) {
		cmd := exec.Command("terraform", args...)
		cmd.Dir = filepath.Join(dir, "out", "stacks", "fleet")
		// These could lead the provider to the user's own cluster.
		cmd.Env = slices.DeleteFunc(cmd.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "KUBE") })
		return once(cmd)
	}
	if _, err := terraform("init"); err != nil {
		return cost{}, err
	}
	return terraform("apply", "-auto-approve")
}
