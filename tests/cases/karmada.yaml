# Model-labelled cases. docs/development.md says how they were checked.

- name: karmada-model-gap
  why: Grade 0 ends at 2 CPUs and grade 1 starts at 3, so the values between them have no grade.
  basis: upstream
  object:
    apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: member1}
    spec:
      syncMode: Pull
      resourceModels:
      - {grade: 0, ranges: [{name: cpu, min: "0", max: "2"}, {name: memory, min: "0", max: 8Gi}]}
      - {grade: 1, ranges: [{name: cpu, min: "3", max: "8"}, {name: memory, min: 8Gi, max: 32Gi}]}
      - {grade: 2, ranges: [{name: cpu, min: "8", max: "9223372036854775807"}, {name: memory, min: 32Gi, max: "9223372036854775807"}]}
  expect:
    verdict: deny
    field: spec.resourceModels

- name: karmada-model-overlap-on-update
  why: The update starts grade 2 at 16Gi while grade 1 still runs to 32Gi.
  basis: upstream
  operation: UPDATE
  oldObject:
    apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: member1}
    spec:
      syncMode: Pull
      resourceModels:
      - {grade: 0, ranges: [{name: cpu, min: "0", max: "2"}, {name: memory, min: "0", max: 8Gi}]}
      - {grade: 1, ranges: [{name: cpu, min: "2", max: "8"}, {name: memory, min: 8Gi, max: 32Gi}]}
      - {grade: 2, ranges: [{name: cpu, min: "8", max: "9223372036854775807"}, {name: memory, min: 32Gi, max: "9223372036854775807"}]}
  object:
    apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: member1}
    spec:
      syncMode: Pull
      resourceModels:
      - {grade: 0, ranges: [{name: cpu, min: "0", max: "2"}, {name: memory, min: "0", max: 8Gi}]}
      - {grade: 1, ranges: [{name: cpu, min: "2", max: "8"}, {name: memory, min: 8Gi, max: 32Gi}]}
      - {grade: 2, ranges: [{name: cpu, min: "8", max: "9223372036854775807"}, {name: memory, min: 16Gi, max: "9223372036854775807"}]}
  expect:
    verdict: deny
    field: spec.resourceModels

- name: karmada-model-duplicate-grade
  why: Two entries carry grade 1.
  basis: upstream
  object:
    apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: member1}
    spec:
      syncMode: Pull
      resourceModels:
      - {grade: 0, ranges: [{name: cpu, min: "0", max: "2"}, {name: memory, min: "0", max: 8Gi}]}
      - {grade: 1, ranges: [{name: cpu, min: "2", max: "8"}, {name: memory, min: 8Gi, max: 32Gi}]}
      - {grade: 1, ranges: [{name: cpu, min: "8", max: "9223372036854775807"}, {name: memory, min: 32Gi, max: "9223372036854775807"}]}
  expect:
    verdict: deny
    field: spec.resourceModels

- name: karmada-model-resource-names-differ
  why: Grade 1 has ephemeral-storage where its neighbours have memory.
  basis: upstream
  object:
    apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: member1}
    spec:
      syncMode: Pull
      resourceModels:
      - {grade: 0, ranges: [{name: cpu, min: "0", max: "2"}, {name: memory, min: "0", max: 8Gi}]}
      - {grade: 1, ranges: [{name: cpu, min: "2", max: "8"}, {name: ephemeral-storage, min: 8Gi, max: 32Gi}]}
      - {grade: 2, ranges: [{name: cpu, min: "8", max: "9223372036854775807"}, {name: memory, min: 32Gi, max: "9223372036854775807"}]}
  expect:
    verdict: deny
    field: spec.resourceModels

- name: karmada-model-resource-count-differs
  why: Grade 2 has one range and the other grades have two.
  basis: upstream
  object:
    apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: member1}
    spec:
      syncMode: Pull
      resourceModels:
      - {grade: 0, ranges: [{name: cpu, min: "0", max: "2"}, {name: memory, min: "0", max: 8Gi}]}
      - {grade: 1, ranges: [{name: cpu, min: "2", max: "8"}, {name: memory, min: 8Gi, max: 32Gi}]}
      - {grade: 2, ranges: [{name: cpu, min: "8", max: "9223372036854775807"}]}
  expect:
    verdict: deny
    field: spec.resourceModels

- name: karmada-model-min-equals-max
  why: The CPU range of grade 1 runs from 2 to 2 and holds nothing, though its ends meet its neighbours.
  basis: upstream
  object:
    apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: member1}
    spec:
      syncMode: Pull
      resourceModels:
      - {grade: 0, ranges: [{name: cpu, min: "0", max: "2"}, {name: memory, min: "0", max: 8Gi}]}
      - {grade: 1, ranges: [{name: cpu, min: "2", max: "2"}, {name: memory, min: 8Gi, max: 32Gi}]}
      - {grade: 2, ranges: [{name: cpu, min: "2", max: "9223372036854775807"}, {name: memory, min: 32Gi, max: "9223372036854775807"}]}
  expect:
    verdict: deny
    field: spec.resourceModels

- name: karmada-model-min-above-max
  why: The memory range of grade 1 runs from 1Gi down to 1G, which is the smaller number.
  basis: upstream
  object:
    apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: member1}
    spec:
      syncMode: Pull
      resourceModels:
      - {grade: 0, ranges: [{name: cpu, min: "0", max: "2"}, {name: memory, min: "0", max: 1Gi}]}
      - {grade: 1, ranges: [{name: cpu, min: "2", max: "8"}, {name: memory, min: 1Gi, max: 1G}]}
      - {grade: 2, ranges: [{name: cpu, min: "8", max: "9223372036854775807"}, {name: memory, min: 1G, max: "9223372036854775807"}]}
  expect:
    verdict: deny
    field: spec.resourceModels

- name: karmada-model-no-ranges
  why: Upstream stores grades without ranges, and its node grading then indexes out of bounds and panics.
  basis: derived
  object:
    apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: member1}
    spec: {syncMode: Pull, resourceModels: [{grade: 0, ranges: []}, {grade: 1, ranges: []}]}
  expect:
    verdict: deny
    field: spec.resourceModels

- name: karmada-model-boundary-spelled-differently
  why: 2 and 2000m are equal, so this is no gap, but upstream compares parser internals and refuses this pair (it accepts some others).
  basis: derived
  object:
    apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: member1}
    spec:
      syncMode: Pull
      resourceModels:
      - {grade: 0, ranges: [{name: cpu, min: "0", max: "2"}, {name: memory, min: "0", max: 8Gi}]}
      - {grade: 1, ranges: [{name: cpu, min: 2000m, max: "8"}, {name: memory, min: 8Gi, max: 32Gi}]}
      - {grade: 2, ranges: [{name: cpu, min: "8", max: "9223372036854775807"}, {name: memory, min: 32Gi, max: "9223372036854775807"}]}
  expect:
    verdict: warn
    field: spec.resourceModels

- name: karmada-model-without-memory
  why: Upstream stores a CPU-only model and then estimates 0 replicas for every workload that requests memory.
  basis: derived
  object:
    apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: member1}
    spec:
      syncMode: Pull
      resourceModels:
      - {grade: 0, ranges: [{name: cpu, min: "0", max: "2"}]}
      - {grade: 1, ranges: [{name: cpu, min: "2", max: "8"}]}
      - {grade: 2, ranges: [{name: cpu, min: "8", max: "9223372036854775807"}]}
  expect:
    verdict: warn
    field: spec.resourceModels

- name: karmada-model-omitted
  why: A new Cluster without models gets the nine default grades.
  basis: upstream
  object:
    apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: member1}
    spec: {syncMode: Pull}
  expect:
    verdict: allow

- name: karmada-model-unsorted-sparse-grades
  why: Entries are sorted by grade before they are checked, and grades need not start at 0 or be consecutive.
  basis: upstream
  object:
    apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: member1}
    spec:
      syncMode: Pull
      resourceModels:
      - {grade: 100, ranges: [{name: cpu, min: "8", max: "9223372036854775807"}, {name: memory, min: 32Gi, max: "9223372036854775807"}]}
      - {grade: 5, ranges: [{name: cpu, min: "0", max: "2"}, {name: memory, min: "0", max: 8Gi}]}
      - {grade: 20, ranges: [{name: cpu, min: "2", max: "8"}, {name: memory, min: 8Gi, max: 32Gi}]}
  expect:
    verdict: allow

- name: karmada-model-extended-resource-and-bare-numbers
  why: Resource names are not restricted, whatever the user guide says, and a quantity may be a bare number or a decimal fraction.
  basis: upstream
  object:
    apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: member1}
    spec:
      syncMode: Pull
      resourceModels:
      - grade: 0
        ranges:
        - {name: cpu, min: 0, max: "0.5"}
        - {name: memory, min: 0, max: 8Gi}
        - {name: nvidia.com/gpu, min: 0, max: 1}
      - grade: 1
        ranges:
        - {name: cpu, min: "0.5", max: 8}
        - {name: memory, min: 8Gi, max: 32Gi}
        - {name: nvidia.com/gpu, min: 1, max: 4}
      - grade: 2
        ranges:
        - {name: cpu, min: 8, max: "9223372036854775807"}
        - {name: memory, min: 32Gi, max: "9223372036854775807"}
        - {name: nvidia.com/gpu, min: 4, max: "9223372036854775807"}
  expect:
    verdict: allow


- name: karmada-affinity-and-affinities
  why: A placement takes one affinity or a list of terms, not both.
  basis: upstream
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement: {clusterAffinity: {clusterNames: [a]}, clusterAffinities: [{affinityName: backup, clusterNames: [b]}]}
  expect:
    verdict: deny
    field: spec.placement

- name: karmada-affinity-names-repeat
  why: Two terms are named primary.
  basis: upstream
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement:
        clusterAffinities:
        - {affinityName: primary, clusterNames: [a]}
        - {affinityName: primary, clusterNames: [b]}
  expect:
    verdict: deny
    field: spec.placement.clusterAffinities

- name: karmada-field-selector-unknown-key
  why: Only provider, region and zone can be selected on; the Cluster field is called zones but the key is not.
  basis: upstream
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement: {clusterAffinity: {fieldSelector: {matchExpressions: [{key: zones, operator: In, values: [z1]}]}}}
  expect:
    verdict: deny
    field: spec.placement.clusterAffinity.fieldSelector

- name: karmada-field-selector-no-values
  why: Upstream admits region NotIn without values, fails to compile it, and matches no cluster.
  basis: derived
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement: {clusterAffinity: {fieldSelector: {matchExpressions: [{key: region, operator: NotIn}]}}}
  expect:
    verdict: deny
    field: spec.placement.clusterAffinity.fieldSelector

- name: karmada-label-selector-bad-operator
  why: Upstream admits the operator Equals, fails to compile the selector, and matches no cluster.
  basis: derived
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement:
        clusterAffinity: {labelSelector: {matchExpressions: [{key: env, operator: Equals, values: [prod]}]}}
  expect:
    verdict: deny
    field: spec.placement.clusterAffinity.labelSelector

- name: karmada-spread-max-below-min
  why: At least 3 and at most 2 clusters is a contradiction.
  basis: upstream
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement: {spreadConstraints: [{spreadByField: cluster, minGroups: 3, maxGroups: 2}]}
  expect:
    verdict: deny
    field: spec.placement.spreadConstraints[0]

- name: karmada-spread-region-without-cluster
  why: Spreading by any field also needs a constraint on cluster.
  basis: upstream
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement: {spreadConstraints: [{spreadByField: region, minGroups: 2, maxGroups: 2}]}
  expect:
    verdict: deny
    field: spec.placement.spreadConstraints

- name: karmada-spread-cluster-without-max
  why: Upstream admits it, reads the missing maxGroups as 0, selects no cluster and never schedules.
  basis: derived
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement: {spreadConstraints: [{spreadByField: cluster, minGroups: 2}]}
  expect:
    verdict: deny
    field: spec.placement.spreadConstraints[0]

- name: karmada-spread-by-label-only
  why: Upstream admits it, but the default scheduler has no label spreading and fails on every attempt.
  basis: derived
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement: {spreadConstraints: [{minGroups: 2, maxGroups: 2, spreadByLabel: rack}]}
  expect:
    verdict: deny
    field: spec.placement.spreadConstraints

- name: karmada-static-weight-zero
  why: The schema sets a minimum weight of 1.
  basis: upstream
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement:
        replicaScheduling:
          replicaSchedulingType: Divided
          replicaDivisionPreference: Weighted
          weightPreference:
            staticWeightList:
            - {targetCluster: {clusterNames: [a]}, weight: 1}
            - {targetCluster: {clusterNames: [b]}, weight: 0}
  expect:
    verdict: deny
    field: spec.placement.replicaScheduling.weightPreference.staticWeightList[1].weight

- name: karmada-toleration-comparison-operator
  why: Cluster tolerations do not take Gt or Lt.
  basis: upstream
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement: {clusterTolerations: [{key: sla, operator: Gt, value: "950", effect: NoSchedule}]}
  expect:
    verdict: deny
    field: spec.placement.clusterTolerations[0].operator

- name: karmada-overflow-with-static-weights
  why: Overflow groups need a strategy that looks at capacity.
  basis: upstream
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement:
        clusterAffinities:
        - affinityName: own
          clusterNames:
          - a
          overflowAffinities:
          - {affinityName: cloud, clusterNames: [b]}
        replicaScheduling:
          replicaSchedulingType: Divided
          replicaDivisionPreference: Weighted
          weightPreference:
            staticWeightList:
            - {targetCluster: {clusterNames: [a]}, weight: 1}
            - {targetCluster: {clusterNames: [b]}, weight: 1}
  expect:
    verdict: deny
    field: spec.placement.clusterAffinities[0].overflowAffinities

- name: karmada-scheduler-name-changed
  why: The scheduler name is fixed at creation.
  basis: upstream
  operation: UPDATE
  oldObject:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata:
      name: web
      namespace: default
      labels: {propagationpolicy.karmada.io/permanent-id: 6f1c2a9e-4b7d-4c1a-9e55-0d3b8a7c1f20}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web, namespace: default}
      schedulerName: default-scheduler
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata:
      name: web
      namespace: default
      labels: {propagationpolicy.karmada.io/permanent-id: 6f1c2a9e-4b7d-4c1a-9e55-0d3b8a7c1f20}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web, namespace: default}
      schedulerName: other
  expect:
    verdict: deny
    field: spec.schedulerName

- name: karmada-spread-ignored-by-static-weights
  why: An empty replicaScheduling defaults to equal static weights, under which upstream skips spread selection, so the missing maxGroups does no harm and the constraint does nothing.
  basis: derived
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement: {spreadConstraints: [{spreadByField: cluster, minGroups: 2}], replicaScheduling: {}}
  expect:
    verdict: warn
    field: spec.placement.spreadConstraints

- name: karmada-named-cluster-missing
  why: Cluster b may join later; until then upstream places on a alone and says nothing.
  basis: derived
  state:
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: a}
    spec: {syncMode: Pull}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary: {allocatable: {cpu: "16", memory: 64Gi, pods: "110"}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: default, labels: {app: web}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: app, image: 'registry.example/app:1', resources: {requests: {cpu: "1"}}}]}
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement: {clusterAffinity: {clusterNames: [a, b]}}
  expect:
    verdict: warn
    field: spec.placement.clusterAffinity.clusterNames
    facts: {clusters: [a], maxReplicas: {a: 16}}

- name: karmada-affinity-with-empty-affinities
  why: The upstream mutating webhook drops an empty list before the two fields are compared.
  basis: upstream
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement: {clusterAffinity: {clusterNames: [a]}, clusterAffinities: []}
  expect:
    verdict: allow

- name: karmada-spread-only-max
  why: The field defaults to cluster and minGroups to 1.
  basis: upstream
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement: {spreadConstraints: [{maxGroups: 1}]}
  expect:
    verdict: allow

- name: karmada-spread-region-with-open-cluster-max
  why: 'With a region constraint the cluster constraint works without maxGroups: one cluster is taken per chosen region.'
  basis: upstream
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement:
        spreadConstraints:
        - {spreadByField: region, minGroups: 2, maxGroups: 2}
        - {spreadByField: cluster, minGroups: 2}
  expect:
    verdict: allow

- name: karmada-spread-by-label-other-scheduler
  why: Limits of the default scheduler say nothing about a policy that names another one.
  basis: upstream
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      schedulerName: rack-aware
      placement: {spreadConstraints: [{minGroups: 2, maxGroups: 2, spreadByLabel: rack}]}
  expect:
    verdict: allow


- name: karmada-docs-summary-500m
  why: 'Without graded nodes the totals decide: 3050m / 500m gives 6, 2000m / 500m gives 4, and member3 has no pod slot left.'
  basis: upstream
  state:
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: member1}
    spec: {syncMode: Pull}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary:
        allocatable: {cpu: "4", ephemeral-storage: 206291924Ki, memory: 16265856Ki, pods: "110"}
        allocated: {cpu: 950m, memory: 290Mi, pods: "11"}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: member2}
    spec: {syncMode: Pull}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary:
        allocatable: {cpu: "4", ephemeral-storage: 206291924Ki, memory: 16265856Ki, pods: "110"}
        allocated: {cpu: "2", memory: 290Mi, pods: "11"}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: member3}
    spec: {syncMode: Pull}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary:
        allocatable: {cpu: "4", ephemeral-storage: 206291924Ki, memory: 16265856Ki, pods: "110"}
        allocated: {cpu: "2", memory: 290Mi, pods: "110"}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: default, labels: {app: web}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: app, image: 'registry.example/app:1', resources: {requests: {cpu: 500m}}}]}
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement:
        replicaScheduling:
          replicaSchedulingType: Divided
          replicaDivisionPreference: Weighted
          weightPreference: {dynamicWeight: AvailableReplicas}
  expect:
    verdict: allow
    facts: {clusters: [member1, member2, member3], maxReplicas: {member1: 6, member2: 4, member3: 0}}

- name: karmada-docs-3c-20gi
  why: Grade 2 (2 CPUs, 16Gi) holds none, grade 3 (4, 32Gi) holds one per node and grade 6 (32, 256Gi) holds ten; 20 replicas fit exactly.
  basis: upstream
  state:
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: member1}
    spec:
      syncMode: Pull
      resourceModels:
      - {grade: 0, ranges: [{name: cpu, min: "0", max: "1"}, {name: memory, min: "0", max: 4Gi}]}
      - {grade: 1, ranges: [{name: cpu, min: "1", max: "2"}, {name: memory, min: 4Gi, max: 16Gi}]}
      - {grade: 2, ranges: [{name: cpu, min: "2", max: "4"}, {name: memory, min: 16Gi, max: 32Gi}]}
      - {grade: 3, ranges: [{name: cpu, min: "4", max: "8"}, {name: memory, min: 32Gi, max: 64Gi}]}
      - {grade: 4, ranges: [{name: cpu, min: "8", max: "16"}, {name: memory, min: 64Gi, max: 128Gi}]}
      - {grade: 5, ranges: [{name: cpu, min: "16", max: "32"}, {name: memory, min: 128Gi, max: 256Gi}]}
      - {grade: 6, ranges: [{name: cpu, min: "32", max: "64"}, {name: memory, min: 256Gi, max: 512Gi}]}
      - {grade: 7, ranges: [{name: cpu, min: "64", max: "128"}, {name: memory, min: 512Gi, max: 1Ti}]}
      - {grade: 8, ranges: [{name: cpu, min: "128", max: "9223372036854775807"}, {name: memory, min: 1Ti, max: "9223372036854775807"}]}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary:
        allocatable: {cpu: "448", memory: 3584Gi, pods: "770"}
        allocatableModelings:
        - {grade: 0, count: 0}
        - {grade: 1, count: 0}
        - {grade: 2, count: 1}
        - {grade: 3, count: 6}
        - {grade: 4, count: 0}
        - {grade: 5, count: 0}
        - {grade: 6, count: 0}
        - {grade: 7, count: 0}
        - {grade: 8, count: 0}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: member2}
    spec:
      syncMode: Pull
      resourceModels:
      - {grade: 0, ranges: [{name: cpu, min: "0", max: "1"}, {name: memory, min: "0", max: 4Gi}]}
      - {grade: 1, ranges: [{name: cpu, min: "1", max: "2"}, {name: memory, min: 4Gi, max: 16Gi}]}
      - {grade: 2, ranges: [{name: cpu, min: "2", max: "4"}, {name: memory, min: 16Gi, max: 32Gi}]}
      - {grade: 3, ranges: [{name: cpu, min: "4", max: "8"}, {name: memory, min: 32Gi, max: 64Gi}]}
      - {grade: 4, ranges: [{name: cpu, min: "8", max: "16"}, {name: memory, min: 64Gi, max: 128Gi}]}
      - {grade: 5, ranges: [{name: cpu, min: "16", max: "32"}, {name: memory, min: 128Gi, max: 256Gi}]}
      - {grade: 6, ranges: [{name: cpu, min: "32", max: "64"}, {name: memory, min: 256Gi, max: 512Gi}]}
      - {grade: 7, ranges: [{name: cpu, min: "64", max: "128"}, {name: memory, min: 512Gi, max: 1Ti}]}
      - {grade: 8, ranges: [{name: cpu, min: "128", max: "9223372036854775807"}, {name: memory, min: 1Ti, max: "9223372036854775807"}]}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary:
        allocatable: {cpu: "512", memory: 4096Gi, pods: "880"}
        allocatableModelings:
        - {grade: 0, count: 0}
        - {grade: 1, count: 0}
        - {grade: 2, count: 4}
        - {grade: 3, count: 4}
        - {grade: 4, count: 0}
        - {grade: 5, count: 0}
        - {grade: 6, count: 0}
        - {grade: 7, count: 0}
        - {grade: 8, count: 0}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: member3}
    spec:
      syncMode: Pull
      resourceModels:
      - {grade: 0, ranges: [{name: cpu, min: "0", max: "1"}, {name: memory, min: "0", max: 4Gi}]}
      - {grade: 1, ranges: [{name: cpu, min: "1", max: "2"}, {name: memory, min: 4Gi, max: 16Gi}]}
      - {grade: 2, ranges: [{name: cpu, min: "2", max: "4"}, {name: memory, min: 16Gi, max: 32Gi}]}
      - {grade: 3, ranges: [{name: cpu, min: "4", max: "8"}, {name: memory, min: 32Gi, max: 64Gi}]}
      - {grade: 4, ranges: [{name: cpu, min: "8", max: "16"}, {name: memory, min: 64Gi, max: 128Gi}]}
      - {grade: 5, ranges: [{name: cpu, min: "16", max: "32"}, {name: memory, min: 128Gi, max: 256Gi}]}
      - {grade: 6, ranges: [{name: cpu, min: "32", max: "64"}, {name: memory, min: 256Gi, max: 512Gi}]}
      - {grade: 7, ranges: [{name: cpu, min: "64", max: "128"}, {name: memory, min: 512Gi, max: 1Ti}]}
      - {grade: 8, ranges: [{name: cpu, min: "128", max: "9223372036854775807"}, {name: memory, min: 1Ti, max: "9223372036854775807"}]}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary:
        allocatable: {cpu: "64", memory: 512Gi, pods: "110"}
        allocatableModelings:
        - {grade: 0, count: 0}
        - {grade: 1, count: 0}
        - {grade: 2, count: 0}
        - {grade: 3, count: 0}
        - {grade: 4, count: 0}
        - {grade: 5, count: 0}
        - {grade: 6, count: 1}
        - {grade: 7, count: 0}
        - {grade: 8, count: 0}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: default, labels: {app: web}}
    spec:
      replicas: 20
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
          - {name: app, image: 'registry.example/app:1', resources: {requests: {cpu: "3", memory: 20Gi}}}
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement:
        replicaScheduling:
          replicaSchedulingType: Divided
          replicaDivisionPreference: Weighted
          weightPreference: {dynamicWeight: AvailableReplicas}
  expect:
    verdict: allow
    facts: {clusters: [member1, member2, member3], maxReplicas: {member1: 6, member2: 4, member3: 10}}

- name: karmada-docs-5c-60gi
  why: Only the grade 6 node qualifies, and memory limits it to 256 / 60, rounded down to 4.
  basis: upstream
  state:
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: member1}
    spec:
      syncMode: Pull
      resourceModels:
      - {grade: 0, ranges: [{name: cpu, min: "0", max: "1"}, {name: memory, min: "0", max: 4Gi}]}
      - {grade: 1, ranges: [{name: cpu, min: "1", max: "2"}, {name: memory, min: 4Gi, max: 16Gi}]}
      - {grade: 2, ranges: [{name: cpu, min: "2", max: "4"}, {name: memory, min: 16Gi, max: 32Gi}]}
      - {grade: 3, ranges: [{name: cpu, min: "4", max: "8"}, {name: memory, min: 32Gi, max: 64Gi}]}
      - {grade: 4, ranges: [{name: cpu, min: "8", max: "16"}, {name: memory, min: 64Gi, max: 128Gi}]}
      - {grade: 5, ranges: [{name: cpu, min: "16", max: "32"}, {name: memory, min: 128Gi, max: 256Gi}]}
      - {grade: 6, ranges: [{name: cpu, min: "32", max: "64"}, {name: memory, min: 256Gi, max: 512Gi}]}
      - {grade: 7, ranges: [{name: cpu, min: "64", max: "128"}, {name: memory, min: 512Gi, max: 1Ti}]}
      - {grade: 8, ranges: [{name: cpu, min: "128", max: "9223372036854775807"}, {name: memory, min: 1Ti, max: "9223372036854775807"}]}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary:
        allocatable: {cpu: "448", memory: 3584Gi, pods: "770"}
        allocatableModelings:
        - {grade: 0, count: 0}
        - {grade: 1, count: 0}
        - {grade: 2, count: 1}
        - {grade: 3, count: 6}
        - {grade: 4, count: 0}
        - {grade: 5, count: 0}
        - {grade: 6, count: 0}
        - {grade: 7, count: 0}
        - {grade: 8, count: 0}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: member2}
    spec:
      syncMode: Pull
      resourceModels:
      - {grade: 0, ranges: [{name: cpu, min: "0", max: "1"}, {name: memory, min: "0", max: 4Gi}]}
      - {grade: 1, ranges: [{name: cpu, min: "1", max: "2"}, {name: memory, min: 4Gi, max: 16Gi}]}
      - {grade: 2, ranges: [{name: cpu, min: "2", max: "4"}, {name: memory, min: 16Gi, max: 32Gi}]}
      - {grade: 3, ranges: [{name: cpu, min: "4", max: "8"}, {name: memory, min: 32Gi, max: 64Gi}]}
      - {grade: 4, ranges: [{name: cpu, min: "8", max: "16"}, {name: memory, min: 64Gi, max: 128Gi}]}
      - {grade: 5, ranges: [{name: cpu, min: "16", max: "32"}, {name: memory, min: 128Gi, max: 256Gi}]}
      - {grade: 6, ranges: [{name: cpu, min: "32", max: "64"}, {name: memory, min: 256Gi, max: 512Gi}]}
      - {grade: 7, ranges: [{name: cpu, min: "64", max: "128"}, {name: memory, min: 512Gi, max: 1Ti}]}
      - {grade: 8, ranges: [{name: cpu, min: "128", max: "9223372036854775807"}, {name: memory, min: 1Ti, max: "9223372036854775807"}]}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary:
        allocatable: {cpu: "512", memory: 4096Gi, pods: "880"}
        allocatableModelings:
        - {grade: 0, count: 0}
        - {grade: 1, count: 0}
        - {grade: 2, count: 4}
        - {grade: 3, count: 4}
        - {grade: 4, count: 0}
        - {grade: 5, count: 0}
        - {grade: 6, count: 0}
        - {grade: 7, count: 0}
        - {grade: 8, count: 0}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: member3}
    spec:
      syncMode: Pull
      resourceModels:
      - {grade: 0, ranges: [{name: cpu, min: "0", max: "1"}, {name: memory, min: "0", max: 4Gi}]}
      - {grade: 1, ranges: [{name: cpu, min: "1", max: "2"}, {name: memory, min: 4Gi, max: 16Gi}]}
      - {grade: 2, ranges: [{name: cpu, min: "2", max: "4"}, {name: memory, min: 16Gi, max: 32Gi}]}
      - {grade: 3, ranges: [{name: cpu, min: "4", max: "8"}, {name: memory, min: 32Gi, max: 64Gi}]}
      - {grade: 4, ranges: [{name: cpu, min: "8", max: "16"}, {name: memory, min: 64Gi, max: 128Gi}]}
      - {grade: 5, ranges: [{name: cpu, min: "16", max: "32"}, {name: memory, min: 128Gi, max: 256Gi}]}
      - {grade: 6, ranges: [{name: cpu, min: "32", max: "64"}, {name: memory, min: 256Gi, max: 512Gi}]}
      - {grade: 7, ranges: [{name: cpu, min: "64", max: "128"}, {name: memory, min: 512Gi, max: 1Ti}]}
      - {grade: 8, ranges: [{name: cpu, min: "128", max: "9223372036854775807"}, {name: memory, min: 1Ti, max: "9223372036854775807"}]}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary:
        allocatable: {cpu: "64", memory: 512Gi, pods: "110"}
        allocatableModelings:
        - {grade: 0, count: 0}
        - {grade: 1, count: 0}
        - {grade: 2, count: 0}
        - {grade: 3, count: 0}
        - {grade: 4, count: 0}
        - {grade: 5, count: 0}
        - {grade: 6, count: 1}
        - {grade: 7, count: 0}
        - {grade: 8, count: 0}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: default, labels: {app: web}}
    spec:
      replicas: 4
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
          - {name: app, image: 'registry.example/app:1', resources: {requests: {cpu: "5", memory: 60Gi}}}
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}
  expect:
    verdict: allow
    facts: {clusters: [member1, member2, member3], maxReplicas: {member1: 0, member2: 0, member3: 4}}

- name: karmada-docs-3c-60gi-does-not-fit
  why: Grade 3 guarantees only 32Gi, so the fleet holds 4 (an old edition of the guide gave 6, 4, 4); upstream admits the policy and cannot schedule 5.
  basis: derived
  state:
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: member1}
    spec:
      syncMode: Pull
      resourceModels:
      - {grade: 0, ranges: [{name: cpu, min: "0", max: "1"}, {name: memory, min: "0", max: 4Gi}]}
      - {grade: 1, ranges: [{name: cpu, min: "1", max: "2"}, {name: memory, min: 4Gi, max: 16Gi}]}
      - {grade: 2, ranges: [{name: cpu, min: "2", max: "4"}, {name: memory, min: 16Gi, max: 32Gi}]}
      - {grade: 3, ranges: [{name: cpu, min: "4", max: "8"}, {name: memory, min: 32Gi, max: 64Gi}]}
      - {grade: 4, ranges: [{name: cpu, min: "8", max: "16"}, {name: memory, min: 64Gi, max: 128Gi}]}
      - {grade: 5, ranges: [{name: cpu, min: "16", max: "32"}, {name: memory, min: 128Gi, max: 256Gi}]}
      - {grade: 6, ranges: [{name: cpu, min: "32", max: "64"}, {name: memory, min: 256Gi, max: 512Gi}]}
      - {grade: 7, ranges: [{name: cpu, min: "64", max: "128"}, {name: memory, min: 512Gi, max: 1Ti}]}
      - {grade: 8, ranges: [{name: cpu, min: "128", max: "9223372036854775807"}, {name: memory, min: 1Ti, max: "9223372036854775807"}]}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary:
        allocatable: {cpu: "448", memory: 3584Gi, pods: "770"}
        allocatableModelings:
        - {grade: 0, count: 0}
        - {grade: 1, count: 0}
        - {grade: 2, count: 1}
        - {grade: 3, count: 6}
        - {grade: 4, count: 0}
        - {grade: 5, count: 0}
        - {grade: 6, count: 0}
        - {grade: 7, count: 0}
        - {grade: 8, count: 0}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: member2}
    spec:
      syncMode: Pull
      resourceModels:
      - {grade: 0, ranges: [{name: cpu, min: "0", max: "1"}, {name: memory, min: "0", max: 4Gi}]}
      - {grade: 1, ranges: [{name: cpu, min: "1", max: "2"}, {name: memory, min: 4Gi, max: 16Gi}]}
      - {grade: 2, ranges: [{name: cpu, min: "2", max: "4"}, {name: memory, min: 16Gi, max: 32Gi}]}
      - {grade: 3, ranges: [{name: cpu, min: "4", max: "8"}, {name: memory, min: 32Gi, max: 64Gi}]}
      - {grade: 4, ranges: [{name: cpu, min: "8", max: "16"}, {name: memory, min: 64Gi, max: 128Gi}]}
      - {grade: 5, ranges: [{name: cpu, min: "16", max: "32"}, {name: memory, min: 128Gi, max: 256Gi}]}
      - {grade: 6, ranges: [{name: cpu, min: "32", max: "64"}, {name: memory, min: 256Gi, max: 512Gi}]}
      - {grade: 7, ranges: [{name: cpu, min: "64", max: "128"}, {name: memory, min: 512Gi, max: 1Ti}]}
      - {grade: 8, ranges: [{name: cpu, min: "128", max: "9223372036854775807"}, {name: memory, min: 1Ti, max: "9223372036854775807"}]}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary:
        allocatable: {cpu: "512", memory: 4096Gi, pods: "880"}
        allocatableModelings:
        - {grade: 0, count: 0}
        - {grade: 1, count: 0}
        - {grade: 2, count: 4}
        - {grade: 3, count: 4}
        - {grade: 4, count: 0}
        - {grade: 5, count: 0}
        - {grade: 6, count: 0}
        - {grade: 7, count: 0}
        - {grade: 8, count: 0}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: member3}
    spec:
      syncMode: Pull
      resourceModels:
      - {grade: 0, ranges: [{name: cpu, min: "0", max: "1"}, {name: memory, min: "0", max: 4Gi}]}
      - {grade: 1, ranges: [{name: cpu, min: "1", max: "2"}, {name: memory, min: 4Gi, max: 16Gi}]}
      - {grade: 2, ranges: [{name: cpu, min: "2", max: "4"}, {name: memory, min: 16Gi, max: 32Gi}]}
      - {grade: 3, ranges: [{name: cpu, min: "4", max: "8"}, {name: memory, min: 32Gi, max: 64Gi}]}
      - {grade: 4, ranges: [{name: cpu, min: "8", max: "16"}, {name: memory, min: 64Gi, max: 128Gi}]}
      - {grade: 5, ranges: [{name: cpu, min: "16", max: "32"}, {name: memory, min: 128Gi, max: 256Gi}]}
      - {grade: 6, ranges: [{name: cpu, min: "32", max: "64"}, {name: memory, min: 256Gi, max: 512Gi}]}
      - {grade: 7, ranges: [{name: cpu, min: "64", max: "128"}, {name: memory, min: 512Gi, max: 1Ti}]}
      - {grade: 8, ranges: [{name: cpu, min: "128", max: "9223372036854775807"}, {name: memory, min: 1Ti, max: "9223372036854775807"}]}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary:
        allocatable: {cpu: "64", memory: 512Gi, pods: "110"}
        allocatableModelings:
        - {grade: 0, count: 0}
        - {grade: 1, count: 0}
        - {grade: 2, count: 0}
        - {grade: 3, count: 0}
        - {grade: 4, count: 0}
        - {grade: 5, count: 0}
        - {grade: 6, count: 1}
        - {grade: 7, count: 0}
        - {grade: 8, count: 0}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: default, labels: {app: web}}
    spec:
      replicas: 5
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
          - {name: app, image: 'registry.example/app:1', resources: {requests: {cpu: "3", memory: 60Gi}}}
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement:
        replicaScheduling:
          replicaSchedulingType: Divided
          replicaDivisionPreference: Weighted
          weightPreference: {dynamicWeight: AvailableReplicas}
  expect:
    verdict: warn
    field: spec.placement
    facts: {clusters: [member1, member2, member3], maxReplicas: {member1: 0, member2: 0, member3: 4}}

- name: karmada-request-equals-grade-minimum
  why: A request equal to the minimum of grade 1 fits once on each of its 3 nodes, and four times on the grade 2 node.
  basis: upstream
  state:
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: a}
    spec:
      syncMode: Pull
      resourceModels:
      - {grade: 0, ranges: [{name: cpu, min: "0", max: "2"}, {name: memory, min: "0", max: 8Gi}]}
      - {grade: 1, ranges: [{name: cpu, min: "2", max: "8"}, {name: memory, min: 8Gi, max: 32Gi}]}
      - {grade: 2, ranges: [{name: cpu, min: "8", max: "9223372036854775807"}, {name: memory, min: 32Gi, max: "9223372036854775807"}]}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary:
        allocatable: {cpu: "256", memory: 2048Gi, pods: "440"}
        allocatableModelings:
        - {grade: 0, count: 0}
        - {grade: 1, count: 3}
        - {grade: 2, count: 1}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: default, labels: {app: web}}
    spec:
      replicas: 7
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
          - {name: app, image: 'registry.example/app:1', resources: {requests: {cpu: 2000m, memory: 8192Mi}}}
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement:
        replicaScheduling:
          replicaSchedulingType: Divided
          replicaDivisionPreference: Weighted
          weightPreference: {dynamicWeight: AvailableReplicas}
  expect:
    verdict: allow
    facts: {clusters: [a], maxReplicas: {a: 7}}

- name: karmada-request-just-above-grade-minimum
  why: One more millicore rules out grade 1 and leaves 8000 / 2001, rounded down to 3; upstream admits the policy and cannot schedule 7.
  basis: derived
  state:
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: a}
    spec:
      syncMode: Pull
      resourceModels:
      - {grade: 0, ranges: [{name: cpu, min: "0", max: "2"}, {name: memory, min: "0", max: 8Gi}]}
      - {grade: 1, ranges: [{name: cpu, min: "2", max: "8"}, {name: memory, min: 8Gi, max: 32Gi}]}
      - {grade: 2, ranges: [{name: cpu, min: "8", max: "9223372036854775807"}, {name: memory, min: 32Gi, max: "9223372036854775807"}]}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary:
        allocatable: {cpu: "256", memory: 2048Gi, pods: "440"}
        allocatableModelings:
        - {grade: 0, count: 0}
        - {grade: 1, count: 3}
        - {grade: 2, count: 1}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: default, labels: {app: web}}
    spec:
      replicas: 7
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
          - {name: app, image: 'registry.example/app:1', resources: {requests: {cpu: 2001m, memory: 8Gi}}}
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement:
        replicaScheduling:
          replicaSchedulingType: Divided
          replicaDivisionPreference: Weighted
          weightPreference: {dynamicWeight: AvailableReplicas}
  expect:
    verdict: warn
    field: spec.placement
    facts: {clusters: [a], maxReplicas: {a: 3}}

- name: karmada-resource-missing-from-models
  why: A graded cluster whose models lack the GPU counts 0 despite 8 free GPUs, and one without the resource counts 0 too; only the 6 unclaimed GPUs of the ungraded cluster count, so upstream cannot schedule 4.
  basis: derived
  state:
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: graded}
    spec:
      syncMode: Pull
      resourceModels:
      - {grade: 0, ranges: [{name: cpu, min: "0", max: "2"}, {name: memory, min: "0", max: 8Gi}]}
      - {grade: 1, ranges: [{name: cpu, min: "2", max: "8"}, {name: memory, min: 8Gi, max: 32Gi}]}
      - {grade: 2, ranges: [{name: cpu, min: "8", max: "9223372036854775807"}, {name: memory, min: 32Gi, max: "9223372036854775807"}]}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary:
        allocatable: {cpu: "128", memory: 1024Gi, pods: "220", nvidia.com/gpu: "8"}
        allocatableModelings:
        - {grade: 0, count: 0}
        - {grade: 1, count: 0}
        - {grade: 2, count: 2}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: no-gpu}
    spec: {syncMode: Pull}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary: {allocatable: {cpu: "16", memory: 64Gi, pods: "110"}}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: totals}
    spec: {syncMode: Pull}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary:
        allocatable: {cpu: "64", memory: 256Gi, pods: "110", nvidia.com/gpu: "8"}
        allocated: {nvidia.com/gpu: "1", pods: "1"}
        allocating: {nvidia.com/gpu: "1", pods: "1"}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: default, labels: {app: web}}
    spec:
      replicas: 4
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
          - name: app
            image: registry.example/app:1
            resources: {requests: {cpu: "1"}, limits: {nvidia.com/gpu: "2"}}
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement:
        replicaScheduling:
          replicaSchedulingType: Divided
          replicaDivisionPreference: Weighted
          weightPreference: {dynamicWeight: AvailableReplicas}
  expect:
    verdict: warn
    field: spec.placement
    facts: {clusters: [graded, no-gpu, totals], maxReplicas: {graded: 0, no-gpu: 0, totals: 3}}

- name: karmada-pod-caps
  why: A model node holds at most 110 pods although CPU allows 800, and free pod slots cap the whole cluster.
  basis: upstream
  state:
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: roomy}
    spec:
      syncMode: Pull
      resourceModels:
      - {grade: 0, ranges: [{name: cpu, min: "0", max: "2"}, {name: memory, min: "0", max: 8Gi}]}
      - {grade: 1, ranges: [{name: cpu, min: "2", max: "8"}, {name: memory, min: 8Gi, max: 32Gi}]}
      - {grade: 2, ranges: [{name: cpu, min: "8", max: "9223372036854775807"}, {name: memory, min: 32Gi, max: "9223372036854775807"}]}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary:
        allocatable: {cpu: "128", memory: 1024Gi, pods: "500"}
        allocatableModelings:
        - {grade: 0, count: 0}
        - {grade: 1, count: 0}
        - {grade: 2, count: 2}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: crowded}
    spec:
      syncMode: Pull
      resourceModels:
      - {grade: 0, ranges: [{name: cpu, min: "0", max: "2"}, {name: memory, min: "0", max: 8Gi}]}
      - {grade: 1, ranges: [{name: cpu, min: "2", max: "8"}, {name: memory, min: 8Gi, max: 32Gi}]}
      - {grade: 2, ranges: [{name: cpu, min: "8", max: "9223372036854775807"}, {name: memory, min: 32Gi, max: "9223372036854775807"}]}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary:
        allocatable: {cpu: "128", memory: 1024Gi, pods: "220"}
        allocated: {pods: "213"}
        allocatableModelings:
        - {grade: 0, count: 0}
        - {grade: 1, count: 0}
        - {grade: 2, count: 2}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: default, labels: {app: web}}
    spec:
      replicas: 10
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: app, image: 'registry.example/app:1', resources: {requests: {cpu: 10m}}}]}
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement:
        replicaScheduling:
          replicaSchedulingType: Divided
          replicaDivisionPreference: Weighted
          weightPreference: {dynamicWeight: AvailableReplicas}
  expect:
    verdict: allow
    facts: {clusters: [crowded, roomy], maxReplicas: {crowded: 7, roomy: 220}}

- name: karmada-limits-init-and-sidecar
  why: A limit stands in for a missing request and init containers, sidecars included, raise the sum only to their own size, giving 2 CPUs and 6Gi per replica.
  basis: upstream
  state:
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: cpu-bound}
    spec: {syncMode: Pull}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary: {allocatable: {cpu: "12", memory: 600Gi, pods: "110"}}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: memory-bound}
    spec: {syncMode: Pull}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary: {allocatable: {cpu: "120", memory: 30Gi, pods: "110"}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: default, labels: {app: web}}
    spec:
      replicas: 2
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          initContainers:
          - {name: migrate, image: 'registry.example/migrate:1', resources: {requests: {cpu: "1", memory: 6Gi}}}
          - name: proxy
            image: registry.example/proxy:1
            restartPolicy: Always
            resources: {requests: {cpu: "1", memory: 1Gi}}
          containers:
          - name: app
            image: registry.example/app:1
            resources: {requests: {cpu: 500m, memory: 1Gi}, limits: {cpu: "4"}}
          - {name: worker, image: 'registry.example/worker:1', resources: {limits: {cpu: 1500m, memory: 1Gi}}}
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement:
        replicaScheduling:
          replicaSchedulingType: Divided
          replicaDivisionPreference: Weighted
          weightPreference: {dynamicWeight: AvailableReplicas}
  expect:
    verdict: allow
    facts: {clusters: [cpu-bound, memory-bound], maxReplicas: {cpu-bound: 6, memory-bound: 5}}

- name: karmada-filters-taints-api-deletion
  why: A toleration without key or operator covers every valueless taint of its effect; a taint with a value, a missing API and a pending deletion each drop a cluster.
  basis: upstream
  state:
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: plain}
    spec: {syncMode: Pull}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary: {allocatable: {cpu: "16", memory: 64Gi, pods: "110"}}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: not-ready}
    spec: {syncMode: Pull, taints: [{key: cluster.karmada.io/not-ready, effect: NoSchedule}]}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary: {allocatable: {cpu: "16", memory: 64Gi, pods: "110"}}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: reserved}
    spec: {syncMode: Pull, taints: [{key: team, value: ml, effect: NoSchedule}]}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary: {allocatable: {cpu: "16", memory: 64Gi, pods: "110"}}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: no-apps-api}
    spec: {syncMode: Pull}
    status:
      apiEnablements:
      - {groupVersion: v1, resources: [{name: pods, kind: Pod}]}
      resourceSummary: {allocatable: {cpu: "16", memory: 64Gi, pods: "110"}}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: leaving, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [karmada.io/cluster-controller]}
    spec: {syncMode: Pull}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary: {allocatable: {cpu: "16", memory: 64Gi, pods: "110"}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: default, labels: {app: web}}
    spec:
      replicas: 2
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: app, image: 'registry.example/app:1', resources: {requests: {cpu: "4"}}}]}
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement:
        clusterTolerations:
        - {effect: NoSchedule}
        replicaScheduling:
          replicaSchedulingType: Divided
          replicaDivisionPreference: Weighted
          weightPreference: {dynamicWeight: AvailableReplicas}
  expect:
    verdict: allow
    facts: {clusters: [not-ready, plain], maxReplicas: {not-ready: 4, plain: 4}}

- name: karmada-filters-labels-fields-exclude
  why: 'All parts of an affinity must hold: one shared zone satisfies In, a cluster without a region satisfies NotIn, and exclude wins.'
  basis: upstream
  state:
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: two-zones, labels: {env: prod}}
    spec: {syncMode: Pull, region: east, zones: [z1, z2]}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary: {allocatable: {cpu: "16", memory: 64Gi, pods: "110"}}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: no-region, labels: {env: prod}}
    spec: {syncMode: Pull, zones: [z1]}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary: {allocatable: {cpu: "16", memory: 64Gi, pods: "110"}}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: west, labels: {env: prod}}
    spec: {syncMode: Pull, region: west, zones: [z1]}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary: {allocatable: {cpu: "16", memory: 64Gi, pods: "110"}}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: no-zone, labels: {env: prod}}
    spec: {syncMode: Pull, region: east}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary: {allocatable: {cpu: "16", memory: 64Gi, pods: "110"}}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: staging, labels: {env: staging}}
    spec: {syncMode: Pull, zones: [z1]}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary: {allocatable: {cpu: "16", memory: 64Gi, pods: "110"}}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: excluded, labels: {env: prod}}
    spec: {syncMode: Pull, zones: [z1]}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary: {allocatable: {cpu: "16", memory: 64Gi, pods: "110"}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: default, labels: {app: web}}
    spec:
      replicas: 2
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: app, image: 'registry.example/app:1', resources: {requests: {cpu: "4"}}}]}
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, labelSelector: {matchLabels: {app: web}}}
      placement:
        clusterAffinity:
          labelSelector: {matchLabels: {env: prod}}
          fieldSelector:
            matchExpressions:
            - {key: zone, operator: In, values: [z1]}
            - {key: region, operator: NotIn, values: [west]}
          exclude:
          - excluded
  expect:
    verdict: allow
    facts: {clusters: [no-region, two-zones], maxReplicas: {no-region: 4, two-zones: 4}}

- name: karmada-affinities-fall-back-on-capacity
  why: The first term matches a cluster that holds 2 of the 5 replicas, so the second term is used instead of it.
  basis: upstream
  state:
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: small}
    spec: {syncMode: Pull}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary: {allocatable: {cpu: "4", memory: 16Gi, pods: "110"}}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: large}
    spec: {syncMode: Pull}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary: {allocatable: {cpu: "16", memory: 64Gi, pods: "110"}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: default, labels: {app: web}}
    spec:
      replicas: 5
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: app, image: 'registry.example/app:1', resources: {requests: {cpu: "2"}}}]}
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web, namespace: default}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web}
      placement:
        clusterAffinities:
        - {affinityName: primary, clusterNames: [small]}
        - {affinityName: backup, clusterNames: [large]}
        replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
  expect:
    verdict: allow
    facts: {clusters: [large], maxReplicas: {large: 8}}

- name: karmada-already-placed-on-tainted-cluster
  why: A cluster that is already in the binding skips the taint filter, and its 4 placed replicas need no new room.
  basis: upstream
  state:
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: a}
    spec: {syncMode: Pull, taints: [{key: maintenance, effect: NoSchedule}]}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary: {allocatable: {cpu: "16", memory: 64Gi, pods: "110"}, allocated: {cpu: "16", pods: "4"}}
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: b}
    spec: {syncMode: Pull, taints: [{key: maintenance, effect: NoSchedule}]}
    status:
      apiEnablements:
      - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
      resourceSummary: {allocatable: {cpu: "16", memory: 64Gi, pods: "110"}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: default, labels: {app: web}}
    spec:
      replicas: 4
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: app, image: 'registry.example/app:1', resources: {requests: {cpu: "4"}}}]}
  - apiVersion: work.karmada.io/v1alpha2
    kind: ResourceBinding
    metadata: {name: web-deployment, namespace: default}
    spec:
      resource: {apiVersion: apps/v1, kind: Deployment, name: web, namespace: default}
      replicas: 4
      clusters:
      - {name: a, replicas: 4}
  operation: UPDATE
  oldObject:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata:
      name: web
      namespace: default
      labels: {propagationpolicy.karmada.io/permanent-id: 6f1c2a9e-4b7d-4c1a-9e55-0d3b8a7c1f20}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web, namespace: default}
      placement:
        clusterAffinity: {clusterNames: [a]}
        replicaScheduling:
          replicaSchedulingType: Divided
          replicaDivisionPreference: Weighted
          weightPreference: {dynamicWeight: AvailableReplicas}
  object:
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata:
      name: web
      namespace: default
      labels: {propagationpolicy.karmada.io/permanent-id: 6f1c2a9e-4b7d-4c1a-9e55-0d3b8a7c1f20}
    spec:
      resourceSelectors:
      - {apiVersion: apps/v1, kind: Deployment, name: web, namespace: default}
      placement:
        clusterAffinity: {clusterNames: [a, b]}
        replicaScheduling:
          replicaSchedulingType: Divided
          replicaDivisionPreference: Weighted
          weightPreference: {dynamicWeight: AvailableReplicas}
  expect:
    verdict: allow
    facts: {clusters: [a], maxReplicas: {a: 0}}
