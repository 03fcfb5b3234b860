package kube

import (
	"github.com/aws/constructs-go/constructs/v10"
	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/generated/kubernetes/configmapv1"
	"github.com/paddock-cdk/paddock/internal/apicheck"
)

// ConfigMapProps configures a ConfigMap.
type ConfigMapProps struct {
	// Name is the ConfigMap's name. Left out, the construct's path below its namespace.
	Name string
	// Data holds text by key, and BinaryData what is not UTF-8.
	Data       map[string]string
	BinaryData map[string][]byte
	// Existing refers to a ConfigMap that something else creates. Changes to it roll no pods.
	Existing bool

	// Labels and Annotations are put on the ConfigMap.
	Labels      Labels
	Annotations map[string]string
	// Adopt takes over a live ConfigMap instead of creating one. Remove it after the first apply.
	Adopt bool
}

// ConfigMap holds settings for pods. A change to its content rolls the pods that use it.
type ConfigMap struct {
	constructs.Construct
	content
}

// NewConfigMap declares a ConfigMap in the namespace around scope.
func NewConfigMap(scope constructs.Construct, id string, props ConfigMapProps) *ConfigMap {
	c := &ConfigMap{}
	c.declareInNamespace(c, scope, id)
	c.nameAs("ConfigMap", props.Name)
	if props.Existing {
		c.onlyReferTo(props)
		return c
	}
	c.hold(props.Data, props.BinaryData)
	c.check(func(p *apicheck.Problems) { p.Data(props.Data, props.BinaryData) })
	object := &corev1.ConfigMap{ObjectMeta: c.namespacedMetadata(props.Labels, props.Annotations), Data: props.Data, BinaryData: props.BinaryData}
	c.resource = bind(&c.object, draft{object: object, adopt: props.Adopt})
	return c
}

// Resource gives the ConfigMap's binding, or nil with Existing.
func (c *ConfigMap) Resource() configmapv1.ConfigMapV1 {
	return handOut[configmapv1.ConfigMapV1](c.resource)
}
