resource "helm_release" "app" {
  name  = "app"
  chart = "./chart"
  values = [<<-YAML
    server:
      size: large
    mode: a
    server: # again
      zone: north
  YAML
  ]
}
