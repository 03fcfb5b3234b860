terraform {
  required_providers {
    kubernetes = {
      source = "registry.terraform.io/hashicorp/kubernetes"
    }
  }
}

variable "name" {}
variable "namespace" {}
variable "port" {}

resource "kubernetes_service_account" "this" {
  metadata {
    name      = var.name
    namespace = var.namespace
  }
}

resource "kubernetes_deployment" "this" {
  wait_for_rollout = false
  metadata {
    name      = var.name
    namespace = var.namespace
  }
  spec {
    selector {
      match_labels = { app = var.name }
    }
    template {
      metadata {
        labels = { app = var.name }
      }
      spec {
        service_account_name = var.name == "web" ? kubernetes_service_account.this.metadata[0].name : null
        container {
          name  = "main"
          image = "example.com/${var.name}:1"
          port {
            name           = "main"
            container_port = var.port
          }
        }
      }
    }
  }
}

resource "kubernetes_service" "this" {
  metadata {
    name      = var.name
    namespace = var.namespace
  }
  spec {
    selector = { app = var.name }
    port {
      port = var.port
    }
  }
}
