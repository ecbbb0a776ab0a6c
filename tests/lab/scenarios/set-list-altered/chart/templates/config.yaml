apiVersion: v1
kind: ConfigMap
metadata:
  name: app
data:
  counts: "{{ len .Values.none }}-{{ len .Values.one }}"
