{{- /* caBundle is left out when usher publishes it, so that an upgrade keeps it. */}}
{{- if include "usher.registers" . }}
{{- $name := include "usher.name" . }}
{{- $declared := .Files.Get "files/families.yaml" | fromYaml }}
{{- range $route, $kind := dict "mutate" "MutatingWebhookConfiguration" "validate" "ValidatingWebhookConfiguration" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ $name }}
  labels:
    {{- include "usher.labels" $ | nindent 4 }}
  annotations:
    {{- toYaml $declared.annotations | nindent 4 }}
    {{- with $.Values.tls.certManagerCertificate }}
    cert-manager.io/inject-ca-from: {{ $.Release.Namespace }}/{{ . }}
    {{- end }}
webhooks:
  {{- $earlier := list }}
  {{- range $webhook := include "usher.webhooks" (dict "root" $ "route" $route) | fromJson }}
  - name: {{ $webhook.name }}
    admissionReviewVersions: [v1]
    clientConfig:
      {{- if $.Values.remote.part }}
      url: {{ include "usher.url" $ }}/{{ $route }}
      {{- else }}
      service: {name: {{ $name }}, namespace: {{ $.Release.Namespace | quote }}, port: {{ $.Values.service.port }}, path: /{{ $route }}}
      {{- end }}
      {{- with $.Values.tls.caBundle }}
      caBundle: {{ b64enc . }}
      {{- end }}
    rules: {{ toJson $webhook.rules }}
    sideEffects: None
    failurePolicy: {{ $webhook.failurePolicy }}
    timeoutSeconds: {{ $webhook.timeoutSeconds }}
    {{- $notSent := include "usher.notSentAlready" (dict "webhook" $webhook "earlier" $earlier "coveredBy" $declared.coveredBy) }}
    {{- if or $webhook.condition $notSent }}
    matchConditions:
      {{- with $webhook.condition }}
      - name: ours
        expression: {{ quote . }}
      {{- end }}
      {{- with $notSent }}
      - name: not-sent-already
        expression: {{ quote . }}
      {{- end }}
    {{- end }}
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: {{ concat (list "kube-system" $.Release.Namespace) $.Values.exemptNamespaces | uniq | toJson }}
    {{- if eq $route "mutate" }}
    reinvocationPolicy: IfNeeded
    {{- end }}
    {{- $earlier = append $earlier $webhook }}
  {{- end }}
{{- end }}
{{- end }}
