apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: gpu-a1, labels: {example.com/rack: a}}}
- {apiVersion: v1, kind: Node, metadata: {name: gpu-a2, labels: {example.com/rack: a}}}
- {apiVersion: v1, kind: Node, metadata: {name: gpu-b1, labels: {example.com/rack: b}}}
- {apiVersion: v1, kind: Node, metadata: {name: gpu-b2, labels: {example.com/rack: b}}}
- {apiVersion: v1, kind: Node, metadata: {name: gpu-b3, labels: {example.com/rack: b}}}
- apiVersion: cluster.kubernetes-fleet.io/v1beta1
  kind: MemberCluster
  metadata: {name: west}
  spec:
    identity: {kind: ServiceAccount, name: west, namespace: fleet-system}
  status:
    properties:
      kubernetes-fleet.io/node-count: {value: "5", observationTime: "2030-01-01T00:00:00Z"}
