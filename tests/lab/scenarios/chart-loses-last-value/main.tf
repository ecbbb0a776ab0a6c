resource "helm_release" "app" {
  name  = "app"
  chart = "./chart"
  set   = [{ name = "installCRDs", value = "true" }]
}
