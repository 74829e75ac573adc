{{- /* What usher may do in its own namespace. RBAC cannot limit `create` to a name. */}}
{{- if include "usher.runsPods" . }}
{{- $name := include "usher.name" . }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "usher.metadata" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "usher.metadata" . | nindent 2 }}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, update], resourceNames: [{{ $name }}]}
  {{- if not .Values.tls.existingSecret }}
  - {apiGroups: [""], resources: [secrets], verbs: [create]}
  - {apiGroups: [""], resources: [secrets], verbs: [get, update], resourceNames: [{{ $name }}-tls]}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "usher.metadata" . | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}
{{- end }}
