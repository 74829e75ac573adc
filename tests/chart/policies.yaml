apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: nothing-named-x}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [secrets], scope: Namespaced}
      - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}
      - {apiGroups: [topology.volcano.sh], apiVersions: ["*"], operations: ["*"], resources: [hypernodes, hypernodes/status, widgets]}
      - {apiGroups: [""], apiVersions: [v1], operations: ["*"], resources: [namespaces/*], scope: Cluster}
      - {apiGroups: [placement.kubernetes-fleet.io], apiVersions: [v1beta1], operations: [CREATE], resources: [clusterresourceplacements]}
  validations: [{expression: "object == null || object.metadata.name != 'x'"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: nothing-named-y}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE], resources: ["*"]}]
  validations: [{expression: "object.metadata.name != 'y'"}]
