terraform {
  required_providers {
    kubernetes = {
      source = "registry.terraform.io/hashicorp/kubernetes"
    }
  }
}

variable "namespace" {}

resource "kubernetes_network_policy_v1" "db" {
  metadata {
    name      = "db"
    namespace = var.namespace
  }
  spec {
    pod_selector {
      match_labels = { app = "db" }
    }
    policy_types = ["Ingress"]
    ingress {
      from {
        pod_selector {
          match_labels = { app = "web" }
        }
      }
      ports {
        port = "5432"
      }
    }
    ingress {
      from {
        namespace_selector {
          match_labels = { team = "ops" }
        }
      }
    }
  }
}
