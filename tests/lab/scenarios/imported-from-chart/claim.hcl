import {
  to = kubernetes_manifest.data
  id = "apiVersion=v1,kind=PersistentVolumeClaim,namespace=default,name=data"
}

resource "kubernetes_manifest" "data" {
  manifest = {
    apiVersion = "v1"
    kind       = "PersistentVolumeClaim"
    metadata   = { name = "data", namespace = "default" }
    spec = {
      accessModes      = ["ReadWriteOnce"]
      storageClassName = "a"
      resources        = { requests = { storage = "1Gi" } }
    }
  }
}
