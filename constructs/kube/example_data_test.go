package kube_test

import (
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

func ExampleNewConfigMap() {
	app := newApp()
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})

	settings := kube.NewConfigMap(shop, "settings", kube.ConfigMapProps{Data: map[string]string{"app.ini": "home = ${HOME}\n"}})
	kube.NewDeployment(shop, "web", kube.DeploymentProps{Pod: kube.Pod{
		Image: "example.com/web:1", Mounts: []kube.Mount{kube.MountConfigMap("/etc/web", settings)},
	}})

	printRules(app)
	// Output:
	// ConfigMap shop/settings
	// Deployment shop/web
}

func ExampleNewSecret() {
	app := newApp()
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})

	password := cdktf.NewTerraformVariable(shop, jsii.String("password"), &cdktf.TerraformVariableConfig{Sensitive: jsii.Bool(true)})
	login := kube.NewSecret(shop, "login", kube.SecretProps{Data: map[string]string{"password": *password.StringValue()}})
	kube.NewDeployment(shop, "web", kube.DeploymentProps{Pod: kube.Pod{
		Image: "example.com/web:1", EnvFrom: []kube.EnvSource{kube.EnvFromSecret("DB_PASSWORD", login, "password")},
	}})

	printRules(app)
	// Output:
	// Deployment shop/web
	// Secret shop/login
}

func ExampleNewPersistentVolumeClaim() {
	app := newApp()
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})

	uploads := kube.NewPersistentVolumeClaim(shop, "uploads", kube.PersistentVolumeClaimProps{Name: "uploads", Size: "20Gi"})
	kube.NewDeployment(shop, "web", kube.DeploymentProps{Recreate: true, Pod: kube.Pod{
		Image: "example.com/web:1", Mounts: []kube.Mount{kube.MountClaim("/uploads", uploads)},
	}})

	printRules(app)
	// Output:
	// Deployment shop/web
	// PersistentVolumeClaim shop/uploads
}

func ExampleNewServiceAccount() {
	app := newApp()
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})

	account := kube.NewServiceAccount(shop, "exporter", kube.ServiceAccountProps{
		Annotations: map[string]string{"eks.amazonaws.com/role-arn": "arn:aws:iam::123456789012:role/exporter"},
	})
	kube.NewJob(shop, "export", kube.JobProps{Pod: kube.Pod{Image: "example.com/export:1", ServiceAccount: account}})

	printRules(app)
	// Output:
	// Job shop/export
	// ServiceAccount shop/exporter
}

func ExampleNewRole() {
	app := newApp()
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})

	kube.NewRole(shop, "logs", kube.RoleProps{
		Rules: []rbacv1.PolicyRule{{Resources: []string{"pods", "pods/log"}, Verbs: []string{"get", "list"}}},
	}).Grant(kube.Group("support"))

	printRules(app)
	// Output:
	// RoleBinding shop/logs-support
	// Role shop/logs
}

func ExampleNewRoleBinding() {
	app := newApp()
	shop := kube.NewNamespaceStack(app, "shop", kube.NamespaceStackProps{})

	edit := kube.NewClusterRole(shop, "edit", kube.ClusterRoleProps{Existing: true})
	kube.NewRoleBinding(shop, "developers", kube.RoleBindingProps{Role: edit, Subjects: []kube.Subject{kube.Group("shop-team")}})

	printRules(app)
	// Output: RoleBinding shop/developers
}

func ExampleNewClusterRole() {
	app := newApp()
	ops := kube.NewNamespaceStack(app, "ops", kube.NamespaceStackProps{})

	kube.NewClusterRole(ops, "read-nodes", kube.ClusterRoleProps{
		Rules: []rbacv1.PolicyRule{{Resources: []string{"nodes"}, Verbs: []string{"get", "list"}}},
	})

	printRules(app)
	// Output: ClusterRole read-nodes
}

func ExampleNewClusterRoleBinding() {
	app := newApp()
	ops := kube.NewNamespaceStack(app, "ops", kube.NamespaceStackProps{})

	view := kube.NewClusterRole(ops, "view", kube.ClusterRoleProps{Existing: true})
	kube.NewClusterRoleBinding(ops, "auditors", kube.ClusterRoleBindingProps{Role: view, Subjects: []kube.Subject{kube.Group("audit")}})

	printRules(app)
	// Output: ClusterRoleBinding auditors
}
