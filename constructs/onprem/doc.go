// Package onprem takes the description of an on-premises cluster, with Anthos on VMware and MetalLB as the
// model, so that nobody copies its addresses into policies and Services by hand.
//
// [NewCluster] reads a [Description] from Go, from the team's Terraform variables file, or from Terraform
// variables at deploy time. The [Cluster] then gives a kube.Cluster for stacks, peers for rules, pools for
// LoadBalancer Services and subjects for role bindings. It does not create the cluster.
package onprem
