apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: {{ .Values.mode }}
  resources:
    requests:
      storage: 1Gi
