package kube

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/paddock-cdk/paddock/internal/apicheck"
	"github.com/paddock-cdk/paddock/internal/tftext"
)

// Subject is whom a role is granted to: a *ServiceAccount, User, Group or UserList.
type Subject interface {
	subjects() []rbacv1.Subject
}

type subjectList []rbacv1.Subject

func (l subjectList) subjects() []rbacv1.Subject { return l }

// User is a person, by the name that the cluster's authenticator gives: mostly an e-mail address.
func User(name string) Subject { return subjectList{person(rbacv1.UserKind, name)} }

// Group is a group of users, by the name that the cluster's authenticator gives.
func Group(name string) Subject { return subjectList{person(rbacv1.GroupKind, name)} }

// UserList is a list of users that Terraform supplies, such as a variable's ListValue.
func UserList(names *[]*string) Subject {
	var users subjectList
	if names != nil && !slices.Contains(*names, nil) {
		for _, name := range *names {
			users = append(users, person(rbacv1.UserKind, *name))
		}
	}
	return users
}

func person(kind, name string) rbacv1.Subject {
	return rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: kind, Name: name}
}

func (a *ServiceAccount) subjects() []rbacv1.Subject {
	return []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Name: a.name, Namespace: a.namespace.name}}
}

// grantName names a binding that has no id.
func grantName(role string, subjects []Subject, home *Namespace) string {
	words := []string{role}
	for _, subject := range subjects {
		if isNil(subject) {
			continue
		}
		for _, s := range subject.subjects() {
			if s.Namespace != home.name {
				words = append(words, s.Namespace)
			}
			words = append(words, tftext.Redact(s.Name))
		}
	}
	return shorten(slug(words...), apicheck.NameLimit("RoleBinding"))
}
