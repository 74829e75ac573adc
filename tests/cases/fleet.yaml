# Model-labelled cases. docs/development.md says how they were checked.

- name: fleet-op-gt
  why: 'Gt is strict: 1024Mi equals 1Gi, 1G is less, and one more byte is enough.'
  basis: upstream
  state:
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: below}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      resourceUsage: {available: {memory: "1G"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: at}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      resourceUsage: {available: {memory: "1024Mi"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: above}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      resourceUsage: {available: {memory: "1073741825"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: unreported}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - propertySelector: {matchExpressions: [{name: resources.kubernetes-fleet.io/available-memory, operator: Gt, values: ["1Gi"]}]}
  expect:
    verdict: allow
    facts: {clusters: [above]}

- name: fleet-op-ge
  why: 'Ge includes the boundary: 2.5 cores equal 2500m.'
  basis: upstream
  state:
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: below}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      resourceUsage: {available: {cpu: "2499m"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: at}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      resourceUsage: {available: {cpu: "2.5"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: above}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      resourceUsage: {available: {cpu: 3}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: unreported}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - propertySelector: {matchExpressions: [{name: resources.kubernetes-fleet.io/available-cpu, operator: Ge, values: ["2500m"]}]}
  expect:
    verdict: allow
    facts: {clusters: [above, at]}

- name: fleet-op-eq
  why: 'Eq compares values, not spellings: 1536Mi equals 1.5Gi while 1500Mi and 2G do not.'
  basis: upstream
  state:
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: below}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      resourceUsage: {capacity: {memory: "1500Mi"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: at}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      resourceUsage: {capacity: {memory: "1536Mi"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: above}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      resourceUsage: {capacity: {memory: "2G"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: unreported}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - propertySelector: {matchExpressions: [{name: resources.kubernetes-fleet.io/total-memory, operator: Eq, values: ["1.5Gi"]}]}
  expect:
    verdict: allow
    facts: {clusters: [at]}

- name: fleet-op-ne
  why: Ne excludes 1000, which equals 1k, and also the cluster that lacks the property.
  basis: upstream
  state:
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: below}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      properties: {kubernetes-fleet.io/node-count: {value: "999", observationTime: "2026-01-01T00:00:00Z"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: at}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      properties: {kubernetes-fleet.io/node-count: {value: "1000", observationTime: "2026-01-01T00:00:00Z"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: above}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      properties: {kubernetes-fleet.io/node-count: {value: "1001", observationTime: "2026-01-01T00:00:00Z"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: unreported}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - {propertySelector: {matchExpressions: [{name: kubernetes-fleet.io/node-count, operator: Ne, values: ["1k"]}]}}
  expect:
    verdict: allow
    facts: {clusters: [above, below]}

- name: fleet-op-le
  why: 'Le includes the boundary: 1k equals 1e3, and 1Ki is 1024.'
  basis: upstream
  state:
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: below}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      resourceUsage: {allocatable: {cpu: "999999m"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: at}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      resourceUsage: {allocatable: {cpu: "1k"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: above}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      resourceUsage: {allocatable: {cpu: "1Ki"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: unreported}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - propertySelector: {matchExpressions: [{name: resources.kubernetes-fleet.io/allocatable-cpu, operator: Le, values: ["1e3"]}]}
  expect:
    verdict: allow
    facts: {clusters: [at, below]}


- name: fleet-capacity-types-read-own-map
  why: total, allocatable and available read capacity, allocatable and available, with no fallback to each other or to status.properties.
  basis: upstream
  state:
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: right}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      resourceUsage: {capacity: {cpu: "16"}, allocatable: {cpu: "14"}, available: {cpu: "3"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: swapped}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      resourceUsage: {capacity: {cpu: "14"}, allocatable: {cpu: "16"}, available: {cpu: "3"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: in-properties}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      properties: {resources.kubernetes-fleet.io/available-cpu: {value: "3", observationTime: "2026-01-01T00:00:00Z"}}
      resourceUsage: {capacity: {cpu: "16"}, allocatable: {cpu: "14"}}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - propertySelector:
                  matchExpressions:
                  - {name: resources.kubernetes-fleet.io/total-cpu, operator: Eq, values: ["16"]}
                  - {name: resources.kubernetes-fleet.io/allocatable-cpu, operator: Eq, values: ["14"]}
                  - {name: resources.kubernetes-fleet.io/available-cpu, operator: Eq, values: ["3"]}
  expect:
    verdict: allow
    facts: {clusters: [right]}

- name: fleet-zero-is-a-value
  why: A reported zero is a value, and an absent one is not zero.
  basis: upstream
  state:
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: full}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      resourceUsage: {available: {cpu: "0"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: memory-only}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      resourceUsage: {available: {memory: "1Gi"}}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - propertySelector: {matchExpressions: [{name: resources.kubernetes-fleet.io/available-cpu, operator: Eq, values: ["0"]}]}
  expect:
    verdict: allow
    facts: {clusters: [full]}

- name: fleet-beyond-float-precision
  why: 'The comparison is exact: 8Pi is 2^53, and a float cannot tell it from the next integer.'
  basis: upstream
  state:
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: same}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      resourceUsage: {capacity: {memory: "9007199254740992"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: one-more}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      resourceUsage: {capacity: {memory: "9007199254740993"}}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - propertySelector: {matchExpressions: [{name: resources.kubernetes-fleet.io/total-memory, operator: Gt, values: ["8Pi"]}]}
  expect:
    verdict: allow
    facts: {clusters: [one-more]}

- name: fleet-terms-or-expressions-and
  why: One matching term is enough, and inside a term the labels and every expression must hold.
  basis: upstream
  state:
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: prod-mid, labels: {env: prod}}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      properties: {kubernetes-fleet.io/node-count: {value: "4", observationTime: "2026-01-01T00:00:00Z"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: prod-big, labels: {env: prod}}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      properties: {kubernetes-fleet.io/node-count: {value: "6", observationTime: "2026-01-01T00:00:00Z"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: dev-mid, labels: {env: dev}}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      properties: {kubernetes-fleet.io/node-count: {value: "4", observationTime: "2026-01-01T00:00:00Z"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: canary, labels: {canary: "true"}}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - labelSelector: {matchLabels: {env: prod}}
                propertySelector:
                  matchExpressions:
                  - {name: kubernetes-fleet.io/node-count, operator: Ge, values: ["3"]}
                  - {name: kubernetes-fleet.io/node-count, operator: Le, values: ["5"]}
              - {labelSelector: {matchLabels: {canary: "true"}}}
  expect:
    verdict: allow
    facts: {clusters: [canary, prod-mid]}

- name: fleet-disjoint-ranges-in-two-terms
  why: Gt 10 and Lt 5 do not conflict when they sit in different terms.
  basis: upstream
  state:
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: small}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      properties: {kubernetes-fleet.io/node-count: {value: "4", observationTime: "2026-01-01T00:00:00Z"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: mid}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      properties: {kubernetes-fleet.io/node-count: {value: "7", observationTime: "2026-01-01T00:00:00Z"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: big}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      properties: {kubernetes-fleet.io/node-count: {value: "11", observationTime: "2026-01-01T00:00:00Z"}}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - {propertySelector: {matchExpressions: [{name: kubernetes-fleet.io/node-count, operator: Gt, values: ["10"]}]}}
              - {propertySelector: {matchExpressions: [{name: kubernetes-fleet.io/node-count, operator: Lt, values: ["5"]}]}}
  expect:
    verdict: allow
    facts: {clusters: [big, small]}

- name: fleet-single-point-range
  why: Ge 1Gi with Le 1024Mi and Eq 1073741824 leaves exactly one value.
  basis: upstream
  state:
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: exact}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      resourceUsage: {available: {memory: "1048576Ki"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: decimal}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      resourceUsage: {available: {memory: "1G"}}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - propertySelector:
                  matchExpressions:
                  - {name: resources.kubernetes-fleet.io/available-memory, operator: Ge, values: ["1Gi"]}
                  - {name: resources.kubernetes-fleet.io/available-memory, operator: Le, values: ["1024Mi"]}
                  - {name: resources.kubernetes-fleet.io/available-memory, operator: Eq, values: ["1073741824"]}
  expect:
    verdict: allow
    facts: {clusters: [exact]}

- name: fleet-empty-term-list
  why: An empty list of required terms filters nothing out.
  basis: upstream
  state:
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: a}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: b, labels: {env: prod}}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity: {clusterAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {clusterSelectorTerms: []}}}
  expect:
    verdict: allow
    facts: {clusters: [a, b]}

- name: fleet-negative-label-operators
  why: NotIn with DoesNotExist on one key is satisfiable, by a cluster without that label.
  basis: upstream
  state:
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: bare}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: dev, labels: {env: dev}}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: prod, labels: {env: prod}}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - labelSelector: {matchExpressions: [{key: env, operator: NotIn, values: [prod]}, {key: env, operator: DoesNotExist}]}
  expect:
    verdict: allow
    facts: {clusters: [bare]}

- name: fleet-property-name-with-many-slashes
  why: A non-resource property name may have several segments, capitals and underscores.
  basis: upstream
  state:
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: two}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      properties: {kubernetes.azure.com/vm-sizes/Standard_D4s_v3/count: {value: "2", observationTime: "2026-01-01T00:00:00Z"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: one}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      properties: {kubernetes.azure.com/vm-sizes/Standard_D4s_v3/count: {value: "1", observationTime: "2026-01-01T00:00:00Z"}}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - propertySelector: {matchExpressions: [{name: kubernetes.azure.com/vm-sizes/Standard_D4s_v3/count, operator: Ge, values: ["2"]}]}
  expect:
    verdict: allow
    facts: {clusters: [two]}

- name: fleet-labels-shield-unparsable-value
  why: Labels are checked first, so the unparsable value on the dev cluster is never read.
  basis: upstream
  state:
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: prod, labels: {env: prod}}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      properties: {example.com/tier: {value: "2", observationTime: "2026-01-01T00:00:00Z"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: dev, labels: {env: dev}}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      properties: {example.com/tier: {value: gold, observationTime: "2026-01-01T00:00:00Z"}}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - labelSelector: {matchLabels: {env: prod}}
                propertySelector: {matchExpressions: [{name: example.com/tier, operator: Ge, values: ["2"]}]}
  expect:
    verdict: allow
    facts: {clusters: [prod]}

- name: fleet-no-policy
  why: An absent policy means PickAll without tolerations, so the tainted cluster is left out.
  basis: upstream
  state:
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: plain}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: tainted}
    spec: {identity: {kind: User, name: agent}, taints: [{key: gpu, effect: NoSchedule}]}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec: {resourceSelectors: [{group: "", version: v1, kind: Namespace, name: shop}]}
  expect:
    verdict: allow
    facts: {clusters: [plain]}

- name: fleet-toleration-default-operator
  why: The operator defaults to Equal, an absent value equals an empty one, and every taint must be tolerated.
  basis: upstream
  state:
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: both}
    spec:
      identity: {kind: User, name: agent}
      taints:
      - {key: gpu, value: a100, effect: NoSchedule}
      - {key: spot, effect: NoSchedule}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: other-value}
    spec: {identity: {kind: User, name: agent}, taints: [{key: gpu, value: h100, effect: NoSchedule}]}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: valued-spot}
    spec: {identity: {kind: User, name: agent}, taints: [{key: spot, value: "yes", effect: NoSchedule}]}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: extra-taint}
    spec:
      identity: {kind: User, name: agent}
      taints:
      - {key: gpu, value: a100, effect: NoSchedule}
      - {key: drain, effect: NoSchedule}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy: {placementType: PickAll, tolerations: [{key: gpu, value: a100}, {key: spot, effect: NoSchedule}]}
  expect:
    verdict: allow
    facts: {clusters: [both]}

- name: fleet-pickn-zero
  why: PickN may ask for zero clusters, and the name may have 63 characters.
  basis: upstream
  state:
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: a}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: wwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwww}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy: {placementType: PickN, numberOfClusters: 0}
  expect:
    verdict: allow
    facts: {clusters: [a]}

- name: fleet-preferences-do-not-filter
  why: Weights of -100, 0 and 100 are legal, and neither preferences nor the count narrow the set of matching clusters.
  basis: upstream
  state:
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: dev, labels: {env: dev}}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      properties: {kubernetes-fleet.io/node-count: {value: "3", observationTime: "2026-01-01T00:00:00Z"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: prod, labels: {env: prod}}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      properties: {kubernetes-fleet.io/node-count: {value: "9", observationTime: "2026-01-01T00:00:00Z"}}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickN
        numberOfClusters: 1
        affinity:
          clusterAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: -100, preference: {labelSelector: {matchLabels: {env: dev}}}}
            - {weight: 0, preference: {}}
            - weight: 100
              preference:
                labelSelector: {matchLabels: {env: prod}}
                propertySorter: {name: kubernetes-fleet.io/node-count, sortOrder: Ascending}
  expect:
    verdict: allow
    facts: {clusters: [dev, prod]}

- name: fleet-pickfixed-empty
  why: PickFixed without names is a supported way to start at zero clusters.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy: {placementType: PickFixed, clusterNames: []}
  expect:
    verdict: allow

- name: fleet-namespaced-v1-external
  why: A v1 ResourcePlacement with an empty preferred list on PickAll and an External strategy is valid.
  basis: upstream
  state:
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: prod, labels: {env: prod}}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: dev, labels: {env: dev}}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1
    kind: ResourcePlacement
    metadata: {name: web, namespace: shop}
    spec:
      resourceSelectors:
      - {group: apps, version: v1, kind: Deployment, name: web}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution: {clusterSelectorTerms: [{labelSelector: {matchLabels: {env: prod}}}]}
            preferredDuringSchedulingIgnoredDuringExecution: []
      strategy: {type: External}
  expect:
    verdict: allow
    facts: {clusters: [prod]}

- name: fleet-override-empty-terms
  why: A v1alpha1 override may use an empty term list, which means all clusters, and a Delete rule without patches.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1alpha1
    kind: ClusterResourceOverride
    metadata: {name: reader}
    spec:
      clusterResourceSelectors:
      - {group: rbac.authorization.k8s.io, version: v1, kind: ClusterRole, name: reader}
      policy:
        overrideRules:
        - clusterSelector: {clusterSelectorTerms: []}
          jsonPatchOverrides:
          - {op: add, path: /metadata/labels/tier, value: edge}
        - {clusterSelector: {clusterSelectorTerms: [{labelSelector: {}}]}, overrideType: Delete}
  expect:
    verdict: allow


- name: fleet-values-zero
  why: The schema lets an empty list through, but every operator needs one value.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - {propertySelector: {matchExpressions: [{name: kubernetes-fleet.io/node-count, operator: Gt, values: []}]}}
  expect:
    verdict: deny
    field: spec.policy.affinity.clusterAffinity.requiredDuringSchedulingIgnoredDuringExecution.clusterSelectorTerms[0].propertySelector.matchExpressions[0]

- name: fleet-values-two
  why: An expression takes one value, even for Eq.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - propertySelector: {matchExpressions: [{name: kubernetes-fleet.io/node-count, operator: Eq, values: ["3", "5"]}]}
  expect:
    verdict: deny
    field: spec.policy.affinity.clusterAffinity.requiredDuringSchedulingIgnoredDuringExecution.clusterSelectorTerms[0].propertySelector.matchExpressions[0]

- name: fleet-value-is-a-version
  why: 1.31.2 is not a quantity; this ResourcePlacement fails the upstream validator, which the shipped webhook configuration never calls for the kind.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ResourcePlacement
    metadata: {name: web, namespace: shop}
    spec:
      resourceSelectors:
      - {group: apps, version: v1, kind: Deployment, name: web}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - {propertySelector: {matchExpressions: [{name: example.com/release, operator: Ge, values: ["1.31.2"]}]}}
  expect:
    verdict: deny
    field: spec.policy.affinity.clusterAffinity.requiredDuringSchedulingIgnoredDuringExecution.clusterSelectorTerms[0].propertySelector.matchExpressions[0]

- name: fleet-operator-gte
  why: The operator is spelt Ge, and the schema has no enum to catch Gte.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - {propertySelector: {matchExpressions: [{name: kubernetes-fleet.io/node-count, operator: Gte, values: ["3"]}]}}
  expect:
    verdict: deny
    field: spec.policy.affinity.clusterAffinity.requiredDuringSchedulingIgnoredDuringExecution.clusterSelectorTerms[0].propertySelector.matchExpressions[0]

- name: fleet-resource-capacity-type-unknown
  why: The capacity type must be total, allocatable or available.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - propertySelector: {matchExpressions: [{name: resources.kubernetes-fleet.io/free-cpu, operator: Gt, values: ["1"]}]}
  expect:
    verdict: deny
    field: spec.policy.affinity.clusterAffinity.requiredDuringSchedulingIgnoredDuringExecution.clusterSelectorTerms[0].propertySelector.matchExpressions[0]

- name: fleet-resource-name-with-slash
  why: A resource property cannot name an extended resource that has a slash.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - propertySelector:
                  matchExpressions:
                  - {name: resources.kubernetes-fleet.io/allocatable-nvidia.com/gpu, operator: Ge, values: ["1"]}
  expect:
    verdict: deny
    field: spec.policy.affinity.clusterAffinity.requiredDuringSchedulingIgnoredDuringExecution.clusterSelectorTerms[0].propertySelector.matchExpressions[0]

- name: fleet-property-name-empty-segment
  why: Every slash-separated segment of a property name must be a valid name.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - {propertySelector: {matchExpressions: [{name: example.com//count, operator: Gt, values: ["1"]}]}}
  expect:
    verdict: deny
    field: spec.policy.affinity.clusterAffinity.requiredDuringSchedulingIgnoredDuringExecution.clusterSelectorTerms[0].propertySelector.matchExpressions[0]

- name: fleet-range-empty
  why: No value is above 10 and below 5, and a usable second term does not excuse it.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - propertySelector:
                  matchExpressions:
                  - {name: kubernetes-fleet.io/node-count, operator: Gt, values: ["10"]}
                  - {name: kubernetes-fleet.io/node-count, operator: Lt, values: ["5"]}
              - {labelSelector: {matchLabels: {env: prod}}}
  expect:
    verdict: deny
    field: spec.policy.affinity.clusterAffinity.requiredDuringSchedulingIgnoredDuringExecution.clusterSelectorTerms[0]

- name: fleet-range-empty-at-boundary
  why: 1Gi and 1024Mi are the same number and the lower bound is strict.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - propertySelector:
                  matchExpressions:
                  - {name: resources.kubernetes-fleet.io/available-memory, operator: Gt, values: ["1Gi"]}
                  - {name: resources.kubernetes-fleet.io/available-memory, operator: Le, values: ["1024Mi"]}
  expect:
    verdict: deny
    field: spec.policy.affinity.clusterAffinity.requiredDuringSchedulingIgnoredDuringExecution.clusterSelectorTerms[0]

- name: fleet-eq-and-ne-same-value
  why: 2 and 2000m are the same number, so Eq and Ne cannot both hold.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - propertySelector:
                  matchExpressions:
                  - {name: resources.kubernetes-fleet.io/total-cpu, operator: Eq, values: ["2"]}
                  - {name: resources.kubernetes-fleet.io/total-cpu, operator: Ne, values: ["2000m"]}
  expect:
    verdict: deny
    field: spec.policy.affinity.clusterAffinity.requiredDuringSchedulingIgnoredDuringExecution.clusterSelectorTerms[0]


- name: fleet-label-in-without-values
  why: In needs at least one value.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution: {clusterSelectorTerms: [{labelSelector: {matchExpressions: [{key: env, operator: In}]}}]}
  expect:
    verdict: deny
    field: spec.policy.affinity.clusterAffinity.requiredDuringSchedulingIgnoredDuringExecution.clusterSelectorTerms[0].labelSelector

- name: fleet-label-numeric-operator
  why: Gt is a property operator and not a label selector operator.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution: {clusterSelectorTerms: [{labelSelector: {matchExpressions: [{key: size, operator: Gt, values: ["3"]}]}}]}
  expect:
    verdict: deny
    field: spec.policy.affinity.clusterAffinity.requiredDuringSchedulingIgnoredDuringExecution.clusterSelectorTerms[0].labelSelector

- name: fleet-label-bad-value-in-preference
  why: A label value cannot contain a space, in a preference either.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickN
        numberOfClusters: 1
        affinity:
          clusterAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 10, preference: {labelSelector: {matchLabels: {region: west europe}}}}
  expect:
    verdict: deny
    field: spec.policy.affinity.clusterAffinity.preferredDuringSchedulingIgnoredDuringExecution[0].preference.labelSelector

- name: fleet-label-contradiction-only-term
  why: Upstream admits it, but env cannot be prod and one of dev or test, so the only term never matches.
  basis: derived
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - labelSelector: {matchLabels: {env: prod}, matchExpressions: [{key: env, operator: In, values: [dev, test]}]}
  expect:
    verdict: deny
    field: spec.policy.affinity.clusterAffinity.requiredDuringSchedulingIgnoredDuringExecution


- name: fleet-selector-in-preference
  why: A property selector belongs in a required term only.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickN
        numberOfClusters: 1
        affinity:
          clusterAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 10
              preference: {propertySelector: {matchExpressions: [{name: kubernetes-fleet.io/node-count, operator: Gt, values: ["3"]}]}}
  expect:
    verdict: deny
    field: spec.policy.affinity.clusterAffinity.preferredDuringSchedulingIgnoredDuringExecution[0]

- name: fleet-pickall-with-preference
  why: PickAll does not score clusters, so preferences are refused.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 10, preference: {labelSelector: {matchLabels: {env: prod}}}}
  expect:
    verdict: deny
    field: spec.policy.affinity

- name: fleet-count-without-type
  why: The type defaults to PickAll, which takes no count.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy: {numberOfClusters: 2}
  expect:
    verdict: deny
    field: spec.policy

- name: fleet-pickn-without-count
  why: PickN needs numberOfClusters.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy: {placementType: PickN}
  expect:
    verdict: deny
    field: spec.policy

- name: fleet-pickfixed-duplicate-name
  why: Cluster names must be unique.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy: {placementType: PickFixed, clusterNames: [a, b, a]}
  expect:
    verdict: deny
    field: spec.policy.clusterNames

- name: fleet-toleration-duplicate-after-default
  why: The two tolerations are identical once the operator defaults to Equal.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        tolerations:
        - {key: gpu, value: a100}
        - {key: gpu, operator: Equal, value: a100}
  expect:
    verdict: deny
    field: spec.policy.tolerations

- name: fleet-max-surge-digit-string
  why: The schema pattern accepts a quoted number, but a string must be a percentage.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      strategy: {rollingUpdate: {maxSurge: "2"}}
  expect:
    verdict: deny
    field: spec.strategy.rollingUpdate.maxSurge

- name: fleet-external-with-rolling-update
  why: An External strategy takes no rollingUpdate block, not even an empty one.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      strategy: {type: External, rollingUpdate: {}}
  expect:
    verdict: deny
    field: spec.strategy


- name: fleet-update-add-and-reorder-tolerations
  why: Tolerations may be added and reordered, and the count and the affinity may change.
  basis: upstream
  operation: UPDATE
  oldObject:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickN
        numberOfClusters: 1
        tolerations:
        - {key: gpu, operator: Exists}
        - {key: spot, operator: Equal, value: "yes"}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickN
        numberOfClusters: 2
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution: {clusterSelectorTerms: [{labelSelector: {matchLabels: {env: prod}}}]}
        tolerations:
        - {key: edge, operator: Exists}
        - {key: spot, operator: Equal, value: "yes"}
        - {key: gpu, operator: Exists}
  expect:
    verdict: allow

- name: fleet-update-finalizer-off-invalid-object
  why: An invalid object that is being deleted must be able to lose its finalizer.
  basis: upstream
  operation: UPDATE
  oldObject:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web, deletionTimestamp: "2026-01-01T00:00:00Z", finalizers: [kubernetes-fleet.io/crp-cleanup]}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - propertySelector:
                  matchExpressions:
                  - {name: kubernetes-fleet.io/node-count, operator: Gt, values: ["10"]}
                  - {name: kubernetes-fleet.io/node-count, operator: Lt, values: ["5"]}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web, deletionTimestamp: "2026-01-01T00:00:00Z"}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - propertySelector:
                  matchExpressions:
                  - {name: kubernetes-fleet.io/node-count, operator: Gt, values: ["10"]}
                  - {name: kubernetes-fleet.io/node-count, operator: Lt, values: ["5"]}
  expect:
    verdict: allow

- name: fleet-update-repairs-invalid-object
  why: 'Our rule: the new object is valid, so we admit the repair, although upstream refuses every update of an invalid live object.'
  basis: derived
  operation: UPDATE
  oldObject:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - propertySelector:
                  matchExpressions:
                  - {name: kubernetes-fleet.io/node-count, operator: Gt, values: ["10"]}
                  - {name: kubernetes-fleet.io/node-count, operator: Lt, values: ["5"]}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - propertySelector:
                  matchExpressions:
                  - {name: kubernetes-fleet.io/node-count, operator: Gt, values: ["5"]}
                  - {name: kubernetes-fleet.io/node-count, operator: Lt, values: ["10"]}
  expect:
    verdict: allow

- name: fleet-update-metadata-only-on-invalid-object
  why: The spec is unchanged, so a rule that only we have must not stop a controller from adding its finalizer.
  basis: upstream
  operation: UPDATE
  oldObject:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - propertySelector:
                  matchExpressions:
                  - {name: resources.kubernetes-fleet.io/total-ephemeral-storage, operator: Gt, values: ["1Gi"]}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web, finalizers: [kubernetes-fleet.io/crp-cleanup]}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - propertySelector:
                  matchExpressions:
                  - {name: resources.kubernetes-fleet.io/total-ephemeral-storage, operator: Gt, values: ["1Gi"]}
  expect:
    verdict: allow

- name: fleet-update-type-change
  why: The placement type is immutable.
  basis: upstream
  operation: UPDATE
  oldObject:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy: {placementType: PickAll}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy: {placementType: PickN, numberOfClusters: 1}
  expect:
    verdict: deny
    field: spec.policy

- name: fleet-update-no-policy-to-pickn
  why: An absent policy counts as PickAll, so this changes the type; the upstream validator refuses it, but is never called for a ResourcePlacement.
  basis: upstream
  operation: UPDATE
  oldObject:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ResourcePlacement
    metadata: {name: web, namespace: shop}
    spec: {resourceSelectors: [{group: apps, version: v1, kind: Deployment, name: web}]}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ResourcePlacement
    metadata: {name: web, namespace: shop}
    spec:
      resourceSelectors:
      - {group: apps, version: v1, kind: Deployment, name: web}
      policy: {placementType: PickN, numberOfClusters: 1}
  expect:
    verdict: warn
    field: spec.policy

- name: fleet-update-toleration-edited
  why: An existing toleration cannot be edited or removed, even to widen it.
  basis: upstream
  operation: UPDATE
  oldObject:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy: {placementType: PickAll, tolerations: [{key: spot, operator: Equal, value: "yes"}]}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy: {placementType: PickAll, tolerations: [{key: spot, operator: Exists}]}
  expect:
    verdict: deny
    field: spec.policy.tolerations

- name: fleet-update-leave-external
  why: A strategy cannot go back from External.
  basis: upstream
  operation: UPDATE
  oldObject:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy: {placementType: PickAll}
      strategy: {type: External}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy: {placementType: PickAll}
      strategy: {type: RollingUpdate}
  expect:
    verdict: deny
    field: spec.strategy


- name: fleet-override-empty-term
  why: Unlike a placement term, an override term must have a label selector.
  basis: upstream
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourceOverride
    metadata: {name: reader}
    spec:
      clusterResourceSelectors:
      - {group: rbac.authorization.k8s.io, version: v1, kind: ClusterRole, name: reader}
      policy:
        overrideRules:
        - clusterSelector: {clusterSelectorTerms: [{}]}
          jsonPatchOverrides:
          - {op: add, path: /metadata/labels/tier, value: edge}
  expect:
    verdict: deny
    field: spec.policy.overrideRules[0].clusterSelector.clusterSelectorTerms[0]

- name: fleet-member-duplicate-taint
  why: Taints must be unique.
  basis: upstream
  object:
    apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: a}
    spec:
      identity: {kind: User, name: agent}
      taints:
      - {key: gpu, value: a100, effect: NoSchedule}
      - {key: gpu, value: a100, effect: NoSchedule}
  expect:
    verdict: deny
    field: spec.taints


- name: fleet-property-name-misspelt
  why: No cluster reports node-cuont, so the placement silently matches nothing.
  basis: derived
  state:
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: a}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      properties: {kubernetes-fleet.io/node-count: {value: "3", observationTime: "2026-01-01T00:00:00Z"}}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - {propertySelector: {matchExpressions: [{name: kubernetes-fleet.io/node-cuont, operator: Ge, values: ["1"]}]}}
  expect:
    verdict: warn
    field: spec.policy.affinity.clusterAffinity.requiredDuringSchedulingIgnoredDuringExecution.clusterSelectorTerms[0].propertySelector.matchExpressions[0]
    facts: {clusters: []}

- name: fleet-cluster-value-not-a-quantity
  why: The version string of one cluster is not a quantity, which fails the scheduling cycle for all clusters.
  basis: derived
  state:
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: a}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      properties: {k8s.io/k8s-version: {value: v1.31.2, observationTime: "2026-01-01T00:00:00Z"}}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: b, labels: {env: prod}}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - {propertySelector: {matchExpressions: [{name: k8s.io/k8s-version, operator: Ge, values: ["1.30"]}]}}
              - {labelSelector: {matchLabels: {env: prod}}}
  expect:
    verdict: warn
    field: spec.policy.affinity.clusterAffinity.requiredDuringSchedulingIgnoredDuringExecution.clusterSelectorTerms[0]

- name: fleet-matches-nothing-today
  why: The selector is sound and no cluster is large enough today.
  basis: derived
  state:
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: a}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      properties: {kubernetes-fleet.io/node-count: {value: "100", observationTime: "2026-01-01T00:00:00Z"}}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickAll
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              clusterSelectorTerms:
              - propertySelector: {matchExpressions: [{name: kubernetes-fleet.io/node-count, operator: Gt, values: ["100"]}]}
  expect:
    verdict: warn
    field: spec.policy
    facts: {clusters: []}

- name: fleet-pickn-above-eligible
  why: Three clusters exist, but one has the wrong label and one an untolerated taint, so only one of two is placed.
  basis: derived
  state:
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: a, labels: {env: prod}}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: b, labels: {env: prod}}
    spec: {identity: {kind: User, name: agent}, taints: [{key: drain, effect: NoSchedule}]}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: c, labels: {env: dev}}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy:
        placementType: PickN
        numberOfClusters: 2
        affinity:
          clusterAffinity:
            requiredDuringSchedulingIgnoredDuringExecution: {clusterSelectorTerms: [{labelSelector: {matchLabels: {env: prod}}}]}
  expect:
    verdict: warn
    field: spec.policy.numberOfClusters
    facts: {clusters: [a]}

- name: fleet-pickfixed-unknown-cluster
  why: The second cluster does not exist yet.
  basis: derived
  state:
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: a}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy: {placementType: PickFixed, clusterNames: [a, b]}
  expect:
    verdict: warn
    field: spec.policy.clusterNames

- name: fleet-topology-key-on-no-cluster
  why: No cluster has the topology label, so the constraint spreads nothing.
  basis: derived
  state:
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: a, labels: {region: east}}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  - apiVersion: cluster.kubernetes-fleet.io/v1beta1
    kind: MemberCluster
    metadata: {name: b, labels: {region: west}}
    spec: {identity: {kind: User, name: agent}}
    status:
      conditions:
      - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
      agentStatus:
      - type: MemberAgent
        lastReceivedHeartbeat: "2099-01-01T00:00:00Z"
        conditions:
        - {type: Joined, status: "True", reason: Joined, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
        - {type: Healthy, status: "True", reason: Healthy, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
  object:
    apiVersion: placement.kubernetes-fleet.io/v1beta1
    kind: ClusterResourcePlacement
    metadata: {name: web}
    spec:
      resourceSelectors:
      - {group: "", version: v1, kind: Namespace, name: shop}
      policy: {placementType: PickN, numberOfClusters: 2, topologySpreadConstraints: [{topologyKey: zone}]}
  expect:
    verdict: warn
    field: spec.policy.topologySpreadConstraints[0]
    facts: {clusters: [a, b]}

