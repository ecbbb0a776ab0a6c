resource "helm_release" "app" {
  name    = "app"
  chart   = "./chart"
  timeout = 3
}
