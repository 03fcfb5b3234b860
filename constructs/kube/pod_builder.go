package kube

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/record"
)

// defaultUserID is the "nonroot" user of distroless images.
const defaultUserID = 65532

// contentAnnotation changes with the ConfigMaps and Secrets that a pod uses, which rolls the pods.
const contentAnnotation = record.Prefix + "content"

// podBuilder turns a Pod into a template, and gathers what the pods rely on.
type podBuilder struct {
	*controller
	spec corev1.PodSpec
	// contents holds the ConfigMaps and Secrets in use.
	contents []*content
}

func (b *podBuilder) template(pod Pod, claims []corev1.VolumeMount) corev1.PodTemplateSpec {
	user := int64(*cmp.Or(pod.UserID, new(defaultUserID)))
	group := int64(*cmp.Or(pod.GroupID, new(int(user))))
	b.spec = corev1.PodSpec{
		ServiceAccountName:           b.runAs(pod),
		AutomountServiceAccountToken: &pod.MountToken,
		NodeSelector:                 merged(pod.NodeSelector),
		Tolerations:                  slices.Clone(pod.Tolerations),
		SecurityContext: &corev1.PodSecurityContext{
			RunAsUser: &user, RunAsGroup: &group, FSGroup: new(group), RunAsNonRoot: new(user != 0),
			// Otherwise every start changes the owner of every file on a claim.
			FSGroupChangePolicy: new(corev1.FSGroupChangeOnRootMismatch),
			SeccompProfile:      &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		},
	}
	if pod.GracePeriod != nil {
		b.spec.TerminationGracePeriodSeconds = new(int64(b.seconds("GracePeriod", *pod.GracePeriod)))
	}
	for _, secret := range pod.ImagePullSecrets {
		if refer(&b.object, "an image pull secret", secret, &b.needs) {
			b.spec.ImagePullSecrets = append(b.spec.ImagePullSecrets, corev1.LocalObjectReference{Name: secret.name})
		}
	}
	for _, key := range pod.Spread {
		b.spec.TopologySpreadConstraints = append(b.spec.TopologySpreadConstraints, corev1.TopologySpreadConstraint{
			TopologyKey: string(key), MaxSkew: 1, WhenUnsatisfiable: corev1.ScheduleAnyway,
			LabelSelector: &metav1.LabelSelector{MatchLabels: merged(b.selector)},
		})
	}
	main := pod.mainContainer(cmp.Or(pod.ContainerName, shorten(slug(b.name), 63), "main"))
	for _, c := range append([]Container{main}, pod.Containers...) {
		b.spec.Containers = append(b.spec.Containers, b.container(c))
	}
	b.spec.Containers[0].VolumeMounts = append(b.spec.Containers[0].VolumeMounts, claims...)
	for _, c := range pod.InitContainers {
		b.spec.InitContainers = append(b.spec.InitContainers, b.container(c))
	}
	if b.kind == "Job" || b.kind == "CronJob" {
		b.spec.RestartPolicy = corev1.RestartPolicyNever
	}
	if pod.Customize != nil {
		pod.Customize(&b.spec)
	}
	b.restate()
	return corev1.PodTemplateSpec{ObjectMeta: b.podMetadata(pod), Spec: b.spec}
}

// runAs gives the account's name. It is always written: removing it would change nothing in the cluster.
func (b *podBuilder) runAs(pod Pod) string {
	switch {
	case pod.OwnAccount && pod.ServiceAccount != nil:
		b.errorf("OwnAccount and ServiceAccount are both set; keep one")
	case pod.OwnAccount:
		pod.ServiceAccount = NewServiceAccount(b.self, "ServiceAccount", ServiceAccountProps{Name: b.ownName(""), Adopt: b.adopt})
	}
	if pod.ServiceAccount == nil || !refer(&b.object, "the service account", pod.ServiceAccount, &b.needs) {
		return "default"
	}
	b.account = pod.ServiceAccount
	return b.account.name
}

func (b *podBuilder) podMetadata(pod Pod) metav1.ObjectMeta {
	meta := b.metadata(pod.Labels, pod.Annotations)
	b.check(func(p *apicheck.Problems) {
		for _, key := range sortedKeys(pod.Labels) {
			if value, selects := b.selector[key]; selects && value != pod.Labels[key] {
				p.Addf("the pod's label %s is %q in the selector; leave it out, or give a Selector of your own", key, value)
			}
		}
	})
	meta.Name, meta.Labels = "", merged(meta.Labels, b.selector)
	if len(b.contents) > 0 {
		versions := make([]string, len(b.contents))
		for i, c := range b.contents {
			versions[i] = c.version()
		}
		meta.Annotations = merged(meta.Annotations, map[string]string{contentAnnotation: strings.Join(versions, " ")})
	}
	return meta
}

func (b *podBuilder) container(c Container) corev1.Container {
	built := corev1.Container{
		Name: c.Name, Image: c.Image, Command: slices.Clone(c.Command), Args: slices.Clone(c.Args),
		Resources: b.requirements(c.Resources), SecurityContext: c.Security.context(),
	}
	if c.UserID != nil {
		built.SecurityContext.RunAsUser, built.SecurityContext.RunAsNonRoot = new(int64(*c.UserID)), new(*c.UserID != 0)
	}
	for _, port := range c.Ports {
		sound := b.check(func(p *apicheck.Problems) {
			if checkListening(p, []Port{port}); len(*p) == 0 && port.first != port.last {
				p.Addf("a container cannot declare the range %s; give the range in the rule's Ports", port)
			}
		})
		if sound {
			built.Ports = append(built.Ports, corev1.ContainerPort{Name: port.name, ContainerPort: int32(port.first), Protocol: port.protocol})
		}
	}
	b.environment(&built, c)
	b.mount(&built, c)
	built.ReadinessProbe, built.LivenessProbe, built.StartupProbe = b.probe(c, c.Readiness), b.probe(c, c.Liveness), b.probe(c, c.Startup)
	return built
}

func (s Security) context() *corev1.SecurityContext {
	context := &corev1.SecurityContext{
		AllowPrivilegeEscalation: new(s.AllowPrivilegeEscalation || s.Privileged),
		Privileged:               optional(s.Privileged),
		ReadOnlyRootFilesystem:   new(!s.WritableRoot),
		Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
	}
	for _, capability := range s.Capabilities {
		context.Capabilities.Add = append(context.Capabilities.Add, corev1.Capability(capability))
	}
	if s.UnconfinedSeccomp {
		context.SeccompProfile = &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeUnconfined}
	}
	return context
}

// restate writes out what a container inherits, where the provider would send a default of its own.
func (b *podBuilder) restate() {
	b.spec.ServiceAccountName = cmp.Or(b.spec.ServiceAccountName, "default")
	for _, containers := range [][]corev1.Container{b.spec.InitContainers, b.spec.Containers} {
		for _, c := range containers {
			if own := c.SecurityContext; own != nil && own.RunAsNonRoot == nil && b.spec.SecurityContext != nil {
				own.RunAsNonRoot = b.spec.SecurityContext.RunAsNonRoot
			}
		}
	}
}

// use notes that the pods read a ConfigMap or a Secret.
func (b *podBuilder) use(c *content) {
	if c.resource != nil && !slices.Contains(b.contents, c) {
		b.contents = append(b.contents, c)
	}
}

func (o *object) seconds(what string, duration time.Duration) int32 {
	if duration < 0 || duration%time.Second != 0 {
		o.errorf("%s is %s; give whole seconds, as in 10*time.Second", what, duration)
		return 0
	}
	return o.int32(what, int(duration/time.Second))
}

// int32 narrows a number, which must not wrap around into a valid one.
func (o *object) int32(what string, number int) int32 {
	if number < 0 || number > math.MaxInt32 {
		o.errorf("%s is %d; it must be from 0 to %d", what, number, math.MaxInt32)
		return 1
	}
	return int32(number)
}

// count is int32 for a number that may be left out.
func (o *object) count(what string, number *int, otherwise int) *int32 {
	return new(o.int32(what, *cmp.Or(number, &otherwise)))
}
