resource "kubernetes_manifest" "agent" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "agent", namespace = "default" }
    spec = {
      selector = { matchLabels = { app = "agent" } }
      template = {
        metadata = { labels = { app = "agent" } }
        spec = {
          volumes = [{ name = "files", configMap = { name = "files" } }]
          containers = [{
            name  = "agent"
            image = "agent:1"
          }]
        }
      }
    }
  }
}
