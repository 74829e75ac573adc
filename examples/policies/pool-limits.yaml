# No facts: the API server could run this policy as it is, with the same verdicts.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: pool-limits
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [karpenter.sh]
      apiVersions: [v1]
      resources: [nodepools]
      operations: [CREATE, UPDATE]
  variables:
  - name: cpu
    expression: object.?spec.?limits.?cpu
  validations:
  - expression: variables.cpu.hasValue() && !quantity(string(variables.cpu.value())).isGreaterThan(quantity('2k'))
    message: this pool could grow past 2,000 CPUs; set spec.limits.cpu to 2000 or less
