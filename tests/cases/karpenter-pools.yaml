# Model-labelled cases. docs/development.md says how they were checked.

- name: pool-value-with-wildcard
  why: 'A value must be a label value. The schema does not check it, and the pool is never Ready.'
  basis: derived
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements:
          - key: node.kubernetes.io/instance-type
            operator: In
            values: [m5.*]
  expect: {verdict: deny, field: spec.template.spec.requirements}

- name: pool-value-placeholder-left
  report: 'real file: aws-samples/karpenter-blueprints'
  why: 'One bad value fails the pool, although the other is good.'
  basis: derived
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements:
          - key: topology.kubernetes.io/zone
            operator: In
            values: [us-west-2a, <<AZ>>]
  expect: {verdict: deny, field: spec.template.spec.requirements}

- name: pool-label-key-malformed
  why: 'The schema checks the values of template labels, but not the form of their keys.'
  basis: derived
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        metadata:
          labels: {example.com/team/name: web}
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
  expect: {verdict: deny, field: spec.template.metadata.labels}

- name: pool-taint-twice-with-other-value
  why: 'Key and effect must be unique. The value does not count.'
  basis: derived
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
          taints:
          - {key: example.com/gpu, effect: NoSchedule, value: a}
          - {key: example.com/gpu, effect: NoSchedule, value: b}
  expect: {verdict: deny, field: spec.template.spec}

- name: pool-taint-key-too-long
  why: 'The name part has 64 characters.'
  basis: derived
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
          startupTaints:
          - {key: example.com/kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk, effect: NoSchedule}
  expect: {verdict: deny, field: spec.template.spec}

- name: pool-capacity-type-upper-case
  why: 'Case counts, so no value is known.'
  basis: derived
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements:
          - key: karpenter.sh/capacity-type
            operator: In
            values: [ON_DEMAND, SPOT]
  expect: {verdict: deny, field: spec.template.spec.requirements}

- name: pool-valid-taint-with-two-effects
  why: One key may have several effects.
  basis: upstream
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
          taints:
          - {key: example.com/gpu, effect: NoSchedule}
          - {key: example.com/gpu, effect: NoExecute}
  expect:
    verdict: allow
    rules: []

- name: pool-valid-reserved-on-aws
  why: AWS knows reserved.
  basis: upstream
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements:
          - key: karpenter.sh/capacity-type
            operator: In
            values: [reserved, on-demand]
  expect:
    verdict: allow
    rules: []

- name: pool-valid-not-in-unknown-value
  why: Only In is compared with the known values.
  basis: upstream
  state:
  - apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: main}
    spec: {}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: main}
          requirements:
          - key: karpenter.sh/capacity-type
            operator: NotIn
            values: [reserved]
  expect:
    verdict: allow
    rules: []

- name: pool-valid-unlisted-provider-key
  why: The providers add keys in most releases, and their own schemas judge them.
  basis: upstream
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements:
          - key: karpenter.k8s.aws/instance-capability-flex
            operator: In
            values: ['true']
  expect:
    verdict: allow
    rules: []

- name: pool-one-capacity-type-misspelt
  why: 'The pool is Ready, but launches spot nodes only.'
  basis: derived
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements:
          - key: karpenter.sh/capacity-type
            operator: In
            values: [spot, on_demand]
  expect: {verdict: warn, field: spec.template.spec.requirements}

- name: pool-architecture-in-cloud-spelling
  why: 'Nodes are labelled amd64, so no instance type fits.'
  basis: derived
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements:
          - key: kubernetes.io/arch
            operator: In
            values: [x86_64]
  expect: {verdict: warn, field: spec.template.spec.requirements}

- name: pool-azure-mode-upper-case
  why: 'From 1.12.1 the Azure provider knows system and user only.'
  basis: derived
  state:
  - apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: main}
    spec: {}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: main}
          requirements:
          - key: kubernetes.azure.com/mode
            operator: In
            values: [User]
  expect: {verdict: warn, field: spec.template.spec.requirements}

- name: pool-valid-azure-values
  why: All are known.
  basis: upstream
  state:
  - apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: main}
    spec: {}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: main}
          requirements:
          - key: kubernetes.azure.com/mode
            operator: In
            values: [user]
          - key: karpenter.azure.com/placement-scope
            operator: In
            values: [regional]
  expect:
    verdict: allow
    rules: []

- name: pool-valid-both-architectures
  why: Both are known.
  basis: upstream
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements:
          - key: kubernetes.io/arch
            operator: In
            values: [amd64, arm64]
  expect:
    verdict: allow
    rules: []

- name: pool-two-capacity-type-requirements
  why: 'Requirements are joined by AND, so no node can launch.'
  basis: derived
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements:
          - key: karpenter.sh/capacity-type
            operator: In
            values: [spot]
          - key: karpenter.sh/capacity-type
            operator: In
            values: [on-demand]
  expect: {verdict: deny, field: spec.template.spec.requirements}

- name: pool-architecture-against-old-key
  why: 'The beta key is read as kubernetes.io/arch.'
  basis: derived
  state:
  - apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: main}
    spec: {}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: main}
          requirements:
          - key: kubernetes.io/arch
            operator: In
            values: [amd64]
          - key: beta.kubernetes.io/arch
            operator: In
            values: [arm64]
  expect: {verdict: deny, field: spec.template.spec.requirements}

- name: pool-bounds-leave-nothing
  why: 'Gt and Lt exclude their bounds.'
  basis: derived
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements:
          - key: karpenter.k8s.aws/instance-cpu
            operator: Gt
            values:
            - '4'
          - key: karpenter.k8s.aws/instance-cpu
            operator: Lt
            values:
            - '5'
  expect: {verdict: warn, field: spec.template.spec.requirements}

- name: pool-label-against-own-requirement
  why: 'Each new node has a label that the pool refuses, so it drifts at once.'
  basis: derived
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        metadata:
          labels: {example.com/tier: silver}
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements:
          - key: example.com/tier
            operator: In
            values: [gold]
  expect: {verdict: warn, field: spec.template}

- name: pool-valid-bounds-leave-one
  why: Four CPUs fit.
  basis: upstream
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements:
          - key: karpenter.k8s.aws/instance-cpu
            operator: Gt
            values:
            - '3'
          - key: karpenter.k8s.aws/instance-cpu
            operator: Lt
            values:
            - '5'
  expect:
    verdict: allow
    rules: []

- name: pool-valid-in-and-not-in
  why: One zone is left.
  basis: upstream
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements:
          - key: topology.kubernetes.io/zone
            operator: In
            values: [us-west-2a, us-west-2b]
          - key: topology.kubernetes.io/zone
            operator: NotIn
            values: [us-west-2a]
  expect:
    verdict: allow
    rules: []

- name: pool-valid-label-repeats-requirement
  why: They agree.
  basis: upstream
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        metadata:
          labels: {example.com/tier: gold}
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements:
          - key: example.com/tier
            operator: In
            values: [gold, silver]
  expect:
    verdict: allow
    rules: []

- name: budget-freeze-alone
  why: 'The list replaces the default of 10%, so outside working hours nothing is limited.'
  basis: derived
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
      disruption:
        consolidateAfter: 5m
        budgets:
        - nodes: '0'
          schedule: 0 9 * * mon-fri
          duration: 8h
  expect: {verdict: warn, field: spec.disruption.budgets}

- name: budget-windows-miss-the-weekend
  why: 'The two windows cover weekdays only.'
  basis: derived
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
      disruption:
        consolidateAfter: 5m
        budgets:
        - nodes: '0'
          schedule: 0 9 * * 1-5
          duration: 8h
        - {nodes: 20%, schedule: 0 17 * * 1-5, duration: 16h}
  expect: {verdict: warn, field: spec.disruption.budgets}

- name: budget-permanent-for-other-reason
  why: 'Drift is limited for four hours a week, and free otherwise.'
  basis: derived
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
      disruption:
        consolidateAfter: 5m
        budgets:
        - nodes: 10%
          reasons: [Empty, Underutilized]
        - nodes: '1'
          schedule: 0 2 * * sat
          duration: 4h
          reasons: [Drifted]
  expect: {verdict: warn, field: spec.disruption.budgets}

- name: budget-valid-window-of-a-whole-day
  report: 'real file: aws-samples/karpenter-blueprints'
  why: It is always active.
  basis: upstream
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
      disruption:
        consolidateAfter: 5m
        budgets:
        - nodes: '0'
          schedule: 0 0 * * *
          duration: 24h
  expect:
    verdict: allow
    rules: []

- name: budget-valid-one-reason-only
  why: KAITO writes this. No schedule is involved.
  basis: upstream
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
      disruption:
        consolidateAfter: 5m
        budgets:
        - nodes: '1'
          reasons: [Drifted]
      replicas: 2
  expect:
    verdict: allow
    rules: []

- name: budget-valid-unlimited-on-purpose
  why: 100% says that no limit is meant outside the freeze.
  basis: upstream
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
      disruption:
        consolidateAfter: 5m
        budgets:
        - {nodes: 100%}
        - nodes: '0'
          schedule: 0 9 * * mon-fri
          duration: 8h
  expect:
    verdict: allow
    rules: []

- name: budget-weekend-window-above-permanent
  report: 'real file: aws-samples/sample-aws-eks-auto-mode'
  why: 'The permanent 10% is smaller, so 33% never applies.'
  basis: derived
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
      disruption:
        consolidateAfter: 5m
        budgets:
        - {nodes: 10%}
        - nodes: 33%
          schedule: 0 2 * * 6
          duration: 4h
          reasons: [Drifted]
  expect: {verdict: warn, field: spec.disruption.budgets}

- name: budget-window-beside-zero-for-its-reason
  why: 'Drift is never allowed.'
  basis: derived
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
      disruption:
        consolidateAfter: 5m
        budgets:
        - {nodes: 10%}
        - nodes: 0%
          reasons: [Drifted]
        - nodes: '2'
          schedule: 0 22 * * *
          duration: 3h
          reasons: [Drifted]
  expect: {verdict: warn, field: spec.disruption.budgets}

- name: budget-valid-count-caps-percentage
  why: In a large pool 5 is less than 20%.
  basis: upstream
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
      disruption:
        consolidateAfter: 5m
        budgets:
        - {nodes: 20%}
        - nodes: '5'
          schedule: 0 9 * * *
          duration: 8h
  expect:
    verdict: allow
    rules: []

- name: budget-valid-window-binds-other-reasons
  why: The window still limits Empty and Underutilized.
  basis: upstream
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
      disruption:
        consolidateAfter: 5m
        budgets:
        - {nodes: 50%}
        - nodes: '0'
          reasons: [Drifted]
        - {nodes: 10%, schedule: 0 9 * * *, duration: 8h}
  expect:
    verdict: allow
    rules: []

- name: budget-valid-zero-alone
  why: Disruption is off on purpose.
  basis: upstream
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
      disruption:
        consolidateAfter: 5m
        budgets:
        - nodes: '0'
  expect:
    verdict: allow
    rules: []

- name: budget-duration-zero
  why: 'The freeze is never active.'
  basis: derived
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
      disruption:
        consolidateAfter: 5m
        budgets:
        - {nodes: 10%}
        - nodes: '0'
          schedule: 0 9 * * *
          duration: 0m
  expect: {verdict: warn, field: spec.disruption.budgets}

- name: budget-date-that-never-comes
  why: 'A schedule that never fires is always active, so this stops all disruption.'
  basis: derived
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
      disruption:
        consolidateAfter: 5m
        budgets:
        - {nodes: 10%}
        - nodes: '0'
          schedule: 0 0 31 11 *
          duration: 24h
  expect: {verdict: warn, field: spec.disruption.budgets}

- name: budget-valid-yearly-freeze
  why: The date exists.
  basis: upstream
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
      disruption:
        consolidateAfter: 5m
        budgets:
        - {nodes: 10%}
        - nodes: '0'
          schedule: 0 0 20 12 *
          duration: 336h
  expect:
    verdict: allow
    rules: []

- name: budget-valid-leap-day
  why: It comes every four years.
  basis: upstream
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
      disruption:
        consolidateAfter: 5m
        budgets:
        - {nodes: 10%}
        - nodes: '0'
          schedule: 0 0 29 2 *
          duration: 24h
  expect:
    verdict: allow
    rules: []

- name: pool-edit-adds-empty-taints
  why: 'An empty list hashes differently from an absent one.'
  basis: derived
  state:
  - apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata:
      name: main
      annotations:
        karpenter.azure.com/aksnodeclass-hash: '11637731675550486674'
        karpenter.azure.com/aksnodeclass-hash-version: v3
    spec: {}
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-a
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: Standard_D8s_v5, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand,
        topology.kubernetes.io/zone: westus2-1}
      annotations:
        karpenter.sh/nodepool-hash: '8796618673803095111'
        karpenter.sh/nodepool-hash-version: v3
        karpenter.azure.com/aksnodeclass-hash: '11637731675550486674'
        karpenter.azure.com/aksnodeclass-hash-version: v3
      ownerReferences:
      - {apiVersion: karpenter.sh/v1, kind: NodePool, name: web, uid: 11111111-2222-4333-8444-555555555555, blockOwnerDeletion: true}
    spec:
      nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: main}
      requirements: []
    status:
      conditions:
      - {type: Launched, status: 'True'}
  operation: UPDATE
  oldObject:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: web
      annotations:
        karpenter.sh/nodepool-hash: '8796618673803095111'
        karpenter.sh/nodepool-hash-version: v3
      uid: 11111111-2222-4333-8444-555555555555
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: main}
          requirements: []
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: main}
          requirements: []
          taints: []
  expect: {verdict: warn, field: spec.template}

- name: pool-edit-drops-spot
  why: 'The one spot node is replaced.'
  basis: derived
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata:
      name: main
      annotations:
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-a
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: m6i.large, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand,
        topology.kubernetes.io/zone: us-west-2a}
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
      ownerReferences:
      - {apiVersion: karpenter.sh/v1, kind: NodePool, name: web, uid: 11111111-2222-4333-8444-555555555555, blockOwnerDeletion: true}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
    status:
      imageID: ami-0aaaaaaaaaaaaaaaa
      conditions:
      - {type: Launched, status: 'True'}
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-b
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: m6i.large, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: spot,
        topology.kubernetes.io/zone: us-west-2a}
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
      ownerReferences:
      - {apiVersion: karpenter.sh/v1, kind: NodePool, name: web, uid: 11111111-2222-4333-8444-555555555555, blockOwnerDeletion: true}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
    status:
      imageID: ami-0aaaaaaaaaaaaaaaa
      conditions:
      - {type: Launched, status: 'True'}
  operation: UPDATE
  oldObject:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: web
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
      uid: 11111111-2222-4333-8444-555555555555
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements:
          - key: karpenter.sh/capacity-type
            operator: In
            values: [spot, on-demand]
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements:
          - key: karpenter.sh/capacity-type
            operator: In
            values: [on-demand]
  expect: {verdict: warn, field: spec.template}

- name: pool-edit-requires-new-label
  why: 'The nodes lack the label.'
  basis: derived
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata:
      name: main
      annotations:
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-a
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: m6i.large, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand,
        topology.kubernetes.io/zone: us-west-2a}
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
      ownerReferences:
      - {apiVersion: karpenter.sh/v1, kind: NodePool, name: web, uid: 11111111-2222-4333-8444-555555555555, blockOwnerDeletion: true}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
    status:
      imageID: ami-0aaaaaaaaaaaaaaaa
      conditions:
      - {type: Launched, status: 'True'}
  operation: UPDATE
  oldObject:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: web
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
      uid: 11111111-2222-4333-8444-555555555555
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements:
          - {key: example.com/tier, operator: Exists}
  expect: {verdict: warn, field: spec.template}

- name: pool-edit-with-budget-zero
  why: 'The nodes drift all the same, and go when the budget is lifted.'
  basis: derived
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata:
      name: main
      annotations:
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-a
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: m6i.large, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand,
        topology.kubernetes.io/zone: us-west-2a}
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
      ownerReferences:
      - {apiVersion: karpenter.sh/v1, kind: NodePool, name: web, uid: 11111111-2222-4333-8444-555555555555, blockOwnerDeletion: true}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
    status:
      imageID: ami-0aaaaaaaaaaaaaaaa
      conditions:
      - {type: Launched, status: 'True'}
  operation: UPDATE
  oldObject:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: web
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
      uid: 11111111-2222-4333-8444-555555555555
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
      disruption:
        consolidateAfter: 5m
        budgets:
        - nodes: '0'
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
          terminationGracePeriod: 1h
      disruption:
        consolidateAfter: 5m
        budgets:
        - nodes: '0'
  expect: {verdict: warn, field: spec.template}

- name: pool-edit-valid-taints-reordered
  why: Order does not count.
  basis: upstream
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata:
      name: main
      annotations:
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-a
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: m6i.large, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand,
        topology.kubernetes.io/zone: us-west-2a}
      annotations:
        karpenter.sh/nodepool-hash: '17485685027236647935'
        karpenter.sh/nodepool-hash-version: v3
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
      ownerReferences:
      - {apiVersion: karpenter.sh/v1, kind: NodePool, name: web, uid: 11111111-2222-4333-8444-555555555555, blockOwnerDeletion: true}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
    status:
      imageID: ami-0aaaaaaaaaaaaaaaa
      conditions:
      - {type: Launched, status: 'True'}
  operation: UPDATE
  oldObject:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: web
      annotations:
        karpenter.sh/nodepool-hash: '17485685027236647935'
        karpenter.sh/nodepool-hash-version: v3
      uid: 11111111-2222-4333-8444-555555555555
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
          taints:
          - {key: example.com/gpu, effect: NoSchedule}
          - {key: example.com/b, effect: NoSchedule}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
          taints:
          - {key: example.com/b, effect: NoSchedule}
          - {key: example.com/gpu, effect: NoSchedule}
  expect:
    verdict: allow
    rules: []

- name: pool-edit-valid-narrowed-to-what-runs
  why: The only node is on-demand.
  basis: upstream
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata:
      name: main
      annotations:
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-a
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: m6i.large, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand,
        topology.kubernetes.io/zone: us-west-2a}
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
      ownerReferences:
      - {apiVersion: karpenter.sh/v1, kind: NodePool, name: web, uid: 11111111-2222-4333-8444-555555555555, blockOwnerDeletion: true}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
    status:
      imageID: ami-0aaaaaaaaaaaaaaaa
      conditions:
      - {type: Launched, status: 'True'}
  operation: UPDATE
  oldObject:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: web
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
      uid: 11111111-2222-4333-8444-555555555555
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements:
          - key: karpenter.sh/capacity-type
            operator: In
            values: [spot, on-demand]
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements:
          - key: karpenter.sh/capacity-type
            operator: In
            values: [on-demand]
  expect:
    verdict: allow
    rules: []

- name: pool-edit-valid-not-in-on-absent-label
  why: A missing label passes NotIn.
  basis: upstream
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata:
      name: main
      annotations:
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-a
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: m6i.large, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand,
        topology.kubernetes.io/zone: us-west-2a}
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
      ownerReferences:
      - {apiVersion: karpenter.sh/v1, kind: NodePool, name: web, uid: 11111111-2222-4333-8444-555555555555, blockOwnerDeletion: true}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
    status:
      imageID: ami-0aaaaaaaaaaaaaaaa
      conditions:
      - {type: Launched, status: 'True'}
  operation: UPDATE
  oldObject:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: web
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
      uid: 11111111-2222-4333-8444-555555555555
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements:
          - key: example.com/tier
            operator: NotIn
            values: [gold]
  expect:
    verdict: allow
    rules: []

- name: pool-edit-valid-no-nodes
  why: There is nothing to replace.
  basis: upstream
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata:
      name: main
      annotations:
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  operation: UPDATE
  oldObject:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: web
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
      uid: 11111111-2222-4333-8444-555555555555
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
          expireAfter: 24h
  expect:
    verdict: allow
    rules: []

- name: class-edit-writes-false
  why: 'False is not the same as absent.'
  basis: derived
  state:
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: web
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
      uid: 11111111-2222-4333-8444-555555555555
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-a
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: m6i.large, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand,
        topology.kubernetes.io/zone: us-west-2a}
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
      ownerReferences:
      - {apiVersion: karpenter.sh/v1, kind: NodePool, name: web, uid: 11111111-2222-4333-8444-555555555555, blockOwnerDeletion: true}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
    status:
      imageID: ami-0aaaaaaaaaaaaaaaa
      conditions:
      - {type: Launched, status: 'True'}
  operation: UPDATE
  oldObject:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata:
      name: main
      annotations:
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      detailedMonitoring: false
  expect: {verdict: warn, field: spec.detailedMonitoring}

- name: class-edit-empty-kubelet-on-released-aws
  why: 'With hash version v5 an empty kubelet counts.'
  basis: derived
  state:
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: web
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
      uid: 11111111-2222-4333-8444-555555555555
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-a
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: m6i.large, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand,
        topology.kubernetes.io/zone: us-west-2a}
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
      ownerReferences:
      - {apiVersion: karpenter.sh/v1, kind: NodePool, name: web, uid: 11111111-2222-4333-8444-555555555555, blockOwnerDeletion: true}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
    status:
      imageID: ami-0aaaaaaaaaaaaaaaa
      conditions:
      - {type: Launched, status: 'True'}
  operation: UPDATE
  oldObject:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata:
      name: main
      annotations:
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      kubelet: {}
  expect: {verdict: warn, field: spec.kubelet}

- name: class-edit-writes-fips-disabled
  why: 'The field has no default.'
  basis: derived
  state:
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: web
      annotations:
        karpenter.sh/nodepool-hash: '8796618673803095111'
        karpenter.sh/nodepool-hash-version: v3
      uid: 11111111-2222-4333-8444-555555555555
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: main}
          requirements: []
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-a
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: Standard_D8s_v5, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand,
        topology.kubernetes.io/zone: westus2-1}
      annotations:
        karpenter.sh/nodepool-hash: '8796618673803095111'
        karpenter.sh/nodepool-hash-version: v3
        karpenter.azure.com/aksnodeclass-hash: '11637731675550486674'
        karpenter.azure.com/aksnodeclass-hash-version: v3
      ownerReferences:
      - {apiVersion: karpenter.sh/v1, kind: NodePool, name: web, uid: 11111111-2222-4333-8444-555555555555, blockOwnerDeletion: true}
    spec:
      nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: main}
      requirements: []
    status:
      conditions:
      - {type: Launched, status: 'True'}
  operation: UPDATE
  oldObject:
    apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata:
      name: main
      annotations:
        karpenter.azure.com/aksnodeclass-hash: '11637731675550486674'
        karpenter.azure.com/aksnodeclass-hash-version: v3
    spec: {}
  object:
    apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: main}
    spec: {fipsMode: Disabled}
  expect: {verdict: warn, field: spec.fipsMode}

- name: class-edit-valid-equal-size
  why: Both sizes are the same quantity.
  basis: upstream
  state:
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: web
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
      uid: 11111111-2222-4333-8444-555555555555
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-a
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: m6i.large, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand,
        topology.kubernetes.io/zone: us-west-2a}
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
        karpenter.k8s.aws/ec2nodeclass-hash: '6496030315618724906'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
      ownerReferences:
      - {apiVersion: karpenter.sh/v1, kind: NodePool, name: web, uid: 11111111-2222-4333-8444-555555555555, blockOwnerDeletion: true}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
    status:
      imageID: ami-0aaaaaaaaaaaaaaaa
      conditions:
      - {type: Launched, status: 'True'}
  operation: UPDATE
  oldObject:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata:
      name: main
      annotations:
        karpenter.k8s.aws/ec2nodeclass-hash: '6496030315618724906'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      blockDeviceMappings:
      - deviceName: /dev/xvda
        ebs: {volumeSize: 1024Gi}
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      blockDeviceMappings:
      - deviceName: /dev/xvda
        ebs: {volumeSize: 1Ti}
  expect:
    verdict: allow
    rules: []

- name: class-edit-valid-equal-period
  why: 0.1s is the default of 100ms.
  basis: upstream
  state:
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: web
      annotations:
        karpenter.sh/nodepool-hash: '8796618673803095111'
        karpenter.sh/nodepool-hash-version: v3
      uid: 11111111-2222-4333-8444-555555555555
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: main}
          requirements: []
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-a
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: Standard_D8s_v5, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand,
        topology.kubernetes.io/zone: westus2-1}
      annotations:
        karpenter.sh/nodepool-hash: '8796618673803095111'
        karpenter.sh/nodepool-hash-version: v3
        karpenter.azure.com/aksnodeclass-hash: '10511255942522118522'
        karpenter.azure.com/aksnodeclass-hash-version: v3
      ownerReferences:
      - {apiVersion: karpenter.sh/v1, kind: NodePool, name: web, uid: 11111111-2222-4333-8444-555555555555, blockOwnerDeletion: true}
    spec:
      nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: main}
      requirements: []
    status:
      conditions:
      - {type: Launched, status: 'True'}
  operation: UPDATE
  oldObject:
    apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata:
      name: main
      annotations:
        karpenter.azure.com/aksnodeclass-hash: '10511255942522118522'
        karpenter.azure.com/aksnodeclass-hash-version: v3
    spec:
      kubelet: {}
  object:
    apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: main}
    spec:
      kubelet: {cpuCFSQuotaPeriod: 0.1s}
  expect:
    verdict: allow
    rules: []

- name: class-edit-valid-claim-without-pool
  why: No pool has the name in the claim's label, so nobody looks for drift.
  basis: upstream
  state:
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: ws0123abcde
      labels: {karpenter.sh/nodepool: kaito, node.kubernetes.io/instance-type: m6i.large, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand,
        topology.kubernetes.io/zone: us-west-2a}
      annotations:
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
    status:
      imageID: ami-0aaaaaaaaaaaaaaaa
      conditions:
      - {type: Launched, status: 'True'}
  operation: UPDATE
  oldObject:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata:
      name: main
      annotations:
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      tags: {team: web}
  expect:
    verdict: allow
    rules: []

- name: class-edit-other-pinned-alias
  why: 'Another version is another image.'
  basis: derived
  state:
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: web
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
      uid: 11111111-2222-4333-8444-555555555555
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-a
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: m6i.large, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand,
        topology.kubernetes.io/zone: us-west-2a}
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
      ownerReferences:
      - {apiVersion: karpenter.sh/v1, kind: NodePool, name: web, uid: 11111111-2222-4333-8444-555555555555, blockOwnerDeletion: true}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
    status:
      imageID: ami-0aaaaaaaaaaaaaaaa
      conditions:
      - {type: Launched, status: 'True'}
  operation: UPDATE
  oldObject:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata:
      name: main
      annotations:
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@v20260301}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@v20260601}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  expect: {verdict: warn, field: spec.amiSelectorTerms}

- name: class-edit-other-image-id
  why: 'The node''s image is not listed any more.'
  basis: derived
  state:
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: web
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
      uid: 11111111-2222-4333-8444-555555555555
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-a
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: m6i.large, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand,
        topology.kubernetes.io/zone: us-west-2a}
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
      ownerReferences:
      - {apiVersion: karpenter.sh/v1, kind: NodePool, name: web, uid: 11111111-2222-4333-8444-555555555555, blockOwnerDeletion: true}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
    status:
      imageID: ami-0aaaaaaaaaaaaaaaa
      conditions:
      - {type: Launched, status: 'True'}
  operation: UPDATE
  oldObject:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata:
      name: main
      annotations:
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
    spec:
      role: nodes
      amiSelectorTerms:
      - {id: ami-0aaaaaaaaaaaaaaaa}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      amiFamily: AL2023
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {id: ami-0bbbbbbbbbbbbbbbb}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      amiFamily: AL2023
  expect: {verdict: warn, field: spec.amiSelectorTerms}

- name: class-edit-valid-pins-running-image
  why: The id is that of the node, and the family stays.
  basis: upstream
  state:
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: web
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
      uid: 11111111-2222-4333-8444-555555555555
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-a
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: m6i.large, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand,
        topology.kubernetes.io/zone: us-west-2a}
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
      ownerReferences:
      - {apiVersion: karpenter.sh/v1, kind: NodePool, name: web, uid: 11111111-2222-4333-8444-555555555555, blockOwnerDeletion: true}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
    status:
      imageID: ami-0aaaaaaaaaaaaaaaa
      conditions:
      - {type: Launched, status: 'True'}
  operation: UPDATE
  oldObject:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata:
      name: main
      annotations:
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {id: ami-0aaaaaaaaaaaaaaaa}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      amiFamily: AL2023
  expect:
    verdict: allow
    rules: []

- name: class-edit-valid-adds-subnet
  why: The node's subnet is still selected.
  basis: upstream
  state:
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: web
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
      uid: 11111111-2222-4333-8444-555555555555
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-a
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: m6i.large, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand,
        topology.kubernetes.io/zone: us-west-2a}
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
      ownerReferences:
      - {apiVersion: karpenter.sh/v1, kind: NodePool, name: web, uid: 11111111-2222-4333-8444-555555555555, blockOwnerDeletion: true}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
    status:
      imageID: ami-0aaaaaaaaaaaaaaaa
      conditions:
      - {type: Launched, status: 'True'}
  operation: UPDATE
  oldObject:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata:
      name: main
      annotations:
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      - {id: subnet-0a1}
      securityGroupSelectorTerms:
      - tags: {team: web}
  expect:
    verdict: allow
    rules: []

- name: pool-delete-with-nodes
  why: 'Both nodes are drained at once.'
  basis: derived
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata:
      name: main
      annotations:
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-a
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: m6i.large, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand,
        topology.kubernetes.io/zone: us-west-2a}
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
      ownerReferences:
      - {apiVersion: karpenter.sh/v1, kind: NodePool, name: web, uid: 11111111-2222-4333-8444-555555555555, blockOwnerDeletion: true}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
    status:
      imageID: ami-0aaaaaaaaaaaaaaaa
      conditions:
      - {type: Launched, status: 'True'}
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-b
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: m6i.large, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: spot,
        topology.kubernetes.io/zone: us-west-2a}
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
      ownerReferences:
      - {apiVersion: karpenter.sh/v1, kind: NodePool, name: web, uid: 11111111-2222-4333-8444-555555555555, blockOwnerDeletion: true}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
    status:
      imageID: ami-0aaaaaaaaaaaaaaaa
      conditions:
      - {type: Launched, status: 'True'}
  operation: DELETE
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: web
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
      uid: 11111111-2222-4333-8444-555555555555
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements:
          - key: karpenter.sh/capacity-type
            operator: In
            values: [spot, on-demand]
  expect: {verdict: warn, field: metadata.name}

- name: pool-delete-despite-budget-zero
  why: 'Budgets do not hold back a deletion.'
  basis: derived
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata:
      name: main
      annotations:
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-a
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: m6i.large, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand,
        topology.kubernetes.io/zone: us-west-2a}
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
      ownerReferences:
      - {apiVersion: karpenter.sh/v1, kind: NodePool, name: web, uid: 11111111-2222-4333-8444-555555555555, blockOwnerDeletion: true}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
    status:
      imageID: ami-0aaaaaaaaaaaaaaaa
      conditions:
      - {type: Launched, status: 'True'}
  operation: DELETE
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: web
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
      uid: 11111111-2222-4333-8444-555555555555
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
      disruption:
        consolidateAfter: 5m
        budgets:
        - nodes: '0'
  expect: {verdict: warn, field: metadata.name}

- name: pool-delete-valid-empty
  why: It has no nodes.
  basis: upstream
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata:
      name: main
      annotations:
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  operation: DELETE
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: web
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
      uid: 11111111-2222-4333-8444-555555555555
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
  expect:
    verdict: allow
    rules: []

- name: pool-delete-valid-nodes-leaving
  why: Its only node is being deleted.
  basis: upstream
  state:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata:
      name: main
      annotations:
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-a
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: m6i.large, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand,
        topology.kubernetes.io/zone: us-west-2a}
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
      ownerReferences:
      - {apiVersion: karpenter.sh/v1, kind: NodePool, name: web, uid: 11111111-2222-4333-8444-555555555555, blockOwnerDeletion: true}
      deletionTimestamp: '2026-01-01T00:00:00Z'
      finalizers: [karpenter.sh/termination]
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
    status:
      imageID: ami-0aaaaaaaaaaaaaaaa
      conditions:
      - {type: Launched, status: 'True'}
  operation: DELETE
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: web
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
      uid: 11111111-2222-4333-8444-555555555555
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
  expect:
    verdict: allow
    rules: []

- name: class-delete-after-pool-moved
  why: 'It works, but the class cannot come back until the old node is replaced.'
  basis: derived
  state:
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: web
      annotations:
        karpenter.sh/nodepool-hash: '1799916066929928815'
        karpenter.sh/nodepool-hash-version: v3
      uid: 11111111-2222-4333-8444-555555555555
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: next}
          requirements: []
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata:
      name: next
      annotations:
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-a
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: m6i.large, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand,
        topology.kubernetes.io/zone: us-west-2a}
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
      ownerReferences:
      - {apiVersion: karpenter.sh/v1, kind: NodePool, name: web, uid: 11111111-2222-4333-8444-555555555555, blockOwnerDeletion: true}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
    status:
      imageID: ami-0aaaaaaaaaaaaaaaa
      conditions:
      - {type: Launched, status: 'True'}
      - {type: Drifted, status: 'True', reason: NodePoolDrifted}
  operation: DELETE
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata:
      name: main
      annotations:
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  expect: {verdict: warn, field: metadata.name}

- name: class-delete-with-orphaned-claim
  why: 'The pool was deleted with --cascade=orphan, so nothing removes the claim.'
  basis: derived
  state:
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-a
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: m6i.large, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand,
        topology.kubernetes.io/zone: us-west-2a}
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
    status:
      imageID: ami-0aaaaaaaaaaaaaaaa
      conditions:
      - {type: Launched, status: 'True'}
  operation: DELETE
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata:
      name: main
      annotations:
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  expect: {verdict: deny, field: metadata.name}

- name: class-delete-valid-owner-is-gone
  why: The garbage collector is about to delete the claim.
  basis: derived
  state:
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-a
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: m6i.large, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand,
        topology.kubernetes.io/zone: us-west-2a}
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
      ownerReferences:
      - {apiVersion: karpenter.sh/v1, kind: NodePool, name: web, uid: 11111111-2222-4333-8444-555555555555, blockOwnerDeletion: true}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
    status:
      imageID: ami-0aaaaaaaaaaaaaaaa
      conditions:
      - {type: Launched, status: 'True'}
  operation: DELETE
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata:
      name: main
      annotations:
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  expect:
    verdict: allow
    rules: []

- name: class-delete-valid-owner-is-terminating
  why: The same during a foreground deletion.
  basis: derived
  state:
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata:
      name: web
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
      uid: 11111111-2222-4333-8444-555555555555
      deletionTimestamp: '2026-01-01T00:00:00Z'
      finalizers: [foregroundDeletion]
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-a
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: m6i.large, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand,
        topology.kubernetes.io/zone: us-west-2a}
      annotations:
        karpenter.sh/nodepool-hash: '3011218835449724223'
        karpenter.sh/nodepool-hash-version: v3
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
      ownerReferences:
      - {apiVersion: karpenter.sh/v1, kind: NodePool, name: web, uid: 11111111-2222-4333-8444-555555555555, blockOwnerDeletion: true}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
    status:
      imageID: ami-0aaaaaaaaaaaaaaaa
      conditions:
      - {type: Launched, status: 'True'}
  operation: DELETE
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata:
      name: main
      annotations:
        karpenter.k8s.aws/ec2nodeclass-hash: '347623940929998311'
        karpenter.k8s.aws/ec2nodeclass-hash-version: v5
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  expect:
    verdict: allow
    rules: []

- name: mime-last-part-never-ends
  why: 'No delimiter follows the last part.'
  basis: derived
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      userData: |
        MIME-Version: 1.0
        Content-Type: multipart/mixed; boundary="PART"

        --PART
        Content-Type: text/x-shellscript

        #!/bin/bash
        echo ready
  expect: {verdict: deny, field: spec.userData}

- name: mime-closed-with-other-boundary
  why: 'The closing line is taken as text, so the part never ends.'
  basis: derived
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      userData: |
        MIME-Version: 1.0
        Content-Type: multipart/mixed; boundary="PART"

        --PART
        Content-Type: text/x-shellscript

        #!/bin/bash
        echo ready
        --END--
  expect: {verdict: deny, field: spec.userData}

- name: mime-boundary-needs-quotes
  why: 'A slash is not allowed in an unquoted parameter.'
  basis: derived
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      userData: |
        MIME-Version: 1.0
        Content-Type: multipart/mixed; boundary=//

        --//
        Content-Type: text/x-shellscript

        #!/bin/bash
        echo ready
        --//--
  expect: {verdict: deny, field: spec.userData}

- name: mime-behind-empty-line
  why: 'It counts as MIME, but the parser finds no headers.'
  basis: derived
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      userData: |2

        MIME-Version: 1.0
        Content-Type: multipart/mixed; boundary="PART"

        --PART
        Content-Type: text/x-shellscript

        #!/bin/bash
        echo ready
        --PART--
  expect: {verdict: deny, field: spec.userData}

- name: mime-valid-ends-with-opening-delimiter
  why: Upstream's own example ends so.
  basis: upstream
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      userData: |
        MIME-Version: 1.0
        Content-Type: multipart/mixed; boundary="PART"

        --PART
        Content-Type: text/x-shellscript

        #!/bin/bash
        echo ready
        --PART
  expect:
    verdict: allow
    rules: []

- name: mime-valid-crlf-and-preamble
  why: Both are fine.
  basis: upstream
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      userData: "MIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary=\"PART\"\r\n\r\nSet up the node.\r\n--PART\r\nContent-Type: text/x-shellscript\r\
        \n\r\n#!/bin/bash\r\necho ready\r\n--PART--"
  expect:
    verdict: allow
    rules: []

- name: mime-part-after-closing-delimiter
  why: 'The second part is dropped.'
  basis: derived
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      userData: |
        MIME-Version: 1.0
        Content-Type: multipart/mixed; boundary="PART"

        --PART
        Content-Type: application/node.eks.aws

        apiVersion: node.eks.aws/v1alpha1
        kind: NodeConfig
        --PART--
        --PART
        Content-Type: text/x-shellscript

        #!/bin/bash
        echo ready
        --PART--
  expect: {verdict: warn, field: spec.userData}

- name: mime-delimiters-indented
  why: 'No line is a delimiter, so there are no parts.'
  basis: derived
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      userData: |
        MIME-Version: 1.0
        Content-Type: multipart/mixed; boundary="PART"

          --PART
        Content-Type: text/x-shellscript

        #!/bin/bash
        echo ready
          --PART--
  expect: {verdict: warn, field: spec.userData}

- name: mime-node-config-read-as-headers
  why: 'Without the empty line the YAML is read as headers, and the part is empty.'
  basis: derived
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      userData: |
        MIME-Version: 1.0
        Content-Type: multipart/mixed; boundary="PART"

        --PART
        Content-Type: application/node.eks.aws
        apiVersion: node.eks.aws/v1alpha1
        kind: NodeConfig

        --PART--
  expect: {verdict: warn, field: spec.userData}

- name: mime-valid-two-parts
  why: Both are read.
  basis: upstream
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      userData: |
        MIME-Version: 1.0
        Content-Type: multipart/mixed; boundary="PART"

        --PART
        Content-Type: application/node.eks.aws

        apiVersion: node.eks.aws/v1alpha1
        kind: NodeConfig

        --PART
        Content-Type: text/x-shellscript

        #!/bin/bash
        echo ready
        --PART--
  expect:
    verdict: allow
    rules: []

- name: bottlerocket-threshold-as-integer
  why: 'The provider wants a string here.'
  basis: derived
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: bottlerocket@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      userData: |
        [settings.kubernetes]
        image-gc-high-threshold-percent = 85
  expect: {verdict: deny, field: spec.userData}

- name: bottlerocket-eviction-key-unquoted
  why: 'The dot makes a nested table where a string is wanted.'
  basis: derived
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: bottlerocket@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      userData: |
        [settings.kubernetes.eviction-hard]
        memory.available = "5%"
  expect: {verdict: deny, field: spec.userData}

- name: bottlerocket-label-as-boolean
  why: 'Label values are strings.'
  basis: derived
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: bottlerocket@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      userData: |
        [settings.kubernetes.node-labels]
        gpu = true
  expect: {verdict: deny, field: spec.userData}

- name: bottlerocket-dns-as-list
  why: 'The provider wants one string.'
  basis: derived
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: bottlerocket@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      userData: |
        [settings.kubernetes]
        cluster-dns-ip = ["169.254.20.10"]
  expect: {verdict: deny, field: spec.userData}

- name: bottlerocket-valid-other-table-is-untyped
  why: Other tables under settings are copied unread.
  basis: upstream
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: bottlerocket@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      userData: |
        [settings.kernel.sysctl]
        "vm.max_map_count" = "262144"
  expect:
    verdict: allow
    rules: []

- name: bottlerocket-max-pods-overwritten
  why: 'The provider always writes its own number. Use spec.kubelet.maxPods.'
  basis: derived
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: bottlerocket@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      userData: |
        [settings.kubernetes]
        max-pods = 110
  expect: {verdict: warn, field: spec.userData}

- name: bottlerocket-taints-overwritten
  why: 'Only the pool''s taints are written.'
  basis: derived
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: bottlerocket@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      userData: |
        [settings.kubernetes.node-taints]
        gpu = ["true:NoSchedule"]
  expect: {verdict: warn, field: spec.userData}

- name: bottlerocket-kubelet-spelling
  why: 'The key is registry-qps, so this one is dropped.'
  basis: derived
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: bottlerocket@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      userData: |
        [settings.kubernetes]
        registryQPS = 20
  expect: {verdict: warn, field: spec.userData}

- name: bottlerocket-valid-max-pods-agrees
  why: Both places say the same.
  basis: upstream
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: bottlerocket@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      userData: |
        [settings.kubernetes]
        max-pods = 110
      kubelet: {maxPods: 110}
  expect:
    verdict: allow
    rules: []

- name: bottlerocket-valid-newer-key
  why: The list of keys grows with each release.
  basis: upstream
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: bottlerocket@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      userData: |
        [settings.kubernetes]
        single-process-oom-kill = true
  expect:
    verdict: allow
    rules: []

- name: bottlerocket-disk-os-marked-as-root
  why: 'Karpenter counts on 100Gi for pods, and they get the data volume.'
  basis: derived
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: bottlerocket@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      blockDeviceMappings:
      - deviceName: /dev/xvda
        ebs: {volumeSize: 100Gi}
        rootVolume: true
  expect: {verdict: warn, field: spec.blockDeviceMappings}

- name: bottlerocket-disk-data-on-third-device
  why: 'Pods use /dev/xvdb only.'
  basis: derived
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: bottlerocket@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      blockDeviceMappings:
      - deviceName: /dev/xvda
        ebs: {volumeSize: 50Gi}
      - deviceName: /dev/xvdc
        ebs: {volumeSize: 200Gi}
  expect: {verdict: warn, field: spec.blockDeviceMappings}

- name: bottlerocket-disk-valid-instance-store
  why: Pods use the local disks.
  basis: upstream
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: bottlerocket@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      blockDeviceMappings:
      - deviceName: /dev/xvda
        ebs: {volumeSize: 4Gi}
      instanceStorePolicy: RAID0
  expect:
    verdict: allow
    rules: []

- name: bottlerocket-disk-valid-roomy-os
  why: The data volume is the larger one.
  basis: upstream
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: bottlerocket@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      blockDeviceMappings:
      - deviceName: /dev/xvda
        ebs: {volumeSize: 20Gi}
      - deviceName: /dev/xvdb
        ebs: {volumeSize: 100Gi}
  expect:
    verdict: allow
    rules: []

- name: bottlerocket-disk-valid-other-family
  why: AL2023 has one volume.
  basis: upstream
  object:
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
      blockDeviceMappings:
      - deviceName: /dev/xvda
        ebs: {volumeSize: 200Gi}
  expect:
    verdict: allow
    rules: []

- name: auto-mode-no-class-at-all
  why: 'Only the class default is made by EKS.'
  basis: derived
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: gpu}
          requirements: []
  expect: {verdict: warn, field: spec.template.spec.nodeClassRef}

- name: auto-mode-class-terminating
  why: 'The class is being deleted.'
  basis: derived
  state:
  - apiVersion: eks.amazonaws.com/v1
    kind: NodeClass
    metadata:
      name: main
      deletionTimestamp: '2026-01-01T00:00:00Z'
      finalizers: [eks.amazonaws.com/termination]
    spec: {role: nodes}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: main}
          requirements: []
  expect: {verdict: warn, field: spec.template.spec.nodeClassRef}

- name: auto-mode-valid-default-class
  why: EKS makes this class, so no repository holds it.
  basis: derived
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}
          requirements: []
  expect:
    verdict: allow
    rules: []

- name: auto-mode-valid-own-labels
  why: Auto Mode has its own label domain.
  basis: derived
  state:
  - apiVersion: eks.amazonaws.com/v1
    kind: NodeClass
    metadata: {name: main}
    spec: {role: nodes}
  object:
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: main}
          requirements:
          - key: eks.amazonaws.com/instance-category
            operator: In
            values: [c, m]
          - key: karpenter.sh/capacity-type
            operator: In
            values: [reserved]
  expect:
    verdict: allow
    rules: []

- name: auto-mode-delete-class-with-nodes
  why: 'A pool and its node use the class.'
  basis: derived
  state:
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: main}
          requirements: []
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-a
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: m6i.large, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand,
        topology.kubernetes.io/zone: us-west-2a}
      annotations:
        karpenter.sh/nodepool-hash: '5085571045663529758'
        karpenter.sh/nodepool-hash-version: v3
      ownerReferences:
      - {apiVersion: karpenter.sh/v1, kind: NodePool, name: web, uid: 11111111-2222-4333-8444-555555555555, blockOwnerDeletion: true}
    spec:
      nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: main}
      requirements: []
    status:
      imageID: ami-0aaaaaaaaaaaaaaaa
      conditions:
      - {type: Launched, status: 'True'}
  operation: DELETE
  object:
    apiVersion: eks.amazonaws.com/v1
    kind: NodeClass
    metadata: {name: main}
    spec: {role: nodes}
  expect: {verdict: deny, field: metadata.name}

- name: auto-mode-delete-class-with-orphan
  why: 'A claim without an owner uses the class.'
  basis: derived
  state:
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: web-a
      labels: {karpenter.sh/nodepool: web, node.kubernetes.io/instance-type: m6i.large, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand,
        topology.kubernetes.io/zone: us-west-2a}
      annotations:
        karpenter.sh/nodepool-hash: '5085571045663529758'
        karpenter.sh/nodepool-hash-version: v3
    spec:
      nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: main}
      requirements: []
    status:
      imageID: ami-0aaaaaaaaaaaaaaaa
      conditions:
      - {type: Launched, status: 'True'}
  operation: DELETE
  object:
    apiVersion: eks.amazonaws.com/v1
    kind: NodeClass
    metadata: {name: main}
    spec: {role: nodes}
  expect: {verdict: deny, field: metadata.name}

- name: auto-mode-delete-valid-namesake
  why: The pool refers to an EC2NodeClass.
  basis: derived
  state:
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
          requirements: []
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: main}
    spec:
      role: nodes
      amiSelectorTerms:
      - {alias: al2023@latest}
      subnetSelectorTerms:
      - tags: {team: web}
      securityGroupSelectorTerms:
      - tags: {team: web}
  operation: DELETE
  object:
    apiVersion: eks.amazonaws.com/v1
    kind: NodeClass
    metadata: {name: main}
    spec: {role: nodes}
  expect:
    verdict: allow
    rules: []

- name: auto-mode-delete-valid-managed-by-eks
  why: EKS manages this class, and must not be hindered.
  basis: derived
  state:
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}
          requirements: []
  operation: DELETE
  object:
    apiVersion: eks.amazonaws.com/v1
    kind: NodeClass
    metadata:
      name: default
      labels: {app.kubernetes.io/managed-by: eks}
    spec: {role: nodes}
  expect:
    verdict: allow
    rules: []

- name: workspace-preferred-nodes-on-own-nodes
  why: 'Only the selector counts.'
  basis: derived
  state:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kaito-workspace
      namespace: kaito-workspace
      labels: {app.kubernetes.io/name: workspace}
    spec:
      replicas: 1
      selector:
        matchLabels: {app.kubernetes.io/name: workspace}
      template:
        metadata:
          labels: {app.kubernetes.io/name: workspace}
        spec:
          containers:
          - name: workspace
            image: mcr.microsoft.com/aks/kaito/workspace:0.12.0
            args: [--node-provisioner=byo]
            env:
            - {name: CLOUD_PROVIDER, value: azure}
  object:
    apiVersion: kaito.sh/v1beta1
    kind: Workspace
    metadata: {name: model, namespace: ml}
    resource:
      labelSelector:
        matchLabels: {apps: model}
      preferredNodes: [gpu-1]
    inference:
      preset: {name: phi-4-mini-instruct}
  expect: {verdict: warn, field: resource.preferredNodes}

- name: workspace-preferred-nodes-old-api-version
  why: 'The API version makes no difference.'
  basis: derived
  state:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kaito-workspace
      namespace: kaito-workspace
      labels: {app.kubernetes.io/name: workspace}
    spec:
      replicas: 1
      selector:
        matchLabels: {app.kubernetes.io/name: workspace}
      template:
        metadata:
          labels: {app.kubernetes.io/name: workspace}
        spec:
          containers:
          - name: workspace
            image: mcr.microsoft.com/aks/kaito/workspace:0.12.0
            args: []
            env:
            - {name: CLOUD_PROVIDER, value: azure}
  object:
    apiVersion: kaito.sh/v1alpha1
    kind: Workspace
    metadata: {name: model, namespace: ml}
    resource:
      labelSelector:
        matchLabels: {apps: model}
      instanceType: Standard_NC24ads_A100_v4
      preferredNodes: [gpu-1]
    tuning:
      preset: {name: phi-3-mini-128k-instruct}
      method: qlora
      input:
        urls: ['https://example.com/data.parquet']
      output: {image: 'example.com/adapter:1', imagePushSecret: push}
  expect: {verdict: warn, field: resource.preferredNodes}

- name: workspace-valid-preferred-nodes-on-old-release
  why: 0.7.2 reads the list.
  basis: upstream
  state:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kaito-workspace
      namespace: kaito-workspace
      labels: {app.kubernetes.io/name: workspace}
    spec:
      replicas: 1
      selector:
        matchLabels: {app.kubernetes.io/name: workspace}
      template:
        metadata:
          labels: {app.kubernetes.io/name: workspace}
        spec:
          containers:
          - name: workspace
            image: mcr.microsoft.com/aks/kaito/workspace:0.7.2
            args: []
            env:
            - {name: CLOUD_PROVIDER, value: azure}
  object:
    apiVersion: kaito.sh/v1beta1
    kind: Workspace
    metadata: {name: model, namespace: ml}
    resource:
      labelSelector:
        matchLabels: {apps: model}
      instanceType: Standard_NC24ads_A100_v4
      preferredNodes: [gpu-1]
    inference:
      preset: {name: phi-4-mini-instruct}
  expect:
    verdict: allow
    rules: []

- name: workspace-valid-empty-preferred-nodes
  why: Nothing is asked for.
  basis: upstream
  state:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kaito-workspace
      namespace: kaito-workspace
      labels: {app.kubernetes.io/name: workspace}
    spec:
      replicas: 1
      selector:
        matchLabels: {app.kubernetes.io/name: workspace}
      template:
        metadata:
          labels: {app.kubernetes.io/name: workspace}
        spec:
          containers:
          - name: workspace
            image: mcr.microsoft.com/aks/kaito/workspace:0.12.0
            args: []
            env:
            - {name: CLOUD_PROVIDER, value: azure}
  object:
    apiVersion: kaito.sh/v1beta1
    kind: Workspace
    metadata: {name: model, namespace: ml}
    resource:
      labelSelector:
        matchLabels: {apps: model}
      instanceType: Standard_NC24ads_A100_v4
      preferredNodes: []
    inference:
      preset: {name: phi-4-mini-instruct}
  expect:
    verdict: allow
    rules: []

- name: tuning-azure-size-on-aws
  why: 'KAITO checks the type of inference Workspaces only.'
  basis: derived
  state:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kaito-workspace
      namespace: kaito-workspace
      labels: {app.kubernetes.io/name: workspace}
    spec:
      replicas: 1
      selector:
        matchLabels: {app.kubernetes.io/name: workspace}
      template:
        metadata:
          labels: {app.kubernetes.io/name: workspace}
        spec:
          containers:
          - name: workspace
            image: mcr.microsoft.com/aks/kaito/workspace:0.12.0
            args: []
            env:
            - {name: CLOUD_PROVIDER, value: aws}
  object:
    apiVersion: kaito.sh/v1beta1
    kind: Workspace
    metadata: {name: model, namespace: ml}
    resource:
      labelSelector:
        matchLabels: {apps: model}
      instanceType: Standard_NC24ads_A100_v4
    tuning:
      preset: {name: phi-3-mini-128k-instruct}
      method: qlora
      input:
        urls: ['https://example.com/data.parquet']
      output: {image: 'example.com/adapter:1', imagePushSecret: push}
  expect: {verdict: warn, field: resource.instanceType}

- name: tuning-size-without-prefix
  why: 'Azure''s sizes start with Standard_.'
  basis: derived
  state:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kaito-workspace
      namespace: kaito-workspace
      labels: {app.kubernetes.io/name: workspace}
    spec:
      replicas: 1
      selector:
        matchLabels: {app.kubernetes.io/name: workspace}
      template:
        metadata:
          labels: {app.kubernetes.io/name: workspace}
        spec:
          containers:
          - name: workspace
            image: mcr.microsoft.com/aks/kaito/workspace:0.12.0
            args: []
            env:
            - {name: CLOUD_PROVIDER, value: azure}
  object:
    apiVersion: kaito.sh/v1beta1
    kind: Workspace
    metadata: {name: model, namespace: ml}
    resource:
      labelSelector:
        matchLabels: {apps: model}
      instanceType: NC24ads_A100_v4
    tuning:
      preset: {name: phi-3-mini-128k-instruct}
      method: qlora
      input:
        urls: ['https://example.com/data.parquet']
      output: {image: 'example.com/adapter:1', imagePushSecret: push}
  expect: {verdict: warn, field: resource.instanceType}

- name: tuning-valid-on-aws
  why: The type fits the cloud.
  basis: derived
  state:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kaito-workspace
      namespace: kaito-workspace
      labels: {app.kubernetes.io/name: workspace}
    spec:
      replicas: 1
      selector:
        matchLabels: {app.kubernetes.io/name: workspace}
      template:
        metadata:
          labels: {app.kubernetes.io/name: workspace}
        spec:
          containers:
          - name: workspace
            image: mcr.microsoft.com/aks/kaito/workspace:0.12.0
            args: []
            env:
            - {name: CLOUD_PROVIDER, value: aws}
  object:
    apiVersion: kaito.sh/v1beta1
    kind: Workspace
    metadata: {name: model, namespace: ml}
    resource:
      labelSelector:
        matchLabels: {apps: model}
      instanceType: g5.12xlarge
    tuning:
      preset: {name: phi-3-mini-128k-instruct}
      method: qlora
      input:
        urls: ['https://example.com/data.parquet']
      output: {image: 'example.com/adapter:1', imagePushSecret: push}
  expect:
    verdict: allow
    rules: []

- name: tuning-valid-lower-case
  why: KAITO's table ignores case.
  basis: derived
  state:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kaito-workspace
      namespace: kaito-workspace
      labels: {app.kubernetes.io/name: workspace}
    spec:
      replicas: 1
      selector:
        matchLabels: {app.kubernetes.io/name: workspace}
      template:
        metadata:
          labels: {app.kubernetes.io/name: workspace}
        spec:
          containers:
          - name: workspace
            image: mcr.microsoft.com/aks/kaito/workspace:0.12.0
            args: []
            env:
            - {name: CLOUD_PROVIDER, value: azure}
  object:
    apiVersion: kaito.sh/v1beta1
    kind: Workspace
    metadata: {name: model, namespace: ml}
    resource:
      labelSelector:
        matchLabels: {apps: model}
      instanceType: standard_nc24ads_a100_v4
    tuning:
      preset: {name: phi-3-mini-128k-instruct}
      method: qlora
      input:
        urls: ['https://example.com/data.parquet']
      output: {image: 'example.com/adapter:1', imagePushSecret: push}
  expect:
    verdict: allow
    rules: []

- name: tuning-valid-cloud-unknown
  why: No controller is visible.
  basis: derived
  object:
    apiVersion: kaito.sh/v1beta1
    kind: Workspace
    metadata: {name: model, namespace: ml}
    resource:
      labelSelector:
        matchLabels: {apps: model}
      instanceType: g5.12xlarge
    tuning:
      preset: {name: phi-3-mini-128k-instruct}
      method: qlora
      input:
        urls: ['https://example.com/data.parquet']
      output: {image: 'example.com/adapter:1', imagePushSecret: push}
  expect:
    verdict: allow
    rules: []

- name: kaito-trusted-in-kube-system
  why: 'Tenants cannot write there.'
  basis: derived
  state:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kaito-workspace
      namespace: kube-system
      labels: {app.kubernetes.io/name: workspace}
    spec:
      replicas: 1
      selector:
        matchLabels: {app.kubernetes.io/name: workspace}
      template:
        metadata:
          labels: {app.kubernetes.io/name: workspace}
        spec:
          containers:
          - name: workspace
            image: mcr.microsoft.com/aks/kaito/workspace:0.12.0
            args: [--node-provisioner=karpenter, '--karpenter-node-classes=[{"name":"main","default":true,"spec":{}}]']
            env:
            - {name: CLOUD_PROVIDER, value: azure}
  operation: DELETE
  object:
    apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: main}
    spec: {}
  expect: {verdict: deny, field: metadata.name}

- name: kaito-valid-look-alike-protects-nothing
  why: Anyone can write such a Deployment in a namespace of their own.
  basis: derived
  state:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kaito-workspace
      namespace: team-a
      labels: {app.kubernetes.io/name: workspace}
    spec:
      replicas: 1
      selector:
        matchLabels: {app.kubernetes.io/name: workspace}
      template:
        metadata:
          labels: {app.kubernetes.io/name: workspace}
        spec:
          containers:
          - name: workspace
            image: mcr.microsoft.com/aks/kaito/workspace:0.12.0
            args: [--node-provisioner=karpenter, '--karpenter-node-classes=[{"name":"main","default":true,"spec":{}}]']
            env:
            - {name: CLOUD_PROVIDER, value: azure}
  operation: DELETE
  object:
    apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: main}
    spec: {}
  expect:
    verdict: allow
    rules: []

- name: kaito-valid-look-alike-beside-real-one
  why: The real controller declares no class.
  basis: derived
  state:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: validation.workspace.kaito.sh}
    webhooks:
    - name: validation.workspace.kaito.sh
      admissionReviewVersions: [v1]
      sideEffects: None
      clientConfig:
        service: {name: kaito-workspace-svc, namespace: kaito-workspace}
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kaito-workspace
      namespace: kaito-workspace
      labels: {app.kubernetes.io/name: workspace}
    spec:
      replicas: 1
      selector:
        matchLabels: {app.kubernetes.io/name: workspace}
      template:
        metadata:
          labels: {app.kubernetes.io/name: workspace}
        spec:
          containers:
          - name: workspace
            image: mcr.microsoft.com/aks/kaito/workspace:0.12.0
            args: []
            env:
            - {name: CLOUD_PROVIDER, value: azure}
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kaito-workspace
      namespace: team-a
      labels: {app.kubernetes.io/name: workspace}
    spec:
      replicas: 1
      selector:
        matchLabels: {app.kubernetes.io/name: workspace}
      template:
        metadata:
          labels: {app.kubernetes.io/name: workspace}
        spec:
          containers:
          - name: workspace
            image: mcr.microsoft.com/aks/kaito/workspace:0.12.0
            args: [--node-provisioner=karpenter, '--karpenter-node-classes=[{"name":"main","default":true,"spec":{}}]']
            env:
            - {name: CLOUD_PROVIDER, value: azure}
  operation: DELETE
  object:
    apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: main}
    spec: {}
  expect:
    verdict: allow
    rules: []

- name: kaito-valid-look-alike-names-no-cloud
  why: A look-alike on AWS does not make Azure classes suspect.
  basis: derived
  state:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kaito-workspace
      namespace: team-a
      labels: {app.kubernetes.io/name: workspace}
    spec:
      replicas: 1
      selector:
        matchLabels: {app.kubernetes.io/name: workspace}
      template:
        metadata:
          labels: {app.kubernetes.io/name: workspace}
        spec:
          containers:
          - name: workspace
            image: mcr.microsoft.com/aks/kaito/workspace:0.12.0
            args: []
            env:
            - {name: CLOUD_PROVIDER, value: aws}
  object:
    apiVersion: karpenter.azure.com/v1beta1
    kind: AKSNodeClass
    metadata: {name: main}
    spec: {}
  expect:
    verdict: allow
    rules: []
