package apicheck

import (
	"strconv"

	rbacv1 "k8s.io/api/rbac/v1"
)

// Permissions checks the rules of a Role or a ClusterRole.
func (p *Problems) Permissions(rules []rbacv1.PolicyRule, clusterWide bool) {
	if len(rules) == 0 {
		p.Addf("the role has no rules; give at least one")
	}
	for i, rule := range rules {
		p.Within("rule "+strconv.Itoa(i), func() {
			if len(rule.Verbs) == 0 {
				p.Addf("it has no verbs")
			}
			switch urls := len(rule.NonResourceURLs) > 0; {
			case urls && !clusterWide:
				p.Addf("only a ClusterRole can hold non-resource URLs")
			case urls && len(rule.APIGroups)+len(rule.Resources)+len(rule.ResourceNames) > 0:
				p.Addf("it has both resources and non-resource URLs; make them two rules")
			case !urls && len(rule.Resources) == 0:
				p.Addf("it has no resources")
			}
			if rule.ResourceNames != nil && len(rule.ResourceNames) == 0 {
				p.Addf("the list of resource names is empty, which grants all; leave it nil if you mean that")
			}
		})
	}
}
