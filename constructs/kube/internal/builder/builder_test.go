package builder

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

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
		}[encode(attribute.Type)]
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

// A binding silently drops an argument whose name it does not know.
func TestTheBindingsCarryEveryArgument(t *testing.T) {
	for _, name := range strings.Fields(`cluster_role_binding_v1 cluster_role_v1 config_map_v1 cron_job_v1 daemon_set_v1 deployment_v1
		horizontal_pod_autoscaler_v2 ingress_class_v1 ingress_v1 job_v1 limit_range_v1 namespace_v1 network_policy_v1
		persistent_volume_claim_v1 pod_disruption_budget_v1 resource_quota_v1 role_binding_v1 role_v1 secret_v1
		service_account_v1 service_v1 stateful_set_v1`) {
		resourceType, _ := tfblock.Lookup("kubernetes_" + name)
		block := everyArgument(resourceType.Schema())
		stack := cdktf.NewTerraformStack(cdktf.NewApp(&cdktf.AppConfig{Outdir: new(t.TempDir())}), new("stack"))
		Create(stack, Request{Type: resourceType.Name, ID: "id", LogicalID: "it", Block: block})
		var given any
		var written struct{ Resource map[string]map[string]any }
		if err := errors.Join(json.Unmarshal([]byte(encode(block)), &given), json.Unmarshal([]byte(*cdktf.Testing_Synth(stack, nil)), &written)); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(given, written.Resource[resourceType.Name]["it"]); diff != "" {
			t.Errorf("%s (-given +written):\n%s", name, diff)
		}
	}
}
