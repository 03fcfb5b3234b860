package onprem

import (
	"regexp"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/paddock-cdk/paddock/internal/tftext"
)

// notInName matches what a Terraform name cannot hold, or start with.
var notInName = regexp.MustCompile(`^[^A-Za-z_]|[^\w-]`)

func (c *Cluster) addOutputs(stack cdktf.TerraformStack) {
	d, size := &c.description, c.size()
	for _, output := range []struct {
		suffix, about string
		value         any
	}{
		{"name", "The cluster's name.", tftext.Escape(d.ClusterName)},
		{"project", "The cluster's project.", tftext.Escape(d.ProjectID)},
		{"region", "The cluster's region.", tftext.Escape(d.Region)},
		{"version", "The cluster's version.", tftext.Escape(d.OnPremVersion)},
		{"control_plane", "The control plane's nodes, and the CPUs and memory (MB) of each.",
			map[string]any{"replicas": size[replicas], "cpus": size[cpus], "memory": size[memory]}},
	} {
		name := notInName.ReplaceAllString(c.id, "_") + "_" + output.suffix
		if taken := stack.Node().TryFindChild(&name); taken != nil {
			c.host.Errorf("its output %s has the id of %s; give one of them another id", name, *taken.Node().Path())
			continue
		}
		written := cdktf.NewTerraformOutput(stack, &name, &cdktf.TerraformOutputConfig{Value: "", Description: &output.about})
		written.OverrideLogicalId(&name)
		// By override, because an object given as Value makes Node print a deprecation warning.
		written.AddOverride(new("value"), output.value)
	}
}
