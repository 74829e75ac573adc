# The change adds one label to the template.
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: train}
spec:
  disruption: {consolidateAfter: 5m, budgets: [{nodes: 25%}]}
  template:
    metadata:
      labels: {example.com/team: ml}
    spec:
      nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: gpu}
      requirements: [{key: karpenter.azure.com/sku-family, operator: In, values: ["N"]}]
