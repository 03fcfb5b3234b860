package kube

import (
	"slices"

	"github.com/aws/constructs-go/constructs/v10"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/paddock-cdk/paddock/generated/kubernetes/clusterrolebindingv1"
	"github.com/paddock-cdk/paddock/generated/kubernetes/rolebindingv1"
	"github.com/paddock-cdk/paddock/internal/tfblock"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

// RoleBindingProps configures a RoleBinding.
type RoleBindingProps struct {
	// Name is the binding's name. Left out, the construct's path below its namespace or stack.
	Name string
	// Role is what to grant. It is required.
	Role Grantable
	// Subjects are whom to grant it to. At least one is required.
	Subjects []Subject

	// Labels and Annotations are put on the binding.
	Labels      Labels
	Annotations map[string]string
	// Adopt takes over a live binding instead of creating one. Remove it after the first apply.
	Adopt bool
}

// ClusterRoleBindingProps configures a ClusterRoleBinding. It has the fields of [RoleBindingProps], and
// its Role must be a ClusterRole.
type ClusterRoleBindingProps RoleBindingProps

// RoleBinding grants a Role or a ClusterRole within one namespace.
type RoleBinding struct {
	constructs.Construct
	single
}

// NewRoleBinding declares a grant in the namespace around scope.
func NewRoleBinding(scope constructs.Construct, id string, props RoleBindingProps) *RoleBinding {
	b := &RoleBinding{}
	b.declareInNamespace(b, scope, id)
	b.nameAs("RoleBinding", props.Name)
	object := &rbacv1.RoleBinding{ObjectMeta: b.namespacedMetadata(props.Labels, props.Annotations)}
	bindGrant(&b.single, object, &object.RoleRef, &object.Subjects, props)
	return b
}

// Resource gives the RoleBinding's binding.
func (b *RoleBinding) Resource() rolebindingv1.RoleBindingV1 {
	return handOut[rolebindingv1.RoleBindingV1](b.resource)
}

// ClusterRoleBinding grants a ClusterRole in all namespaces.
type ClusterRoleBinding struct {
	constructs.Construct
	single
}

// NewClusterRoleBinding declares a grant. It is cluster-wide, so its scope need only be within a stack.
func NewClusterRoleBinding(scope constructs.Construct, id string, props ClusterRoleBindingProps) *ClusterRoleBinding {
	b := &ClusterRoleBinding{}
	b.declare(b, scope, id)
	b.nameAs("ClusterRoleBinding", props.Name)
	if role, ok := props.Role.(*Role); ok && role != nil {
		b.errorf("%s is a Role, which holds within one namespace; use a RoleBinding, or a ClusterRole", role.path)
	}
	object := &rbacv1.ClusterRoleBinding{ObjectMeta: b.metadata(props.Labels, props.Annotations)}
	bindGrant(&b.single, object, &object.RoleRef, &object.Subjects, RoleBindingProps(props))
	return b
}

// Resource gives the ClusterRoleBinding's binding.
func (b *ClusterRoleBinding) Resource() clusterrolebindingv1.ClusterRoleBindingV1 {
	return handOut[clusterrolebindingv1.ClusterRoleBindingV1](b.resource)
}

// bindGrant fills in role and subjects, which point into object, and writes it.
func bindGrant(b *single, object tfblock.Object, role *rbacv1.RoleRef, subjects *[]rbacv1.Subject, props RoleBindingProps) {
	var needs []*resource
	if refer(&b.object, "Role", props.Role, &needs) {
		*role = props.Role.roleRef()
	}
	*subjects = b.subjectsOf(props.Subjects)
	d := draft{object: object, adopt: props.Adopt}
	if slices.ContainsFunc(*subjects, func(s rbacv1.Subject) bool { return tftext.IsListToken(s.Name) }) {
		d.overrides = []string{"dynamic"}
	}
	d.adjust = func(block tfblock.Block) {
		static, dynamic := []tfblock.Block{}, []tfblock.Block{}
		for _, subject := range block.Children("subject") {
			if subject["namespace"] == nil {
				// The provider would put users and groups in the namespace default.
				subject["namespace"] = ""
			}
			if name, _ := subject["name"].(string); tftext.IsListToken(name) {
				subject["name"] = expression("${subject.value}")
				dynamic = append(dynamic, tfblock.Block{"subject": tfblock.Block{"for_each": []any{name}, "content": subject}})
			} else {
				static = append(static, subject)
			}
		}
		if block["subject"] = static; len(dynamic) > 0 {
			block["dynamic"] = dynamic
		}
	}
	b.resource = bind(&b.object, d)
	b.resource.needs = append(b.resource.needs, needs...)
}

func (o *object) subjectsOf(given []Subject) (all []rbacv1.Subject) {
	if len(given) == 0 {
		o.errorf("there are no subjects; give a ServiceAccount, kube.User or kube.Group")
	}
	for _, subject := range given {
		if isNil(subject) {
			o.errorf("a subject is nil; a workload has a ServiceAccount only if its Pod sets OwnAccount or ServiceAccount")
			continue
		}
		if account, ok := subject.(*ServiceAccount); ok {
			account.grants = append(account.grants, o)
			if account.cluster().Name != o.cluster().Name {
				o.errorf("the account %s is in cluster %q, and this is in %q", account.path, account.cluster().Name, o.cluster().Name)
			}
		}
		own := subject.subjects()
		if len(own) == 0 || slices.ContainsFunc(own, func(s rbacv1.Subject) bool { return s.Name == "" }) {
			o.errorf("a subject has no name")
		}
		all = append(all, own...)
	}
	return all
}
