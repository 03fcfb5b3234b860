# The file that the cluster was created with. Paddock reads the variables that it knows, and leaves the others.
project_id         = "example-fleet"
region             = "europe-west4"
admin_cluster_name = "plant-admin"
on_prem_version    = "1.30.100-gke.96"
cluster_name       = "plant"

control_plane_node_cpus     = 4
control_plane_node_memory   = 16384
control_plane_node_replicas = 3

control_plane_vip = "10.0.0.50"
ingress_vip       = "10.0.0.51"
lb_address_pools = [
  { name = "office", addresses = ["10.0.0.51-10.0.0.70"] },
  { name = "machines", addresses = ["10.0.8.0/29", "10.0.8.20/32"] },
]

admin_user_emails = ["platform@example.com", "on-call@example.com"]

node_pool_replicas = 5
