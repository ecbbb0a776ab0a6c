{{- if eq .Values.mode "a" }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: a
  resources:
    requests:
      storage: 1Gi
{{- end }}
