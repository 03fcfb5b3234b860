package kube

import (
	"encoding/json"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/generated/kubernetes/clusterrolebindingv1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/clusterrolev1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/configmapv1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/cronjobv1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/daemonsetv1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/deploymentv1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/horizontalpodautoscalerv2"
	"github.com/paddock-cdk/paddock/generated/kubernetes/ingressclassv1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/ingressv1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/jobv1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/limitrangev1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/namespacev1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/networkpolicyv1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/persistentvolumeclaimv1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/poddisruptionbudgetv1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/resourcequotav1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/rolebindingv1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/rolev1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/secretv1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/serviceaccountv1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/servicev1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/statefulsetv1"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// everyArgument fills a block, all but the pod template, which the bindings leave out.
func everyArgument(schema *tfblock.Schema) tfblock.Block {
	block := tfblock.Block{}
	for name, attribute := range schema.Attributes {
		if !attribute.Required && !attribute.Optional {
			continue
		}
		block[name] = map[string]any{
			`"string"`: name, `"number"`: 7, `"bool"`: true, `["map","string"]`: map[string]string{"a_key": name},
			`["list","string"]`: []any{name}, `["set","string"]`: []any{name}, `["list","number"]`: []any{7},
		}[toJSON(attribute.Type)]
	}
	for name, nested := range schema.Blocks {
		switch {
		case name == "template":
		case nested.MaxItems == 1 || name == "timeouts":
			block[name] = everyArgument(nested.Schema)
		default:
			block[name] = []tfblock.Block{everyArgument(nested.Schema)}
		}
	}
	return block
}

// carries fails if a binding loses any argument on its way to the JSON: jsii drops a misnamed one silently.
func carries[C any, R cdktf.TerraformResource](t *testing.T, typeName string, create func(constructs.Construct, *string, *C) R) {
	t.Helper()
	resourceType, _ := tfblock.Lookup("kubernetes_" + typeName)
	block := everyArgument(resourceType.Schema())
	stack := cdktf.NewTerraformStack(cdktf.NewApp(&cdktf.AppConfig{Outdir: new(t.TempDir())}), new("stack"))
	create(stack, new("it"), typedConfig[C](block))
	var written struct{ Resource map[string]map[string]any }
	if err := json.Unmarshal([]byte(*cdktf.Testing_Synth(stack, nil)), &written); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(plain(block), written.Resource[resourceType.Name]["it"]); diff != "" {
		t.Errorf("%s (-given +written):\n%s", typeName, diff)
	}
}

func TestTheBindingsCarryEveryArgument(t *testing.T) {
	carries(t, "cluster_role_binding_v1", clusterrolebindingv1.NewClusterRoleBindingV1)
	carries(t, "cluster_role_v1", clusterrolev1.NewClusterRoleV1)
	carries(t, "config_map_v1", configmapv1.NewConfigMapV1)
	carries(t, "cron_job_v1", cronjobv1.NewCronJobV1)
	carries(t, "daemon_set_v1", daemonsetv1.NewDaemonSetV1)
	carries(t, "deployment_v1", deploymentv1.NewDeploymentV1)
	carries(t, "horizontal_pod_autoscaler_v2", horizontalpodautoscalerv2.NewHorizontalPodAutoscalerV2)
	carries(t, "ingress_class_v1", ingressclassv1.NewIngressClassV1)
	carries(t, "ingress_v1", ingressv1.NewIngressV1)
	carries(t, "job_v1", jobv1.NewJobV1)
	carries(t, "limit_range_v1", limitrangev1.NewLimitRangeV1)
	carries(t, "namespace_v1", namespacev1.NewNamespaceV1)
	carries(t, "network_policy_v1", networkpolicyv1.NewNetworkPolicyV1)
	carries(t, "persistent_volume_claim_v1", persistentvolumeclaimv1.NewPersistentVolumeClaimV1)
	carries(t, "pod_disruption_budget_v1", poddisruptionbudgetv1.NewPodDisruptionBudgetV1)
	carries(t, "resource_quota_v1", resourcequotav1.NewResourceQuotaV1)
	carries(t, "role_binding_v1", rolebindingv1.NewRoleBindingV1)
	carries(t, "role_v1", rolev1.NewRoleV1)
	carries(t, "secret_v1", secretv1.NewSecretV1)
	carries(t, "service_account_v1", serviceaccountv1.NewServiceAccountV1)
	carries(t, "service_v1", servicev1.NewServiceV1)
	carries(t, "stateful_set_v1", statefulsetv1.NewStatefulSetV1)
}
