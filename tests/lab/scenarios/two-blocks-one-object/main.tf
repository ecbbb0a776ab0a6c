resource "kubernetes_config_map_v1" "app" {
  metadata { name = "app" }
  data = { mode = "a" }
}

resource "kubernetes_config_map_v1" "copy" {
  metadata { name = "app" } # copied
  data = { mode = "b" }

  depends_on = [kubernetes_config_map_v1.app]
}
