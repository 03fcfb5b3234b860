package onprem

import (
	"cmp"
	"slices"

	"github.com/paddock-cdk/paddock/constructs/kube"
)

// Description is what a cluster was created with. Each field's comment starts with its variable's name.
type Description struct {
	// project_id: the Google Cloud project whose fleet the cluster is in. It is required.
	ProjectID string
	// admin_cluster_name: the admin cluster that manages it. It is required.
	AdminClusterName string
	// on_prem_version: its version, such as "1.30.100-gke.96". It is required.
	OnPremVersion string
	// region: the region that keeps its metadata. Left out, us-west1.
	Region string
	// cluster_name: its name. Left out, vmware-metallb-user-cluster.
	ClusterName string

	// control_plane_vip: the API server's IPv4 address, which no pool may hold. It is required.
	ControlPlaneVIP string
	// ingress_vip: the ingress controller's IPv4 address, which a pool must hold. It is required.
	IngressVIP string

	// control_plane_node_cpus: the CPUs of each control-plane node. Left out, 4.
	ControlPlaneNodeCPUs int
	// control_plane_node_memory: the memory of each, in MB. Left out, 8192.
	ControlPlaneNodeMemory int
	// control_plane_node_replicas: how many there are, 1 or 3. Left out, 3.
	ControlPlaneNodeReplicas int

	// admin_user_emails: the administrators. At least one is required.
	AdminUserEmails []string
	// lb_address_pools: MetalLB's pools. An address is a CIDR (/32 for one) or a hyphenated range. At least
	// one pool is required.
	LBAddressPools []kube.AddressPool
}

// The variables that have checks of their own.
const (
	controlPlaneVIP = "control_plane_vip"
	ingressVIP      = "ingress_vip"
	cpus            = "control_plane_node_cpus"
	memory          = "control_plane_node_memory"
	replicas        = "control_plane_node_replicas"
	adminEmails     = "admin_user_emails"
	addressPools    = "lb_address_pools"
)

// scalar is a variable that holds one string or number.
type scalar[T comparable] struct {
	name, field string
	value       *T
	// fallback is the default, or zero for a variable that is required.
	fallback T
	about    string
}

func (d *Description) texts() []scalar[string] {
	return []scalar[string]{
		{"project_id", "ProjectID", &d.ProjectID, "", "The Google Cloud project whose fleet the cluster is in."},
		{"admin_cluster_name", "AdminClusterName", &d.AdminClusterName, "", "The admin cluster that manages the cluster."},
		{"on_prem_version", "OnPremVersion", &d.OnPremVersion, "", "The cluster's version."},
		{"region", "Region", &d.Region, "us-west1", "The region that keeps the cluster's metadata."},
		{"cluster_name", "ClusterName", &d.ClusterName, "vmware-metallb-user-cluster", "The cluster's name."},
		{controlPlaneVIP, "ControlPlaneVIP", &d.ControlPlaneVIP, "", "The API server's IPv4 address, outside every pool."},
		{ingressVIP, "IngressVIP", &d.IngressVIP, "", "The ingress controller's IPv4 address, within a pool."},
	}
}

func (d *Description) numbers() []scalar[int] {
	return []scalar[int]{
		{cpus, "ControlPlaneNodeCPUs", &d.ControlPlaneNodeCPUs, 4, "The CPUs of each control-plane node."},
		{memory, "ControlPlaneNodeMemory", &d.ControlPlaneNodeMemory, 8192, "The memory of each control-plane node, in MB."},
		{replicas, "ControlPlaneNodeReplicas", &d.ControlPlaneNodeReplicas, 3, "The number of control-plane nodes, 1 or 3."},
	}
}

func (d *Description) setDefaults() {
	for _, v := range d.texts() {
		*v.value = cmp.Or(*v.value, v.fallback)
	}
	for _, v := range d.numbers() {
		*v.value = cmp.Or(*v.value, v.fallback)
	}
}

// clone gives a copy that shares no list with d.
func (d *Description) clone() Description {
	c := *d
	c.AdminUserEmails, c.LBAddressPools = slices.Clone(d.AdminUserEmails), slices.Clone(d.LBAddressPools)
	for i, pool := range c.LBAddressPools {
		c.LBAddressPools[i].Addresses = slices.Clone(pool.Addresses)
	}
	return c
}

// fieldNames pairs each part of a variable's path with its name in Go.
func fieldNames() []string {
	pairs := []string{adminEmails, "AdminUserEmails", addressPools, "LBAddressPools", ".name", ".Name", ".addresses", ".Addresses"}
	var d Description
	for _, v := range d.texts() {
		pairs = append(pairs, v.name, v.field)
	}
	for _, v := range d.numbers() {
		pairs = append(pairs, v.name, v.field)
	}
	return pairs
}
