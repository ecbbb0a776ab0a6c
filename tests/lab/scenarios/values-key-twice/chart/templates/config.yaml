apiVersion: v1
kind: ConfigMap
metadata:
  name: app
data:
  size: {{ .Values.server.size | default "unset" | quote }}
