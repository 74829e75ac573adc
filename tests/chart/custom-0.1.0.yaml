# Values that the chart of version 0.1.0 accepts. Do not bring them up to date.
image: {repository: example.com/usher, tag: "1", pullPolicy: Always}
imagePullSecrets: [{name: registry}]
replicas: 3
resources: {limits: {memory: 1Gi}}
service: {port: 8443}
families:
  hypernode: {failurePolicy: Fail}
  karmada: {enabled: false}
config:
  rules: {"fleet.*": warn}
  mutations: {"*": "off"}
  overrides: {groups: [platform]}
  previews: false
policies:
  named:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: named}
    spec:
      matchConstraints:
        resourceRules: [{apiGroups: [karpenter.sh], apiVersions: [v1], operations: [CREATE], resources: [nodepools]}]
      validations: [{expression: "object.metadata.name != 'x'"}]
policiesFailurePolicy: Fail
exemptNamespaces: [flux-system]
deploymentNamespaces: [kaito-workspace]
restoreClasses: true
audit: {intervalSeconds: 600, skip: [configmaps]}
tls: {clientCAConfigMap: api-server-ca}
networkPolicy: {enabled: true, metricsFrom: [{namespaceSelector: {}}]}
serviceMonitor: {enabled: true, labels: {release: prometheus}}
prometheusRule: {enabled: true}
logLevel: warning
priorityClassName: system-cluster-critical
podAnnotations: {example.com/team: gpu}
nodeSelector: {pool: system}
tolerations: [{key: CriticalAddonsOnly, operator: Exists}]
affinity: {}
