# A project that knows nothing of Paddock.

terraform {
  required_providers {
    kubernetes = {
      source  = "registry.terraform.io/hashicorp/kubernetes"
      version = "2.37.1"
    }
  }
}

variable "namespace" {
  type = string
}

variable "database_port" {
  default = 5432
}

variable "password" {
  default   = "correct-horse-battery"
  sensitive = true
}

variable "offices" {
  type    = list(string)
  default = ["192.0.2.0/24", "198.51.100.0/24"]
}

provider "kubernetes" {}

resource "kubernetes_namespace" "main" {
  metadata {
    name = var.namespace
  }
}

module "app" {
  source    = "./modules/app"
  for_each  = { web = 8080, db = var.database_port }
  name      = each.key
  port      = each.value
  namespace = kubernetes_namespace.main.metadata[0].name
}

resource "kubernetes_secret" "db" {
  metadata {
    name      = "db"
    namespace = kubernetes_namespace.main.id
  }
  data = { password = var.password }
}

resource "kubernetes_network_policy" "deny" {
  metadata {
    name      = "deny"
    namespace = kubernetes_namespace.main.metadata[0].name
  }
  spec {
    pod_selector {}
    policy_types = ["Ingress"]
  }
}

resource "kubernetes_network_policy_v1" "office" {
  count = length(var.offices)
  metadata {
    name      = "office-${count.index}"
    namespace = kubernetes_namespace.main.id
  }
  spec {
    pod_selector {
      match_expressions {
        key      = "app"
        operator = "In"
        values   = ["web"]
      }
    }
    policy_types = ["Ingress"]
    ingress {
      from {
        ip_block {
          cidr = var.offices[count.index]
        }
      }
      ports {
        port = "main"
      }
    }
  }
}

resource "kubernetes_manifest" "web_to_db" {
  manifest = {
    apiVersion = "networking.k8s.io/v1"
    kind       = "NetworkPolicy"
    metadata = {
      name      = "web-to-db"
      namespace = kubernetes_namespace.main.metadata[0].name
    }
    spec = {
      podSelector = { matchLabels = { app = "db" } }
      ingress = [{
        from  = [{ podSelector = { matchLabels = { app = "web" } } }]
        ports = [{ port = var.database_port }]
      }]
    }
  }
}

# Its output is known only at apply.
resource "terraform_data" "team" {
  input = "blue"
}

resource "kubernetes_network_policy" "late" {
  metadata {
    name      = "late"
    namespace = kubernetes_namespace.main.metadata[0].name
  }
  spec {
    pod_selector {
      match_labels = { app = "db" }
    }
    policy_types = ["Ingress"]
    ingress {
      from {
        namespace_selector {}
        pod_selector {
          match_labels = { team = terraform_data.team.output }
        }
      }
      ports {
        protocol = "UDP"
      }
    }
  }
}

# The provider drops every expression when the first is empty, so this selects all pods.
resource "kubernetes_network_policy" "quirk" {
  metadata {
    name      = "quirk"
    namespace = kubernetes_namespace.main.metadata[0].name
  }
  spec {
    pod_selector {
      match_expressions {}
      match_expressions {
        key      = "app"
        operator = "Exists"
      }
    }
    policy_types = ["Egress"]
    egress {}
    egress {
      ports {}
    }
  }
}

data "kubernetes_namespace" "system" {
  metadata {
    name = "kube-system"
  }
}
