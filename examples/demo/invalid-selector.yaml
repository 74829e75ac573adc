# Volcano admits this rack, and it then holds no Node.
apiVersion: topology.volcano.sh/v1alpha1
kind: HyperNode
metadata: {name: rack-a}
spec:
  tier: 1
  members:
  - type: Node
    selector:
      labelMatch:
        matchExpressions:
        - {key: example.com/rack, operator: Equals, values: [a]}
