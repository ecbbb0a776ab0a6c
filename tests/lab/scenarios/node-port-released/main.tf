resource "kubernetes_manifest" "web" {
  manifest = {
    apiVersion = "v1"
    kind       = "Service"
    metadata   = { name = "web", namespace = "default" }
    spec       = { type = "NodePort", ports = [{ name = "web", port = 80 }] }
  }
}
