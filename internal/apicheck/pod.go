package apicheck

import (
	"fmt"
	"net/netip"

	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/internal/tftext"
)

// PodSpec checks the template of a workload whose pods may restart in the given ways. claims names the
// volumes that a StatefulSet's claim templates add.
func (p *Problems) PodSpec(spec *corev1.PodSpec, claims []string, restartPolicies ...corev1.RestartPolicy) {
	volumes := map[string]bool{}
	for _, claim := range claims {
		p.unique(volumes, "volume name", claim)
	}
	for _, volume := range spec.Volumes {
		p.unique(volumes, "volume name", volume.Name)
		p.Within("volume "+volume.Name, func() { p.volume(volume) })
	}
	if len(spec.Containers) == 0 {
		p.Addf("the pod has no container")
	}
	names, hostPorts := map[string]bool{}, map[string]bool{}
	for i, containers := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for _, c := range containers {
			p.unique(names, "container name", c.Name)
			p.Within("container "+c.Name, func() {
				p.container(&c, volumes)
				p.hostPorts(&c, spec.HostNetwork, hostPorts)
				if i == 0 && (c.ReadinessProbe != nil || c.LivenessProbe != nil || c.StartupProbe != nil || c.Lifecycle != nil) {
					p.Addf("an init container can have no probes and no lifecycle hooks")
				}
			})
		}
	}
	OneOf(p, "restart policy", spec.RestartPolicy, restartPolicies...)
	if spec.ActiveDeadlineSeconds != nil && restartPolicies[0] == corev1.RestartPolicyAlways {
		p.Addf("only a job's pods can have activeDeadlineSeconds")
	}
	AtLeast(p, "the grace period", spec.TerminationGracePeriodSeconds, 0)
	if spec.HostPID && spec.ShareProcessNamespace != nil && *spec.ShareProcessNamespace {
		p.Addf("hostPID and shareProcessNamespace are both set; keep one")
	}
	p.podNames(spec)
	p.podDNS(spec)
	p.scheduling(spec)
	if security := spec.SecurityContext; security != nil {
		p.ids(security.RunAsUser, security.RunAsGroup, security.FSGroup)
		for _, group := range security.SupplementalGroups {
			p.ids(&group)
		}
		p.seccomp(security.SeccompProfile)
	}
}

func (p *Problems) hostPorts(c *corev1.Container, hostNetwork bool, taken map[string]bool) {
	for _, port := range c.Ports {
		if port.HostPort == 0 {
			continue
		}
		p.PortNumber(int(port.HostPort))
		p.unique(taken, "host port", fmt.Sprintf("%s:%d/%s", port.HostIP, port.HostPort, port.Protocol))
		if hostNetwork && port.HostPort != port.ContainerPort {
			p.Addf("on the host network, host port %d must equal container port %d", port.HostPort, port.ContainerPort)
		}
	}
}

func (p *Problems) podNames(spec *corev1.PodSpec) {
	for _, name := range [][2]string{{"hostname", spec.Hostname}, {"subdomain", spec.Subdomain}} {
		if name[1] != "" {
			p.DNSLabel(name[0], name[1])
		}
	}
	for _, name := range [][2]string{
		{"service account", spec.ServiceAccountName}, {"priority class", spec.PriorityClassName}, {"node name", spec.NodeName},
	} {
		if name[1] != "" {
			p.Subdomain(name[0], name[1])
		}
	}
	if spec.RuntimeClassName != nil {
		p.Subdomain("runtime class", *spec.RuntimeClassName)
	}
}

func (p *Problems) podDNS(spec *corev1.PodSpec) {
	OneOf(p, "DNS policy", spec.DNSPolicy, corev1.DNSClusterFirst, corev1.DNSClusterFirstWithHostNet, corev1.DNSDefault, corev1.DNSNone)
	var servers []string
	if spec.DNSConfig != nil {
		servers = spec.DNSConfig.Nameservers
	}
	if len(servers) > 3 || spec.DNSPolicy == corev1.DNSNone && len(servers) == 0 {
		p.Addf("there are %d name servers; a pod may have three, and needs one with DNS policy None", len(servers))
	}
	for _, server := range servers {
		p.Address("name server", server)
	}
	for _, alias := range spec.HostAliases {
		p.Address("host alias", alias.IP)
		for _, name := range alias.Hostnames {
			p.Subdomain("host alias", name)
		}
	}
}

// Address checks an IP address.
func (p *Problems) Address(what, address string) {
	if _, err := netip.ParseAddr(address); err != nil && !tftext.HasToken(address) {
		p.Addf("%s %q is not an IP address", what, address)
	}
}

func (p *Problems) ids(ids ...*int64) {
	for _, id := range ids {
		if id != nil && (*id < 0 || *id > 1<<31-1) {
			p.Addf("user or group id %d is outside 0-2147483647", *id)
		}
	}
}

func (p *Problems) seccomp(profile *corev1.SeccompProfile) {
	if profile == nil {
		return
	}
	p.Required("the seccomp profile's type", string(profile.Type))
	OneOf(p, "seccomp profile", profile.Type, corev1.SeccompProfileTypeRuntimeDefault, corev1.SeccompProfileTypeLocalhost, corev1.SeccompProfileTypeUnconfined)
	if (profile.Type == corev1.SeccompProfileTypeLocalhost) != (profile.LocalhostProfile != nil) {
		p.Addf("seccomp type Localhost and localhostProfile go together")
	}
}
