# Model-labelled cases. docs/development.md says how they were checked.

- name: gates-odd-but-valid-spelling
  why: One dash, a separate value, spaces, empty items and the short boolean forms all parse.
  basis: upstream
  object:
    apiVersion: apps/v1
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
            args: [-feature-gates, ' vLLM = F ,,ModelMirror=1,ModelStreaming=TRUE,']
            env:
            - {name: CLOUD_PROVIDER, value: azure}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  expect:
    verdict: allow
    facts:
      enabled: [ModelMirror, ModelStreaming, enableInferenceSetController]

- name: gates-empty-value
  why: An empty list leaves every gate at its default.
  basis: upstream
  object:
    apiVersion: apps/v1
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
            args: [--feature-gates=]
            env:
            - {name: CLOUD_PROVIDER, value: azure}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  expect:
    verdict: allow
    facts:
      enabled: [enableInferenceSetController, vLLM]

- name: gate-unknown-name
  why: 'The controller exits on a name it does not know, even when set to false.'
  basis: upstream
  object:
    apiVersion: apps/v1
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
            args: ['--feature-gates=vLLM=true,turbo=false']
            env:
            - {name: CLOUD_PROVIDER, value: azure}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  expect: {verdict: deny, field: 'spec.template.spec.containers[0].args[0]'}

- name: gate-wrong-case-behind-sidecar
  why: 'Names are case-sensitive, and the controller need not be the first container.'
  basis: upstream
  object:
    apiVersion: apps/v1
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
          - {name: proxy, image: 'registry.example.com/proxy:1.0'}
          - name: workspace
            image: mcr.microsoft.com/aks/kaito/workspace:0.12.0
            args: [--feature-gates=vllm=true]
            env:
            - {name: CLOUD_PROVIDER, value: azure}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  expect: {verdict: deny, field: 'spec.template.spec.containers[1].args[0]'}

- name: gates-trailing-comma-and-space
  why: 'An item made of one space is not empty and has no equals sign.'
  basis: upstream
  object:
    apiVersion: apps/v1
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
            args: ['--feature-gates=vLLM=true, ']
            env:
            - {name: CLOUD_PROVIDER, value: azure}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  expect: {verdict: deny, field: 'spec.template.spec.containers[0].args[0]'}

- name: ensure-nodeclass-on-0-10
  why: The gate exists from 0.4.5 to 0.10.0.
  basis: upstream
  object:
    apiVersion: apps/v1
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
            image: mcr.microsoft.com/aks/kaito/workspace:0.10.0
            args: [--feature-gates=ensureNodeClass=true]
            env:
            - {name: CLOUD_PROVIDER, value: azure}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  expect:
    verdict: allow
    facts:
      enabled: [ensureNodeClass, vLLM]

- name: ensure-nodeclass-kept-across-upgrade
  why: 'Only the image changes, but 0.11.0 no longer knows the gate and exits.'
  basis: upstream
  operation: UPDATE
  oldObject:
    apiVersion: apps/v1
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
            image: mcr.microsoft.com/aks/kaito/workspace:0.10.0
            args: [--feature-gates=ensureNodeClass=true]
            env:
            - {name: CLOUD_PROVIDER, value: azure}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  object:
    apiVersion: apps/v1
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
            image: mcr.microsoft.com/aks/kaito/workspace:0.11.0
            args: [--feature-gates=ensureNodeClass=true]
            env:
            - {name: CLOUD_PROVIDER, value: azure}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  expect: {verdict: deny, field: 'spec.template.spec.containers[0].args'}

- name: unknown-gate-on-nightly-image
  why: 'The release cannot be told from the tag, so the name may be newer than our table.'
  basis: derived
  object:
    apiVersion: apps/v1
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
            image: ghcr.io/kaito-project/kaito/workspace:nightly-latest
            args: [--feature-gates=turbo=true]
            env:
            - {name: CLOUD_PROVIDER, value: azure}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  expect: {verdict: warn, field: 'spec.template.spec.containers[0].args[0]'}

- name: gates-flag-repeated
  why: 'The second flag replaces the first, whose bad name is never looked at.'
  basis: derived
  object:
    apiVersion: apps/v1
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
            args: ['--feature-gates=turbo=true,vLLM=false', --feature-gates=ModelMirror=true]
            env:
            - {name: CLOUD_PROVIDER, value: azure}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  expect:
    verdict: warn
    field: spec.template.spec.containers[0].args
    facts:
      enabled: [ModelMirror, enableInferenceSetController, vLLM]

- name: flags-after-positional-argument
  why: 'A boolean flag takes no separate value, so parsing stops at true and the gates are never read.'
  basis: derived
  object:
    apiVersion: apps/v1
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
            args: [--leader-elect, 'true', --feature-gates=vLLM=false]
            env:
            - {name: CLOUD_PROVIDER, value: azure}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  expect:
    verdict: warn
    field: spec.template.spec.containers[0].args
    facts:
      enabled: [enableInferenceSetController, vLLM]

- name: bad-gate-in-command-through-variable
  why: 'The kubelet expands the literal variable into a gate without a value.'
  basis: upstream
  object:
    apiVersion: apps/v1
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
            command: [/manager, --feature-gates=$(GATES)]
            env:
            - {name: CLOUD_PROVIDER, value: azure}
            - {name: GATES, value: vLLM}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  expect: {verdict: deny, field: 'spec.template.spec.containers[0]'}

- name: streaming-without-mirror
  why: 'The controller exits at start.'
  basis: upstream
  object:
    apiVersion: apps/v1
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
            args: [--feature-gates=ModelStreaming=true]
            env:
            - {name: CLOUD_PROVIDER, value: azure}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  expect: {verdict: deny, field: 'spec.template.spec.containers[0].args'}

- name: disable-provisioning-gate-overwritten
  why: 'The provisioner flag resets the gate to false, so nodes are still provisioned.'
  basis: derived
  object:
    apiVersion: apps/v1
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
            args: [--feature-gates=disableNodeAutoProvisioning=true, --node-provisioner=azure-gpu-provisioner]
            env:
            - {name: CLOUD_PROVIDER, value: azure}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  expect:
    verdict: warn
    field: spec.template.spec.containers[0].args
    facts:
      enabled: [enableInferenceSetController, vLLM]

- name: byo-on-arc-with-chart-default-gate
  why: The chart renders the gate as false and byo turns it on.
  basis: upstream
  object:
    apiVersion: apps/v1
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
            args: ['--feature-gates=disableNodeAutoProvisioning=false,enableMIG=true', --node-provisioner=byo]
            env:
            - {name: CLOUD_PROVIDER, value: arc}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  expect:
    verdict: allow
    facts:
      enabled: [disableNodeAutoProvisioning, enableInferenceSetController, enableMIG, vLLM]

- name: auto-upgrade-without-inferenceset
  why: 'The upgrade runner starts only together with the InferenceSet controller.'
  basis: derived
  object:
    apiVersion: apps/v1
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
            args: ['--feature-gates=enableBaseImageAutoUpgrade=true,enableInferenceSetController=false']
            env:
            - {name: CLOUD_PROVIDER, value: azure}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  expect: {verdict: warn, field: 'spec.template.spec.containers[0].args'}

- name: karpenter-without-node-classes
  why: 'From 0.12.0 the list is required in karpenter mode.'
  basis: upstream
  object:
    apiVersion: apps/v1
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
            args: [--node-provisioner=karpenter]
            env:
            - {name: CLOUD_PROVIDER, value: azure}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  expect: {verdict: deny, field: 'spec.template.spec.containers[0].args'}

- name: karpenter-two-default-classes
  why: 'Exactly one entry is the default.'
  basis: upstream
  object:
    apiVersion: apps/v1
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
            args: [--node-provisioner=karpenter, '--karpenter-node-classes=[{"name":"image-family-ubuntu","default":true,"spec":{"imageFamily":"Ubuntu2204","osDiskSizeGB":300}},{"name":"image-family-azure-linux","spec":{"imageFamily":"AzureLinux","osDiskSizeGB":300},"default":true}]']
            env:
            - {name: CLOUD_PROVIDER, value: azure}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  expect: {verdict: deny, field: 'spec.template.spec.containers[0].args'}

- name: aws-cloud-with-azure-class-defaults
  why: 'The class flags default to AKSNodeClass while Workspaces are checked against AWS instance types.'
  basis: derived
  object:
    apiVersion: apps/v1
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
            args: [--node-provisioner=karpenter, '--karpenter-node-classes=[{"name":"image-family-ubuntu","default":true,"spec":{"imageFamily":"Ubuntu2204","osDiskSizeGB":300}}]']
            env:
            - {name: CLOUD_PROVIDER, value: aws}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  expect: {verdict: deny, field: 'spec.template.spec.containers[0]'}

- name: cloud-provider-wrong-case
  why: 'The value is compared exactly and the controller exits.'
  basis: upstream
  object:
    apiVersion: apps/v1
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
            - {name: CLOUD_PROVIDER, value: Azure}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  expect: {verdict: deny, field: 'spec.template.spec.containers[0].env'}

- name: ragengine-cloud-provider-missing
  why: 'Nothing supplies the variable and the controller exits.'
  basis: upstream
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kaito-ragengine
      namespace: kaito-ragengine
      labels: {app.kubernetes.io/name: ragengine, app.kubernetes.io/instance: kaito-ragengine}
    spec:
      replicas: 1
      selector:
        matchLabels: {app.kubernetes.io/name: ragengine, app.kubernetes.io/instance: kaito-ragengine}
      template:
        metadata:
          labels: {app.kubernetes.io/name: ragengine, app.kubernetes.io/instance: kaito-ragengine}
        spec:
          containers:
          - name: ragengine
            image: mcr.microsoft.com/aks/kaito/ragengine:0.12.0
            env:
            - {name: WEBHOOK_SERVICE, value: kaito-ragengine}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-ragengine}
            - {name: PRESET_RAG_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  expect: {verdict: deny, field: 'spec.template.spec.containers[0].env'}

- name: cloud-provider-from-value-from
  why: The value lives in a Secret, which we do not read.
  basis: derived
  object:
    apiVersion: apps/v1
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
            - name: CLOUD_PROVIDER
              valueFrom:
                secretKeyRef: {name: kaito-env, key: cloud}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  expect: {verdict: allow}

- name: cloud-provider-twice-last-valid
  why: 'The last entry wins, so the unsupported first one is harmless.'
  basis: derived
  object:
    apiVersion: apps/v1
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
            - {name: CLOUD_PROVIDER, value: gcp}
            - {name: CLOUD_PROVIDER, value: azure}
            - {name: WEBHOOK_SERVICE, value: kaito-workspace-svc}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-workspace}
            - {name: PRESET_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  expect: {verdict: warn, field: 'spec.template.spec.containers[0].env'}

- name: ragengine-gates-are-ignored
  why: 'Ragengine accepts the flag and never parses it, so even a bad value starts.'
  basis: derived
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kaito-ragengine
      namespace: kaito-ragengine
      labels: {app.kubernetes.io/name: ragengine, app.kubernetes.io/instance: kaito-ragengine}
    spec:
      replicas: 1
      selector:
        matchLabels: {app.kubernetes.io/name: ragengine, app.kubernetes.io/instance: kaito-ragengine}
      template:
        metadata:
          labels: {app.kubernetes.io/name: ragengine, app.kubernetes.io/instance: kaito-ragengine}
        spec:
          containers:
          - name: ragengine
            image: mcr.microsoft.com/aks/kaito/ragengine:0.12.0
            args: [--feature-gates=turbo=maybe]
            env:
            - {name: CLOUD_PROVIDER, value: azure}
            - {name: WEBHOOK_SERVICE, value: kaito-ragengine}
            - {name: WEBHOOK_PORT, value: '9443'}
            - {name: SYSTEM_NAMESPACE, value: kaito-ragengine}
            - {name: PRESET_RAG_REGISTRY_NAME, value: mcr.microsoft.com/aks/kaito}
  expect: {verdict: warn, field: 'spec.template.spec.containers[0].args[0]'}

- name: unrelated-deployment-named-workspace
  why: Container name and labels look like KAITO, but image and environment do not.
  basis: derived
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ide
      namespace: default
      labels: {app.kubernetes.io/name: workspace, app.kubernetes.io/instance: ide}
    spec:
      replicas: 1
      selector:
        matchLabels: {app.kubernetes.io/name: workspace, app.kubernetes.io/instance: ide}
      template:
        metadata:
          labels: {app.kubernetes.io/name: workspace, app.kubernetes.io/instance: ide}
        spec:
          containers:
          - name: workspace
            image: registry.example.com/ide/workspace:0.12.0
            args: [--feature-gates=turbo=true]
            env:
            - {name: CLOUD_PROVIDER, value: gcp}
  expect: {verdict: allow}

