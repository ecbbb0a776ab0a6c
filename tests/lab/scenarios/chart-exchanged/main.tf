resource "helm_release" "app" {
  name  = "app"
  chart = "./shop"
  wait  = false
}
