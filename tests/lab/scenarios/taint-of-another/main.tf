resource "kubernetes_node_taint" "gpu" {
  force = true
  metadata {
    name = "worker"
  }
  taint {
    key    = "gpu"
    value  = "a"
    effect = "NoSchedule"
  }
}
