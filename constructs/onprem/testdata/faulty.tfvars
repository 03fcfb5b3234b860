project_id                  = "example-fleet"
admin_cluster_name          = "plant-admin"
on_prem_version             = "1.30.100-gke.96"
control_plane_node_replicas = 2
control_plane_vip           = "10.0.0.50"
ingress_vip                 = "300.1.1.1"
lb_address_pools = [
  { name = "office", addresses = ["10.0.0.51-10.0.0.70"] },
  { name = "machines", addresses = ["10.0.8.9-10.0.8.1"] },
]
admin_user_emails = ["ops@example.com"]
