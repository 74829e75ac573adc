# Model-labelled cases. docs/development.md says how they were checked.

- name: exact-names
  why: Two exact names that both exist give two Nodes.
  basis: upstream
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf-a}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n1}}}
      - {type: Node, selector: {exactMatch: {name: n2}}}
  expect:
    verdict: allow
    facts:
      nodeCount: 2

- name: three-selector-kinds-overlap
  why: The exact, regex and label members overlap on n1 and n2, and each Node counts once.
  basis: upstream
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {rack: a}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {rack: a}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {rack: b}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n1}}}
      - {type: Node, selector: {regexMatch: {pattern: '^n[23]$'}}}
      - {type: Node, selector: {labelMatch: {matchLabels: {rack: a}}}}
  expect:
    verdict: allow
    facts:
      nodeCount: 3

- name: regex-is-unanchored
  why: A pattern matches anywhere in the name, so gpu-1 also takes gpu-10 and old-gpu-1.
  basis: upstream
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: gpu-1}}
  - {apiVersion: v1, kind: Node, metadata: {name: gpu-10}}
  - {apiVersion: v1, kind: Node, metadata: {name: old-gpu-1}}
  - {apiVersion: v1, kind: Node, metadata: {name: gpu-2}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {regexMatch: {pattern: gpu-1}}}
  expect:
    verdict: allow
    facts:
      nodeCount: 3

- name: regex-posix-class-and-end-of-text
  why: A POSIX class and \z are legal Go syntax, which Python's re reads differently or refuses.
  basis: upstream
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: gpu-1}}
  - {apiVersion: v1, kind: Node, metadata: {name: gpu-22}}
  - {apiVersion: v1, kind: Node, metadata: {name: gpu-x}}
  - {apiVersion: v1, kind: Node, metadata: {name: gpu-3a}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {regexMatch: {pattern: '^gpu-[[:digit:]]+\z'}}}
  expect:
    verdict: allow
    facts:
      nodeCount: 2

- name: regex-nested-quantifier
  why: Go matches in linear time, so a pattern that stalls a backtracking engine on the long name is fine.
  basis: upstream
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: aaa}}
  - {apiVersion: v1, kind: Node, metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {regexMatch: {pattern: ^(a+)+$}}}
  expect:
    verdict: allow
    facts:
      nodeCount: 1

- name: label-notin-takes-unlabelled-node
  why: NotIn also matches a Node that lacks the key.
  basis: upstream
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {rack: a}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {rack: a}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {rack: b}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {labelMatch: {matchExpressions: [{key: rack, operator: NotIn, values: [a]}]}}}
  expect:
    verdict: allow
    facts:
      nodeCount: 2

- name: label-terms-are-anded
  why: matchLabels and matchExpressions of one member must all hold; an empty label value is legal.
  basis: upstream
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {gpu: '', rack: a}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {gpu: ''}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {gpu: 'yes', rack: a}}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {labelMatch: {matchLabels: {gpu: ''}, matchExpressions: [{key: rack, operator: Exists}]}}}
  expect:
    verdict: allow
    facts:
      nodeCount: 1

- name: cordoned-and-notready-nodes-count
  why: Selection looks at names and labels only.
  basis: upstream
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {rack: a}}, spec: {unschedulable: true}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {rack: a}}, status: {conditions: [{type: Ready, status: 'False'}]}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {labelMatch: {matchLabels: {rack: a}}}}
  expect:
    verdict: allow
    facts:
      nodeCount: 2

- name: parent-counts-nodes-not-children
  why: The parent reaches four Nodes; Volcano's controller writes 2, the number of child names.
  basis: derived
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf-a}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n1}}}
      - {type: Node, selector: {exactMatch: {name: n2}}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf-b}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n3}}}
      - {type: Node, selector: {exactMatch: {name: n4}}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine}
    spec:
      tier: 2
      members:
      - {type: HyperNode, selector: {exactMatch: {name: leaf-a}}}
      - {type: HyperNode, selector: {exactMatch: {name: leaf-b}}}
  expect:
    verdict: allow
    facts:
      nodeCount: 4

- name: nested-three-tiers
  why: The root reaches five Nodes through two levels, whatever the children's stored status says; Volcano's controller writes 2.
  basis: derived
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {rack: a}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {rack: a}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {rack: b}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4}}
  - {apiVersion: v1, kind: Node, metadata: {name: m1}}
  - {apiVersion: v1, kind: Node, metadata: {name: m2}}
  - {apiVersion: v1, kind: Node, metadata: {name: other}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf-a}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {labelMatch: {matchLabels: {rack: a}}}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf-b}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n3}}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf-c}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {regexMatch: {pattern: '^m[0-9]$'}}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine-1}
    spec:
      tier: 2
      members:
      - {type: HyperNode, selector: {exactMatch: {name: leaf-a}}}
      - {type: HyperNode, selector: {exactMatch: {name: leaf-b}}}
    status: {nodeCount: 2}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine-2}
    spec:
      tier: 2
      members:
      - {type: HyperNode, selector: {exactMatch: {name: leaf-c}}}
    status: {nodeCount: 1}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: core}
    spec:
      tier: 3
      members:
      - {type: HyperNode, selector: {exactMatch: {name: spine-1}}}
      - {type: HyperNode, selector: {exactMatch: {name: spine-2}}}
  expect:
    verdict: allow
    facts:
      nodeCount: 5

- name: diamond-through-shared-node
  why: Both leaves hold n2, which counts once under their parent.
  basis: derived
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf-a}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n1}}}
      - {type: Node, selector: {exactMatch: {name: n2}}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf-c}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n2}}}
      - {type: Node, selector: {exactMatch: {name: n3}}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine}
    spec:
      tier: 2
      members:
      - {type: HyperNode, selector: {exactMatch: {name: leaf-a}}}
      - {type: HyperNode, selector: {exactMatch: {name: leaf-c}}}
  expect:
    verdict: allow
    facts:
      nodeCount: 3

- name: diamond-through-shared-child
  why: leaf-a already has two parents and the new root adds no further one, so it is admitted and the shared Nodes count once.
  basis: derived
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf-a}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n1}}}
      - {type: Node, selector: {exactMatch: {name: n2}}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf-b}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n3}}}
      - {type: Node, selector: {exactMatch: {name: n4}}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine-1}
    spec:
      tier: 2
      members:
      - {type: HyperNode, selector: {exactMatch: {name: leaf-a}}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine-2}
    spec:
      tier: 2
      members:
      - {type: HyperNode, selector: {exactMatch: {name: leaf-a}}}
      - {type: HyperNode, selector: {exactMatch: {name: leaf-b}}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: core}
    spec:
      tier: 3
      members:
      - {type: HyperNode, selector: {exactMatch: {name: spine-1}}}
      - {type: HyperNode, selector: {exactMatch: {name: spine-2}}}
  expect:
    verdict: allow
    facts:
      nodeCount: 4

- name: node-and-hypernode-share-a-name
  why: A Node member named like the HyperNode itself is no self-reference, because the two kinds have separate names.
  basis: upstream
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: n1}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n1}}}
  expect:
    verdict: allow
    facts:
      nodeCount: 1

- name: discovered-by-label-source
  why: An object shaped like the label discoverer's output is admitted.
  basis: upstream
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: hypernode-topologya2-tier1-x7k2p, labels: {volcano.sh/network-topology-source: label, volcano.sh/tor: t1}}
    spec:
      tier: 1
      tierName: volcano.sh/tor
      members:
      - {type: Node, selector: {exactMatch: {name: n1}}}
      - {type: Node, selector: {exactMatch: {name: n2}}}
  expect:
    verdict: allow
    facts:
      nodeCount: 2

- name: update-parent-keeps-its-child
  why: The stored copy of the object under update is not a second parent.
  basis: derived
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf-a}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n1}}}
      - {type: Node, selector: {exactMatch: {name: n2}}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf-b}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n3}}}
      - {type: Node, selector: {exactMatch: {name: n4}}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine}
    spec:
      tier: 2
      members:
      - {type: HyperNode, selector: {exactMatch: {name: leaf-a}}}
  operation: UPDATE
  oldObject:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine}
    spec:
      tier: 2
      members:
      - {type: HyperNode, selector: {exactMatch: {name: leaf-a}}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine}
    spec:
      tier: 2
      members:
      - {type: HyperNode, selector: {exactMatch: {name: leaf-a}}}
      - {type: HyperNode, selector: {exactMatch: {name: leaf-b}}}
  expect:
    verdict: allow
    facts:
      nodeCount: 4

- name: update-labels-on-existing-conflict
  why: An update that leaves spec alone adds no conflict and must not be blocked by an old one.
  basis: derived
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf-a}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n1}}}
      - {type: Node, selector: {exactMatch: {name: n2}}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine}
    spec:
      tier: 2
      members:
      - {type: HyperNode, selector: {exactMatch: {name: leaf-a}}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine-2}
    spec:
      tier: 2
      members:
      - {type: HyperNode, selector: {exactMatch: {name: leaf-a}}}
  operation: UPDATE
  oldObject:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine-2}
    spec:
      tier: 2
      members:
      - {type: HyperNode, selector: {exactMatch: {name: leaf-a}}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine-2, labels: {team: net}}
    spec:
      tier: 2
      members:
      - {type: HyperNode, selector: {exactMatch: {name: leaf-a}}}
  expect:
    verdict: allow
    facts:
      nodeCount: 2

- name: delete-root
  why: Nothing refers to the root; its children become roots.
  basis: upstream
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf-a}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n1}}}
      - {type: Node, selector: {exactMatch: {name: n2}}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine}
    spec:
      tier: 2
      members:
      - {type: HyperNode, selector: {exactMatch: {name: leaf-a}}}
  operation: DELETE
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine}
    spec:
      tier: 2
      members:
      - {type: HyperNode, selector: {exactMatch: {name: leaf-a}}}
  expect:
    verdict: allow

- name: missing-exact-node
  why: A Node that does not exist may join later and is not counted; Volcano's controller counts it and writes 2.
  basis: derived
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n1}}}
      - {type: Node, selector: {exactMatch: {name: n9}}}
  expect:
    verdict: warn
    field: spec.members[1]
    facts:
      nodeCount: 1

- name: regex-matches-nothing
  why: No Node matches today, which may change.
  basis: derived
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {regexMatch: {pattern: ^gpu-}}}
  expect:
    verdict: warn
    field: spec.members[0]
    facts:
      nodeCount: 0

- name: label-matches-nothing
  why: No Node carries the label today, which may change.
  basis: derived
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {rack: a}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {rack: a}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {rack: b}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {labelMatch: {matchLabels: {rack: z}}}}
  expect:
    verdict: warn
    field: spec.members[0]
    facts:
      nodeCount: 0

- name: child-name-is-only-a-node
  why: Type HyperNode never resolves to the Node of that name, although Volcano's controller writes 1.
  basis: derived
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine}
    spec:
      tier: 2
      members:
      - {type: HyperNode, selector: {exactMatch: {name: n1}}}
  expect:
    verdict: warn
    field: spec.members[0]
    facts:
      nodeCount: 0

- name: duplicate-member
  why: The repeated member changes nothing and counts once.
  basis: derived
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n1}}}
      - {type: Node, selector: {exactMatch: {name: n1}}}
  expect:
    verdict: warn
    field: spec.members
    facts:
      nodeCount: 1

- name: node-in-two-leaves
  why: n2 is also in leaf-a, so the scheduler picks either leaf for it at random; moving a Node passes through this state.
  basis: derived
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf-a}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n1}}}
      - {type: Node, selector: {exactMatch: {name: n2}}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf-c}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n3}}}
      - {type: Node, selector: {regexMatch: {pattern: ^n2$}}}
  expect:
    verdict: warn
    field: spec.members[1]
    facts:
      nodeCount: 2

- name: parent-tier-not-above-child
  why: The scheduler builds the tree but tier limits lose their meaning; renumbering tiers passes through this state.
  basis: derived
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf-a}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n1}}}
      - {type: Node, selector: {exactMatch: {name: n2}}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine}
    spec:
      tier: 1
      members:
      - {type: HyperNode, selector: {exactMatch: {name: leaf-a}}}
  expect:
    verdict: warn
    field: spec
    facts:
      nodeCount: 2

- name: tier-name-on-two-tiers
  why: With one tierName on two tiers, a job that names it gets either tier at random.
  basis: derived
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf-a}
    spec:
      tier: 1
      tierName: rack
      members:
      - {type: Node, selector: {exactMatch: {name: n1}}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine}
    spec:
      tier: 2
      tierName: rack
      members:
      - {type: HyperNode, selector: {exactMatch: {name: leaf-a}}}
  expect:
    verdict: warn
    field: spec.tierName
    facts:
      nodeCount: 1

- name: label-member-in-non-leaf
  why: The scheduler re-evaluates regex and label members on Node events only in HyperNodes without HyperNode members.
  basis: derived
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {rack: a}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {rack: a}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {rack: b}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf-a}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n1}}}
      - {type: Node, selector: {exactMatch: {name: n2}}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine}
    spec:
      tier: 2
      members:
      - {type: HyperNode, selector: {exactMatch: {name: leaf-a}}}
      - {type: Node, selector: {labelMatch: {matchLabels: {rack: b}}}}
  expect:
    verdict: warn
    field: spec.members[1]
    facts:
      nodeCount: 3

- name: members-absent
  why: The schema admits a spec without members; Volcano's webhook rejects it.
  basis: upstream
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf}
    spec:
      tier: 1
  expect:
    verdict: deny
    field: spec.members

- name: tier-negative
  why: The schema sets a minimum of 0.
  basis: upstream
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf}
    spec:
      tier: -1
      members:
      - {type: Node, selector: {exactMatch: {name: n1}}}
  expect:
    verdict: deny
    field: spec.tier

- name: selector-absent
  why: The CEL rules do not run on an absent selector and the current webhook does not look, so a member that can select nothing is stored.
  basis: derived
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf}
    spec:
      tier: 1
      members:
      - {type: Node}
  expect:
    verdict: deny
    field: spec.members[0]

- name: selector-with-two-kinds
  why: A CEL rule allows one kind per selector.
  basis: upstream
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n1}, regexMatch: {pattern: ^n}}}
  expect:
    verdict: deny
    field: spec.members[0].selector

- name: exact-name-not-a-dns-name
  why: The schema pattern excludes upper case and underscores.
  basis: upstream
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: Node_1}}}
  expect:
    verdict: deny
    field: spec.members[0].selector

- name: regex-does-not-compile
  why: Volcano's webhook rejects the unclosed class.
  basis: upstream
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n1}}}
      - {type: Node, selector: {regexMatch: {pattern: 'node-[0-9'}}}
  expect:
    verdict: deny
    field: spec.members[1].selector

- name: regex-repeat-count-too-large
  why: Go limits a counted repeat to 1000, although Python's re compiles it.
  basis: upstream
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {regexMatch: {pattern: '^n{1001}$'}}}
  expect:
    verdict: deny
    field: spec.members[0].selector

- name: label-selector-empty
  why: Volcano admits an empty labelMatch and then selects no Node with it, the opposite of the Kubernetes convention.
  basis: derived
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {rack: a}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {rack: a}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {rack: b}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {labelMatch: {}}}
  expect:
    verdict: deny
    field: spec.members[0].selector

- name: label-operator-unknown
  why: Volcano admits operator Gt, fails to convert the selector and selects nothing.
  basis: derived
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {labelMatch: {matchExpressions: [{key: gpus, operator: Gt, values: ['4']}]}}}
  expect:
    verdict: deny
    field: spec.members[0].selector

- name: label-in-without-values
  why: Volcano admits In with no values, fails to convert the selector and selects nothing.
  basis: derived
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {labelMatch: {matchExpressions: [{key: rack, operator: In}]}}}
  expect:
    verdict: deny
    field: spec.members[0].selector

- name: child-by-label
  why: Volcano admits a HyperNode member with a label selector and the scheduler skips it.
  basis: derived
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {rack: a}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {rack: a}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {rack: b}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf-a, labels: {rack: a}}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n1}}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine}
    spec:
      tier: 2
      members:
      - {type: HyperNode, selector: {labelMatch: {matchLabels: {rack: a}}}}
  expect:
    verdict: deny
    field: spec.members[0]

- name: self-reference
  why: Volcano admits it; the scheduler then finds a cycle and stops allocating jobs with a network topology.
  basis: derived
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: loop}
    spec:
      tier: 2
      members:
      - {type: HyperNode, selector: {exactMatch: {name: loop}}}
  expect:
    verdict: deny
    field: spec.members[0]

- name: create-closes-cycle
  why: The stored object already names the new one, so the create closes a cycle that the scheduler fails on.
  basis: derived
  state:
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: ring-a}
    spec:
      tier: 2
      members:
      - {type: HyperNode, selector: {exactMatch: {name: ring-b}}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: ring-b}
    spec:
      tier: 3
      members:
      - {type: HyperNode, selector: {exactMatch: {name: ring-a}}}
  expect:
    verdict: deny
    field: spec.members[0]

- name: update-closes-cycle-of-three
  why: The leaf takes its own grandparent as a member, a cycle that the scheduler fails on.
  basis: derived
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf-a}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n1}}}
      - {type: Node, selector: {exactMatch: {name: n2}}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine}
    spec:
      tier: 2
      members:
      - {type: HyperNode, selector: {exactMatch: {name: leaf-a}}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: core}
    spec:
      tier: 3
      members:
      - {type: HyperNode, selector: {exactMatch: {name: spine}}}
  operation: UPDATE
  oldObject:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf-a}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n1}}}
      - {type: Node, selector: {exactMatch: {name: n2}}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf-a}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n1}}}
      - {type: Node, selector: {exactMatch: {name: n2}}}
      - {type: HyperNode, selector: {exactMatch: {name: core}}}
  expect:
    verdict: deny
    field: spec.members[2]

- name: second-parent-of-absent-child
  why: The scheduler records the first parent even for a child that does not exist, and fails on the second.
  basis: derived
  state:
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine}
    spec:
      tier: 2
      members:
      - {type: HyperNode, selector: {exactMatch: {name: leaf-a}}}
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine-2}
    spec:
      tier: 2
      members:
      - {type: HyperNode, selector: {exactMatch: {name: leaf-a}}}
  expect:
    verdict: deny
    field: spec.members[0]

- name: delete-child-in-use
  why: Volcano admits the delete and the scheduler keeps a dangling child entry under spine.
  basis: derived
  state:
  - {apiVersion: v1, kind: Node, metadata: {name: n1}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf-a}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n1}}}
      - {type: Node, selector: {exactMatch: {name: n2}}}
  - apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: spine}
    spec:
      tier: 2
      members:
      - {type: HyperNode, selector: {exactMatch: {name: leaf-a}}}
  operation: DELETE
  object:
    apiVersion: topology.volcano.sh/v1alpha1
    kind: HyperNode
    metadata: {name: leaf-a}
    spec:
      tier: 1
      members:
      - {type: Node, selector: {exactMatch: {name: n1}}}
      - {type: Node, selector: {exactMatch: {name: n2}}}
  expect:
    verdict: deny
    field: metadata.name
