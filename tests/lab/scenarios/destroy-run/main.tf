resource "kubernetes_config_map_v1" "app" {
  metadata {
    name = "app"
  }
  data = { mode = "a" }
}
