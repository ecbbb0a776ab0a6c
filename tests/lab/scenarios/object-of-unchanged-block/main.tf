resource "kubernetes_namespace_v1" "first" {
  metadata { name = "shop" }
}
