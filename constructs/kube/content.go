package kube

import (
	"strings"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/internal/diag"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

// content is what a ConfigMap and a Secret share.
type content struct {
	single
	secret bool
	keys   []string
	// attributes are those of data and binary_data that are set.
	attributes []string
	versioned  string
}

// contentHolder is a *ConfigMap or a *Secret.
type contentHolder interface {
	referable
	held() *content
}

func (c *content) held() *content { return c }

func (c *content) hold(text map[string]string, binary map[string][]byte) {
	c.keys = append(sortedKeys(text), sortedKeys(binary)...)
	if len(text) > 0 {
		c.attributes = append(c.attributes, "data")
	}
	if len(binary) > 0 {
		c.attributes = append(c.attributes, "binary_data")
	}
}

// version gives a token whose value changes whenever the content does. Terraform works it out, so that
// variables and overrides count too.
func (c *content) version() string {
	if c.versioned != "" {
		return c.versioned
	}
	values := make([]string, len(c.attributes))
	for i, attribute := range c.attributes {
		values[i] = *c.resource.binding().GetStringAttribute(&attribute)
	}
	hash := "sha256(jsonencode([" + strings.Join(values, ", ") + "]))"
	if !c.secret {
		c.versioned = token("substr(" + hash + ", 0, 16)")
		return c.versioned
	}
	// A hash would let anyone who can read pods guess at the secret. This id is random, and is drawn
	// again when the hash changes.
	c.versioned = *c.trigger("paddock_version_"+c.resource.logicalID, "${sensitive("+hash+")}").GetStringAttribute(jsii.String("id"))
	return c.versioned
}

// trigger writes a terraform_data that is replaced whenever a value changes.
func (o *object) trigger(logicalID string, value any) cdktf.TerraformResource {
	data := terraformData(o.self, "@trigger", logicalID)
	data.AddOverride(jsii.String("triggers_replace"), value)
	return data
}

// read refers to a ConfigMap or a Secret, and to one of its keys unless that is empty.
func (b *podBuilder) read(what string, holder contentHolder, key string) (corev1.LocalObjectReference, bool) {
	if !refer(&b.object, what, holder, &b.needs) {
		return corev1.LocalObjectReference{}, false
	}
	c := holder.held()
	if key != "" && c.resource != nil && !c.mayHold(key) {
		fix := diag.DidYouMean(key, c.keys)
		if fix == "" {
			fix = "its keys are: " + list(c.keys)
		}
		b.errorf("%s has no key %q; %s", c.path, key, fix)
	}
	b.use(c)
	return corev1.LocalObjectReference{Name: c.name}, true
}

func (c *content) mayHold(key string) bool {
	for _, own := range c.keys {
		if own == key || tftext.HasToken(own) {
			return true
		}
	}
	// With no keys at all, a controller or an override fills it.
	return len(c.keys) == 0 || tftext.HasToken(key)
}
