# Effects: what the write would do, also to the HyperNodes above it. Unlike the guard's, this limit is a share.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: half-the-nodes
  annotations:
    kubernetes.io/description: One update takes at most half of the Nodes from a HyperNode.
    kube-usher/overridable: "true"
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [topology.volcano.sh]
      apiVersions: ["*"]
      resources: [hypernodes]
      operations: [UPDATE]
  variables:
  - name: halved
    expression: >
      effects.filter(e, e.about == 'nodes' && e.when == 'now' && e.certain && size(e.after) * 2 < size(e.before))
  validations:
  - expression: size(variables.halved) == 0
    messageExpression: >
      '%s would go from %d to %d Nodes; take out at most half of them at a time'.format(
        [variables.halved[0].name, size(variables.halved[0].before), size(variables.halved[0].after)])
