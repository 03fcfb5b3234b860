package apicheck

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

var (
	envFields = []string{
		"metadata.name", "metadata.namespace", "metadata.uid", "spec.nodeName", "spec.serviceAccountName",
		"status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs",
	}
	envSubscript = regexp.MustCompile(`^metadata\.(labels|annotations)\['(.*)'\]$`)
)

func (p *Problems) container(c *corev1.Container, volumes map[string]bool) {
	p.DNSLabel("name", c.Name)
	p.Required("the image", c.Image)
	if strings.ContainsAny(c.Image, " \t\n") {
		p.Addf("image %q holds white space", c.Image)
	}
	OneOf(p, "image pull policy", c.ImagePullPolicy, corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever)
	names := map[string]bool{}
	for _, port := range c.Ports {
		p.PortNumber(int(port.ContainerPort))
		p.Protocol(port.Protocol)
		if port.Name != "" {
			p.PortName(port.Name)
			p.unique(names, "port name", port.Name)
		}
	}
	p.environment(c)
	p.Resources(c.Resources)
	paths := map[string]bool{}
	for _, mount := range c.VolumeMounts {
		p.Required("a mount's path", mount.MountPath)
		p.unique(paths, "mount path", mount.MountPath)
		p.relativePath("sub-path", mount.SubPath)
		if !volumes[mount.Name] {
			p.Addf("the mount at %s names the volume %q, which the pod lacks", mount.MountPath, mount.Name)
		}
	}
	p.probe("readiness", c.ReadinessProbe)
	p.probe("liveness", c.LivenessProbe)
	p.probe("startup", c.StartupProbe)
	if security := c.SecurityContext; security != nil {
		p.ids(security.RunAsUser, security.RunAsGroup)
		p.seccomp(security.SeccompProfile)
		powerful := security.Privileged != nil && *security.Privileged ||
			security.Capabilities != nil && slices.Contains(security.Capabilities.Add, "CAP_SYS_ADMIN")
		if powerful && security.AllowPrivilegeEscalation != nil && !*security.AllowPrivilegeEscalation {
			p.Addf("a container that is privileged or has CAP_SYS_ADMIN must allow privilege escalation")
		}
	}
}

func (p *Problems) environment(c *corev1.Container) {
	names := map[string]bool{}
	for _, env := range c.Env {
		p.text("environment variable", env.Name, "use printable ASCII other than '='", validation.IsRelaxedEnvVarName)
		p.unique(names, "environment variable", env.Name)
		from := env.ValueFrom
		switch {
		case from == nil:
		case env.Value != "":
			p.Addf("environment variable %s has both a value and a source", env.Name)
		case from.FieldRef != nil:
			if match := envSubscript.FindStringSubmatch(from.FieldRef.FieldPath); match != nil {
				p.LabelKey("key", match[2])
			} else {
				p.Required("the field of "+env.Name, from.FieldRef.FieldPath)
				OneOf(p, "field", from.FieldRef.FieldPath, envFields...)
			}
		case from.SecretKeyRef != nil:
			p.DataKey(from.SecretKeyRef.Key)
		case from.ConfigMapKeyRef != nil:
			p.DataKey(from.ConfigMapKeyRef.Key)
		case from.ResourceFieldRef == nil:
			p.Addf("environment variable %s has an empty source", env.Name)
		}
	}
}

func (p *Problems) probe(kind string, probe *corev1.Probe) {
	if probe == nil {
		return
	}
	p.Within(kind+" probe", func() {
		if handlers := countSet(probe.ProbeHandler); handlers != 1 {
			p.Addf("it has %d handlers; give it one", handlers)
		}
		switch {
		case probe.HTTPGet != nil:
			p.portOrName(probe.HTTPGet.Port)
			OneOf(p, "scheme", probe.HTTPGet.Scheme, corev1.URISchemeHTTP, corev1.URISchemeHTTPS)
			for _, header := range probe.HTTPGet.HTTPHeaders {
				p.text("header name", header.Name, "use letters, digits and '-'", validation.IsHTTPHeaderName)
			}
		case probe.TCPSocket != nil:
			p.portOrName(probe.TCPSocket.Port)
		case probe.GRPC != nil:
			p.PortNumber(int(probe.GRPC.Port))
		case probe.Exec != nil && len(probe.Exec.Command) == 0:
			p.Addf("the command is missing")
		}
		if min(probe.InitialDelaySeconds, probe.PeriodSeconds, probe.TimeoutSeconds, probe.FailureThreshold, probe.SuccessThreshold) < 0 {
			p.Addf("a time or a threshold is negative")
		}
		if kind != "readiness" && probe.SuccessThreshold > 1 {
			p.Addf("only a readiness probe may need more than one success")
		}
	})
}

func (p *Problems) relativePath(what, path string) {
	if strings.HasPrefix(path, "/") || slices.Contains(strings.Split(path, "/"), "..") {
		p.Addf("%s %q must be relative, with no '..'", what, path)
	}
}
