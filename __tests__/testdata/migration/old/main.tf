# A project from before Paddock: unversioned types, several rules to a policy, a module, for_each.
terraform {
  required_providers {
    kubernetes = {
      source  = "registry.terraform.io/hashicorp/kubernetes"
      version = "2.37.1"
    }
  }
}

variable "namespace" {
  default = "ledger"
}

# Namespaces that exist already, and that this project only closes.
variable "also_close" {
  type    = set(string)
  default = []
}

resource "kubernetes_namespace" "main" {
  metadata {
    name        = var.namespace
    labels      = { team = "money" }
    annotations = { "example.com/contact" = "on call" }
  }
}

resource "kubernetes_network_policy" "web" {
  metadata {
    name      = "web"
    namespace = kubernetes_namespace.main.id
    labels    = { tier = "front" }
  }
  spec {
    pod_selector {
      match_labels = { app = "web" }
    }
    policy_types = ["Ingress", "Egress"]
    ingress {
      from {
        ip_block {
          cidr   = "192.0.2.0/24"
          except = ["192.0.2.128/25"]
        }
      }
      ports {
        port = "http"
      }
    }
    egress {
      to {
        pod_selector {
          match_labels = { app = "db" }
        }
      }
      ports {
        port = "5432"
      }
    }
    egress {
      ports {
        port     = "53"
        protocol = "UDP"
      }
    }
  }
}

resource "kubernetes_network_policy" "deny" {
  for_each = var.also_close
  metadata {
    name      = "default-deny"
    namespace = each.key
  }
  spec {
    pod_selector {}
    policy_types = ["Ingress"]
  }
}

resource "kubernetes_config_map" "settings" {
  metadata {
    name      = "settings"
    namespace = kubernetes_namespace.main.id
  }
}

module "db" {
  source    = "./db"
  namespace = kubernetes_namespace.main.id
}
