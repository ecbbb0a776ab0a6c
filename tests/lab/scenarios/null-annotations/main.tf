resource "kubernetes_manifest" "flags" {
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata = {
      name        = "flags"
      namespace   = "default"
      annotations = null
    }
    data = { mode = "a" }
  }
}
