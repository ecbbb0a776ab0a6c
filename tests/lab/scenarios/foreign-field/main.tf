resource "kubernetes_manifest" "orders" {
  manifest = {
    apiVersion = "example.com/v1"
    kind       = "Queue"
    metadata   = { name = "orders", namespace = "default" }
    spec = {
      partitions = 3
      tier       = "silver"
    }
  }
}
