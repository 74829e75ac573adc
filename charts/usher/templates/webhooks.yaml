{{- /* caBundle is left out when usher publishes it, so that an upgrade keeps it. */}}
{{- if include "usher.registers" . }}
{{- $name := include "usher.name" . }}
{{- $families := deepCopy .Values.families }}
{{- $declared := .Files.Get "files/families.yaml" | fromYaml }}
{{- $entries := $declared.webhooks }}
{{- $userRules := dict }}
{{- range (include "usher.policies" . | fromJson).documents }}
  {{- range dig "spec" "matchConstraints" "resourceRules" list . }}
    {{- $sort := ternary "wildcard" "custom" (contains "\"*" (toJson .resources)) }}
    {{- $_ := set $userRules $sort (append (get $userRules $sort | default list) (merge (omit . "resourceNames") (dict "scope" "*"))) }}
  {{- end }}
{{- end }}
{{- $_ := set $families "policy" (dict "enabled" true "failurePolicy" .Values.policiesFailurePolicy) }}
{{- range $sort, $rules := $userRules }}
  {{- $conditions := dict "policy" (ternary $declared.notVital "" (eq $sort "wildcard")) }}
  {{- $entries = append $entries (dict "name" (printf "policy.%s.kube-usher" $sort) "route" "validate" "rules" $rules "families" $conditions) }}
{{- end }}
{{- range $route, $kind := dict "mutate" "MutatingWebhookConfiguration" "validate" "ValidatingWebhookConfiguration" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ $name }}
  labels:
    {{- include "usher.labels" $ | nindent 4 }}
  {{- with $.Values.tls.certManagerCertificate }}
  annotations:
    cert-manager.io/inject-ca-from: {{ $.Release.Namespace }}/{{ . }}
  {{- end }}
webhooks:
  {{- range $entry := $entries }}
  {{- $policies := list }}
  {{- $conditions := list }}
  {{- range $family, $condition := $entry.families }}
    {{- if (get $families $family).enabled }}
      {{- $policies = append $policies (get $families $family).failurePolicy }}
      {{- with $condition }}{{ $conditions = append $conditions (printf "(%s)" .) }}{{ end }}
    {{- end }}
  {{- end }}
  {{- if and $policies (eq $entry.route $route) }}
  - name: {{ $entry.name }}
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
    rules: {{ toJson $entry.rules }}
    sideEffects: None
    {{- if $conditions }}
    failurePolicy: Ignore
    timeoutSeconds: 2
    matchConditions:
      - name: ours
        expression: {{ join " || " $conditions | quote }}
    {{- else }}
    failurePolicy: {{ ternary "Fail" "Ignore" (has "Fail" $policies) }}
    timeoutSeconds: 5
    {{- end }}
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: {{ concat (list "kube-system" $.Release.Namespace) $.Values.exemptNamespaces | uniq | toJson }}
    {{- if eq $route "mutate" }}
    reinvocationPolicy: IfNeeded
    {{- end }}
  {{- end }}
  {{- end }}
{{- end }}
{{- end }}
