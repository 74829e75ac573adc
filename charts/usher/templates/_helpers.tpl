{{- define "usher.name" -}}
{{- if contains "usher" .Release.Name }}{{ .Release.Name }}{{ else }}{{ .Release.Name }}-usher{{ end }}
{{- end }}

{{- define "usher.selector" -}}
app.kubernetes.io/name: usher
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "usher.labels" -}}
{{ include "usher.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* The start of the metadata of an object in the release's namespace. */}}
{{- define "usher.metadata" -}}
name: {{ include "usher.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "usher.labels" . | nindent 2 }}
{{- end }}

{{/* Which half this release installs. Without remote.part it is both. */}}
{{- define "usher.runsPods" }}{{ if ne .Values.remote.part "api" }}true{{ end }}{{ end }}
{{- define "usher.registers" }}{{ if ne .Values.remote.part "host" }}true{{ end }}{{ end }}

{{- define "usher.url" -}}
{{ .Values.remote.url | trimSuffix "/" | default (printf "https://%s.%s.svc:%v" (include "usher.name" .) .Release.Namespace .Values.service.port) }}
{{- end }}

{{/* Whom the API server that usher judges for sees. */}}
{{- define "usher.subject" -}}
{{- if .Values.remote.part -}}
- {apiGroup: rbac.authorization.k8s.io, kind: User, name: {{ required "remote.part needs remote.user" .Values.remote.user | quote }}}
{{- else -}}
- {kind: ServiceAccount, name: {{ include "usher.name" . }}, namespace: {{ .Release.Namespace | quote }}}
{{- end }}
{{- end }}

{{/* The documents of the value `policies`, as JSON: {"documents": [...]}. */}}
{{- define "usher.policies" -}}
{{- $documents := list }}
{{- range $key, $policy := .Values.policies }}
  {{- if kindIs "string" $policy }}
    {{- range regexSplit "(?m)^---([ \t].*)?\r?$" $policy -1 }}
      {{- $document := fromYaml . }}
      {{- with $document.Error }}{{ fail (printf "policies.%s: %s" $key .) }}{{ end }}
      {{- if $document }}{{ $documents = append $documents $document }}{{ end }}
    {{- end }}
  {{- else }}
    {{- $documents = append $documents $policy }}
  {{- end }}
{{- end }}
{{- dict "documents" $documents | toJson }}
{{- end }}
