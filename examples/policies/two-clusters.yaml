apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: two-clusters
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [placement.kubernetes-fleet.io]
      apiVersions: ["*"]
      resources: [clusterresourceplacements, resourceplacements]
      operations: [CREATE, UPDATE]
    objectSelector:
      matchLabels: {environment: production}
  validations:
  - expression: size(facts.clusters) >= 2
    message: fewer than two clusters qualify, so one outage would stop this workload; widen the affinity
