{{- if and (include "usher.runsPods" .) .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "usher.metadata" . | nindent 2 }}
    {{- with .Values.serviceMonitor.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels:
      {{- include "usher.selector" . | nindent 6 }}
  endpoints:
    - port: metrics
{{- end }}
{{- if and (include "usher.runsPods" .) .Values.prometheusRule.enabled }}
{{- $ours := printf "namespace=%q, service=%q" .Release.Namespace (include "usher.name" .) }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "usher.metadata" . | nindent 2 }}
    {{- with .Values.prometheusRule.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  groups:
    - name: usher
      rules:
        - alert: UsherDown
          expr: absent(up{ {{- $ours -}} } == 1)
          for: 5m
          labels: {severity: critical}
          annotations: {summary: "No usher replica is up. Writes pass unjudged, or fail where a family fails closed."}
        - alert: UsherPolicyErrors
          expr: increase(usher_policy_errors_total{ {{- $ours -}} }[10m]) > 0
          labels: {severity: warning}
          annotations: {summary: "A policy raised an error. The log names it."}
        - alert: UsherCacheStale
          expr: usher_cache_stale{ {{- $ours -}} } == 1
          for: 5m
          labels: {severity: warning}
          annotations: {summary: "A watch is out of touch. Denials that need it are only warnings."}
        - alert: UsherCertificateExpiring
          expr: usher_certificate_expiry_timestamp_seconds{ {{- $ours -}} } - time() < 14 * 86400
          for: 1h
          labels: {severity: critical}
          annotations: {summary: "The serving certificate or its CA ends within two weeks and has not been renewed."}
        - alert: UsherNoLeader
          expr: sum(usher_leader{ {{- $ours -}} }) == 0
          for: 5m
          labels: {severity: warning}
          annotations: {summary: "No replica holds the Lease. Node counts and the audit stand still."}
        - alert: UsherNodeCountsContested
          expr: usher_node_counts_contested{ {{- $ours -}} } > 0
          for: 30m
          labels: {severity: warning}
          annotations: {summary: "Another writer keeps overwriting nodeCount. The mutating webhook is not being called."}
        - alert: UsherExceptionExpired
          expr: usher_audit_expired_exceptions{ {{- $ours -}} } > 0
          labels: {severity: info}
          annotations: {summary: "An exception in the configuration has expired, and its rules deny again. The log names it."}
        - alert: UsherReloadFailed
          expr: usher_reload_failed{ {{- $ours -}} } == 1
          labels: {severity: warning}
          annotations: {summary: "An edit to the configuration or policies is broken. A replica that restarts will not come up."}
{{- end }}
