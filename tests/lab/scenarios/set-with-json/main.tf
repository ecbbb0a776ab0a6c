locals {
  json = jsonencode({ shop = { open = true } })
}

resource "helm_release" "app" {
  name  = "app"
  chart = "./chart"
  set   = [{ name = "rules", value = local.json }]
}
