resource "helm_release" "app" {
  name   = "app"
  chart  = "./chart"
  wait   = false
  values = [yamlencode({ mode = "a" })]
}
