resource "kubernetes_pod_disruption_budget" "web" {
  metadata { name = "web" }
  spec {
    max_unavailable = "1"
    selector {
      match_labels = { app = "web" }
    }
  }
}
