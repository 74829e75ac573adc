# Generated from the families' declarations by `make generate`. Do not edit.
resources:
  hypernode:
    watched: [hypernodes.topology.volcano.sh, nodes]
    audited: [hypernodes.topology.volcano.sh, jobs.batch.volcano.sh, podgroups.scheduling.volcano.sh]
  volcano:
    watched: [deployments.apps]
    audited: [configmaps, deployments.apps]
  nodeclass:
    watched: [aksnodeclasses.karpenter.azure.com, ec2nodeclasses.karpenter.k8s.aws, nodeclaims.karpenter.sh, nodepools.karpenter.sh]
    audited: [aksnodeclasses.karpenter.azure.com, ec2nodeclasses.karpenter.k8s.aws, nodeclaims.karpenter.sh, nodepools.karpenter.sh]
  kaito:
    watched: [aksnodeclasses.karpenter.azure.com, deployments.apps, ec2nodeclasses.karpenter.k8s.aws]
    audited: [aksnodeclasses.karpenter.azure.com, deployments.apps, ec2nodeclasses.karpenter.k8s.aws, nodeclaims.karpenter.sh,
      nodepools.karpenter.sh, workspaces.kaito.sh]
  fleet:
    watched: [clusterresourceoverrides.placement.kubernetes-fleet.io, memberclusters.cluster.kubernetes-fleet.io, resourceoverrides.placement.kubernetes-fleet.io]
    audited: [clusterresourceoverrides.placement.kubernetes-fleet.io, clusterresourceplacements.placement.kubernetes-fleet.io,
      memberclusters.cluster.kubernetes-fleet.io, resourceoverrides.placement.kubernetes-fleet.io, resourceplacements.placement.kubernetes-fleet.io]
  karmada:
    watched: [clusters.cluster.karmada.io, deployments.apps, resourcebindings.work.karmada.io]
    audited: [clusterpropagationpolicies.policy.karmada.io, clusters.cluster.karmada.io, propagationpolicies.policy.karmada.io]
webhooks:
- name: hypernodes.topology.volcano.sh.kube-usher
  route: validate
  rules:
  - apiGroups: [topology.volcano.sh]
    apiVersions: [v1alpha1]
    resources: [hypernodes]
    operations: [CREATE, UPDATE, DELETE]
  families: {hypernode: ''}
- name: hypernodes.topology.volcano.sh.kube-usher
  route: mutate
  rules:
  - apiGroups: [topology.volcano.sh]
    apiVersions: [v1alpha1]
    resources: [hypernodes/status]
    operations: [UPDATE]
  families: {hypernode: ''}
- name: deployments.apps.kube-usher
  route: validate
  rules:
  - apiGroups: [apps]
    apiVersions: [v1]
    resources: [deployments]
    operations: [CREATE, UPDATE]
  families: {volcano: 'has(object.spec) && has(object.spec.template) && has(object.spec.template.spec) && has(object.spec.template.spec.containers)
      && object.spec.template.spec.containers.exists(c, (has(c.image) && c.image.matches(''(^|/)vc-controller-manager(:[^/]*)?(@|$)''))
      || (has(c.command) && size(c.command) > 0 && c.command[0].matches(''(^|/)vc-controller-manager$'')) || (has(c.name)
      && c.name.endsWith(''-controllers'') && ((has(object.metadata) && has(object.metadata.labels) && ''app'' in object.metadata.labels
      && object.metadata.labels[''app''] == ''volcano-controller'') || (has(object.spec.template.metadata) && has(object.spec.template.metadata.labels)
      && ''app'' in object.spec.template.metadata.labels && object.spec.template.metadata.labels[''app''] == ''volcano-controller''))))',
    kaito: 'has(object.spec) && has(object.spec.template) && has(object.spec.template.spec) && has(object.spec.template.spec.containers)
      && object.spec.template.spec.containers.exists(c, has(c.image) && c.image.matches(''(^|/)kaito/(workspace|ragengine)(:[^/]*)?(@|$)'')
      || has(c.name) && has(c.env) && (c.name == ''workspace'' && c.env.exists(e, has(e.name) && e.name == ''PRESET_REGISTRY_NAME'')
      || c.name == ''ragengine'' && c.env.exists(e, has(e.name) && e.name == ''PRESET_RAG_REGISTRY_NAME'')) && c.env.exists(e,
      has(e.name) && e.name == ''WEBHOOK_SERVICE''))'}
- name: deployments.apps.kube-usher
  route: mutate
  rules:
  - apiGroups: [apps]
    apiVersions: [v1]
    resources: [deployments]
    operations: [CREATE, UPDATE]
  families: {volcano: 'has(object.spec) && has(object.spec.template) && has(object.spec.template.spec) && has(object.spec.template.spec.containers)
      && object.spec.template.spec.containers.exists(c, (has(c.image) && c.image.matches(''(^|/)vc-controller-manager(:[^/]*)?(@|$)''))
      || (has(c.command) && size(c.command) > 0 && c.command[0].matches(''(^|/)vc-controller-manager$'')) || (has(c.name)
      && c.name.endsWith(''-controllers'') && ((has(object.metadata) && has(object.metadata.labels) && ''app'' in object.metadata.labels
      && object.metadata.labels[''app''] == ''volcano-controller'') || (has(object.spec.template.metadata) && has(object.spec.template.metadata.labels)
      && ''app'' in object.spec.template.metadata.labels && object.spec.template.metadata.labels[''app''] == ''volcano-controller''))))',
    kaito: 'has(object.spec) && has(object.spec.template) && has(object.spec.template.spec) && has(object.spec.template.spec.containers)
      && object.spec.template.spec.containers.exists(c, has(c.image) && c.image.matches(''(^|/)kaito/(workspace|ragengine)(:[^/]*)?(@|$)'')
      || has(c.name) && has(c.env) && (c.name == ''workspace'' && c.env.exists(e, has(e.name) && e.name == ''PRESET_REGISTRY_NAME'')
      || c.name == ''ragengine'' && c.env.exists(e, has(e.name) && e.name == ''PRESET_RAG_REGISTRY_NAME'')) && c.env.exists(e,
      has(e.name) && e.name == ''WEBHOOK_SERVICE''))'}
- name: configmaps.core.kube-usher
  route: validate
  rules:
  - apiGroups: ['']
    apiVersions: [v1]
    resources: [configmaps]
    operations: [CREATE, UPDATE]
  families: {volcano: has(object.metadata) && has(object.metadata.name) && (object.metadata.name == 'volcano-controller-configmap'
      || (object.metadata.name.endsWith('-controller-configmap') && ((has(object.data) && 'volcano-controller.conf' in object.data)
      || (oldObject != null && has(oldObject.data) && 'volcano-controller.conf' in oldObject.data))))}
- name: aksnodeclasses.karpenter.azure.com.kube-usher
  route: validate
  rules:
  - apiGroups: [karpenter.azure.com]
    apiVersions: [v1beta1, v1alpha2]
    resources: [aksnodeclasses]
    operations: [CREATE, UPDATE, DELETE]
  families: {nodeclass: '', kaito: ''}
- name: aksnodeclasses.karpenter.azure.com.kube-usher
  route: mutate
  rules:
  - apiGroups: [karpenter.azure.com]
    apiVersions: [v1beta1, v1alpha2]
    resources: [aksnodeclasses]
    operations: [CREATE]
  families: {nodeclass: ''}
- name: ec2nodeclasses.karpenter.k8s.aws.kube-usher
  route: validate
  rules:
  - apiGroups: [karpenter.k8s.aws]
    apiVersions: [v1]
    resources: [ec2nodeclasses]
    operations: [CREATE, UPDATE, DELETE]
  families: {nodeclass: '', kaito: ''}
- name: nodepools.karpenter.sh.kube-usher
  route: validate
  rules:
  - apiGroups: [karpenter.sh]
    apiVersions: [v1]
    resources: [nodepools]
    operations: [CREATE, UPDATE]
  families: {nodeclass: '', kaito: ''}
- name: nodepools.karpenter.sh.kube-usher
  route: mutate
  rules:
  - apiGroups: [karpenter.sh]
    apiVersions: [v1]
    resources: [nodepools]
    operations: [CREATE]
  families: {nodeclass: ''}
- name: nodeclaims.karpenter.sh.kube-usher
  route: validate
  rules:
  - apiGroups: [karpenter.sh]
    apiVersions: [v1]
    resources: [nodeclaims]
    operations: [CREATE, UPDATE]
  families: {nodeclass: '', kaito: ''}
- name: nodeclaims.karpenter.sh.kube-usher
  route: mutate
  rules:
  - apiGroups: [karpenter.sh]
    apiVersions: [v1]
    resources: [nodeclaims]
    operations: [CREATE]
  families: {nodeclass: ''}
- name: workspaces.kaito.sh.kube-usher
  route: validate
  rules:
  - apiGroups: [kaito.sh]
    apiVersions: [v1beta1, v1alpha1]
    resources: [workspaces]
    operations: [CREATE, UPDATE]
  families: {kaito: ''}
- name: clusterresourceplacements.placement.kubernetes-fleet.io.kube-usher
  route: validate
  rules:
  - apiGroups: [placement.kubernetes-fleet.io]
    apiVersions: [v1beta1, v1]
    resources: [clusterresourceplacements]
    operations: [CREATE, UPDATE]
  families: {fleet: ''}
- name: clusterresourceplacements.placement.kubernetes-fleet.io.kube-usher
  route: mutate
  rules:
  - apiGroups: [placement.kubernetes-fleet.io]
    apiVersions: [v1beta1, v1]
    resources: [clusterresourceplacements]
    operations: [CREATE]
  families: {fleet: ''}
- name: resourceplacements.placement.kubernetes-fleet.io.kube-usher
  route: validate
  rules:
  - apiGroups: [placement.kubernetes-fleet.io]
    apiVersions: [v1beta1, v1]
    resources: [resourceplacements]
    operations: [CREATE, UPDATE]
  families: {fleet: ''}
- name: resourceplacements.placement.kubernetes-fleet.io.kube-usher
  route: mutate
  rules:
  - apiGroups: [placement.kubernetes-fleet.io]
    apiVersions: [v1beta1, v1]
    resources: [resourceplacements]
    operations: [CREATE]
  families: {fleet: ''}
- name: clusterresourceoverrides.placement.kubernetes-fleet.io.kube-usher
  route: validate
  rules:
  - apiGroups: [placement.kubernetes-fleet.io]
    apiVersions: [v1beta1, v1, v1alpha1]
    resources: [clusterresourceoverrides]
    operations: [CREATE, UPDATE]
  families: {fleet: ''}
- name: resourceoverrides.placement.kubernetes-fleet.io.kube-usher
  route: validate
  rules:
  - apiGroups: [placement.kubernetes-fleet.io]
    apiVersions: [v1beta1, v1, v1alpha1]
    resources: [resourceoverrides]
    operations: [CREATE, UPDATE]
  families: {fleet: ''}
- name: memberclusters.cluster.kubernetes-fleet.io.kube-usher
  route: validate
  rules:
  - apiGroups: [cluster.kubernetes-fleet.io]
    apiVersions: [v1beta1, v1]
    resources: [memberclusters]
    operations: [CREATE, UPDATE]
  families: {fleet: ''}
- name: propagationpolicies.policy.karmada.io.kube-usher
  route: validate
  rules:
  - apiGroups: [policy.karmada.io]
    apiVersions: [v1alpha1]
    resources: [propagationpolicies]
    operations: [CREATE, UPDATE]
  families: {karmada: ''}
- name: propagationpolicies.policy.karmada.io.kube-usher
  route: mutate
  rules:
  - apiGroups: [policy.karmada.io]
    apiVersions: [v1alpha1]
    resources: [propagationpolicies]
    operations: [CREATE]
  families: {karmada: ''}
- name: clusterpropagationpolicies.policy.karmada.io.kube-usher
  route: validate
  rules:
  - apiGroups: [policy.karmada.io]
    apiVersions: [v1alpha1]
    resources: [clusterpropagationpolicies]
    operations: [CREATE, UPDATE]
  families: {karmada: ''}
- name: clusterpropagationpolicies.policy.karmada.io.kube-usher
  route: mutate
  rules:
  - apiGroups: [policy.karmada.io]
    apiVersions: [v1alpha1]
    resources: [clusterpropagationpolicies]
    operations: [CREATE]
  families: {karmada: ''}
notVital: '!(request.resource.resource in [''nodes'', ''leases'', ''endpoints'', ''endpointslices'', ''ipaddresses'', ''events''])'
