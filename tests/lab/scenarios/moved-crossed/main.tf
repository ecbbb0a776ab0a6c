resource "kubernetes_config_map_v1" "first" {
  metadata {
    name = "shop"
  }
  data = { mode = "a" }
}

resource "kubernetes_config_map_v1" "second" {
  metadata {
    name = "store"
  }
  data = { mode = "b" }
}
