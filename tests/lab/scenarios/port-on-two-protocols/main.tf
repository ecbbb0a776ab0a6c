resource "kubectl_manifest" "dns" {
  yaml_body = <<-YAML
    apiVersion: v1
    kind: Service
    metadata: { name: dns, namespace: default }
    spec:
      ports:
        - { name: web, port: 80, protocol: TCP }
        - { name: tcp, port: 53, protocol: TCP }
        - { name: udp, port: 53, protocol: UDP }
  YAML
}
