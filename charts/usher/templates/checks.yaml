{{- /* Combinations that the values schema cannot describe in plain words. */}}
{{- $tls := .Values.tls }}
{{- if ne (empty $tls.existingSecret) (and (empty $tls.certManagerCertificate) (empty $tls.caBundle)) }}
{{- fail "tls.existingSecret goes together with tls.certManagerCertificate or tls.caBundle" }}
{{- end }}
{{- if and .Values.remote.part $tls.certManagerCertificate }}
{{- fail "cert-manager cannot inject its CA into another API server: use tls.caBundle, or usher's own certificates" }}
{{- end }}
{{- if ne (empty .Values.remote.part) (empty .Values.remote.kubeconfigSecret) }}
{{- fail "remote.kubeconfigSecret goes together with remote.part, which is host or api" }}
{{- end }}
{{- if and .Values.restoreClasses (not (and .Values.families.nodeclass.enabled .Values.families.kaito.enabled)) }}
{{- fail "restoreClasses needs the families nodeclass and kaito" }}
{{- end }}
{{- range $name, $section := .Values.config.families }}
{{- if and (hasKey $.Values.families $name) (hasKey ($section | default dict) "enabled") }}
{{- fail (printf "set families.%s.enabled, not config.families.%s.enabled, so that RBAC and webhooks follow" $name $name) }}
{{- end }}
{{- end }}
{{- if eq (.Values.port | default 8443 | int) (.Values.metricsPort | default 8080 | int) }}
{{- fail "port and metricsPort must differ" }}
{{- end }}
{{- if and .Values.hostNetwork (eq (.Values.port | default 8443 | int) 10250) }}
{{- fail "with hostNetwork, port cannot be 10250, which the kubelet holds" }}
{{- end }}
