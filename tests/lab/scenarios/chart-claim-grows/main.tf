resource "helm_release" "app" {
  name  = "app"
  chart = "./chart"
  wait  = false
  set   = [{ name = "persistence.size", value = "1Gi" }]
}
