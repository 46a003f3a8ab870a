apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Values.name }}
  namespace: {{ .Release.Namespace }}
data:
  greeting: {{ required "a greeting is needed" .Values.greeting | quote }}
  shared: one
