package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

func benchSynth(dir string) error {
	out := func(name string) string { return filepath.Join(dir, name) }
	described, err := json.Marshal(newFleet(1000, 5))
	if err == nil {
		err = os.WriteFile(out("fleet.json"), described, 0o600)
	}
	if err != nil {
		return err
	}
	cdk8s := func() *exec.Cmd {
		cmd := exec.Command("node", "internal/bench/cdk8s/main.js", out("fleet.json"), out("cdk8s"))
		cmd.Env = append(cmd.Environ(), "NODE_PATH="+os.Getenv("PADDOCK_TOOLS")+"/npm/cdk8s/node_modules")
		return cmd
	}
	costs, err := measure(3, child("bindings", out("bindings"), 1000, 5), child("per-rule", out("per-rule"), 1000, 5),
		child("per-workload", out("per-workload"), 1000, 5), cdk8s, child("per-rule", out("tenth"), 100, 5), child("listed", out("listed"), 1000, 5))
	if err != nil {
		return err
	}
	if err := errors.Join(sameResources(out("bindings"), out("per-rule")), sameResources(out("per-workload"), out("listed"))); err != nil {
		return err
	}
	bindings, perRule, perWorkload := costs[0], costs[1], costs[2]
	compare("synth 1,000 workloads, 5,000 rules: per rule / the bindings", perRule, bindings, 1.15)
	memory("  its memory, with Node", perRule, 500)
	compare("the same: per workload / the bindings", perWorkload, bindings, 0.35)
	compare("the same: per workload / cdk8s-plus", perWorkload, costs[3], 1)
	compare("the same, in PolicyRules lists: per workload / the bindings", costs[5], bindings, 0.35)
	compare("the same, in PolicyRules lists: per workload / cdk8s-plus", costs[5], costs[3], 1)
	compare("synth per rule: 5,000 rules / 500", perRule, costs[4], 11)
	tenfold, err := measure(1, child("per-workload", out("tenfold"), 10000, 5))
	if err == nil {
		compare("synth per workload: 50,000 rules / 5,000", tenfold[0], perWorkload, 11)
	}
	return err
}

func synthPerRule(outdir string, f fleet) error {
	return synthFleet(outdir, f, kube.LayoutPerRule, false)
}

func synthPerWorkload(outdir string, f fleet) error {
	return synthFleet(outdir, f, kube.LayoutPerWorkload, false)
}

func synthListed(outdir string, f fleet) error {
	return synthFleet(outdir, f, kube.LayoutPerWorkload, true)
}

// synthFleet writes the fleet as a user would, with a stack for each namespace. Each rule is a construct,
// or if listed an entry of its namespace's PolicyRules.
func synthFleet(outdir string, f fleet, layout kube.Layout, listed bool) error {
	defer jsii.Close()
	app := cdktf.NewApp(&cdktf.AppConfig{Outdir: &outdir})
	var stacks []*kube.NamespaceStack
	var deployments []*kube.Deployment
	for i, w := range f.Workloads {
		if i%perNamespace == 0 {
			stacks = append(stacks, kube.NewNamespaceStack(app, w.Namespace, kube.NamespaceStackProps{Namespace: kube.NamespaceProps{Layout: layout}}))
		}
		deployments = append(deployments, kube.NewDeployment(stacks[i/perNamespace], w.Name, kube.DeploymentProps{
			Pod: kube.Pod{Image: image, Ports: []kube.Port{kube.TCP(listens)}},
		}))
	}
	lists := make([][]kube.PolicyRuleProps, len(stacks))
	for _, r := range f.Rules {
		props := kube.PolicyRuleProps{Name: f.ruleName(r), From: deployments[r.From], To: deployments[r.To], Ports: []kube.Port{kube.TCP(r.Port)}}
		if home := r.From / perNamespace; listed {
			lists[home] = append(lists[home], props)
		} else {
			kube.NewPolicyRule(stacks[home], props.Name, props)
		}
	}
	for i, rules := range lists {
		if rules != nil {
			kube.NewPolicyRules(stacks[i], "rules", kube.PolicyRulesProps{Rules: rules})
		}
	}
	return kube.Synth(app)
}

// sameResources keeps the baseline honest: both outputs must configure exactly the same objects.
func sameResources(baseline, ours string) error {
	want, wantErr := kubernetesResources(baseline)
	got, gotErr := kubernetesResources(ours)
	if err := errors.Join(wantErr, gotErr); err != nil {
		return err
	}
	if len(want) != len(got) || len(got) == 0 {
		return fmt.Errorf("the baseline wrote %d resources, and Paddock %d", len(want), len(got))
	}
	for key, body := range got {
		if !reflect.DeepEqual(want[key], body) {
			return fmt.Errorf("%s differs:\nbaseline %v\nPaddock  %v", key, want[key], body)
		}
	}
	return nil
}

func kubernetesResources(outdir string) (map[string]any, error) {
	files, err := filepath.Glob(filepath.Join(outdir, "stacks", "*", "cdk.tf.json"))
	all := map[string]any{}
	for _, file := range files {
		var config struct {
			Resource map[string]map[string]map[string]any
		}
		content, readErr := os.ReadFile(file)
		err = errors.Join(err, readErr, json.Unmarshal(content, &config))
		for resourceType, bodies := range config.Resource {
			for _, body := range bodies {
				if meta, ok := body["metadata"].(map[string]any); ok && strings.HasPrefix(resourceType, "kubernetes_") {
					delete(body, "//")
					all[fmt.Sprint(resourceType, " ", meta["namespace"], "/", meta["name"])] = body
				}
			}
		}
	}
	return all, err
}
