{{- if include "usher.runsPods" . }}
{{- $name := include "usher.name" . }}
{{- /* `helm upgrade --reuse-values` leaves out the values that the installed release did not have. */}}
{{- $port := .Values.port | default 8443 | int }}
{{- $metricsPort := .Values.metricsPort | default 8080 | int }}
{{- $podSecurity := dict "runAsNonRoot" true "runAsUser" 65532 "runAsGroup" 65532 "fsGroup" 65532 "seccompProfile" (dict "type" "RuntimeDefault") }}
{{- $containerSecurity := dict "allowPrivilegeEscalation" false "readOnlyRootFilesystem" true "capabilities" (dict "drop" (list "ALL")) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "usher.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    {{- if .Values.hostNetwork }}
    # A new Pod cannot start beside an old one that holds the same ports, and there may be no other Node.
    rollingUpdate: {maxUnavailable: 1, maxSurge: 1}
    {{- else }}
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
    {{- end }}
  selector:
    matchLabels:
      {{- include "usher.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "usher.labels" . | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      annotations:
        # Running Pods reload an edit, but keep quiet about a broken one. A rollout that stalls on it does not.
        checksum/config: {{ include (print $.Template.BasePath "/configmap.yaml") . | sha256sum | quote }}
        {{- with .Values.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      serviceAccountName: {{ $name }}
      # Ten seconds of serving on, five of draining, and room to spare.
      terminationGracePeriodSeconds: 30
      enableServiceLinks: false
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      securityContext:
        {{- .Values.podSecurityContext | default $podSecurity | toYaml | nindent 8 }}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              {{- include "usher.selector" $ | nindent 14 }}
        {{- end }}
      {{- range $key := list "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- with get $.Values $key }}{{ dict $key . | toYaml | nindent 6 }}{{ end }}
      {{- end }}
      containers:
        - name: usher
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --host=
            - --port={{ $port }}
            - --metrics-port={{ $metricsPort }}
            - --name={{ $name }}
            - --namespace={{ .Release.Namespace }}
            - --cert-dir=/etc/usher/tls
            - --config=/etc/usher/config/config.yaml
            - --audit-interval={{ .Values.audit.intervalSeconds | int }}
            - --log-level={{ .Values.logLevel }}
            {{- if .Values.policies }}
            - --policy=/etc/usher/config/policies.yaml
            {{- end }}
            {{- if not .Values.tls.existingSecret }}
            - --tls-secret={{ $name }}-tls
            - --tls-host={{ $name }}.{{ .Release.Namespace }}.svc
            {{- with .Values.remote.url }}
            - --tls-host={{ (urlParse .).hostname }}
            {{- end }}
            {{- end }}
            {{- if .Values.tls.clientCAConfigMap }}
            - --client-ca=/etc/usher/client-ca/ca.crt
            {{- end }}
            {{- if .Values.remote.part }}
            - --kubeconfig=/etc/usher/remote/kubeconfig
            - --home-kubeconfig=in-cluster
            {{- end }}
            {{- if .Values.restoreClasses }}
            - --restore-classes
            {{- end }}
            {{- range .Values.audit.skip }}
            - --audit-skip={{ . }}
            {{- end }}
            {{- range .Values.deploymentNamespaces }}
            - --deployment-namespace={{ . }}
            {{- end }}
          {{- with .Values.env }}
          env:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - {name: webhook, containerPort: {{ $port }}}
            - {name: metrics, containerPort: {{ $metricsPort }}}
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            {{- .Values.securityContext | default $containerSecurity | toYaml | nindent 12 }}
          volumeMounts:
            - {name: config, mountPath: /etc/usher/config, readOnly: true}
            - {name: tls, mountPath: /etc/usher/tls}
            {{- if .Values.tls.clientCAConfigMap }}
            - {name: client-ca, mountPath: /etc/usher/client-ca, readOnly: true}
            {{- end }}
            {{- if .Values.remote.part }}
            - {name: remote, mountPath: /etc/usher/remote, readOnly: true}
            # The client library writes a kubeconfig's embedded certificates to files.
            - {name: tmp, mountPath: /tmp}
            {{- end }}
      volumes:
        - name: config
          configMap: {name: {{ $name }}}
        - name: tls
          {{- with .Values.tls.existingSecret }}
          secret: {secretName: {{ . | quote }}, defaultMode: 288}  # 0440
          {{- else }}
          emptyDir: {medium: Memory, sizeLimit: 1Mi}
          {{- end }}
        {{- with .Values.tls.clientCAConfigMap }}
        - name: client-ca
          configMap: {name: {{ . | quote }}}
        {{- end }}
        {{- if .Values.remote.part }}
        - name: remote
          secret: {secretName: {{ .Values.remote.kubeconfigSecret | quote }}, defaultMode: 288}
        - name: tmp
          emptyDir: {medium: Memory, sizeLimit: 8Mi}
        {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "usher.metadata" . | nindent 2 }}
spec:
  # Unlike minAvailable, this never blocks a drain when there is one replica.
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "usher.selector" . | nindent 6 }}
{{- end }}
