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
          volumes = [{ name = "data", hostPath = { path = "/data" } }]
          containers = [{
            name  = "agent"
            image = "agent:1"
            volumeMounts = [
              { name = "data", mountPath = "/a", readOnly = false },
              { name = "data", mountPath = "/b", readOnly = false },
              { name = "data", mountPath = "/c", readOnly = false },
              { name = "data", mountPath = "/d", readOnly = false },
              { name = "data", mountPath = "/e", readOnly = false },
              { name = "data", mountPath = "/f", readOnly = false },
              { name = "data", mountPath = "/g", readOnly = false },
              { name = "data", mountPath = "/h", readOnly = false },
              { name = "data", mountPath = "/i", readOnly = false },
              { name = "data", mountPath = "/j", readOnly = false },
              { name = "data", mountPath = "/k", readOnly = false },
              { name = "data", mountPath = "/l", readOnly = false },
            ]
          }]
        }
      }
    }
  }
}
