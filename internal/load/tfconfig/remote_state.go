package tfconfig

import (
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// CDKTF's names for the two ends of a reference between stacks.
const (
	crossStackInput  = "cross-stack-reference-input-"
	crossStackOutput = "cross-stack-output-"
)

// remoteState gives the outputs of the one peer whose state a terraform_remote_state reads.
func (b *block) remoteState(*instance) cty.Value {
	var sources []*Module
	for _, peer := range b.module.Peers {
		if peer != b.module && (peer.Stack != "" && b.name == crossStackInput+peer.Stack || b.readsBackendOf(peer)) {
			sources = append(sources, peer)
		}
	}
	if len(sources) != 1 {
		return unknown("read from " + b.address + ", whose stack is not among the inputs")
	}
	outputs := map[string]cty.Value{}
	for _, output := range sources[0].blocks {
		if output.typ != "output" {
			continue
		}
		outputs[output.name] = resolve(output, &output.value, cty.DynamicVal, func() cty.Value {
			// CDKTF calls each of its own outputs sensitive, whatever it holds.
			if output.body.Get("sensitive").IsTrue() && !strings.HasPrefix(output.name, crossStackOutput) {
				return unknown(ReasonSensitive)
			}
			return scope{block: output}.evaluate(output.body.Get("value"))
		})
	}
	return cty.ObjectVal(map[string]cty.Value{"outputs": cty.ObjectVal(outputs)})
}

// readsBackendOf compares the settings by which backends tell one state from another.
func (b *block) readsBackendOf(peer *Module) bool {
	theirs, ours := only(peer.backend.Get(b.body.Get("backend").Text())), b.body.Get("config")
	located := false
	for _, name := range []string{"path", "bucket", "key", "prefix", "container_name", "storage_account_name", "address", "secret_suffix"} {
		if theirs.Get(name).Text() != ours.Get(name).Text() {
			return false
		}
		located = located || ours.Get(name).Exists()
	}
	return located
}
