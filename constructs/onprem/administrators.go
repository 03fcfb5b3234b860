package onprem

import (
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

// Administrators is the description's administrators, as a subject for any role binding.
func (c *Cluster) Administrators() kube.Subject {
	return kube.UserList(jsii.Strings(c.description.AdminUserEmails...))
}

// BindAdministrators declares, in a stack of this cluster, the ClusterRoleBinding "onprem-administrators",
// which grants them cluster-admin.
func (c *Cluster) BindAdministrators(scope constructs.Construct) *kube.ClusterRoleBinding {
	if there := c.host.ClusterOf(scope); there != c.location.Name {
		c.host.CallErrorf("its administrators would be bound in cluster %q, and it is %q; pass a stack or a namespace that was given its Cluster()",
			there, c.location.Name)
	}
	return kube.NewClusterRoleBinding(scope, "onprem-administrators", kube.ClusterRoleBindingProps{
		Name:     "onprem-administrators",
		Role:     kube.NewClusterRole(scope, "onprem-administrators-role", kube.ClusterRoleProps{Name: "cluster-admin", Existing: true}),
		Subjects: []kube.Subject{c.Administrators()},
	})
}
