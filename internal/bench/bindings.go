package main

import (
	"strconv"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/generated/kubernetes/deploymentv1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/namespacev1"
	np "github.com/paddock-cdk/paddock/generated/kubernetes/networkpolicyv1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/provider"
	"github.com/paddock-cdk/paddock/internal/record"
)

// rawNamespace is a namespace written straight on the bindings, with as few calls as they allow.
type rawNamespace struct {
	name            string
	stack           cdktf.TerraformStack
	namespace, deny cdktf.ITerraformDependable
}

type object = map[string]any

func stringMap(pairs ...string) *map[string]*string {
	entries := map[string]*string{}
	for i := 0; i < len(pairs); i += 2 {
		entries[pairs[i]] = &pairs[i+1]
	}
	return &entries
}

func selector(w workload) *map[string]*string {
	return stringMap("app.kubernetes.io/name", w.Name, record.Prefix+"kind", "Deployment")
}

// synthBindings writes the resources of synthPerRule without the library: the baseline.
func synthBindings(outdir string, f fleet) error {
	defer jsii.Close()
	app := cdktf.NewApp(&cdktf.AppConfig{Outdir: &outdir})
	var namespaces []*rawNamespace
	for i, w := range f.Workloads {
		if i%perNamespace == 0 {
			namespaces = append(namespaces, newRawNamespace(app, w.Namespace))
		}
		namespaces[i/perNamespace].deployment(w)
	}
	for _, r := range f.Rules {
		from, to, name := f.Workloads[r.From], f.Workloads[r.To], f.ruleName(r)
		ports := rawPorts(strconv.Itoa(r.Port), "TCP")
		namespaces[r.From/perNamespace].policy(name+"-egress", stringMap(record.RuleAnnotation, name), &np.NetworkPolicyV1Spec{
			PodSelector: &np.NetworkPolicyV1SpecPodSelector{MatchLabels: selector(from)}, PolicyTypes: jsii.Strings("Egress"),
			Egress: []*np.NetworkPolicyV1SpecEgress{{Ports: ports, To: rawPeer(to.Namespace, selector(to), from.Namespace)}},
		})
		policyName, annotations := name+"-ingress", stringMap(record.RuleAnnotation, name)
		if from.Namespace != to.Namespace {
			policyName, (*annotations)[record.RuleNamespaceAnnotation] = from.Namespace+"."+policyName, &from.Namespace
		}
		namespaces[r.To/perNamespace].policy(policyName, annotations, &np.NetworkPolicyV1Spec{
			PodSelector: &np.NetworkPolicyV1SpecPodSelector{MatchLabels: selector(to)}, PolicyTypes: jsii.Strings("Ingress"),
			Ingress: []*np.NetworkPolicyV1SpecIngress{{Ports: ports, From: rawPeer(from.Namespace, selector(from), to.Namespace)}},
		})
	}
	app.Synth()
	return nil
}

func newRawNamespace(app cdktf.App, name string) *rawNamespace {
	n := &rawNamespace{name: name, stack: cdktf.NewTerraformStack(app, &name)}
	provider.NewKubernetesProvider(n.stack, new("provider"), nil)
	n.namespace = namespacev1.NewNamespaceV1(n.stack, &name, &namespacev1.NamespaceV1Config{
		Metadata:  &namespacev1.NamespaceV1Metadata{Name: &name, Labels: stringMap("pod-security.kubernetes.io/enforce", "restricted")},
		Lifecycle: &cdktf.TerraformResourceLifecycle{PreventDestroy: new(true)},
	})
	dns := n.policy("paddock-allow-dns", stringMap(record.BaselineAnnotation, record.BaselineDNS), &np.NetworkPolicyV1Spec{
		PodSelector: &np.NetworkPolicyV1SpecPodSelector{}, PolicyTypes: jsii.Strings("Egress"),
		Egress: []*np.NetworkPolicyV1SpecEgress{{Ports: rawPorts("53", "UDP", "TCP"), To: rawPeer("kube-system", stringMap("k8s-app", "kube-dns"), name)}},
	})
	n.deny = n.policy("paddock-default-deny", stringMap(record.BaselineAnnotation, record.BaselineDeny), &np.NetworkPolicyV1Spec{
		PodSelector: &np.NetworkPolicyV1SpecPodSelector{}, PolicyTypes: jsii.Strings("Ingress", "Egress"),
	}, dns)
	return n
}

func (n *rawNamespace) policy(name string, annotations *map[string]*string, spec *np.NetworkPolicyV1Spec, after ...cdktf.ITerraformDependable) np.NetworkPolicyV1 {
	return np.NewNetworkPolicyV1(n.stack, new(n.name+"_"+name), &np.NetworkPolicyV1Config{
		Metadata: &np.NetworkPolicyV1Metadata{Name: &name, Namespace: &n.name, Annotations: annotations}, Spec: spec,
		DependsOn: new(append([]cdktf.ITerraformDependable{n.namespace}, after...)),
		Lifecycle: &cdktf.TerraformResourceLifecycle{CreateBeforeDestroy: new(true)},
	})
}

func rawPorts(port string, protocols ...string) (ports []object) {
	for _, protocol := range protocols {
		ports = append(ports, object{"port": port, "protocol": protocol})
	}
	return ports
}

func rawPeer(namespace string, pods *map[string]*string, home string) []object {
	peer := object{"podSelector": object{"matchLabels": pods}}
	if namespace != home {
		peer["namespaceSelector"] = object{"matchLabels": stringMap("kubernetes.io/metadata.name", namespace)}
	}
	return []object{peer}
}

func (n *rawNamespace) deployment(w workload) {
	deploymentv1.NewDeploymentV1(n.stack, new(n.name+"_"+w.Name), &deploymentv1.DeploymentV1Config{
		Metadata: &deploymentv1.DeploymentV1Metadata{Name: &w.Name, Namespace: &n.name, Labels: selector(w)},
		Spec: &deploymentv1.DeploymentV1Spec{
			Replicas: new("1"), Selector: &deploymentv1.DeploymentV1SpecSelector{MatchLabels: selector(w)},
			Strategy: &deploymentv1.DeploymentV1SpecStrategy{
				Type: new("RollingUpdate"), RollingUpdate: &deploymentv1.DeploymentV1SpecStrategyRollingUpdate{MaxSurge: new("25%"), MaxUnavailable: new("25%")},
			},
		},
		WaitForRollout: true, DependsOn: &[]cdktf.ITerraformDependable{n.namespace, n.deny},
		Lifecycle: &cdktf.TerraformResourceLifecycle{
			IgnoreChanges: []string{`spec[0].template[0].metadata[0].annotations["kubectl.kubernetes.io/restartedAt"]`},
		},
	}).AddOverride(new("spec.template"), object{"metadata": object{"labels": selector(w)}, "spec": object{
		"automount_service_account_token": false, "service_account_name": "default",
		"security_context": object{
			"run_as_user": "65532", "run_as_group": "65532", "fs_group": "65532", "run_as_non_root": true,
			"fs_group_change_policy": "OnRootMismatch", "seccomp_profile": object{"type": "RuntimeDefault"},
		},
		"container": []object{{
			"name": w.Name, "image": image, "port": []object{{"container_port": listens, "protocol": "TCP"}},
			"resources": object{"limits": object{}, "requests": object{}},
			"security_context": object{
				"allow_privilege_escalation": false, "read_only_root_filesystem": true, "run_as_non_root": true,
				"capabilities": object{"drop": []string{"ALL"}},
			},
		}},
	}})
}
