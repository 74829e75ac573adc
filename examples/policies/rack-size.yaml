# A fact: how many Nodes the selectors really reach. No policy in the API server can know that.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: rack-size
  annotations:
    kubernetes.io/description: A HyperNode of tier 1 holds at most 64 Nodes.
    kube-usher/overridable: "true"
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [topology.volcano.sh]
      apiVersions: ["*"]
      resources: [hypernodes]
      operations: [CREATE, UPDATE]
  matchConditions:
  - name: racks
    expression: object.?spec.?tier.orValue(0) == 1
  validations:
  - expression: facts.nodeCount <= 64
    messageExpression: "'this rack selects %d Nodes, and a rack holds 64; narrow its selectors'.format([facts.nodeCount])"
