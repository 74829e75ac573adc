# Stand-ins for the upstream CRDs: the same names, versions and subresources, with no schema.
# For the sandbox only. Never install them in a real cluster.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: hypernodes.topology.volcano.sh}
spec:
  group: topology.volcano.sh
  scope: Cluster
  names: {kind: HyperNode, plural: hypernodes}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
    subresources: {status: {}}
    additionalPrinterColumns:
    - {name: Tier, type: integer, jsonPath: .spec.tier}
    - {name: NodeCount, type: integer, jsonPath: .status.nodeCount}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: memberclusters.cluster.kubernetes-fleet.io}
spec:
  group: cluster.kubernetes-fleet.io
  scope: Cluster
  names: {kind: MemberCluster, plural: memberclusters}
  versions:
  - &stored
    name: v1beta1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
    subresources: {status: {}}
  - {<<: *stored, name: v1, storage: false}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: clusterresourceplacements.placement.kubernetes-fleet.io}
spec:
  group: placement.kubernetes-fleet.io
  scope: Cluster
  names: {kind: ClusterResourcePlacement, plural: clusterresourceplacements}
  versions:
  - &stored
    name: v1beta1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
    subresources: {status: {}}
  - {<<: *stored, name: v1, storage: false}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: resourceplacements.placement.kubernetes-fleet.io}
spec:
  group: placement.kubernetes-fleet.io
  scope: Namespaced
  names: {kind: ResourcePlacement, plural: resourceplacements}
  versions:
  - &stored
    name: v1beta1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
    subresources: {status: {}}
  - {<<: *stored, name: v1, storage: false}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: clusterresourceoverrides.placement.kubernetes-fleet.io}
spec:
  group: placement.kubernetes-fleet.io
  scope: Cluster
  names: {kind: ClusterResourceOverride, plural: clusterresourceoverrides}
  versions:
  - &stored
    name: v1beta1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - {<<: *stored, name: v1, storage: false}
  - {<<: *stored, name: v1alpha1, storage: false}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: resourceoverrides.placement.kubernetes-fleet.io}
spec:
  group: placement.kubernetes-fleet.io
  scope: Namespaced
  names: {kind: ResourceOverride, plural: resourceoverrides}
  versions:
  - &stored
    name: v1beta1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - {<<: *stored, name: v1, storage: false}
  - {<<: *stored, name: v1alpha1, storage: false}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: clusters.cluster.karmada.io}
spec:
  group: cluster.karmada.io
  scope: Cluster
  names: {kind: Cluster, plural: clusters}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
    subresources: {status: {}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: propagationpolicies.policy.karmada.io}
spec:
  group: policy.karmada.io
  scope: Namespaced
  names: {kind: PropagationPolicy, plural: propagationpolicies}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: clusterpropagationpolicies.policy.karmada.io}
spec:
  group: policy.karmada.io
  scope: Cluster
  names: {kind: ClusterPropagationPolicy, plural: clusterpropagationpolicies}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: overridepolicies.policy.karmada.io}
spec:
  group: policy.karmada.io
  scope: Namespaced
  names: {kind: OverridePolicy, plural: overridepolicies}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: clusteroverridepolicies.policy.karmada.io}
spec:
  group: policy.karmada.io
  scope: Cluster
  names: {kind: ClusterOverridePolicy, plural: clusteroverridepolicies}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: resourcebindings.work.karmada.io}
spec:
  group: work.karmada.io
  scope: Namespaced
  names: {kind: ResourceBinding, plural: resourcebindings}
  versions:
  - name: v1alpha2
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
    subresources: {status: {}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: aksnodeclasses.karpenter.azure.com}
spec:
  group: karpenter.azure.com
  scope: Cluster
  names: {kind: AKSNodeClass, plural: aksnodeclasses}
  versions:
  - &stored
    name: v1beta1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
    subresources: {status: {}}
  - {<<: *stored, name: v1alpha2, storage: false}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ec2nodeclasses.karpenter.k8s.aws}
spec:
  group: karpenter.k8s.aws
  scope: Cluster
  names: {kind: EC2NodeClass, plural: ec2nodeclasses}
  versions:
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
    subresources: {status: {}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: nodepools.karpenter.sh}
spec:
  group: karpenter.sh
  scope: Cluster
  names: {kind: NodePool, plural: nodepools}
  versions:
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
    subresources: {status: {}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: nodeclaims.karpenter.sh}
spec:
  group: karpenter.sh
  scope: Cluster
  names: {kind: NodeClaim, plural: nodeclaims}
  versions:
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
    subresources: {status: {}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: workspaces.kaito.sh}
spec:
  group: kaito.sh
  scope: Namespaced
  names: {kind: Workspace, plural: workspaces}
  versions:
  - &stored
    name: v1beta1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
    subresources: {status: {}}
  - {<<: *stored, name: v1alpha1, storage: false}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: clusterresourcebindings.placement.kubernetes-fleet.io}
spec:
  group: placement.kubernetes-fleet.io
  scope: Cluster
  names: {kind: ClusterResourceBinding, plural: clusterresourcebindings}
  versions:
  - &stored
    name: v1beta1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
    subresources: {status: {}}
  - {<<: *stored, name: v1, storage: false}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: resourcebindings.placement.kubernetes-fleet.io}
spec:
  group: placement.kubernetes-fleet.io
  scope: Namespaced
  names: {kind: ResourceBinding, plural: resourcebindings}
  versions:
  - name: v1beta1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
    subresources: {status: {}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: clusterstagedupdatestrategies.placement.kubernetes-fleet.io}
spec:
  group: placement.kubernetes-fleet.io
  scope: Cluster
  names: {kind: ClusterStagedUpdateStrategy, plural: clusterstagedupdatestrategies}
  versions:
  - &stored
    name: v1beta1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - {<<: *stored, name: v1, storage: false}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: stagedupdatestrategies.placement.kubernetes-fleet.io}
spec:
  group: placement.kubernetes-fleet.io
  scope: Namespaced
  names: {kind: StagedUpdateStrategy, plural: stagedupdatestrategies}
  versions:
  - &stored
    name: v1beta1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - {<<: *stored, name: v1, storage: false}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: clusterstagedupdateruns.placement.kubernetes-fleet.io}
spec:
  group: placement.kubernetes-fleet.io
  scope: Cluster
  names: {kind: ClusterStagedUpdateRun, plural: clusterstagedupdateruns}
  versions:
  - &stored
    name: v1beta1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
    subresources: {status: {}}
  - {<<: *stored, name: v1, storage: false}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: stagedupdateruns.placement.kubernetes-fleet.io}
spec:
  group: placement.kubernetes-fleet.io
  scope: Namespaced
  names: {kind: StagedUpdateRun, plural: stagedupdateruns}
  versions:
  - &stored
    name: v1beta1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
    subresources: {status: {}}
  - {<<: *stored, name: v1, storage: false}
