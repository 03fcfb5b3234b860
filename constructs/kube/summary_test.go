package kube_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
	"github.com/paddock-cdk/paddock/internal/record"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// newApp is cdktf.NewApp(nil) for an example, which must end with one of the print functions below.
func newApp() cdktf.App {
	dir, err := os.MkdirTemp("", "paddock-example-")
	if err != nil {
		panic(err)
	}
	return appIn(dir)
}

// printObjects synthesizes an example's app, and prints a line for each object, or else the problems.
func printObjects(app cdktf.App) { printSummary(app, func(tfblock.Object) bool { return true }) }

// printRules is printObjects without namespaces and their baseline policies.
func printRules(app cdktf.App) {
	printSummary(app, func(o tfblock.Object) bool {
		return kindOf(o) != "Namespace" && o.GetAnnotations()[record.BaselineAnnotation] == ""
	})
}

// printBackends is printObjects, but prints a stack's backends instead.
func printBackends(app cdktf.App, stack string) {
	dir := *app.Outdir()
	defer func() { _ = os.RemoveAll(dir) }()
	if err := kube.Synth(app); err != nil {
		panic(err)
	}
	var config struct{ Terraform struct{ Backend any } }
	content, err := os.ReadFile(filepath.Join(dir, "stacks", stack, "cdk.tf.json"))
	if err == nil {
		err = json.Unmarshal(content, &config)
	}
	if err != nil {
		panic(err)
	}
	fmt.Println(config.Terraform.Backend)
}

func printSummary(app cdktf.App, show func(tfblock.Object) bool) {
	dir := *app.Outdir()
	defer func() { _ = os.RemoveAll(dir) }()
	if err := kube.Synth(app); err != nil {
		fmt.Println(err)
		return
	}
	all, err := readObjects(dir, nil, nil)
	if err != nil {
		panic(err)
	}
	for _, o := range all {
		if policy, ok := o.(*networkingv1.NetworkPolicy); ok && show(o) {
			fmt.Printf("NetworkPolicy %s: %s\n", objectName(o), describePolicy(policy))
		} else if show(o) {
			fmt.Println(kindOf(o), objectName(o))
		}
	}
}

func kindOf(o tfblock.Object) string { return o.GetObjectKind().GroupVersionKind().Kind }

// policies describes each policy of the named stacks, or else of all, by "namespace/name".
func (o output) policies(stacks ...string) map[string]string {
	o.t.Helper()
	described := map[string]string{}
	for name, policy := range objects[networkingv1.NetworkPolicy](o, stacks...) {
		described[name] = describePolicy(policy)
	}
	return described
}

// rules is policies without the namespaces' baselines.
func (o output) rules(stacks ...string) map[string]string {
	o.t.Helper()
	described := map[string]string{}
	for name, policy := range objects[networkingv1.NetworkPolicy](o, stacks...) {
		if policy.Annotations[record.BaselineAnnotation] == "" {
			described[name] = describePolicy(policy)
		}
	}
	return described
}

// describePolicy gives a policy's whole spec on one line: "pods(app=db) from pods(app=web) on 5432/TCP".
func describePolicy(policy *networkingv1.NetworkPolicy) string {
	entries := map[networkingv1.PolicyType][]string{}
	for _, r := range policy.Spec.Ingress {
		entries["Ingress"] = append(entries["Ingress"], "from "+describeEntry(r.From, r.Ports))
	}
	for _, r := range policy.Spec.Egress {
		entries["Egress"] = append(entries["Egress"], "to "+describeEntry(r.To, r.Ports))
	}
	var parts []string
	for _, direction := range policy.Spec.PolicyTypes {
		parts = append(parts, cmp.Or(strings.Join(entries[direction], "; "), "no "+strings.ToLower(string(direction))))
		delete(entries, direction)
	}
	if len(entries) > 0 {
		parts = append(parts, fmt.Sprint("outside policyTypes: ", entries))
	}
	return describeSelector("pods", &policy.Spec.PodSelector) + " " + strings.Join(parts, "; ")
}

func describeEntry(peers []networkingv1.NetworkPolicyPeer, ports []networkingv1.NetworkPolicyPort) string {
	var who, where []string
	for _, peer := range peers {
		text := describeSelector("namespaces", peer.NamespaceSelector) + " " + describeSelector("pods", peer.PodSelector)
		if block := peer.IPBlock; block != nil {
			text += strings.Join(append([]string{block.CIDR}, block.Except...), " except ")
		}
		who = append(who, strings.TrimSpace(text))
	}
	for _, port := range ports {
		text := "*"
		if port.Port != nil {
			text = port.Port.String()
		}
		if port.EndPort != nil {
			text += fmt.Sprint("-", *port.EndPort)
		}
		if port.Protocol != nil {
			text += "/" + string(*port.Protocol)
		}
		where = append(where, text)
	}
	return cmp.Or(strings.Join(who, ", "), "anywhere") + " on " + cmp.Or(strings.Join(where, ", "), "all ports")
}

// describeSelector writes a namespace that is chosen by its name as "namespace(shop)".
func describeSelector(what string, selector *metav1.LabelSelector) string {
	if selector == nil {
		return ""
	}
	if name, ok := selector.MatchLabels["kubernetes.io/metadata.name"]; ok && len(selector.MatchLabels)+len(selector.MatchExpressions) == 1 {
		return "namespace(" + name + ")"
	}
	return what + "(" + strings.Replace(metav1.FormatLabelSelector(selector), "<none>", "all", 1) + ")"
}
