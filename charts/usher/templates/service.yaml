{{- if include "usher.runsPods" . }}
apiVersion: v1
kind: Service
metadata:
  {{- include "usher.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "usher.selector" . | nindent 4 }}
  ports:
    - {name: webhook, port: {{ .Values.service.port }}, targetPort: webhook}
    - {name: metrics, port: 8080, targetPort: metrics}
{{- if .Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "usher.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "usher.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: webhook}]
      {{- with .Values.networkPolicy.webhookFrom }}
      from: {{ toJson . }}
      {{- end }}
    - ports: [{port: metrics}]
      {{- with .Values.networkPolicy.metricsFrom }}
      from: {{ toJson . }}
      {{- end }}
{{- end }}
{{- end }}
