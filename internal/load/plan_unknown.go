package load

import (
	"slices"
	"strings"

	"github.com/paddock-cdk/paddock/internal/load/document"
	"github.com/paddock-cdk/paddock/internal/load/tfconfig"
	"github.com/paddock-cdk/paddock/internal/record"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// computedBlocks holds the blocks that the provider calls unknown when they are left out. Its schema
// does not tell them from dynamic blocks whose for_each is unknown.
var computedBlocks = []string{
	"behavior", "image_pull_secrets", "metric", "persistent_volume_claim_retention_policy", "readiness_gate", "resources",
	"rolling_update", "scale_down", "scale_up", "selector", "session_affinity_config", "client_ip", "strategy", "update_strategy",
}

// restore takes back the unknowns of a planned resource that its configuration can answer.
func restore(schema *tfblock.Schema, body map[string]any, expressions document.JSON, resourceType string) {
	dropLeftOut(schema, body, expressions)
	if strings.HasPrefix(resourceType, "kubernetes_network_policy") && isPaddocks(body) {
		restorePeers(schema, body, expressions)
	}
}

// dropLeftOut removes what is unknown only because it was left out, for the server to fill in.
func dropLeftOut(schema *tfblock.Schema, body map[string]any, expressions document.JSON) {
	configured := expressions.Fields()
	for name, value := range body {
		nested, isBlock := schema.Blocks[name]
		expression := configured[name]
		switch value := value.(type) {
		case tfblock.Unknown:
			if value.Reason == ReasonApply && isNull(expression) && (!isBlock || slices.Contains(computedBlocks, name)) {
				delete(body, name)
			}
		case []any:
			// With dynamic blocks among them, there is no telling which is which.
			if blocks := slices.Collect(expression.Elements()); isBlock && len(blocks) == len(value) {
				for i, item := range value {
					inner, _ := item.(map[string]any)
					dropLeftOut(nested.Schema, inner, blocks[i])
				}
			}
		}
	}
}

// isNull reports whether an expression is missing or the constant null.
func isNull(expression document.JSON) bool {
	constant, ok := expression.Fields()["constant_value"]
	return !expression.Exists() || ok && !constant.Exists()
}

func firstBlock(body map[string]any, name string) map[string]any {
	if items, _ := body[name].([]any); len(items) > 0 {
		first, _ := items[0].(map[string]any)
		return first
	}
	return nil
}

func isPaddocks(body map[string]any) bool {
	annotations, _ := firstBlock(body, "metadata")["annotations"].(map[string]any)
	for key := range annotations {
		if strings.HasPrefix(key, record.Prefix) {
			return true
		}
	}
	return false
}

// restorePeers narrows a list of peers that a CIDRList has made unknown as a whole. Paddock's dynamic
// blocks hold only addresses, and never none, so the pods that such a policy admits are known.
func restorePeers(schema *tfblock.Schema, body map[string]any, expressions document.JSON) {
	for spec := range expressions.Get("spec").Elements() {
		for direction, name := range map[string]string{"ingress": "from", "egress": "to"} {
			rules, _ := firstBlock(body, "spec")[direction].([]any)
			configured := slices.Collect(spec.Get(direction).Elements())
			if len(configured) != len(rules) {
				continue
			}
			peer := schema.Blocks["spec"].Schema.Blocks[direction].Schema.Blocks[name].Schema
			for i, item := range rules {
				rule, _ := item.(map[string]any)
				if unknown, ok := rule[name].(tfblock.Unknown); ok {
					rule[name] = append(constantBlocks(peer, configured[i].Get(name), unknown), tfconfig.UnknownAddresses(unknown.Reason))
				}
			}
		}
	}
}

// constantBlocks gives configured blocks, with unknown for each attribute that is no constant.
func constantBlocks(schema *tfblock.Schema, list document.JSON, unknown tfblock.Unknown) (blocks []any) {
	for expressions := range list.Elements() {
		body := map[string]any{}
		for name, expression := range expressions.Members() {
			if nested, ok := schema.Blocks[name]; ok {
				body[name] = constantBlocks(nested.Schema, expression, unknown)
			} else if constant, ok := expression.Fields()["constant_value"]; ok {
				body[name] = constant.Value()
			} else {
				body[name] = unknown
			}
		}
		blocks = append(blocks, body)
	}
	return blocks
}
