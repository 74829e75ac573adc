{{- if include "usher.runsPods" . }}
{{- $families := deepCopy (.Values.config.families | default dict) }}
{{- range $name, $family := .Values.families }}
{{- if not $family.enabled }}{{ $_ := set $families $name (dict "enabled" false) }}{{ end }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "usher.metadata" . | nindent 2 }}
data:
  config.yaml: |
    {{- set (deepCopy .Values.config) "families" $families | toYaml | nindent 4 }}
  policies.yaml: |
    {{- range (include "usher.policies" . | fromJson).documents }}
    ---
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}
