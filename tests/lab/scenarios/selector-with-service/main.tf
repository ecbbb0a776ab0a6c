resource "kubernetes_deployment_v1" "web" {
  wait_for_rollout = false
  metadata { name = "web" }
  spec {
    selector { match_labels = { app = "web", track = "one" } }
    template {
      metadata { labels = { app = "web", track = "one" } }
      spec {
        container {
          name  = "web"
          image = "web:1.0"
        }
      }
    }
  }
}

resource "kubernetes_service_v1" "web" {
  metadata { name = "web" }
  spec {
    selector = { app = "web", track = "one" }
    port { port = 80 }
  }
}
