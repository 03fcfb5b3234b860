project_id         = "example-fleet"
admin_cluster_name = "plant-admin"
on_prem_version    = "1.30.100-gke.96"
cluster_name       = "plant"
control_plane_vip  = "10.0.0.50"
ingress_vip        = "10.0.0.51"
lb_address_pools = [
  { name = "office", addresses = ["10.0.0.51-10.0.0.70"] },
  { name = "machines", addresses = ["10.0.8.0/29", "10.0.8.20/32"] },
]
admin_user_emails = ["ops@example.com"]
