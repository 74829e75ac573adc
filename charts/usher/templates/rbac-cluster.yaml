{{- /* What usher may do on the API server that it judges for. */}}
{{- if include "usher.registers" . }}
{{- $name := include "usher.name" . }}
{{- $verbs := dict }}
{{- range $needs := include "usher.families" . | fromJson }}
  {{- range $needs.watched }}
    {{- if include "usher.isWanted" (dict "config" $.Values.config "when" .when) }}
      {{- $_ := set $verbs .resource (list "list" "watch") }}
    {{- end }}
  {{- end }}
  {{- range $needs.audited }}
    {{- if and $.Values.audit.intervalSeconds (not (hasKey $verbs .)) (not (has . $.Values.audit.skip)) }}
      {{- $_ := set $verbs . (list "list") }}
    {{- end }}
  {{- end }}
{{- end }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels:
    {{- include "usher.labels" . | nindent 4 }}
rules:
  {{- range $resource, $allowed := $verbs }}
  {{- $parts := splitn "." 2 $resource }}
  - {apiGroups: [{{ $parts._1 | default "" | quote }}], resources: [{{ $parts._0 }}], verbs: {{ toJson $allowed }}}
  {{- end }}
  {{- if .Values.families.hypernode.enabled }}
  - {apiGroups: [topology.volcano.sh], resources: [hypernodes/status], verbs: [patch]}
  {{- end }}
  {{- if .Values.restoreClasses }}
  - {apiGroups: [karpenter.azure.com], resources: [aksnodeclasses], verbs: [create]}
  - {apiGroups: [karpenter.k8s.aws], resources: [ec2nodeclasses], verbs: [create]}
  {{- end }}
  {{- if .Values.audit.intervalSeconds }}
  - apiGroups: [wgpolicyk8s.io]
    resources: [policyreports, clusterpolicyreports]
    resourceNames: [usher]
    verbs: [create, patch, list, delete]
  {{- end }}
  {{- if not .Values.tls.existingSecret }}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [{{ $name }}]
    verbs: [get, patch]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels:
    {{- include "usher.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  {{- include "usher.subject" . | nindent 2 }}
{{- if .Values.restoreClasses }}
---
# The Events of cluster-scoped objects live in the namespace `default`.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}-events
  namespace: default
  labels:
    {{- include "usher.labels" . | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [events], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}-events
  namespace: default
  labels:
    {{- include "usher.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-events}
subjects:
  {{- include "usher.subject" . | nindent 2 }}
{{- end }}
{{- end }}
