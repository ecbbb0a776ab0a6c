resource "helm_release" "app" {
  name  = "app"
  chart = "./chart"
  wait  = false
  set   = [{ name = "persistence.enabled", value = "true" }, { name = "mode", value = "a" }]
}
