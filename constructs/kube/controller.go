package kube

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/paddock-cdk/paddock/constructs/kube/internal/builder"
	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/record"
	"github.com/paddock-cdk/paddock/internal/tfblock"
)

// The labels of the default selector. A selector cannot change, so neither may these.
const (
	nameLabel = "app.kubernetes.io/name"
	kindLabel = record.Prefix + "kind"
)

// controller is a workload that Paddock creates: the part that all five kinds share.
type controller struct {
	workload
	resource *resource
	meta     metav1.ObjectMeta
	template corev1.PodTemplateSpec
	account  *ServiceAccount
	adopt    bool
	// fixedReplicas is set when the user gave a number of replicas.
	fixedReplicas bool
	autoscaler    *HorizontalPodAutoscaler
	// needs holds what the pods rely on.
	needs     []*resource
	dependsOn []cdktf.ITerraformDependable
}

// controllerProps holds the props that all five kinds have.
type controllerProps struct {
	name             string
	labels, selector Labels
	annotations      map[string]string
	pod              Pod
	dependsOn        []cdktf.ITerraformDependable
	adopt            bool
	// claims are a StatefulSet's mounts of its claim templates.
	claims []corev1.VolumeMount
}

// start declares the construct, and builds and checks its pod template.
func (c *controller) start(self, scope constructs.Construct, id string, props controllerProps) {
	c.declareInNamespace(self, scope, id)
	c.nameAs(c.kind, props.name)
	c.adopt, c.selector = props.adopt, Labels{nameLabel: c.ownName(""), kindLabel: c.kind}
	if props.selector != nil {
		c.selector = merged(props.selector)
		c.check(func(p *apicheck.Problems) {
			p.Within("Selector", func() { selectorOf(p, props.selector, "the default by leaving it out") })
		})
		c.project.late = append(c.project.late, c.checkOverlap)
	}
	if c.dependsOn = slices.DeleteFunc(slices.Clone(props.dependsOn), func(d cdktf.ITerraformDependable) bool { return isNil(d) }); len(c.dependsOn) < len(props.dependsOn) {
		c.errorf("DependsOn holds nil; a construct that is Existing has no Resource to wait for")
	}
	c.meta = c.namespacedMetadata(props.labels, props.annotations)
	c.meta.Labels = merged(c.selector, c.meta.Labels)
	c.needs = slices.Clone(c.namespace.ready[max(0, len(c.namespace.ready)-1):])

	c.template = (&podBuilder{controller: c}).template(props.pod, props.claims)
	for _, container := range c.template.Spec.Containers {
		for _, port := range container.Ports {
			c.ports = append(c.ports, Port{
				form: numbered, protocol: cmp.Or(port.Protocol, ProtocolTCP), name: port.Name,
				first: int(port.ContainerPort), last: int(port.ContainerPort),
			})
		}
	}
	restarts := []corev1.RestartPolicy{corev1.RestartPolicyAlways}
	if strings.HasSuffix(c.kind, "Job") {
		restarts = []corev1.RestartPolicy{corev1.RestartPolicyNever, corev1.RestartPolicyOnFailure}
	}
	var claims []string
	for _, mount := range props.claims {
		claims = append(claims, mount.Name)
	}
	c.check(func(p *apicheck.Problems) {
		p.PodSpec(&c.template.Spec, claims, restarts...)
		c.namespace.admit(p, &c.template)
	})
	c.namespace.controllers = append(c.namespace.controllers, c)
	if c.account != nil {
		c.project.late = append(c.project.late, c.checkGrants)
	}
}

// ownName names what belongs to the workload. A faulty name has been reported, and need not be again.
func (w *workload) ownName(suffix string) string {
	var found apicheck.Problems
	if found.Name(w.kind, w.name); len(found) > 0 {
		return "invalid" + hashOf(w.path) + suffix
	}
	return w.name + suffix
}

func (c *controller) labelSelector() *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: c.selector}
}

// bind writes a workload, with its pod template at templatePath. wait is the provider's
// argument that makes an apply wait for the pods, if it has one.
func (c *controller) bind(object tfblock.Object, templatePath, wait string) {
	d := draft{object: object, adopt: c.adopt, dependsOn: c.dependsOn, overrides: []string{templatePath}}
	if wait == waitForRollout {
		d.settings = []builder.Override{{Path: ignoreChanges, Value: []string{restartedAt}}}
	}
	d.adjust = func(block tfblock.Block) {
		if wait != "" {
			block[wait] = !c.cluster().NoWait
		}
		if c.kind == "Job" {
			// The provider's own limit is one minute, where a rollout gets ten.
			block["timeouts"] = tfblock.Block{"create": "10m", "update": "10m"}
		}
		spec := block.Child(strings.Split(templatePath, ".")...).Child("spec")
		for _, container := range slices.Concat(spec.Children("container"), spec.Children("init_container")) {
			// These are computed: left out, they would keep whatever they were.
			resources := container.Child("resources")
			for _, name := range []string{"requests", "limits"} {
				if resources[name] == nil {
					resources[name] = map[string]string{}
				}
			}
		}
	}
	c.resource = bind(&c.object, d)
	c.resource.needs = append(c.resource.needs, c.needs...)
}

const (
	waitForRollout = "wait_for_rollout"
	ignoreChanges  = "lifecycle.ignore_changes"
	// restartedAt is what kubectl rollout restart sets.
	restartedAt = `spec[0].template[0].metadata[0].annotations["kubectl.kubernetes.io/restartedAt"]`
)

// checkOverlap refuses a selector that takes in another workload's pods, as its rules would too.
func (c *controller) checkOverlap() {
	selector := labels.SelectorFromValidatedSet(labels.Set(c.selector))
	for _, other := range c.namespace.controllers {
		if other != c && len(c.selector) > 0 && selector.Matches(labels.Set(other.template.Labels)) {
			c.errorf("its Selector also matches the pods of %s (%s); add a label that tells them apart", other.path, other.at)
		}
	}
}

// ServiceAccount gives the account that the pods run as, or nil for the namespace's default account.
func (c *controller) ServiceAccount() *ServiceAccount { return c.account }
