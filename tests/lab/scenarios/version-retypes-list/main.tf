resource "kubernetes_manifest" "main" {
  manifest = {
    apiVersion = "example.com/v1beta1"
    kind       = "Pool"
    metadata   = { name = "main", namespace = "default" }
    spec       = { size = 1 }
  }
}
