# Model-labelled cases. docs/development.md says how they were checked.

- name: delete-class-used-by-nodepool-only
  why: 'The finalizer looks at NodeClaims only, so the class vanishes and the pool stops provisioning.'
  basis: derived
  state:
  - apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: gpu}
    spec: {imageFamily: Ubuntu2204}
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: pool}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: gpu}
          requirements:
          - key: kubernetes.io/os
            operator: In
            values: [linux]
  operation: DELETE
  object:
    apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: gpu}
    spec: {imageFamily: Ubuntu2204}
  expect: {verdict: deny, field: metadata.name}

- name: delete-class-used-by-nodeclaim
  why: 'Upstream accepts the delete and leaves the class terminating, which cannot be undone and blocks every launch.'
  basis: derived
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu}
    spec:
      role: KarpenterNodeRole-demo
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      securityGroupSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata: {name: claim}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: gpu}
      requirements:
      - key: kubernetes.io/os
        operator: In
        values: [linux]
  operation: DELETE
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu}
    spec:
      role: KarpenterNodeRole-demo
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      securityGroupSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
  expect: {verdict: deny, field: metadata.name}

- name: delete-class-declared-by-kaito
  why: 'KAITO creates its classes only at start, so new Workspaces fail until the controller restarts.'
  basis: derived
  state:
  - apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata:
      name: image-family-ubuntu
      labels: {karpenter.kaito.sh/managed-by: kaito, karpenter.kaito.sh/default: 'true'}
    spec: {imageFamily: Ubuntu2204, osDiskSizeGB: 300}
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kaito-workspace
      namespace: kaito-workspace
      labels: {app.kubernetes.io/name: workspace, app.kubernetes.io/instance: kaito-workspace}
    spec:
      replicas: 1
      selector:
        matchLabels: {app.kubernetes.io/name: workspace, app.kubernetes.io/instance: kaito-workspace}
      template:
        metadata:
          labels: {app.kubernetes.io/name: workspace, app.kubernetes.io/instance: kaito-workspace}
        spec:
          containers:
          - name: workspace
            image: mcr.microsoft.com/aks/kaito/workspace:0.12.0
            args: [--node-provisioner=karpenter, '--karpenter-node-classes=[{"name":"image-family-ubuntu","default":true,"spec":{"imageFamily":"Ubuntu2204","osDiskSizeGB":300}},{"name":"image-family-azure-linux","spec":{"imageFamily":"AzureLinux","osDiskSizeGB":300}}]']
            env:
            - {name: CLOUD_PROVIDER, value: azure}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  operation: DELETE
  object:
    apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata:
      name: image-family-ubuntu
      labels: {karpenter.kaito.sh/managed-by: kaito, karpenter.kaito.sh/default: 'true'}
    spec: {imageFamily: Ubuntu2204, osDiskSizeGB: 300}
  expect: {verdict: deny, field: metadata.name}

- name: delete-class-through-old-api-version
  why: 'A reference has no version, so v1alpha2 names the same object the pool uses.'
  basis: derived
  state:
  - apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: gpu}
    spec: {imageFamily: Ubuntu2204}
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: pool}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: gpu}
          requirements:
          - key: kubernetes.io/os
            operator: In
            values: [linux]
  operation: DELETE
  object:
    apiVersion: karpenter.azure.com/v1alpha2
    kind: AKSNodeClass
    metadata: {name: gpu}
    spec: {imageFamily: Ubuntu2204}
  expect: {verdict: deny, field: metadata.name}

- name: delete-class-during-teardown
  why: Its only user is already terminating, and the provider finalizer keeps the order.
  basis: derived
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu}
    spec:
      role: KarpenterNodeRole-demo
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      securityGroupSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: claim
      deletionTimestamp: '2026-08-01T00:00:00Z'
      finalizers: [karpenter.sh/termination]
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: gpu}
      requirements:
      - key: kubernetes.io/os
        operator: In
        values: [linux]
  operation: DELETE
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu}
    spec:
      role: KarpenterNodeRole-demo
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      securityGroupSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
  expect: {verdict: allow}

- name: delete-kaito-class-after-uninstall
  why: The KAITO label alone protects nothing once no controller declares the class.
  basis: derived
  state:
  - apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata:
      name: image-family-ubuntu
      labels: {karpenter.kaito.sh/managed-by: kaito, karpenter.kaito.sh/default: 'true'}
    spec: {imageFamily: Ubuntu2204, osDiskSizeGB: 300}
  operation: DELETE
  object:
    apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata:
      name: image-family-ubuntu
      labels: {karpenter.kaito.sh/managed-by: kaito, karpenter.kaito.sh/default: 'true'}
    spec: {imageFamily: Ubuntu2204, osDiskSizeGB: 300}
  expect: {verdict: allow}

- name: delete-class-already-terminating
  why: A second delete changes nothing.
  basis: derived
  state:
  - apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata:
      name: gpu
      deletionTimestamp: '2026-08-01T00:00:00Z'
      finalizers: [karpenter.azure.com/termination]
    spec: {imageFamily: Ubuntu2204}
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata: {name: claim}
    spec:
      nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: gpu}
      requirements:
      - key: kubernetes.io/os
        operator: In
        values: [linux]
  operation: DELETE
  object:
    apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata:
      name: gpu
      deletionTimestamp: '2026-08-01T00:00:00Z'
      finalizers: [karpenter.azure.com/termination]
    spec: {imageFamily: Ubuntu2204}
  expect: {verdict: allow}

- name: strip-finalizer-while-claims-remain
  why: 'The class disappears under a live NodeClaim; admitted because it is the manual way out of a stuck delete.'
  basis: derived
  state:
  - apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata:
      name: gpu
      deletionTimestamp: '2026-08-01T00:00:00Z'
      finalizers: [karpenter.azure.com/termination]
    spec: {imageFamily: Ubuntu2204}
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata: {name: claim}
    spec:
      nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: gpu}
      requirements:
      - key: kubernetes.io/os
        operator: In
        values: [linux]
  operation: UPDATE
  oldObject:
    apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata:
      name: gpu
      deletionTimestamp: '2026-08-01T00:00:00Z'
      finalizers: [karpenter.azure.com/termination]
    spec: {imageFamily: Ubuntu2204}
  object:
    apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: gpu, deletionTimestamp: '2026-08-01T00:00:00Z'}
    spec: {imageFamily: Ubuntu2204}
  expect: {verdict: warn, field: metadata.finalizers}

- name: finalizer-added-to-already-bad-class
  why: The spec is unchanged, so a metadata write by the provider passes despite the bad grace period.
  basis: derived
  operation: UPDATE
  oldObject:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu}
    spec:
      role: KarpenterNodeRole-demo
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      securityGroupSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      kubelet:
        evictionSoft: {memory.available: 5%}
        evictionSoftGracePeriod: {memory.available: soon}
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata:
      name: gpu
      finalizers: [karpenter.k8s.aws/termination]
    spec:
      role: KarpenterNodeRole-demo
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      securityGroupSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      kubelet:
        evictionSoft: {memory.available: 5%}
        evictionSoftGracePeriod: {memory.available: soon}
  expect: {verdict: allow}

- name: nodepool-dangling-ref
  why: 'The pool is not ready until the class exists, which may be only a matter of apply order.'
  basis: derived
  state:
  - apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: gpu}
    spec: {imageFamily: Ubuntu2204}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: pool}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: missing}
          requirements:
          - key: kubernetes.io/os
            operator: In
            values: [linux]
  expect: {verdict: warn, field: spec.template.spec.nodeClassRef}

- name: nodeclaim-ref-name-exists-as-other-kind
  why: 'Only an AKSNodeClass has this name, and Karpenter deletes a claim whose class it cannot find.'
  basis: derived
  state:
  - apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: gpu}
    spec: {imageFamily: Ubuntu2204}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata: {name: claim}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: gpu}
      requirements:
      - key: kubernetes.io/os
        operator: In
        values: [linux]
  expect: {verdict: warn, field: spec.nodeClassRef}

- name: nodepool-ref-terminating-class
  why: 'Providers treat a terminating class as absent.'
  basis: derived
  state:
  - apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata:
      name: gpu
      deletionTimestamp: '2026-08-01T00:00:00Z'
      finalizers: [karpenter.azure.com/termination]
    spec: {imageFamily: Ubuntu2204}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: pool}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: gpu}
          requirements:
          - key: kubernetes.io/os
            operator: In
            values: [linux]
  expect: {verdict: warn, field: spec.template.spec.nodeClassRef}

- name: nodeclaim-kind-wrong-case
  why: 'Kinds are compared exactly, so no controller ever handles the claim.'
  basis: derived
  state:
  - apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: gpu}
    spec: {imageFamily: Ubuntu2204}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata: {name: claim}
    spec:
      nodeClassRef: {group: karpenter.azure.com, kind: AksNodeClass, name: gpu}
      requirements:
      - key: kubernetes.io/os
        operator: In
        values: [linux]
  expect: {verdict: deny, field: spec.nodeClassRef}

- name: nodepool-group-carries-version
  why: 'The schema forbids a slash in the group.'
  basis: upstream
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu}
    spec:
      role: KarpenterNodeRole-demo
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      securityGroupSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: pool}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws/v1, kind: EC2NodeClass, name: gpu}
          requirements:
          - key: kubernetes.io/os
            operator: In
            values: [linux]
  expect: {verdict: deny, field: spec.template.spec.nodeClassRef}

- name: nodepool-on-kaitonodeclass
  why: 'The only controller that knows this kind has no NodePool support.'
  basis: derived
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: pool}
    spec:
      template:
        spec:
          nodeClassRef: {group: kaito.sh, kind: KaitoNodeClass, name: default}
          requirements:
          - key: kubernetes.io/os
            operator: In
            values: [linux]
  expect: {verdict: deny, field: spec.template.spec.nodeClassRef}

- name: nodeclaim-kaitonodeclass-placeholder
  why: This is what KAITO creates by default on Azure; the kind has no CRD and no object.
  basis: upstream
  state:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kaito-workspace
      namespace: kaito-workspace
      labels: {app.kubernetes.io/name: workspace, app.kubernetes.io/instance: kaito-workspace}
    spec:
      replicas: 1
      selector:
        matchLabels: {app.kubernetes.io/name: workspace, app.kubernetes.io/instance: kaito-workspace}
      template:
        metadata:
          labels: {app.kubernetes.io/name: workspace, app.kubernetes.io/instance: kaito-workspace}
        spec:
          containers:
          - name: workspace
            image: mcr.microsoft.com/aks/kaito/workspace:0.12.0
            env:
            - {name: CLOUD_PROVIDER, value: azure}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: ws0a1b2c3d4
      labels: {karpenter.sh/nodepool: kaito, kaito.sh/workspace: phi, kaito.sh/workspacenamespace: default}
    spec:
      nodeClassRef: {group: kaito.sh, kind: KaitoNodeClass, name: default}
      requirements:
      - key: kubernetes.io/os
        operator: In
        values: [linux]
  expect: {verdict: allow}

- name: class-for-other-cloud-than-kaito
  why: 'The KAITO controller runs with CLOUD_PROVIDER=azure and cannot use an EC2NodeClass.'
  basis: derived
  state:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kaito-workspace
      namespace: kaito-workspace
      labels: {app.kubernetes.io/name: workspace, app.kubernetes.io/instance: kaito-workspace}
    spec:
      replicas: 1
      selector:
        matchLabels: {app.kubernetes.io/name: workspace, app.kubernetes.io/instance: kaito-workspace}
      template:
        metadata:
          labels: {app.kubernetes.io/name: workspace, app.kubernetes.io/instance: kaito-workspace}
        spec:
          containers:
          - name: workspace
            image: mcr.microsoft.com/aks/kaito/workspace:0.12.0
            env:
            - {name: CLOUD_PROVIDER, value: azure}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu}
    spec:
      role: KarpenterNodeRole-demo
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      securityGroupSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
  expect: {verdict: warn, field: kind}

- name: nodepool-for-other-cloud-than-kaito
  why: 'The class exists, but KAITO runs with CLOUD_PROVIDER=aws.'
  basis: derived
  state:
  - apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: gpu}
    spec: {imageFamily: Ubuntu2204}
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kaito-workspace
      namespace: kaito-workspace
      labels: {app.kubernetes.io/name: workspace, app.kubernetes.io/instance: kaito-workspace}
    spec:
      replicas: 1
      selector:
        matchLabels: {app.kubernetes.io/name: workspace, app.kubernetes.io/instance: kaito-workspace}
      template:
        metadata:
          labels: {app.kubernetes.io/name: workspace, app.kubernetes.io/instance: kaito-workspace}
        spec:
          containers:
          - name: workspace
            image: mcr.microsoft.com/aks/kaito/workspace:0.12.0
            args: [--node-provisioner=byo]
            env:
            - {name: CLOUD_PROVIDER, value: aws}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: pool}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: gpu}
          requirements:
          - key: kubernetes.io/os
            operator: In
            values: [linux]
  expect: {verdict: warn, field: spec.template.spec.nodeClassRef}

- name: workspace-selects-undeclared-class
  why: 'The class exists but is not in the controller flag; KAITO itself refuses this, while for us it depends on cluster state.'
  basis: derived
  state:
  - apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: gpu}
    spec: {imageFamily: Ubuntu2204}
  - apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata:
      name: image-family-ubuntu
      labels: {karpenter.kaito.sh/managed-by: kaito, karpenter.kaito.sh/default: 'true'}
    spec: {imageFamily: Ubuntu2204, osDiskSizeGB: 300}
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kaito-workspace
      namespace: kaito-workspace
      labels: {app.kubernetes.io/name: workspace, app.kubernetes.io/instance: kaito-workspace}
    spec:
      replicas: 1
      selector:
        matchLabels: {app.kubernetes.io/name: workspace, app.kubernetes.io/instance: kaito-workspace}
      template:
        metadata:
          labels: {app.kubernetes.io/name: workspace, app.kubernetes.io/instance: kaito-workspace}
        spec:
          containers:
          - name: workspace
            image: mcr.microsoft.com/aks/kaito/workspace:0.12.0
            args: [--node-provisioner=karpenter, '--karpenter-node-classes=[{"name":"image-family-ubuntu","default":true,"spec":{"imageFamily":"Ubuntu2204","osDiskSizeGB":300}},{"name":"image-family-azure-linux","spec":{"imageFamily":"AzureLinux","osDiskSizeGB":300}}]']
            env:
            - {name: CLOUD_PROVIDER, value: azure}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  object:
    apiVersion: kaito.sh/v1beta1
    kind: Workspace
    metadata:
      name: phi
      namespace: default
      annotations: {kaito.sh/node-class-name: gpu}
    resource:
      instanceType: Standard_NC24ads_A100_v4
      labelSelector:
        matchLabels: {apps: phi}
    inference:
      preset: {name: phi-4-mini-instruct}
  expect: {verdict: warn, field: metadata.annotations}

- name: workspace-empty-class-annotation
  why: An empty value selects the default class.
  basis: upstream
  state:
  - apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata:
      name: image-family-ubuntu
      labels: {karpenter.kaito.sh/managed-by: kaito, karpenter.kaito.sh/default: 'true'}
    spec: {imageFamily: Ubuntu2204, osDiskSizeGB: 300}
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kaito-workspace
      namespace: kaito-workspace
      labels: {app.kubernetes.io/name: workspace, app.kubernetes.io/instance: kaito-workspace}
    spec:
      replicas: 1
      selector:
        matchLabels: {app.kubernetes.io/name: workspace, app.kubernetes.io/instance: kaito-workspace}
      template:
        metadata:
          labels: {app.kubernetes.io/name: workspace, app.kubernetes.io/instance: kaito-workspace}
        spec:
          containers:
          - name: workspace
            image: mcr.microsoft.com/aks/kaito/workspace:0.12.0
            args: [--node-provisioner=karpenter, '--karpenter-node-classes=[{"name":"image-family-ubuntu","default":true,"spec":{"imageFamily":"Ubuntu2204","osDiskSizeGB":300}},{"name":"image-family-azure-linux","spec":{"imageFamily":"AzureLinux","osDiskSizeGB":300}}]']
            env:
            - {name: CLOUD_PROVIDER, value: azure}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  object:
    apiVersion: kaito.sh/v1beta1
    kind: Workspace
    metadata:
      name: phi
      namespace: default
      annotations: {kaito.sh/node-class-name: ''}
    resource:
      instanceType: Standard_NC24ads_A100_v4
      labelSelector:
        matchLabels: {apps: phi}
    inference:
      preset: {name: phi-4-mini-instruct}
  expect: {verdict: allow}

- name: aks-subnet-id-names-a-vnet
  why: 'The ID stops before the subnet part and fails the schema pattern.'
  basis: upstream
  object:
    apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: gpu}
    spec: {vnetSubnetID: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/main}
  expect: {verdict: deny, field: spec.vnetSubnetID}

- name: aks-subnet-id-lower-case-keywords
  why: Both the pattern and the parser ignore the case of the fixed segments.
  basis: upstream
  object:
    apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: gpu}
    spec: {vnetSubnetID: /subscriptions/00000000-0000-0000-0000-000000000000/resourcegroups/net/providers/microsoft.network/virtualnetworks/main/subnets/gpu}
  expect: {verdict: allow}

- name: aks-subnet-in-another-vnet
  why: 'A ready class shows that the cluster VNet is main, and the provider refuses subnets of any other VNet.'
  basis: derived
  state:
  - apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: working}
    spec: {vnetSubnetID: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/main/subnets/nodes}
    status:
      conditions:
      - {type: SubnetsReady, status: 'True', reason: SubnetsReady, message: '', lastTransitionTime: '2026-08-01T00:00:00Z'}
      - {type: Ready, status: 'True', reason: Ready, message: '', lastTransitionTime: '2026-08-01T00:00:00Z'}
  object:
    apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: gpu}
    spec: {vnetSubnetID: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/other/subnets/gpu}
  expect: {verdict: warn, field: spec.vnetSubnetID}

- name: aks-cfs-period-not-a-duration
  why: 'The schema takes any string, but the provider cannot decode a duration without a unit.'
  basis: derived
  object:
    apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: gpu}
    spec:
      kubelet: {cpuCFSQuotaPeriod: '100'}
  expect: {verdict: deny, field: spec.kubelet.cpuCFSQuotaPeriod}

- name: aks-log-size-upper-case-k
  why: 'The pattern allows K, which is not a quantity suffix, so the conversion to megabytes drops the value.'
  basis: derived
  object:
    apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: gpu}
    spec:
      kubelet: {containerLogMaxSize: 50000K}
  expect: {verdict: warn, field: spec.kubelet.containerLogMaxSize}

- name: ec2-without-spec
  why: 'Leaving out spec skips every required field of the schema, and the class can select nothing.'
  basis: derived
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu}
  expect: {verdict: deny, field: spec}

- name: ec2-alias-with-two-at-signs
  why: 'The schema admits it and the provider process exits when it splits the alias.'
  basis: derived
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu}
    spec:
      role: KarpenterNodeRole-demo
      amiSelectorTerms:
      - {alias: al2023@v20260801@x}
      subnetSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      securityGroupSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
  expect: {verdict: deny, field: 'spec.amiSelectorTerms[0]'}

- name: ec2-only-subnet-term-mixes-id-and-tags
  why: 'Every term of the list mixes id and tags.'
  basis: upstream
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu}
    spec:
      role: KarpenterNodeRole-demo
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - id: subnet-0123456789abcdef0
        tags: {tier: gpu}
      securityGroupSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
  expect: {verdict: deny, field: spec.subnetSelectorTerms}

- name: ec2-one-of-two-terms-mixes-id-and-tags
  why: 'One clean term satisfies the schema, and the tags next to the id are ignored.'
  basis: derived
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu}
    spec:
      role: KarpenterNodeRole-demo
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      securityGroupSelectorTerms:
      - {name: nodes}
      - id: sg-0123456789abcdef0
        tags: {tier: gpu}
  expect: {verdict: warn, field: 'spec.securityGroupSelectorTerms[1]'}

- name: ec2-empty-tags-term
  why: 'An empty map passes the schema and becomes a query with no filter.'
  basis: derived
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu}
    spec:
      role: KarpenterNodeRole-demo
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      securityGroupSelectorTerms:
      - tags: {}
  expect: {verdict: warn, field: 'spec.securityGroupSelectorTerms[0]'}

- name: ec2-every-kind-of-term
  why: Terms are alternatives, so ids, names, wildcard tags and SSM parameters may sit in separate terms.
  basis: upstream
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu}
    spec:
      role: KarpenterNodeRole-demo
      amiSelectorTerms:
      - {id: ami-0123456789abcdef0}
      - name: gpu-*
        owner: self
        tags: {stage: prod}
      - {ssmParameter: /images/gpu}
      subnetSelectorTerms:
      - {id: subnet-0a1b2c3d}
      - tags: {tier: '*'}
      securityGroupSelectorTerms:
      - {id: sg-0123456789abcdef0}
      - {name: nodes}
      amiFamily: AL2023
  expect: {verdict: allow}

- name: ec2-eviction-percent-over-100
  why: 'A percentage lies between 0 and 100.'
  basis: upstream
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu}
    spec:
      role: KarpenterNodeRole-demo
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      securityGroupSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      kubelet:
        evictionHard: {memory.available: 110%}
  expect: {verdict: deny, field: spec.kubelet.evictionHard}

- name: ec2-soft-eviction-without-grace
  why: 'Each soft signal needs a grace period.'
  basis: upstream
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu}
    spec:
      role: KarpenterNodeRole-demo
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      securityGroupSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      kubelet:
        evictionSoft: {memory.available: 500Mi}
  expect: {verdict: deny, field: spec.kubelet}

- name: ec2-kubelet-boundary-values
  why: 0%, 100%, fractions, bare numbers and compound durations are all valid.
  basis: upstream
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu}
    spec:
      role: KarpenterNodeRole-demo
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      securityGroupSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      kubelet:
        evictionHard: {memory.available: 0%, nodefs.available: 100%, imagefs.available: 7.5%, pid.available: '1000'}
        evictionSoft: {memory.available: 1.5Gi}
        evictionSoftGracePeriod: {memory.available: 1m30s}
        imageGCHighThresholdPercent: 100
        imageGCLowThresholdPercent: 0
  expect: {verdict: allow}

- name: ec2-bottlerocket-pods-per-core
  why: 'Bottlerocket has no such setting; releases ignore it and unreleased code marks the class not ready.'
  basis: derived
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu}
    spec:
      role: KarpenterNodeRole-demo
      amiSelectorTerms:
      - {alias: bottlerocket@latest}
      subnetSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      securityGroupSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      kubelet: {podsPerCore: 4}
  expect: {verdict: warn, field: spec.kubelet.podsPerCore}

- name: ec2-bottlerocket-shell-userdata
  why: 'Bottlerocket user data must be TOML, so no launch template can be built.'
  basis: derived
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu}
    spec:
      role: KarpenterNodeRole-demo
      amiSelectorTerms:
      - {alias: bottlerocket@latest}
      subnetSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      securityGroupSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      userData: |
        #!/bin/bash
        echo ready > /var/run/state
  expect: {verdict: deny, field: spec.userData}

- name: ec2-al2023-mime-header-not-multipart
  why: 'Text that opens with a MIME header is parsed as an archive, and this one is not multipart.'
  basis: derived
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu}
    spec:
      role: KarpenterNodeRole-demo
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      securityGroupSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      userData: |
        Content-Type: text/x-shellscript

        #!/bin/bash
        echo ready > /var/run/state
  expect: {verdict: deny, field: spec.userData}

- name: ec2-custom-family-overrides-alias
  why: amiFamily Custom wins over the alias and passes user data through unparsed.
  basis: upstream
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: gpu}
    spec:
      role: KarpenterNodeRole-demo
      amiSelectorTerms:
      - {alias: bottlerocket@latest}
      subnetSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      securityGroupSelectorTerms:
      - tags: {karpenter.sh/discovery: demo}
      amiFamily: Custom
      userData: |
        #!/bin/bash
        echo ready > /var/run/state
  expect: {verdict: allow}

- name: nodepool-budget-range-wraps
  why: 'Sun is day 0, so the range runs backwards; the schema admits it and Karpenter then disrupts no node of the pool.'
  basis: derived
  state:
  - apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: gpu}
    spec: {imageFamily: Ubuntu2204}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: pool}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: gpu}
          requirements:
          - key: kubernetes.io/os
            operator: In
            values: [linux]
      disruption:
        consolidateAfter: 1m
        budgets:
        - {nodes: '0', schedule: '0 0 * * sat-sun', duration: 8h}
  expect: {verdict: deny, field: 'spec.disruption.budgets[0]'}

- name: nodepool-budget-day-seven
  why: 'Days of the week end at 6, and one bad budget stops disruption whatever the others allow.'
  basis: derived
  state:
  - apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: gpu}
    spec: {imageFamily: Ubuntu2204}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: pool}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: gpu}
          requirements:
          - key: kubernetes.io/os
            operator: In
            values: [linux]
      disruption:
        consolidateAfter: 1m
        budgets:
        - {nodes: 10%}
        - {nodes: '0', schedule: '0 9 * * 1-7', duration: 8h}
  expect: {verdict: deny, field: 'spec.disruption.budgets[1]'}

- name: nodepool-budget-valid-schedules
  why: 'A macro, a list of days, names in any case, steps and a question mark all parse.'
  basis: upstream
  state:
  - apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: gpu}
    spec: {imageFamily: Ubuntu2204}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: pool}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: gpu}
          requirements:
          - key: kubernetes.io/os
            operator: In
            values: [linux]
      disruption:
        consolidateAfter: 1m
        budgets:
        - {nodes: '0', schedule: '@daily', duration: 8h}
        - {nodes: '0', schedule: '0 0 * * sat,sun', duration: 8h}
        - {nodes: '0', schedule: '*/15 9-17 ? JAN-Jun/2 MON-fri,0', duration: 8h}
  expect: {verdict: allow}

