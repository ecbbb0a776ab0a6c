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
          containers = [{
            name  = "agent"
            image = "agent:1"

            livenessProbe = { httpGet = { path = "/", port = 80 } }
          }]
        }
      }
    }
  }
}
