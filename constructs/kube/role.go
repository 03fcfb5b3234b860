package kube

import (
	"slices"

	"github.com/aws/constructs-go/constructs/v10"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/paddock-cdk/paddock/generated/kubernetes/clusterrolev1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/rolev1"
	"github.com/paddock-cdk/paddock/internal/apicheck"
)

// RoleProps configures a Role.
type RoleProps struct {
	// Name is the role's name. Left out, the construct's path below its namespace or stack.
	Name string
	// Rules are what the role permits; at least one is required. A rule with no APIGroups is for the core
	// group, which holds pods, ConfigMaps and Secrets.
	Rules []rbacv1.PolicyRule
	// Existing refers to a role that exists already, such as the ClusterRole "view".
	Existing bool

	// Labels and Annotations are put on the role.
	Labels      Labels
	Annotations map[string]string
	// Adopt takes over a live role instead of creating one. Remove it after the first apply.
	Adopt bool
}

// ClusterRoleProps configures a ClusterRole. It has the fields of [RoleProps].
type ClusterRoleProps RoleProps

// Grantable is a Role or a ClusterRole.
type Grantable interface {
	referable
	roleRef() rbacv1.RoleRef
}

// Role is a set of permissions within one namespace.
type Role struct {
	constructs.Construct
	single
}

// NewRole declares a Role in the namespace around scope.
func NewRole(scope constructs.Construct, id string, props RoleProps) *Role {
	r := &Role{}
	r.declareInNamespace(r, scope, id)
	if rules, create := r.permissions("Role", props); create {
		object := &rbacv1.Role{ObjectMeta: r.namespacedMetadata(props.Labels, props.Annotations), Rules: rules}
		r.resource = bind(&r.object, draft{object: object, adopt: props.Adopt})
	}
	return r
}

// Grant declares a RoleBinding of the role to subjects, named "<role>-<subjects>".
func (r *Role) Grant(subjects ...Subject) *RoleBinding {
	name := grantName(r.name, subjects, r.namespace)
	return NewRoleBinding(r.self, name, RoleBindingProps{Name: name, Role: r, Subjects: subjects})
}

// Resource gives the Role's binding, or nil with Existing.
func (r *Role) Resource() rolev1.RoleV1 { return handOut[rolev1.RoleV1](r.resource) }

func (r *Role) roleRef() rbacv1.RoleRef {
	return rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: r.name}
}

// ClusterRole is a set of permissions that a RoleBinding grants within one namespace, and a
// ClusterRoleBinding in all.
type ClusterRole struct {
	constructs.Construct
	single
}

// NewClusterRole declares a ClusterRole. It is cluster-wide, so its scope need only be within a stack.
func NewClusterRole(scope constructs.Construct, id string, props ClusterRoleProps) *ClusterRole {
	r := &ClusterRole{}
	r.declare(r, scope, id)
	if rules, create := r.permissions("ClusterRole", RoleProps(props)); create {
		object := &rbacv1.ClusterRole{ObjectMeta: r.metadata(props.Labels, props.Annotations), Rules: rules}
		r.resource = bind(&r.object, draft{object: object, adopt: props.Adopt})
	}
	return r
}

// Resource gives the ClusterRole's binding, or nil with Existing.
func (r *ClusterRole) Resource() clusterrolev1.ClusterRoleV1 {
	return handOut[clusterrolev1.ClusterRoleV1](r.resource)
}

func (r *ClusterRole) roleRef() rbacv1.RoleRef {
	return rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: r.name}
}

// permissions names a role and checks its rules. It reports whether there is a role to create.
func (o *object) permissions(kind string, props RoleProps) ([]rbacv1.PolicyRule, bool) {
	o.nameAs(kind, props.Name)
	if props.Existing {
		o.onlyReferTo(props)
		return nil, false
	}
	o.check(func(p *apicheck.Problems) { p.Permissions(props.Rules, kind == "ClusterRole") })
	rules := slices.Clone(props.Rules)
	for i, rule := range rules {
		if len(rule.APIGroups)+len(rule.NonResourceURLs) == 0 {
			rules[i].APIGroups = []string{""}
		}
	}
	return rules, true
}
