---
apiVersion: apps/v1
kind: Deployment
metadata: {name: volcano-controllers, namespace: default}
spec:
  selector:
    matchLabels: {app: volcano-controller}
  template:
    metadata:
      labels: {app: volcano-controller}
    spec:
      containers:
      - name: volcano-controllers
        image: volcanosh/vc-controller-manager:v1.14.0
        args: ["--controllers=*,+gc-controller,-gc-controller"]
---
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
---
apiVersion: placement.kubernetes-fleet.io/v1beta1
kind: ClusterResourcePlacement
metadata: {name: training}
spec:
  resourceSelectors:
  - {group: "", version: v1, kind: Namespace, name: training}
  policy:
    placementType: PickAll
    affinity:
      clusterAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          clusterSelectorTerms:
          - propertySelector:
              matchExpressions:
              - {name: kubernetes-fleet.io/node-count, operator: Ge, values: ["4", "8"]}
---
apiVersion: topology.volcano.sh/v1alpha1
kind: HyperNode
metadata: {name: rack-b}
spec:
  tier: 1
  members:
  - {type: Node, selector: {regexMatch: {pattern: "^gpu-b[0-9]+$"}}}
---
apiVersion: topology.volcano.sh/v1alpha1
kind: HyperNode
metadata: {name: spine}
spec:
  tier: 2
  members:
  - {type: HyperNode, selector: {exactMatch: {name: rack-a}}}
  - {type: HyperNode, selector: {exactMatch: {name: rack-b}}}
---
apiVersion: topology.volcano.sh/v1alpha1
kind: HyperNode
metadata:
  name: overridden
  annotations:
    kube-usher/override: hypernode.no-members
    kube-usher/override-until: "2099-01-31T18:00:00Z"
spec: {tier: 1}
