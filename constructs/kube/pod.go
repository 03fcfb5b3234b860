package kube

import (
	"time"

	corev1 "k8s.io/api/core/v1"
)

// Pod is what a workload runs: a main container, described here, and any others. Only Image is required.
// The defaults pass the restricted Pod Security level.
type Pod struct {
	// Image is the main container's image.
	Image string
	// ContainerName is the main container's name. Left out, the workload's.
	ContainerName string
	// Command replaces the image's entry point, and Args its arguments.
	Command, Args []string
	// Ports are the single ports that the container listens on. A rule with no ports opens these.
	Ports []Port
	// Env is the environment. A value may refer to another variable as $(NAME).
	Env map[string]string
	// EnvFrom adds variables from Secrets, ConfigMaps and the pod's own fields.
	EnvFrom []EnvSource
	// Resources are the container's requests and limits. Left out, the namespace's DefaultResources.
	Resources Resources
	// Readiness, Liveness and Startup are the container's probes. Left out, it has none.
	Readiness, Liveness, Startup Probe
	// Mounts put ConfigMaps, Secrets and claims into the container, each adding its own volume.
	Mounts []Mount
	// WritablePaths are folders that the container may write to; each starts empty with the pod. The rest
	// of its file system is read-only.
	WritablePaths []string
	// Security relaxes the main container's defaults.
	Security Security

	// UserID is the user, and the group, that all containers run as and that owns the volumes. Left out,
	// 65532. Give the one that the image expects, as in new(999); 0 is root, which restricted refuses.
	UserID *int
	// GroupID is the group, where it differs from UserID.
	GroupID *int

	// Containers run beside the main one.
	Containers []Container
	// InitContainers run to their end, in order, before the others start.
	InitContainers []Container

	// ServiceAccount is the account to run as. Left out, the namespace's default account.
	ServiceAccount *ServiceAccount
	// OwnAccount makes an account named after the workload, and runs as that.
	OwnAccount bool
	// MountToken gives the pod its account's token, to call the API server with. Left out, it has none.
	MountToken bool
	// ImagePullSecrets hold the credentials of private registries.
	ImagePullSecrets []*Secret

	// NodeSelector limits the pod to nodes with these labels. Left out, any node.
	NodeSelector Labels
	// Tolerations let the pod run on tainted nodes.
	Tolerations []corev1.Toleration
	// Spread asks the scheduler to spread the pods evenly, where it can. Left out, the cluster's default.
	Spread []Spread
	// GracePeriod is how long a stopping pod has before it is killed. Left out, 30 seconds.
	GracePeriod *time.Duration

	// Labels and Annotations are put on the pods, besides the workload's selector.
	Labels      Labels
	Annotations map[string]string
	// Customize may change the finished spec in any way. Its result is checked like the rest, and a field
	// that the provider lacks is an error.
	Customize func(*corev1.PodSpec)
}

// Container is a further container of a Pod. Its fields mean what the Pod's do, and Name and Image are
// required.
type Container struct {
	// Name is the container's name, and Image its image.
	Name, Image string
	// Command replaces the image's entry point, and Args its arguments.
	Command, Args []string
	// Ports are the single ports that it listens on.
	Ports []Port
	// Env is its environment, and EnvFrom adds to that.
	Env     map[string]string
	EnvFrom []EnvSource
	// Resources are its requests and limits.
	Resources Resources
	// Readiness, Liveness and Startup are its probes.
	Readiness, Liveness, Startup Probe
	// Mounts put volumes into it, and WritablePaths give it empty folders of its own.
	Mounts        []Mount
	WritablePaths []string
	// Security relaxes its defaults.
	Security Security
	// UserID is the user that it runs as. Left out, the Pod's.
	UserID *int
}

// Security relaxes a container's defaults. The namespace's PodSecurity must allow what is asked for.
type Security struct {
	// WritableRoot makes the whole file system writable. Left out, only WritablePaths and mounts are.
	WritableRoot bool
	// Capabilities are added, such as "NET_BIND_SERVICE". All others are dropped.
	Capabilities []string
	// AllowPrivilegeEscalation lets a process gain privileges, as setuid programs do.
	AllowPrivilegeEscalation bool
	// Privileged gives the container all of the node's powers.
	Privileged bool
	// UnconfinedSeccomp turns off the runtime's default filter on system calls.
	UnconfinedSeccomp bool
}

// Spread is a label of nodes, over whose values pods are spread.
type Spread string

// The usual ways to spread.
const (
	// SpreadNodes spreads pods over nodes.
	SpreadNodes Spread = corev1.LabelHostname
	// SpreadZones spreads pods over availability zones.
	SpreadZones Spread = corev1.LabelTopologyZone
)

func (p Pod) mainContainer(name string) Container {
	return Container{
		Name: name, Image: p.Image, Command: p.Command, Args: p.Args, Ports: p.Ports, Env: p.Env, EnvFrom: p.EnvFrom,
		Resources: p.Resources, Readiness: p.Readiness, Liveness: p.Liveness, Startup: p.Startup,
		Mounts: p.Mounts, WritablePaths: p.WritablePaths, Security: p.Security,
	}
}
