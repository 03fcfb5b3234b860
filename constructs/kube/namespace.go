package kube

import (
	"cmp"
	"maps"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	corev1 "k8s.io/api/core/v1"

	"github.com/paddock-cdk/paddock/generated/kubernetes/namespacev1"
	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/record"
)

// NamespaceProps configures a Namespace.
type NamespaceProps struct {
	// Name is the namespace's name. Left out, the id.
	Name string
	// Labels are put on the namespace. With Existing or Unmanaged, they say which labels it has.
	Labels Labels
	// Annotations are put on the namespace.
	Annotations map[string]string

	// Isolation says which directions are closed. Left out, both; a namespace that is there already
	// (Existing, Unmanaged or Adopt) must say.
	Isolation Isolation
	// DNS says where pods may look up names when egress is closed. Left out, kube-dns in kube-system.
	DNS DNS
	// Layout says how rules are packed into this namespace's policies. Left out, LayoutPerRule.
	Layout Layout
	// PodSecurity is the Pod Security level that is enforced, and that pods are held to at synth. Left
	// out, restricted; with Adopt it is required.
	PodSecurity PodSecurity
	// Quota caps the namespace's use of resources, as in {"requests.cpu": "4", "pods": "50"}. Left out,
	// there is no cap.
	Quota map[string]string
	// DefaultResources is given to containers that state none. Left out, they get none.
	DefaultResources Resources

	// Existing means that someone else owns the namespace and its baseline. Only rules and workloads are
	// written, and Isolation and PodSecurity say what the owner enforces.
	Existing bool
	// Unmanaged means that the namespace is there already and is left as it is, as "default" is, but that
	// its baseline is written here: policies, quota and limits. Labels and PodSecurity say what it has.
	Unmanaged bool
	// Adopt takes over a live namespace instead of creating one. Remove it after the first apply.
	Adopt bool
	// Replaces names live policies to delete, once this stack's own exist. Remove it after the first apply.
	Replaces []string
	// AllowDestroy lets a plan destroy the namespace and its claims, and so all their data. Left out,
	// such a plan is refused. To rename or remove the namespace, first deploy it with this set.
	AllowDestroy bool

	// Provider is the Kubernetes provider to use. Left out, the stack's default.
	Provider cdktf.TerraformProvider
	// Cluster describes the cluster behind a provider that you configured yourself; its connection fields
	// are not used. Left out, that of the NamespaceStack, Provider or Namespace around it.
	Cluster Cluster
}

// Namespace is a Kubernetes namespace with its baseline policies. What is declared below it belongs to
// it. As a peer it stands for all its pods.
type Namespace struct {
	constructs.Construct
	object
	location     Cluster
	provider     cdktf.TerraformProvider
	isolation    Isolation
	layout       Layout
	podSecurity  PodSecurity
	existing     bool
	allowDestroy bool
	quota        corev1.ResourceList
	defaults     corev1.ResourceRequirements
	// stray marks the stand-in around a construct that is outside any namespace.
	stray bool

	resource *resource
	allowAll *resource
	// controllers holds the workloads that are created in it.
	controllers []*controller
	// ready holds what must exist before a pod starts; the last of it is the default-deny, if any.
	ready []*resource
	// nothing is what NetworkReady gives when the namespace writes no resource.
	nothing cdktf.ITerraformDependable
}

// NewNamespace declares a namespace in a stack that has a Kubernetes provider.
func NewNamespace(scope constructs.Construct, id string, props NamespaceProps) *Namespace {
	n := &Namespace{object: object{name: id}}
	n.declare(n, scope, id)
	n.below = id
	n.build(props)
	return n
}

func strayNamespace(around place) *Namespace {
	n := &Namespace{object: object{place: around, name: "default"}, stray: true, podSecurity: PodSecurityPrivileged}
	n.namespace = n
	return n
}

func (n *Namespace) build(props NamespaceProps) {
	n.nameAs("Namespace", props.Name)
	n.below = ""
	n.connect(props)
	n.namespace = n
	n.existing, n.allowDestroy, n.layout = props.Existing, props.AllowDestroy, props.Layout
	n.isolation, n.podSecurity = cmp.Or(props.Isolation, IsolationFull), cmp.Or(props.PodSecurity, PodSecurityRestricted)
	n.check(props.check)
	n.project.namespaces = append(n.project.namespaces, n)
	n.stack.namespaces = append(n.stack.namespaces, n)

	meta := n.metadata(props.Labels, props.Annotations)
	entry := record.Namespace{Name: n.name, Cluster: n.location.Name, Isolation: string(n.isolation), Existing: n.existing}
	switch {
	case n.existing:
		entry.Labels = meta.Labels
		n.refuseWithExisting(map[string]bool{
			"Annotations": len(props.Annotations) > 0, "DNS": props.DNS.set, "Quota": len(props.Quota) > 0,
			"DefaultResources": props.DefaultResources != Resources{}, "Adopt": props.Adopt, "Unmanaged": props.Unmanaged,
		})
	case props.Unmanaged:
		entry.Labels = meta.Labels
		if len(props.Annotations) > 0 || props.Adopt {
			n.errorf("Annotations and Adopt have no effect with Unmanaged, which leaves the namespace as it is; leave them out")
		}
		n.claim("Namespace", "", n.name)
	default:
		meta.Labels = merged(meta.Labels, n.podSecurity.labels())
		n.resource = bind(&n.object, draft{object: &corev1.Namespace{ObjectMeta: meta}, adopt: props.Adopt})
		n.stack.protect(n.resource, props.AllowDestroy)
		n.ready = []*resource{n.resource}
	}
	if !n.existing {
		n.limit(props.Quota, props.DefaultResources)
		n.isolate(props.DNS)
	}
	n.stack.record.Namespaces = append(n.stack.record.Namespaces, entry)
	for _, old := range props.Replaces {
		n.replace(old)
	}
}

// connect settles the provider and the cluster, while n.namespace is still the namespace around n.
func (n *Namespace) connect(props NamespaceProps) {
	switch {
	case !isNil(props.Provider):
		n.provider, n.location = props.Provider, *n.stack.clusterOf(props.Provider)
		// Resources name their provider by alias alone, so this stack's namesake would serve instead.
		if home := *n.provider.CdktfStack().Node().Path(); home != n.stack.path {
			n.errorf("its Provider is in the stack %s; give one of the stack %s", home, n.stack.path)
		} else if kind := *n.provider.TerraformResourceType(); kind != "kubernetes" {
			n.errorf("its Provider is for %s; give a Kubernetes provider", kind)
		}
	case n.namespace != nil:
		n.provider, n.location = n.namespace.provider, n.namespace.location
	default:
		n.location = *n.stack.clusterOf(nil)
	}
	if props.Cluster.isZero() {
		return
	}
	if n.location.Name != "" && props.Cluster.Name != n.location.Name {
		n.errorf("its Cluster is named %q, but its provider goes to %q; leave Cluster out, or set Provider", props.Cluster.Name, n.location.Name)
	}
	n.check(props.Cluster.check)
	n.location = props.Cluster
	n.stack.recordCluster(&n.location, providerKey(n.provider))
}

func (props NamespaceProps) check(p *apicheck.Problems) {
	apicheck.OneOf(p, "Isolation", props.Isolation, IsolationFull, IsolationIngress, IsolationEgress, IsolationPermissive, IsolationNone)
	apicheck.OneOf(p, "Layout", props.Layout, LayoutPerRule, LayoutPerWorkload)
	apicheck.OneOf(p, "PodSecurity", props.PodSecurity, PodSecurityRestricted, PodSecurityBaseline, PodSecurityPrivileged, PodSecurityNone)
	literal(p, "Isolation, Layout or PodSecurity", string(props.Isolation)+string(props.Layout)+string(props.PodSecurity))
	switch {
	case props.Isolation == "" && props.Existing:
		p.Addf("an existing namespace needs Isolation; say which directions its owner has closed, since a policy in an open direction would close pods")
	case props.Isolation == "" && props.Unmanaged:
		p.Addf("an unmanaged namespace needs Isolation; IsolationPermissive closes nothing yet, and IsolationFull closes all that has no rule")
	case props.Isolation == "" && props.Adopt:
		p.Addf("an adopted namespace needs Isolation; IsolationPermissive closes nothing yet, and IsolationFull closes all that has no rule")
	}
	if props.PodSecurity == "" && props.Adopt && !props.Existing && !props.Unmanaged {
		p.Addf("an adopted namespace needs PodSecurity; give the level that it has, or PodSecurityNone, since a stricter one could keep its pods from restarting")
	}
	for _, key := range []string{corev1.LabelMetadataName, podSecurityEnforce} {
		if _, ok := props.Labels[key]; ok && !props.Existing && !props.Unmanaged {
			p.Addf("the label %s is set for you; use Name or PodSecurity", key)
		}
	}
}

// Resource gives the namespace's binding, or nil with Existing or Unmanaged.
func (n *Namespace) Resource() namespacev1.NamespaceV1 {
	return handOut[namespacev1.NamespaceV1](n.resource)
}

// Cluster gives the cluster that the namespace is in.
func (n *Namespace) Cluster() Cluster { return n.location }

// NetworkReady is for the DependsOn of a Helm release, or of any resource that starts pods: once it
// exists, so does the namespace, with its limits, its DNS policy and its default-deny. It leaves out
// the rules, which wait for nothing and so are never held up by a rollout.
func (n *Namespace) NetworkReady() cdktf.ITerraformDependable {
	if len(n.ready) > 0 {
		return n.ready[len(n.ready)-1].binding()
	}
	if n.nothing == nil {
		n.nothing = terraformData(n.self, "NetworkReady", "paddock_ready_"+n.name)
	}
	return n.nothing
}

func (n *Namespace) endpoints(*apicheck.Problems) []endpoint {
	return []endpoint{{kind: podsInNamespace, namespace: n.name, home: n, declaredBy: &n.object, label: n.name}}
}

// merged gives the entries of all maps, the later winning, or nil when there are none.
func merged(all ...map[string]string) (result map[string]string) {
	for _, entries := range all {
		if result == nil && len(entries) > 0 {
			result = map[string]string{}
		}
		maps.Copy(result, entries)
	}
	return result
}
