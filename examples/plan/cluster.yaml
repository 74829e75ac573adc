# What a small fleet holds today. A real one comes from `usher snapshot`.
apiVersion: v1
kind: List
items:
# Three racks of two Nodes, under one spine, and a job that must stay within one rack.
- apiVersion: v1
  kind: Node
  metadata: {name: gpu-a1, labels: {example.com/rack: a}}
  status: &node {allocatable: {cpu: "96", memory: 1Ti, pods: "110", nvidia.com/gpu: "8"}}
- apiVersion: v1
  kind: Node
  metadata: {name: gpu-a2, labels: {example.com/rack: a}}
  status: *node
- apiVersion: v1
  kind: Node
  metadata: {name: gpu-b1, labels: {example.com/rack: b}}
  status: *node
- apiVersion: v1
  kind: Node
  metadata: {name: gpu-b2, labels: {example.com/rack: b}}
  status: *node
- apiVersion: v1
  kind: Node
  metadata: {name: gpu-c1, labels: {example.com/rack: c}}
  status: *node
- apiVersion: v1
  kind: Node
  metadata: {name: gpu-c2, labels: {example.com/rack: c}}
  status: *node
- apiVersion: topology.volcano.sh/v1alpha1
  kind: HyperNode
  metadata: {name: rack-a}
  spec:
    tier: 1
    members: [{type: Node, selector: {labelMatch: {matchLabels: {example.com/rack: a}}}}]
- apiVersion: topology.volcano.sh/v1alpha1
  kind: HyperNode
  metadata: {name: rack-b}
  spec:
    tier: 1
    members: [{type: Node, selector: {labelMatch: {matchLabels: {example.com/rack: b}}}}]
- apiVersion: topology.volcano.sh/v1alpha1
  kind: HyperNode
  metadata: {name: rack-c}
  spec:
    tier: 1
    members: [{type: Node, selector: {labelMatch: {matchLabels: {example.com/rack: c}}}}]
- apiVersion: topology.volcano.sh/v1alpha1
  kind: HyperNode
  metadata: {name: spine}
  spec:
    tier: 2
    members:
    - {type: HyperNode, selector: {exactMatch: {name: rack-a}}}
    - {type: HyperNode, selector: {exactMatch: {name: rack-b}}}
    - {type: HyperNode, selector: {exactMatch: {name: rack-c}}}
- apiVersion: batch.volcano.sh/v1alpha1
  kind: Job
  metadata: {name: pretrain, namespace: ml}
  spec:
    networkTopology: {mode: hard, highestTierAllowed: 1}
    tasks:
    - name: worker
      replicas: 2
      template:
        spec:
          containers: [{name: main, image: example.com/train:1, resources: {limits: {nvidia.com/gpu: "8"}}}]
# A Karpenter pool with four nodes.
- {apiVersion: karpenter.azure.com/v1beta1, kind: AKSNodeClass, metadata: {name: gpu}, spec: {imageFamily: Ubuntu}}
- apiVersion: karpenter.sh/v1
  kind: NodePool
  metadata: {name: train}
  spec:
    disruption: {consolidateAfter: 5m, budgets: [{nodes: 25%}]}
    template:
      spec: &claim
        nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: gpu}
        requirements: [{key: karpenter.azure.com/sku-family, operator: In, values: ["N"]}]
- apiVersion: karpenter.sh/v1
  kind: NodeClaim
  metadata: {name: train-1, labels: &labels {karpenter.sh/nodepool: train, karpenter.azure.com/sku-family: "N"}}
  spec: *claim
  status: &launched {conditions: [{type: Launched, status: "True"}]}
- apiVersion: karpenter.sh/v1
  kind: NodeClaim
  metadata: {name: train-2, labels: *labels}
  spec: *claim
  status: *launched
- apiVersion: karpenter.sh/v1
  kind: NodeClaim
  metadata: {name: train-3, labels: *labels}
  spec: *claim
  status: *launched
- apiVersion: karpenter.sh/v1
  kind: NodeClaim
  metadata: {name: train-4, labels: *labels}
  spec: *claim
  status: *launched
# Four Karmada clusters, and a Deployment that runs on all of them.
- apiVersion: cluster.karmada.io/v1alpha1
  kind: Cluster
  metadata: {name: ap-1, labels: {env: prod}}
  spec: {syncMode: Pull, region: ap}
  status: &ready
    conditions: [{type: Ready, status: "True"}]
    apiEnablements: [{groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}]
    resourceSummary: {allocatable: {cpu: "64", memory: 256Gi, pods: "440"}}
- apiVersion: cluster.karmada.io/v1alpha1
  kind: Cluster
  metadata: {name: eu-1, labels: {env: prod}}
  spec: {syncMode: Pull, region: eu}
  status: *ready
- apiVersion: cluster.karmada.io/v1alpha1
  kind: Cluster
  metadata: {name: eu-2, labels: {env: prod}}
  spec: {syncMode: Pull, region: eu}
  status: *ready
- apiVersion: cluster.karmada.io/v1alpha1
  kind: Cluster
  metadata: {name: us-1, labels: {env: production}}
  spec: {syncMode: Pull, region: us}
  status: *ready
- apiVersion: policy.karmada.io/v1alpha1
  kind: PropagationPolicy
  metadata: {name: web, namespace: shop, labels: &policy {propagationpolicy.karmada.io/permanent-id: p1}}
  spec:
    resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
    placement: &placement
      clusterAffinity:
        labelSelector:
          matchExpressions: [{key: env, operator: In, values: [prod, production]}]
- apiVersion: policy.karmada.io/v1alpha1
  kind: ClusterPropagationPolicy
  metadata: {name: monitoring}
  spec:
    resourceSelectors: [{apiVersion: apps/v1, kind: DaemonSet, namespace: monitoring}]
    placement: {}
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    namespace: shop
    labels: *policy
    annotations: &claimed {propagationpolicy.karmada.io/name: web, propagationpolicy.karmada.io/namespace: shop}
  spec:
    replicas: 2
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec: {containers: [{name: web, image: example.com/web:1}]}
- apiVersion: work.karmada.io/v1alpha2
  kind: ResourceBinding
  metadata: {name: web-deployment, namespace: shop, labels: *policy, annotations: *claimed}
  spec:
    resource: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web}
    placement: *placement
    replicas: 2
    clusters: [{name: ap-1, replicas: 2}, {name: eu-1, replicas: 2}, {name: eu-2, replicas: 2}, {name: us-1, replicas: 2}]
  status: {conditions: [{type: Scheduled, status: "True"}]}
