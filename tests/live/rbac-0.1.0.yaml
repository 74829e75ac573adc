# What the chart of version 0.1.0 permits. Do not bring it up to date.
rules:
  - {apiGroups: ["karpenter.azure.com"], resources: [aksnodeclasses], verbs: ["list","watch"]}
  - {apiGroups: ["policy.karmada.io"], resources: [clusterpropagationpolicies], verbs: ["list"]}
  - {apiGroups: ["placement.kubernetes-fleet.io"], resources: [clusterresourceoverrides], verbs: ["list","watch"]}
  - {apiGroups: ["placement.kubernetes-fleet.io"], resources: [clusterresourceplacements], verbs: ["list"]}
  - {apiGroups: ["cluster.karmada.io"], resources: [clusters], verbs: ["list","watch"]}
  - {apiGroups: [""], resources: [configmaps], verbs: ["list"]}
  - {apiGroups: ["apps"], resources: [deployments], verbs: ["list","watch"]}
  - {apiGroups: ["karpenter.k8s.aws"], resources: [ec2nodeclasses], verbs: ["list","watch"]}
  - {apiGroups: ["topology.volcano.sh"], resources: [hypernodes], verbs: ["list","watch"]}
  - {apiGroups: ["batch.volcano.sh"], resources: [jobs], verbs: ["list"]}
  - {apiGroups: ["cluster.kubernetes-fleet.io"], resources: [memberclusters], verbs: ["list","watch"]}
  - {apiGroups: ["karpenter.sh"], resources: [nodeclaims], verbs: ["list","watch"]}
  - {apiGroups: ["karpenter.sh"], resources: [nodepools], verbs: ["list","watch"]}
  - {apiGroups: [""], resources: [nodes], verbs: ["list","watch"]}
  - {apiGroups: ["scheduling.volcano.sh"], resources: [podgroups], verbs: ["list"]}
  - {apiGroups: ["policy.karmada.io"], resources: [propagationpolicies], verbs: ["list"]}
  - {apiGroups: ["work.karmada.io"], resources: [resourcebindings], verbs: ["list","watch"]}
  - {apiGroups: ["placement.kubernetes-fleet.io"], resources: [resourceoverrides], verbs: ["list","watch"]}
  - {apiGroups: ["placement.kubernetes-fleet.io"], resources: [resourceplacements], verbs: ["list"]}
  - {apiGroups: ["kaito.sh"], resources: [workspaces], verbs: ["list"]}
  - {apiGroups: [topology.volcano.sh], resources: [hypernodes/status], verbs: [patch]}
  - apiGroups: [wgpolicyk8s.io]
    resources: [policyreports, clusterpolicyreports]
    resourceNames: [usher]
    verbs: [create, patch, list, delete]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [usher]
    verbs: [get, patch]
