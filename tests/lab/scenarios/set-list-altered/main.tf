resource "helm_release" "app" {
  name     = "app"
  chart    = "./chart"
  wait     = false
  set_list = [{ name = "none", value = [] }, { name = "one", value = ["a,b"] }]
}
