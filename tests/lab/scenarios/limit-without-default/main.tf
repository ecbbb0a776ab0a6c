resource "kubernetes_limit_range_v1" "shop" {
  metadata {
    name = "shop"
  }
  spec {
    limit {
      type = "Container"
      max  = { cpu = "2" }
    }
  }
}
