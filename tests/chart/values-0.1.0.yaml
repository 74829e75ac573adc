# No image is published. Build the Dockerfile, push it, and set the repository.
image:
  repository: kube-usher
  tag: ""  # the chart's appVersion
  pullPolicy: IfNotPresent
imagePullSecrets: []

replicas: 2
# The request fits 20,000 Nodes and the limit 50,000; see docs/performance.md. A CPU limit would only add latency.
resources:
  requests: {cpu: 100m, memory: 192Mi}
  limits: {memory: 512Mi}

service:
  port: 443

# A family whose CRDs are absent is idle, so there is rarely a reason to turn one off.
# failurePolicy says what happens while usher is down. Deployments and ConfigMaps always pass.
families:
  hypernode: {enabled: true, failurePolicy: Ignore}
  volcano: {enabled: true}
  nodeclass: {enabled: true, failurePolicy: Ignore}
  kaito: {enabled: true, failurePolicy: Ignore}
  fleet: {enabled: true, failurePolicy: Ignore}
  karmada: {enabled: true, failurePolicy: Ignore}

# The configuration file (docs/configuration.md). To adopt usher gently: {rules: {"*": warn}}
config: {}

# Your own ValidatingAdmissionPolicies under any keys, each as a mapping or as the text of a file:
#   --set-file policies.rackSize=rack-size.yaml
policies: {}
policiesFailurePolicy: Ignore  # rules with a wildcard resource always fail open

# Besides kube-system and usher's own namespace.
exemptNamespaces: []
# Watch Deployments only in these namespaces. Ignored where Karmada's CRDs exist.
deploymentNamespaces: []
# Bring back NodeClasses that are deleted while in use.
restoreClasses: false

audit:
  intervalSeconds: 1800  # 0 turns it off
  # Resources to leave out, such as configmaps. usher then gets no permission to list them.
  skip: []

tls:
  # By default usher issues and renews its own certificate. To bring yours, name its Secret,
  # and either the cert-manager Certificate that fills it or the PEM text of its CA.
  existingSecret: ""
  certManagerCertificate: ""
  caBundle: ""
  # A ConfigMap with ca.crt. Only clients with a certificate from that CA are then served.
  clientCAConfigMap: ""

# For an API server other than the one that runs the Pods; see values-karmada.yaml.
remote:
  part: ""  # "host" or "api"
  url: ""  # by default https://<name>.<namespace>.svc:<service.port>
  kubeconfigSecret: ""  # a Secret with the key "kubeconfig"
  user: ""  # whom that kubeconfig authenticates as

networkPolicy:
  enabled: false
  # Peers that may connect. Empty allows all, since most API servers are not Pods.
  webhookFrom: []
  metricsFrom: []
serviceMonitor:
  enabled: false
  labels: {}
prometheusRule:
  enabled: false
  labels: {}

logLevel: info
priorityClassName: ""
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
