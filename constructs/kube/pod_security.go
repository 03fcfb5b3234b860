package kube

// PodSecurity is a level of Kubernetes' Pod Security Standards.
type PodSecurity string

// The levels, from the strictest.
const (
	// PodSecurityRestricted needs non-root pods that drop all capabilities.
	PodSecurityRestricted PodSecurity = "restricted"
	// PodSecurityBaseline allows root, and refuses known ways out of a container.
	PodSecurityBaseline PodSecurity = "baseline"
	// PodSecurityPrivileged allows anything.
	PodSecurityPrivileged PodSecurity = "privileged"
	// PodSecurityNone puts no level on the namespace, so that the cluster's default holds.
	PodSecurityNone PodSecurity = "none"
)

const podSecurityEnforce = "pod-security.kubernetes.io/enforce"

func (level PodSecurity) labels() Labels {
	if level == PodSecurityNone {
		return nil
	}
	return Labels{podSecurityEnforce: string(level)}
}
