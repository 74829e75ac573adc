# Model-labelled cases. docs/development.md says how they were checked.

- name: report-hypernode-label-only-member
  why: A Node member with only labelMatch is valid; an earlier webhook refuses it.
  basis: upstream
  state:
  - apiVersion: v1
    kind: Node
    metadata:
      name: gpu-a1
      labels: {example.com/rack: a}
  - apiVersion: v1
    kind: Node
    metadata:
      name: gpu-a2
      labels: {example.com/rack: a}
  - apiVersion: v1
    kind: Node
    metadata:
      name: gpu-b1
      labels: {example.com/rack: b}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: rack-a}
    spec:
      tier: 1
      members:
      - type: Node
        selector:
          labelMatch:
            matchLabels: {example.com/rack: a}
  expect:
    verdict: allow
    facts: {nodeCount: 2}

- name: report-hypernode-count-is-union
  why: Three selectors that between them reach the same two Nodes count 2, not 3 members or 5 matches.
  basis: upstream
  state:
  - apiVersion: v1
    kind: Node
    metadata:
      name: gpu-a1
      labels: {example.com/rack: a}
  - apiVersion: v1
    kind: Node
    metadata:
      name: gpu-a2
      labels: {example.com/rack: a}
  - apiVersion: v1
    kind: Node
    metadata:
      name: gpu-b1
      labels: {example.com/rack: b}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: rack-a}
    spec:
      tier: 1
      members:
      - type: Node
        selector:
          exactMatch: {name: gpu-a1}
      - type: Node
        selector:
          regexMatch: {pattern: '^gpu-a[0-9]+$'}
      - type: Node
        selector:
          labelMatch:
            matchLabels: {example.com/rack: a}
  expect:
    verdict: allow
    facts: {nodeCount: 2}

- name: report-hypernode-children-by-regex
  why: Upstream admits it, but the scheduler links child HyperNodes by exactMatch only, so this spine has no children.
  basis: derived
  state:
  - apiVersion: v1
    kind: Node
    metadata:
      name: gpu-a1
      labels: {example.com/rack: a}
  - apiVersion: v1
    kind: Node
    metadata:
      name: gpu-a2
      labels: {example.com/rack: a}
  - apiVersion: v1
    kind: Node
    metadata:
      name: gpu-b1
      labels: {example.com/rack: b}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: rack-a}
    spec:
      tier: 1
      members:
      - type: Node
        selector:
          labelMatch:
            matchLabels: {example.com/rack: a}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: rack-b}
    spec:
      tier: 1
      members:
      - type: Node
        selector:
          labelMatch:
            matchLabels: {example.com/rack: b}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine-1}
    spec:
      tier: 2
      members:
      - type: HyperNode
        selector:
          regexMatch: {pattern: ^rack-}
  expect: {verdict: deny, field: 'spec.members[0]'}

- name: report-hypernode-move-claim-before-release
  why: rack-b still belongs to spine-1; upstream admits the second parent and the scheduler marks its whole topology not ready.
  basis: derived
  state:
  - apiVersion: v1
    kind: Node
    metadata:
      name: gpu-a1
      labels: {example.com/rack: a}
  - apiVersion: v1
    kind: Node
    metadata:
      name: gpu-a2
      labels: {example.com/rack: a}
  - apiVersion: v1
    kind: Node
    metadata:
      name: gpu-b1
      labels: {example.com/rack: b}
  - apiVersion: v1
    kind: Node
    metadata:
      name: gpu-c1
      labels: {example.com/rack: c}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: rack-a}
    spec:
      tier: 1
      members:
      - type: Node
        selector:
          labelMatch:
            matchLabels: {example.com/rack: a}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: rack-b}
    spec:
      tier: 1
      members:
      - type: Node
        selector:
          labelMatch:
            matchLabels: {example.com/rack: b}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: rack-c}
    spec:
      tier: 1
      members:
      - type: Node
        selector:
          exactMatch: {name: gpu-c1}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine-1}
    spec:
      tier: 2
      members:
      - type: HyperNode
        selector:
          exactMatch: {name: rack-a}
      - type: HyperNode
        selector:
          exactMatch: {name: rack-b}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine-2}
    spec:
      tier: 2
      members:
      - type: HyperNode
        selector:
          exactMatch: {name: rack-c}
  operation: UPDATE
  oldObject:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine-2}
    spec:
      tier: 2
      members:
      - type: HyperNode
        selector:
          exactMatch: {name: rack-c}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine-2}
    spec:
      tier: 2
      members:
      - type: HyperNode
        selector:
          exactMatch: {name: rack-c}
      - type: HyperNode
        selector:
          exactMatch: {name: rack-b}
  expect: {verdict: deny, field: 'spec.members[1]'}

- name: report-hypernode-move-claim-after-release
  why: The claim that is refused before the release passes when retried after it.
  basis: upstream
  state:
  - apiVersion: v1
    kind: Node
    metadata:
      name: gpu-a1
      labels: {example.com/rack: a}
  - apiVersion: v1
    kind: Node
    metadata:
      name: gpu-a2
      labels: {example.com/rack: a}
  - apiVersion: v1
    kind: Node
    metadata:
      name: gpu-b1
      labels: {example.com/rack: b}
  - apiVersion: v1
    kind: Node
    metadata:
      name: gpu-c1
      labels: {example.com/rack: c}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: rack-a}
    spec:
      tier: 1
      members:
      - type: Node
        selector:
          labelMatch:
            matchLabels: {example.com/rack: a}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: rack-b}
    spec:
      tier: 1
      members:
      - type: Node
        selector:
          labelMatch:
            matchLabels: {example.com/rack: b}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: rack-c}
    spec:
      tier: 1
      members:
      - type: Node
        selector:
          exactMatch: {name: gpu-c1}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine-1}
    spec:
      tier: 2
      members:
      - type: HyperNode
        selector:
          exactMatch: {name: rack-a}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine-2}
    spec:
      tier: 2
      members:
      - type: HyperNode
        selector:
          exactMatch: {name: rack-c}
  operation: UPDATE
  oldObject:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine-2}
    spec:
      tier: 2
      members:
      - type: HyperNode
        selector:
          exactMatch: {name: rack-c}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine-2}
    spec:
      tier: 2
      members:
      - type: HyperNode
        selector:
          exactMatch: {name: rack-c}
      - type: HyperNode
        selector:
          exactMatch: {name: rack-b}
  expect: {verdict: allow}

- name: report-hypernode-duplicate-rack
  why: Upstream admits a second leaf over the same Nodes and sees each Node in two racks; the overlap depends on current labels, so it is a warning.
  basis: derived
  state:
  - apiVersion: v1
    kind: Node
    metadata:
      name: gpu-a1
      labels: {example.com/rack: a}
  - apiVersion: v1
    kind: Node
    metadata:
      name: gpu-a2
      labels: {example.com/rack: a}
  - apiVersion: v1
    kind: Node
    metadata:
      name: gpu-b1
      labels: {example.com/rack: b}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: rack-a}
    spec:
      tier: 1
      members:
      - type: Node
        selector:
          labelMatch:
            matchLabels: {example.com/rack: a}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: rack-a-again}
    spec:
      tier: 1
      members:
      - type: Node
        selector:
          labelMatch:
            matchLabels: {example.com/rack: a}
  expect: {verdict: warn, field: 'spec.members[0]'}

- name: report-gates-star-minus-one
  why: A star plus an exclusion is valid today; it replaces the default list, so sharding-controller switches on.
  basis: upstream
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: volcano-controllers
      namespace: volcano-system
      labels: {app: volcano-controller}
    spec:
      selector:
        matchLabels: {app: volcano-controller}
      template:
        metadata:
          labels: {app: volcano-controller}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:latest
            args: [--logtostderr, '--controllers=*,-jobflow-controller', -v=4, 2>&1]
  expect:
    verdict: allow
    facts:
      enabled: [colocation-config-controller, cronjob-controller, gc-controller, hyperNode-controller, job-controller, jobtemplate-controller, pg-controller, queue-controller,
        sharding-controller]

- name: report-kaito-gates-run-together
  why: Two pairs rendered without a comma give one gate a non-boolean value and the controller exits at start.
  basis: upstream
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kaito-workspace
      namespace: kaito-workspace
      labels: {app.kubernetes.io/name: workspace}
    spec:
      selector:
        matchLabels: {app.kubernetes.io/name: workspace}
      template:
        metadata:
          labels: {app.kubernetes.io/name: workspace}
        spec:
          containers:
          - name: workspace
            image: mcr.microsoft.com/aks/kaito/workspace:0.12.0
            args: [--feature-gates=enableMIG=falsevLLM=true]
            env:
            - {name: CLOUD_PROVIDER, value: azure}
  expect: {verdict: deny, field: 'spec.template.spec.containers[0].args'}

- name: report-kaito-rollback-restores-old-gate
  why: ensureNodeClass is a real gate in 0.10.0, so a rollback must not be judged against the newest gate list.
  basis: upstream
  operation: UPDATE
  oldObject:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kaito-workspace
      namespace: kaito-workspace
      labels: {app.kubernetes.io/name: workspace}
    spec:
      selector:
        matchLabels: {app.kubernetes.io/name: workspace}
      template:
        metadata:
          labels: {app.kubernetes.io/name: workspace}
        spec:
          containers:
          - name: workspace
            image: mcr.microsoft.com/aks/kaito/workspace:0.12.0
            args: [--feature-gates=vLLM=true]
            env:
            - {name: CLOUD_PROVIDER, value: azure}
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kaito-workspace
      namespace: kaito-workspace
      labels: {app.kubernetes.io/name: workspace}
    spec:
      selector:
        matchLabels: {app.kubernetes.io/name: workspace}
      template:
        metadata:
          labels: {app.kubernetes.io/name: workspace}
        spec:
          containers:
          - name: workspace
            image: mcr.microsoft.com/aks/kaito/workspace:0.10.0
            args: ['--feature-gates=vLLM=true,ensureNodeClass=true']
            env:
            - {name: CLOUD_PROVIDER, value: azure}
  expect: {verdict: allow}

- name: report-kaito-byo-gate-overridden
  why: The controller starts but resets this gate from --node-provisioner, so provisioning stays on; only byo turns it off.
  basis: derived
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kaito-workspace
      namespace: kaito-workspace
      labels: {app.kubernetes.io/name: workspace}
    spec:
      selector:
        matchLabels: {app.kubernetes.io/name: workspace}
      template:
        metadata:
          labels: {app.kubernetes.io/name: workspace}
        spec:
          containers:
          - name: workspace
            image: mcr.microsoft.com/aks/kaito/workspace:0.12.0
            args: ['--feature-gates=vLLM=true,disableNodeAutoProvisioning=true', --node-provisioner=azure-gpu-provisioner]
            env:
            - {name: CLOUD_PROVIDER, value: azure}
  expect: {verdict: warn, field: 'spec.template.spec.containers[0].args'}

- name: report-nodeclass-delete-after-rotation
  why: Pool and claim have both moved to the new class, so the old one is free to go.
  basis: upstream
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu-blue}
    spec:
      role: gpu-nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {karpenter.sh/discovery: lab}
      securityGroupSelectorTerms:
      - tags: {karpenter.sh/discovery: lab}
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu-green}
    spec:
      role: gpu-nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {karpenter.sh/discovery: lab}
      securityGroupSelectorTerms:
      - tags: {karpenter.sh/discovery: lab}
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: training}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: gpu-green}
          requirements:
          - key: kubernetes.io/arch
            operator: In
            values: [amd64]
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: training-1
      labels: {karpenter.sh/nodepool: training}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: gpu-green}
      requirements:
      - key: kubernetes.io/arch
        operator: In
        values: [amd64]
  operation: DELETE
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu-blue}
    spec:
      role: gpu-nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {karpenter.sh/discovery: lab}
      securityGroupSelectorTerms:
      - tags: {karpenter.sh/discovery: lab}
  expect: {verdict: allow}

- name: report-ec2-tag-edit-replaces-nodes
  why: Tags are part of the EC2NodeClass drift hash, so this edit marks every node of the class for replacement.
  basis: derived
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu-blue}
    spec:
      role: gpu-nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {karpenter.sh/discovery: lab}
      securityGroupSelectorTerms:
      - tags: {karpenter.sh/discovery: lab}
      tags: {cost-centre: research}
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: training}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: gpu-blue}
          requirements:
          - key: kubernetes.io/arch
            operator: In
            values: [amd64]
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: training-1
      labels: {karpenter.sh/nodepool: training}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: gpu-blue}
      requirements:
      - key: kubernetes.io/arch
        operator: In
        values: [amd64]
  operation: UPDATE
  oldObject:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu-blue}
    spec:
      role: gpu-nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {karpenter.sh/discovery: lab}
      securityGroupSelectorTerms:
      - tags: {karpenter.sh/discovery: lab}
      tags: {cost-centre: research}
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu-blue}
    spec:
      role: gpu-nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {karpenter.sh/discovery: lab}
      securityGroupSelectorTerms:
      - tags: {karpenter.sh/discovery: lab}
      tags: {cost-centre: serving}
  expect: {verdict: warn, field: spec.tags}

- name: report-ec2-role-to-instance-profile
  why: Older CRDs refuse this switch; the current one only asks for exactly one of role and instanceProfile.
  basis: upstream
  operation: UPDATE
  oldObject:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu-blue}
    spec:
      role: gpu-nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {karpenter.sh/discovery: lab}
      securityGroupSelectorTerms:
      - tags: {karpenter.sh/discovery: lab}
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu-blue}
    spec:
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {karpenter.sh/discovery: lab}
      securityGroupSelectorTerms:
      - tags: {karpenter.sh/discovery: lab}
      instanceProfile: gpu-profile
  expect: {verdict: allow}

- name: report-aks-tag-key-ampersand
  needsCrds: true
  why: Azure tag keys cannot contain an ampersand.
  basis: upstream
  object:
    apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: gpu-blue}
    spec:
      imageFamily: Ubuntu2204
      tags: {r&d: gpu}
  expect: {verdict: deny, field: spec.tags}

- name: report-karmada-spread-by-label-only
  why: Upstream admits it, but its scheduler selects only by cluster or region and fails every binding.
  basis: derived
  state:
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata:
      name: east
      labels: {example.com/gpu: h100}
    spec: {syncMode: Pull}
    status:
      conditions:
      - {type: Ready, status: 'True', reason: ClusterReady, message: ready, lastTransitionTime: '2026-01-05T00:00:00Z'}
      apiEnablements:
      - groupVersion: apps/v1
        resources:
        - {name: deployments, kind: Deployment}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata:
      name: west
      labels: {example.com/gpu: a100}
    spec: {syncMode: Pull}
    status:
      conditions:
      - {type: Ready, status: 'True', reason: ClusterReady, message: ready, lastTransitionTime: '2026-01-05T00:00:00Z'}
      apiEnablements:
      - groupVersion: apps/v1
        resources:
        - {name: deployments, kind: Deployment}
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: embedder, namespace: serving}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: embedder}
      placement:
        clusterAffinity:
          clusterNames: [east, west]
        spreadConstraints:
        - {spreadByLabel: example.com/gpu, minGroups: 2, maxGroups: 2}
  expect: {verdict: deny, field: spec.placement.spreadConstraints}

- name: report-karmada-max-groups-omitted
  why: Upstream admits it, but the missing maxGroups reads as 0 and the scheduler picks no cluster.
  basis: derived
  state:
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata:
      name: east
      labels: {example.com/gpu: h100}
    spec: {syncMode: Pull}
    status:
      conditions:
      - {type: Ready, status: 'True', reason: ClusterReady, message: ready, lastTransitionTime: '2026-01-05T00:00:00Z'}
      apiEnablements:
      - groupVersion: apps/v1
        resources:
        - {name: deployments, kind: Deployment}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata:
      name: west
      labels: {example.com/gpu: a100}
    spec: {syncMode: Pull}
    status:
      conditions:
      - {type: Ready, status: 'True', reason: ClusterReady, message: ready, lastTransitionTime: '2026-01-05T00:00:00Z'}
      apiEnablements:
      - groupVersion: apps/v1
        resources:
        - {name: deployments, kind: Deployment}
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: embedder, namespace: serving}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: embedder}
      placement:
        clusterAffinity:
          clusterNames: [east, west]
        spreadConstraints:
        - {spreadByField: cluster, minGroups: 2}
  expect: {verdict: deny, field: 'spec.placement.spreadConstraints[0]'}

- name: report-karmada-more-groups-than-names
  why: Two named clusters can never form three groups, so scheduling fails whatever joins the fleet.
  basis: derived
  state:
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata:
      name: east
      labels: {example.com/gpu: h100}
    spec: {syncMode: Pull}
    status:
      conditions:
      - {type: Ready, status: 'True', reason: ClusterReady, message: ready, lastTransitionTime: '2026-01-05T00:00:00Z'}
      apiEnablements:
      - groupVersion: apps/v1
        resources:
        - {name: deployments, kind: Deployment}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata:
      name: west
      labels: {example.com/gpu: a100}
    spec: {syncMode: Pull}
    status:
      conditions:
      - {type: Ready, status: 'True', reason: ClusterReady, message: ready, lastTransitionTime: '2026-01-05T00:00:00Z'}
      apiEnablements:
      - groupVersion: apps/v1
        resources:
        - {name: deployments, kind: Deployment}
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: embedder, namespace: serving}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: embedder}
      placement:
        clusterAffinity:
          clusterNames: [east, west]
        spreadConstraints:
        - {spreadByField: cluster, minGroups: 3, maxGroups: 3}
  expect: {verdict: deny, field: 'spec.placement.spreadConstraints[0]'}

- name: report-karmada-static-weights-ignore-spread
  why: The workload is placed, but static weights make the scheduler skip the one-cluster limit.
  basis: derived
  state:
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata:
      name: east
      labels: {example.com/gpu: h100}
    spec: {syncMode: Pull}
    status:
      conditions:
      - {type: Ready, status: 'True', reason: ClusterReady, message: ready, lastTransitionTime: '2026-01-05T00:00:00Z'}
      apiEnablements:
      - groupVersion: apps/v1
        resources:
        - {name: deployments, kind: Deployment}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata:
      name: west
      labels: {example.com/gpu: a100}
    spec: {syncMode: Pull}
    status:
      conditions:
      - {type: Ready, status: 'True', reason: ClusterReady, message: ready, lastTransitionTime: '2026-01-05T00:00:00Z'}
      apiEnablements:
      - groupVersion: apps/v1
        resources:
        - {name: deployments, kind: Deployment}
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: embedder, namespace: serving}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: embedder}
      placement:
        clusterAffinity:
          clusterNames: [east, west]
        spreadConstraints:
        - {spreadByField: cluster, minGroups: 1, maxGroups: 1}
        replicaScheduling:
          replicaSchedulingType: Divided
          replicaDivisionPreference: Weighted
          weightPreference:
            staticWeightList:
            - targetCluster:
                clusterNames: [east]
              weight: 3
            - targetCluster:
                clusterNames: [west]
              weight: 1
  expect: {verdict: warn, field: spec.placement.spreadConstraints}

- name: report-karmada-no-placement
  why: placement is optional and its absence means no restriction.
  basis: upstream
  state:
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata:
      name: east
      labels: {example.com/gpu: h100}
    spec: {syncMode: Pull}
    status:
      conditions:
      - {type: Ready, status: 'True', reason: ClusterReady, message: ready, lastTransitionTime: '2026-01-05T00:00:00Z'}
      apiEnablements:
      - groupVersion: apps/v1
        resources:
        - {name: deployments, kind: Deployment}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata:
      name: west
      labels: {example.com/gpu: a100}
    spec: {syncMode: Pull}
    status:
      conditions:
      - {type: Ready, status: 'True', reason: ClusterReady, message: ready, lastTransitionTime: '2026-01-05T00:00:00Z'}
      apiEnablements:
      - groupVersion: apps/v1
        resources:
        - {name: deployments, kind: Deployment}
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: embedder, namespace: serving}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: embedder}
  expect: {verdict: allow}

- name: report-fleet-rp-pickn-without-count
  why: PickN without numberOfClusters places nothing, and the current CRD refuses it.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ResourcePlacement
    metadata: {name: settings, namespace: training}
    spec:
      resourceSelectors:
      - {group: '', version: v1, kind: ConfigMap, name: settings}
      policy: {placementType: PickN}
  expect: {verdict: deny, field: spec.policy}

- name: report-fleet-reserved-namespace
  why: Upstream admits it, but its controller refuses to place the contents of a namespace whose name starts with kube- or fleet-.
  basis: derived
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: training}
    spec:
      resourceSelectors:
      - {group: '', version: v1, kind: Namespace, name: kube-gpu-tools}
      policy: {placementType: PickAll}
  expect: {verdict: deny, field: 'spec.resourceSelectors[0]'}

- name: report-fleet-pickfixed-impossible-name
  why: No MemberCluster can have a name with capitals or an underscore.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: training}
    spec:
      resourceSelectors:
      - {group: '', version: v1, kind: Namespace, name: training}
      policy:
        placementType: PickFixed
        clusterNames: [GPU_East]
  expect: {verdict: deny, field: spec.policy.clusterNames}

- name: report-fleet-property-vendor-gpu-name
  why: A resource property must be a qualified name, and the slash in nvidia.com/gpu makes a second slash.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: training}
    spec:
      resourceSelectors:
      - {group: '', version: v1, kind: Namespace, name: training}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - propertySelector:
                  matchExpressions:
                  - name: resources.kubernetes-fleet.io/allocatable-nvidia.com/gpu
                    operator: Ge
                    values: ['8']
  expect: {verdict: deny, field: spec.policy.affinity}

- name: report-fleet-finalizer-removal-on-invalid
  why: Removing the finalizer from a terminating placement must pass even though its unchanged spec repeats a cluster.
  basis: upstream
  operation: UPDATE
  oldObject:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata:
      name: training
      deletionTimestamp: '2026-01-05T03:00:00Z'
      finalizers: [kubernetes-fleet.io/crp-cleanup]
    spec:
      resourceSelectors:
      - {group: '', version: v1, kind: Namespace, name: training}
      policy:
        placementType: PickFixed
        clusterNames: [east, east]
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: training, deletionTimestamp: '2026-01-05T03:00:00Z'}
    spec:
      resourceSelectors:
      - {group: '', version: v1, kind: Namespace, name: training}
      policy:
        placementType: PickFixed
        clusterNames: [east, east]
  expect: {verdict: allow}

- name: report-fleet-revert-external-rollout
  why: An External rollout strategy cannot be changed back, so reverting the commit that set it fails.
  basis: upstream
  operation: UPDATE
  oldObject:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: training}
    spec:
      resourceSelectors:
      - {group: '', version: v1, kind: Namespace, name: training}
      policy: {placementType: PickAll}
      strategy: {type: External}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: training}
    spec:
      resourceSelectors:
      - {group: '', version: v1, kind: Namespace, name: training}
      policy: {placementType: PickAll}
      strategy: {type: RollingUpdate}
  expect: {verdict: deny, field: spec.strategy}
