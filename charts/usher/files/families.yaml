# Generated from the families' declarations by `make generate`. Do not edit.
families:
  hypernode:
    subscriptions:
    - webhook: hypernodes.topology.volcano.sh.kube-usher
      route: validate
      rules:
      - apiGroups: [topology.volcano.sh]
        apiVersions: [v1alpha1]
        resources: [hypernodes]
        operations: [CREATE, UPDATE, DELETE]
      timeoutSeconds: 5
    - webhook: hypernodes.topology.volcano.sh.kube-usher
      route: mutate
      rules:
      - apiGroups: [topology.volcano.sh]
        apiVersions: [v1alpha1]
        resources: [hypernodes/status]
        operations: [UPDATE]
      timeoutSeconds: 5
    - webhook: jobs.batch.volcano.sh.kube-usher
      route: validate
      rules:
      - apiGroups: [batch.volcano.sh]
        apiVersions: [v1alpha1]
        resources: [jobs]
        operations: [CREATE]
      timeoutSeconds: 2
      condition: has(object.spec) && (has(object.spec.networkTopology) || (has(object.spec.tasks) && object.spec.tasks.exists(t,
        has(t.partitionPolicy) && has(t.partitionPolicy.networkTopology))) || (has(object.spec.subGroupPolicy) && object.spec.subGroupPolicy.exists(p,
        has(p.networkTopology)))) && !(request.kind.kind == 'PodGroup' && has(object.metadata.ownerReferences) && object.metadata.ownerReferences.exists(o,
        o.kind == 'Job' && o.apiVersion.startsWith('batch.volcano.sh/')))
      failsOpen: true
    - webhook: podgroups.scheduling.volcano.sh.kube-usher
      route: validate
      rules:
      - apiGroups: [scheduling.volcano.sh]
        apiVersions: [v1beta1]
        resources: [podgroups]
        operations: [CREATE]
      timeoutSeconds: 2
      condition: has(object.spec) && (has(object.spec.networkTopology) || (has(object.spec.tasks) && object.spec.tasks.exists(t,
        has(t.partitionPolicy) && has(t.partitionPolicy.networkTopology))) || (has(object.spec.subGroupPolicy) && object.spec.subGroupPolicy.exists(p,
        has(p.networkTopology)))) && !(request.kind.kind == 'PodGroup' && has(object.metadata.ownerReferences) && object.metadata.ownerReferences.exists(o,
        o.kind == 'Job' && o.apiVersion.startsWith('batch.volcano.sh/')))
      failsOpen: true
    - webhook: by-volcano.hypernodes.topology.volcano.sh.kube-usher
      route: validate
      rules:
      - apiGroups: [topology.volcano.sh]
        apiVersions: [v1alpha1]
        resources: [hypernodes]
        operations: [CREATE, UPDATE, DELETE]
      timeoutSeconds: 1
      failsOpen: true
      byVolcano: true
    - webhook: by-volcano.hypernodes.topology.volcano.sh.kube-usher
      route: mutate
      rules:
      - apiGroups: [topology.volcano.sh]
        apiVersions: [v1alpha1]
        resources: [hypernodes/status]
        operations: [UPDATE]
      timeoutSeconds: 1
      failsOpen: true
      byVolcano: true
    watched:
    - {resource: hypernodes.topology.volcano.sh}
    - {resource: nodes}
    audited: [hypernodes.topology.volcano.sh, jobs.batch.volcano.sh, podgroups.scheduling.volcano.sh]
  volcano:
    subscriptions:
    - webhook: deployments.apps.kube-usher
      route: validate
      rules:
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [deployments]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 2
      condition: has(object.spec) && has(object.spec.template) && has(object.spec.template.spec) && has(object.spec.template.spec.containers)
        && object.spec.template.spec.containers.exists(c, (has(c.image) && c.image.matches('(^|/)vc-controller-manager(:[^/]*)?(@|$)'))
        || (has(c.command) && size(c.command) > 0 && c.command[0].matches('(^|/)vc-controller-manager$')) || (has(c.name)
        && c.name.endsWith('-controllers') && ((has(object.metadata) && has(object.metadata.labels) && 'app' in object.metadata.labels
        && object.metadata.labels['app'] == 'volcano-controller') || (has(object.spec.template.metadata) && has(object.spec.template.metadata.labels)
        && 'app' in object.spec.template.metadata.labels && object.spec.template.metadata.labels['app'] == 'volcano-controller'))))
      failsOpen: true
    - webhook: deployments.apps.kube-usher
      route: mutate
      rules:
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [deployments]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 2
      condition: has(object.spec) && has(object.spec.template) && has(object.spec.template.spec) && has(object.spec.template.spec.containers)
        && object.spec.template.spec.containers.exists(c, (has(c.image) && c.image.matches('(^|/)vc-controller-manager(:[^/]*)?(@|$)'))
        || (has(c.command) && size(c.command) > 0 && c.command[0].matches('(^|/)vc-controller-manager$')) || (has(c.name)
        && c.name.endsWith('-controllers') && ((has(object.metadata) && has(object.metadata.labels) && 'app' in object.metadata.labels
        && object.metadata.labels['app'] == 'volcano-controller') || (has(object.spec.template.metadata) && has(object.spec.template.metadata.labels)
        && 'app' in object.spec.template.metadata.labels && object.spec.template.metadata.labels['app'] == 'volcano-controller'))))
      failsOpen: true
    - webhook: configmaps.core.kube-usher
      route: validate
      rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 2
      condition: has(object.metadata) && has(object.metadata.name) && (object.metadata.name == 'volcano-controller-configmap'
        || (object.metadata.name.endsWith('-controller-configmap') && ((has(object.data) && 'volcano-controller.conf' in object.data)
        || (oldObject != null && has(oldObject.data) && 'volcano-controller.conf' in oldObject.data))))
      failsOpen: true
    - webhook: configmaps.core.kube-usher
      route: validate
      rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 2
      condition: has(object.metadata) && has(object.metadata.name) && object.metadata.name.endsWith('-scheduler-configmap')
        && has(object.data) && 'volcano-scheduler.conf' in object.data
      failsOpen: true
    watched:
    - {resource: deployments.apps}
    audited: [configmaps, deployments.apps]
  nodeclass:
    subscriptions:
    - webhook: aksnodeclasses.karpenter.azure.com.kube-usher
      route: validate
      rules:
      - apiGroups: [karpenter.azure.com]
        apiVersions: [v1beta1, v1alpha2]
        resources: [aksnodeclasses]
        operations: [CREATE, UPDATE, DELETE]
      timeoutSeconds: 5
    - webhook: aksnodeclasses.karpenter.azure.com.kube-usher
      route: mutate
      rules:
      - apiGroups: [karpenter.azure.com]
        apiVersions: [v1beta1, v1alpha2]
        resources: [aksnodeclasses]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 5
    - webhook: ec2nodeclasses.karpenter.k8s.aws.kube-usher
      route: validate
      rules:
      - apiGroups: [karpenter.k8s.aws]
        apiVersions: [v1]
        resources: [ec2nodeclasses]
        operations: [CREATE, UPDATE, DELETE]
      timeoutSeconds: 5
    - webhook: nodeclasses.eks.amazonaws.com.kube-usher
      route: validate
      rules:
      - apiGroups: [eks.amazonaws.com]
        apiVersions: [v1]
        resources: [nodeclasses]
        operations: [DELETE]
      timeoutSeconds: 5
    - webhook: nodepools.karpenter.sh.kube-usher
      route: validate
      rules:
      - apiGroups: [karpenter.sh]
        apiVersions: [v1]
        resources: [nodepools]
        operations: [CREATE, UPDATE, DELETE]
      timeoutSeconds: 5
    - webhook: nodepools.karpenter.sh.kube-usher
      route: mutate
      rules:
      - apiGroups: [karpenter.sh]
        apiVersions: [v1]
        resources: [nodepools]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 5
    - webhook: nodeclaims.karpenter.sh.kube-usher
      route: validate
      rules:
      - apiGroups: [karpenter.sh]
        apiVersions: [v1]
        resources: [nodeclaims]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 5
    - webhook: nodeclaims.karpenter.sh.kube-usher
      route: mutate
      rules:
      - apiGroups: [karpenter.sh]
        apiVersions: [v1]
        resources: [nodeclaims]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 5
    - webhook: nodeclasses.eks.amazonaws.com.kube-usher
      route: validate
      rules:
      - apiGroups: [eks.amazonaws.com]
        apiVersions: [v1]
        resources: [nodeclasses]
        operations: [UPDATE]
      timeoutSeconds: 5
      when: [guard.nodesReplaced]
    watched:
    - {resource: aksnodeclasses.karpenter.azure.com}
    - {resource: ec2nodeclasses.karpenter.k8s.aws}
    - {resource: nodeclaims.karpenter.sh}
    - {resource: nodeclasses.eks.amazonaws.com}
    - {resource: nodepools.karpenter.sh}
    audited: [aksnodeclasses.karpenter.azure.com, ec2nodeclasses.karpenter.k8s.aws, nodeclaims.karpenter.sh, nodeclasses.eks.amazonaws.com,
      nodepools.karpenter.sh]
  kaito:
    subscriptions:
    - webhook: deployments.apps.kube-usher
      route: validate
      rules:
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [deployments]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 2
      condition: has(object.spec) && has(object.spec.template) && has(object.spec.template.spec) && has(object.spec.template.spec.containers)
        && object.spec.template.spec.containers.exists(c, has(c.image) && c.image.matches('(^|/)kaito/(workspace|ragengine)(:[^/]*)?(@|$)')
        || has(c.name) && has(c.env) && (c.name == 'workspace' && c.env.exists(e, has(e.name) && e.name == 'PRESET_REGISTRY_NAME')
        || c.name == 'ragengine' && c.env.exists(e, has(e.name) && e.name == 'PRESET_RAG_REGISTRY_NAME')) && c.env.exists(e,
        has(e.name) && e.name == 'WEBHOOK_SERVICE'))
      failsOpen: true
    - webhook: deployments.apps.kube-usher
      route: mutate
      rules:
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [deployments]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 2
      condition: has(object.spec) && has(object.spec.template) && has(object.spec.template.spec) && has(object.spec.template.spec.containers)
        && object.spec.template.spec.containers.exists(c, has(c.image) && c.image.matches('(^|/)kaito/(workspace|ragengine)(:[^/]*)?(@|$)')
        || has(c.name) && has(c.env) && (c.name == 'workspace' && c.env.exists(e, has(e.name) && e.name == 'PRESET_REGISTRY_NAME')
        || c.name == 'ragengine' && c.env.exists(e, has(e.name) && e.name == 'PRESET_RAG_REGISTRY_NAME')) && c.env.exists(e,
        has(e.name) && e.name == 'WEBHOOK_SERVICE'))
      failsOpen: true
    - webhook: aksnodeclasses.karpenter.azure.com.kube-usher
      route: validate
      rules:
      - apiGroups: [karpenter.azure.com]
        apiVersions: [v1beta1, v1alpha2]
        resources: [aksnodeclasses]
        operations: [CREATE, UPDATE, DELETE]
      timeoutSeconds: 5
    - webhook: ec2nodeclasses.karpenter.k8s.aws.kube-usher
      route: validate
      rules:
      - apiGroups: [karpenter.k8s.aws]
        apiVersions: [v1]
        resources: [ec2nodeclasses]
        operations: [CREATE, UPDATE, DELETE]
      timeoutSeconds: 5
    - webhook: nodepools.karpenter.sh.kube-usher
      route: validate
      rules:
      - apiGroups: [karpenter.sh]
        apiVersions: [v1]
        resources: [nodepools]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 5
    - webhook: nodeclaims.karpenter.sh.kube-usher
      route: validate
      rules:
      - apiGroups: [karpenter.sh]
        apiVersions: [v1]
        resources: [nodeclaims]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 5
    - webhook: workspaces.kaito.sh.kube-usher
      route: validate
      rules:
      - apiGroups: [kaito.sh]
        apiVersions: [v1beta1, v1alpha1]
        resources: [workspaces]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 5
    watched:
    - {resource: aksnodeclasses.karpenter.azure.com}
    - {resource: deployments.apps}
    - {resource: ec2nodeclasses.karpenter.k8s.aws}
    audited: [aksnodeclasses.karpenter.azure.com, deployments.apps, ec2nodeclasses.karpenter.k8s.aws, nodeclaims.karpenter.sh,
      nodepools.karpenter.sh, workspaces.kaito.sh]
  fleet:
    subscriptions:
    - webhook: clusterresourceplacements.placement.kubernetes-fleet.io.kube-usher
      route: validate
      rules:
      - apiGroups: [placement.kubernetes-fleet.io]
        apiVersions: [v1beta1, v1]
        resources: [clusterresourceplacements]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 5
    - webhook: clusterresourceplacements.placement.kubernetes-fleet.io.kube-usher
      route: mutate
      rules:
      - apiGroups: [placement.kubernetes-fleet.io]
        apiVersions: [v1beta1, v1]
        resources: [clusterresourceplacements]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 5
    - webhook: resourceplacements.placement.kubernetes-fleet.io.kube-usher
      route: validate
      rules:
      - apiGroups: [placement.kubernetes-fleet.io]
        apiVersions: [v1beta1, v1]
        resources: [resourceplacements]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 5
    - webhook: resourceplacements.placement.kubernetes-fleet.io.kube-usher
      route: mutate
      rules:
      - apiGroups: [placement.kubernetes-fleet.io]
        apiVersions: [v1beta1, v1]
        resources: [resourceplacements]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 5
    - webhook: clusterresourceoverrides.placement.kubernetes-fleet.io.kube-usher
      route: validate
      rules:
      - apiGroups: [placement.kubernetes-fleet.io]
        apiVersions: [v1beta1, v1, v1alpha1]
        resources: [clusterresourceoverrides]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 5
    - webhook: resourceoverrides.placement.kubernetes-fleet.io.kube-usher
      route: validate
      rules:
      - apiGroups: [placement.kubernetes-fleet.io]
        apiVersions: [v1beta1, v1, v1alpha1]
        resources: [resourceoverrides]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 5
    - webhook: memberclusters.cluster.kubernetes-fleet.io.kube-usher
      route: validate
      rules:
      - apiGroups: [cluster.kubernetes-fleet.io]
        apiVersions: [v1beta1, v1]
        resources: [memberclusters]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 5
    - webhook: clusterstagedupdatestrategies.placement.kubernetes-fleet.io.kube-usher
      route: validate
      rules:
      - apiGroups: [placement.kubernetes-fleet.io]
        apiVersions: [v1beta1, v1, v1alpha1]
        resources: [clusterstagedupdatestrategies]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 5
    - webhook: stagedupdatestrategies.placement.kubernetes-fleet.io.kube-usher
      route: validate
      rules:
      - apiGroups: [placement.kubernetes-fleet.io]
        apiVersions: [v1beta1, v1]
        resources: [stagedupdatestrategies]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 5
    - webhook: clusterstagedupdateruns.placement.kubernetes-fleet.io.kube-usher
      route: validate
      rules:
      - apiGroups: [placement.kubernetes-fleet.io]
        apiVersions: [v1beta1, v1, v1alpha1]
        resources: [clusterstagedupdateruns]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 5
    - webhook: stagedupdateruns.placement.kubernetes-fleet.io.kube-usher
      route: validate
      rules:
      - apiGroups: [placement.kubernetes-fleet.io]
        apiVersions: [v1beta1, v1]
        resources: [stagedupdateruns]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 5
    - webhook: clusterresourceplacements.placement.kubernetes-fleet.io.kube-usher
      route: validate
      rules:
      - apiGroups: [placement.kubernetes-fleet.io]
        apiVersions: [v1beta1, v1]
        resources: [clusterresourceplacements]
        operations: [DELETE]
      timeoutSeconds: 5
      when: [guard.clustersLost]
    - webhook: resourceplacements.placement.kubernetes-fleet.io.kube-usher
      route: validate
      rules:
      - apiGroups: [placement.kubernetes-fleet.io]
        apiVersions: [v1beta1, v1]
        resources: [resourceplacements]
        operations: [DELETE]
      timeoutSeconds: 5
      when: [guard.clustersLost]
    - webhook: memberclusters.cluster.kubernetes-fleet.io.kube-usher
      route: validate
      rules:
      - apiGroups: [cluster.kubernetes-fleet.io]
        apiVersions: [v1beta1, v1]
        resources: [memberclusters]
        operations: [DELETE]
      timeoutSeconds: 5
      when: [guard.clustersLost]
    watched:
    - {resource: clusterresourceoverrides.placement.kubernetes-fleet.io}
    - {resource: clusterresourceplacements.placement.kubernetes-fleet.io}
    - {resource: clusterstagedupdateruns.placement.kubernetes-fleet.io}
    - {resource: clusterstagedupdatestrategies.placement.kubernetes-fleet.io}
    - {resource: memberclusters.cluster.kubernetes-fleet.io}
    - {resource: namespaces}
    - {resource: resourceoverrides.placement.kubernetes-fleet.io}
    - {resource: resourceplacements.placement.kubernetes-fleet.io}
    - {resource: stagedupdateruns.placement.kubernetes-fleet.io}
    - {resource: stagedupdatestrategies.placement.kubernetes-fleet.io}
    audited: [clusterresourceoverrides.placement.kubernetes-fleet.io, clusterresourceplacements.placement.kubernetes-fleet.io,
      clusterstagedupdateruns.placement.kubernetes-fleet.io, clusterstagedupdatestrategies.placement.kubernetes-fleet.io,
      memberclusters.cluster.kubernetes-fleet.io, resourceoverrides.placement.kubernetes-fleet.io, resourceplacements.placement.kubernetes-fleet.io,
      stagedupdateruns.placement.kubernetes-fleet.io, stagedupdatestrategies.placement.kubernetes-fleet.io]
  karmada:
    subscriptions:
    - webhook: propagationpolicies.policy.karmada.io.kube-usher
      route: validate
      rules:
      - apiGroups: [policy.karmada.io]
        apiVersions: [v1alpha1]
        resources: [propagationpolicies]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 5
    - webhook: propagationpolicies.policy.karmada.io.kube-usher
      route: mutate
      rules:
      - apiGroups: [policy.karmada.io]
        apiVersions: [v1alpha1]
        resources: [propagationpolicies]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 5
    - webhook: clusterpropagationpolicies.policy.karmada.io.kube-usher
      route: validate
      rules:
      - apiGroups: [policy.karmada.io]
        apiVersions: [v1alpha1]
        resources: [clusterpropagationpolicies]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 5
    - webhook: clusterpropagationpolicies.policy.karmada.io.kube-usher
      route: mutate
      rules:
      - apiGroups: [policy.karmada.io]
        apiVersions: [v1alpha1]
        resources: [clusterpropagationpolicies]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 5
    - webhook: overridepolicies.policy.karmada.io.kube-usher
      route: validate
      rules:
      - apiGroups: [policy.karmada.io]
        apiVersions: [v1alpha1]
        resources: [overridepolicies]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 5
    - webhook: clusteroverridepolicies.policy.karmada.io.kube-usher
      route: validate
      rules:
      - apiGroups: [policy.karmada.io]
        apiVersions: [v1alpha1]
        resources: [clusteroverridepolicies]
        operations: [CREATE, UPDATE]
      timeoutSeconds: 5
    - webhook: propagationpolicies.policy.karmada.io.kube-usher
      route: validate
      rules:
      - apiGroups: [policy.karmada.io]
        apiVersions: [v1alpha1]
        resources: [propagationpolicies]
        operations: [DELETE]
      timeoutSeconds: 5
      when: [guard.clustersLost]
    - webhook: clusterpropagationpolicies.policy.karmada.io.kube-usher
      route: validate
      rules:
      - apiGroups: [policy.karmada.io]
        apiVersions: [v1alpha1]
        resources: [clusterpropagationpolicies]
        operations: [DELETE]
      timeoutSeconds: 5
      when: [guard.clustersLost]
    watched:
    - {resource: clusteroverridepolicies.policy.karmada.io}
    - {resource: clusterpropagationpolicies.policy.karmada.io}
    - {resource: clusterresourcebindings.work.karmada.io}
    - {resource: clusters.cluster.karmada.io}
    - {resource: daemonsets.apps}
    - {resource: deployments.apps}
    - {resource: jobs.batch}
    - {resource: overridepolicies.policy.karmada.io}
    - {resource: priorityclasses.scheduling.k8s.io}
    - {resource: propagationpolicies.policy.karmada.io}
    - {resource: resourcebindings.work.karmada.io}
    - {resource: statefulsets.apps}
    audited: [clusteroverridepolicies.policy.karmada.io, clusterpropagationpolicies.policy.karmada.io, clusters.cluster.karmada.io,
      overridepolicies.policy.karmada.io, propagationpolicies.policy.karmada.io]
policies:
  named:
    webhook: policy.custom.kube-usher
    route: validate
    rules: []
    timeoutSeconds: 5
    anyKind: true
  byVolcano:
    webhook: by-volcano.policy.custom.kube-usher
    route: validate
    rules: []
    timeoutSeconds: 1
    failsOpen: true
    anyKind: true
    byVolcano: true
  wildcard:
    webhook: policy.wildcard.kube-usher
    route: validate
    rules: []
    timeoutSeconds: 2
    condition: '!(request.resource.resource in [''nodes'', ''leases'', ''endpoints'', ''endpointslices'', ''ipaddresses'',
      ''events''])'
    failsOpen: true
    anyKind: true
annotations: {admissions.enforcer/disabled: 'true'}
volcanoAccounts: ['*:*-controllers', '*:*-hypernode-controller']
byAccount: has(request.userInfo.username) && request.userInfo.username.matches(%s)
coveredBy: 'request.kind.group == request.requestKind.group && request.kind.version == request.requestKind.version && %s.exists(r,
  r.apiGroups.exists(g, g in [''*'', request.resource.group]) && r.apiVersions.exists(v, v in [''*'', request.resource.version])
  && r.operations.exists(o, o in [''*'', request.operation]) && r.resources.exists(n, n.split(''/'')[0] in [''*'', request.resource.resource]
  && (n + ''/'').split(''/'')[1] in [''*'', has(request.subResource) ? request.subResource : '''']) && r.scope[0] in [''*'',
  has(request.namespace) && request.resource.resource != ''namespaces'' ? ''Namespaced'' : ''Cluster''])'
