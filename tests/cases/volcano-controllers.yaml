# Model-labelled cases. docs/development.md says how they were checked.

- name: flag-absent
  why: From v1.14 the default runs everything but sharding-controller.
  basis: upstream
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.15.1
            args:
            - --logtostderr
            - -v=4
            - 2>&1
  expect:
    verdict: allow
    facts:
      enabled: [colocation-config-controller, cronjob-controller, gc-controller, hyperNode-controller, job-controller, jobflow-controller, jobtemplate-controller, pg-controller, queue-controller]

- name: flag-absent-v1-11
  why: In v1.11 the default runs all six controllers.
  basis: upstream
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.11.2
            args:
            - --logtostderr
            - -v=4
            - 2>&1
  expect:
    verdict: allow
    facts:
      enabled: [gc-controller, job-controller, jobflow-controller, jobtemplate-controller, pg-controller, queue-controller]

- name: plus-and-bare-names
  why: A bare name and a name with + both enable; the rest stay off.
  basis: upstream
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.15.1
            args:
            - --logtostderr
            - --controllers=+gc-controller,job-controller,+pg-controller,queue-controller
            - -v=4
            - 2>&1
  expect:
    verdict: allow
    facts:
      enabled: [gc-controller, job-controller, pg-controller, queue-controller]

- name: star-with-minus-v1-14
  why: From v1.14 a star may be combined with other items, in any position.
  basis: upstream
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.14.0
            args:
            - --logtostderr
            - --controllers=-jobflow-controller,*,-sharding-controller
            - -v=4
            - 2>&1
  expect:
    verdict: allow
    facts:
      enabled: [colocation-config-controller, cronjob-controller, gc-controller, hyperNode-controller, job-controller, jobtemplate-controller, pg-controller, queue-controller]

- name: repeated-flag-appends
  why: The first occurrence replaces the default and later ones append.
  basis: upstream
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.15.1
            args:
            - --logtostderr
            - --controllers=job-controller
            - --controllers=pg-controller,queue-controller
            - -v=4
            - 2>&1
  expect:
    verdict: allow
    facts:
      enabled: [job-controller, pg-controller, queue-controller]

- name: double-quoted-star
  why: The quotes reach the binary and CSV parsing removes them, leaving a lone star.
  basis: upstream
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.13.0
            args:
            - --logtostderr
            - --controllers="*"
            - -v=4
            - 2>&1
  expect:
    verdict: allow
    facts:
      enabled: [cronjob-controller, gc-controller, hyperNode-controller, job-controller, jobflow-controller, jobtemplate-controller, pg-controller, queue-controller]

- name: each-item-double-quoted
  why: Each item is a quoted CSV field.
  basis: upstream
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.12.2
            args:
            - --logtostderr
            - --controllers="job-controller","hyperNode-controller"
            - -v=4
            - 2>&1
  expect:
    verdict: allow
    facts:
      enabled: [hyperNode-controller, job-controller]

- name: flag-in-command-mirrored-image
  why: The flag may sit in command; the image name identifies the binary under any registry, release name or digest.
  basis: upstream
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: batch-controllers, namespace: batch, labels: {app: batch}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: batch}}
      template:
        metadata: {labels: {app: batch}}
        spec:
          containers:
          - name: batch-controllers
            image: registry.example.com:5000/mirror/vc-controller-manager:v1.12.2@sha256:abababababababababababababababababababababababababababababababab
            command:
            - /vc-controller-manager
            - --controllers=*
  expect:
    verdict: allow
    facts:
      enabled: [gc-controller, hyperNode-controller, job-controller, jobflow-controller, jobtemplate-controller, pg-controller, queue-controller]

- name: value-from-configmap-env
  why: The value is not in the object, so it cannot be judged or denied.
  basis: derived
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.15.1
            args:
            - --logtostderr
            - --controllers=$(GATES)
            - -v=4
            - 2>&1
            env:
            - {name: GATES, valueFrom: {configMapKeyRef: {name: gates, key: controllers}}}
  expect:
    verdict: allow

- name: other-binary-with-same-flag
  why: Another project's --controllers flag is not Volcano's.
  basis: derived
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: kube-controller-manager, namespace: default, labels: {app: kcm}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: kcm}}
      template:
        metadata: {labels: {app: kcm}}
        spec:
          containers:
          - name: kube-controller-manager
            image: registry.k8s.io/kube-controller-manager:v1.34.3
            args:
            - --controllers=*,bootstrapsigner,-bootstrapsigner
  expect:
    verdict: allow

- name: feature-gates-loose-syntax
  why: Spaces around names and values, an empty item, short booleans and an underscore in the flag name are all accepted.
  basis: upstream
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.15.1
            args:
            - --logtostderr
            - --feature_gates=WorkLoadSupport = 0, QueueCommandSync=T,
            - -v=4
            - 2>&1
  expect:
    verdict: allow
    facts:
      enabled: [colocation-config-controller, cronjob-controller, gc-controller, hyperNode-controller, job-controller, jobflow-controller, jobtemplate-controller, pg-controller, queue-controller]

- name: feature-gate-from-kubernetes
  why: The binary links Kubernetes' own gates, so a name outside Volcano's list can be valid.
  basis: upstream
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.13.0
            args:
            - --logtostderr
            - --feature-gates=InPlacePodVerticalScaling=true
            - -v=4
            - 2>&1
  expect:
    verdict: allow
    facts:
      enabled: [cronjob-controller, gc-controller, hyperNode-controller, job-controller, jobflow-controller, jobtemplate-controller, pg-controller, queue-controller]

- name: star-turns-sharding-on
  why: Any value replaces the default, so this also starts sharding-controller, which is off by default.
  basis: derived
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.15.1
            args:
            - --logtostderr
            - --controllers=*,-job-controller
            - -v=4
            - 2>&1
  expect:
    verdict: warn
    field: spec.template.spec.containers[0].args
    facts:
      enabled: [colocation-config-controller, cronjob-controller, gc-controller, hyperNode-controller, jobflow-controller, jobtemplate-controller, pg-controller, queue-controller, sharding-controller]

- name: empty-value-runs-everything
  why: An empty value gives an empty list, which starts every controller including sharding-controller.
  basis: derived
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.15.1
            args:
            - --logtostderr
            - --controllers=
            - -v=4
            - 2>&1
  expect:
    verdict: warn
    field: spec.template.spec.containers[0].args
    facts:
      enabled: [colocation-config-controller, cronjob-controller, gc-controller, hyperNode-controller, job-controller, jobflow-controller, jobtemplate-controller, pg-controller, queue-controller, sharding-controller]

- name: trailing-comma
  why: The empty last item is ignored.
  basis: derived
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.15.1
            args:
            - --logtostderr
            - --controllers=job-controller,queue-controller,
            - -v=4
            - 2>&1
  expect:
    verdict: warn
    field: spec.template.spec.containers[0].args
    facts:
      enabled: [job-controller, queue-controller]

- name: name-from-later-release
  why: cronjob-controller first ships in v1.13, so v1.12 ignores the item.
  basis: derived
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.12.2
            args:
            - --logtostderr
            - --controllers=job-controller,cronjob-controller
            - -v=4
            - 2>&1
  expect:
    verdict: warn
    field: spec.template.spec.containers[0].args
    facts:
      enabled: [job-controller]

- name: standalone-hypernode-controller-also-runs
  why: Both processes would reconcile HyperNodes, under different leases.
  basis: derived
  state:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-hypernode-controller, namespace: volcano-system, labels: {app: volcano-hypernode-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-hypernode-controller}}
      template:
        metadata: {labels: {app: volcano-hypernode-controller}}
        spec:
          containers:
          - name: hypernode-controller-manager
            image: docker.io/volcanosh/vc-hypernode-controller-manager:latest
            args:
            - --logtostderr
            - -v=4
            - 2>&1
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:latest
            args:
            - --logtostderr
            - --controllers=*,-sharding-controller
            - -v=4
            - 2>&1
  expect:
    verdict: warn
    field: spec.template.spec.containers[0].args
    facts:
      enabled: [colocation-config-controller, cronjob-controller, gc-controller, hyperNode-controller, job-controller, jobflow-controller, jobtemplate-controller, pg-controller, queue-controller]

- name: priority-class-gate-off
  why: With the gate off, job-controller calls an unset lister for any task that names a priority class.
  basis: derived
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.15.1
            args:
            - --logtostderr
            - --feature-gates=PriorityClass=false
            - -v=4
            - 2>&1
  expect:
    verdict: warn
    field: spec.template.spec.containers[0].args
    facts:
      enabled: [colocation-config-controller, cronjob-controller, gc-controller, hyperNode-controller, job-controller, jobflow-controller, jobtemplate-controller, pg-controller, queue-controller]

- name: star-with-minus-v1-13
  why: Up to v1.13 the process exits when a star has company.
  basis: upstream
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.13.3
            args:
            - --logtostderr
            - --controllers=*,-job-controller
            - -v=4
            - 2>&1
  expect:
    verdict: deny
    field: spec.template.spec.containers[0].args

- name: update-downgrade-keeps-star-with-minus
  why: The unchanged value is legal in v1.14 and stops v1.13 from starting.
  basis: upstream
  operation: UPDATE
  oldObject:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.14.4
            args:
            - --logtostderr
            - --controllers=*,-job-controller
            - -v=4
            - 2>&1
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.13.3
            args:
            - --logtostderr
            - --controllers=*,-job-controller
            - -v=4
            - 2>&1
  expect:
    verdict: deny
    field: spec.template.spec.containers[0].args

- name: enabled-and-disabled
  why: The process exits when a name occurs twice.
  basis: upstream
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.15.1
            args:
            - --logtostderr
            - --controllers=+gc-controller,-gc-controller,*
            - -v=4
            - 2>&1
  expect:
    verdict: deny
    field: spec.template.spec.containers[0].args

- name: same-name-twice-across-flags
  why: A repeat with the same sign is fatal too, and repeated flags form one list.
  basis: upstream
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.15.1
            args:
            - --logtostderr
            - --controllers=*,-sharding-controller
            - --controllers=-sharding-controller
            - -v=4
            - 2>&1
  expect:
    verdict: deny
    field: spec.template.spec.containers[0].args

- name: only-minus-items
  why: Without a star or a positive item the process starts and runs no controller.
  basis: derived
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.15.1
            args:
            - --logtostderr
            - --controllers=-job-controller
            - -v=4
            - 2>&1
  expect:
    verdict: deny
    field: spec.template.spec.containers[0].args

- name: whole-list-double-quoted
  why: The quotes make the list one CSV field that matches no name, so no controller runs.
  basis: derived
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.15.1
            args:
            - --logtostderr
            - --controllers="+gc-controller,+job-controller,+pg-controller,+queue-controller"
            - -v=4
            - 2>&1
  expect:
    verdict: deny
    field: spec.template.spec.containers[0].args

- name: stray-double-quote
  why: A quote inside an unquoted CSV field is a parse error.
  basis: upstream
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.15.1
            args:
            - --logtostderr
            - --controllers=*,-"job-controller"
            - -v=4
            - 2>&1
  expect:
    verdict: deny
    field: spec.template.spec.containers[0].args

- name: space-after-comma
  why: Items are not trimmed, so queue-controller silently stays off.
  basis: derived
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.15.1
            args:
            - --logtostderr
            - --controllers=job-controller, queue-controller
            - -v=4
            - 2>&1
  expect:
    verdict: deny
    field: spec.template.spec.containers[0].args

- name: hypernode-in-lower-case
  why: Names are case-sensitive, so hyperNode-controller silently keeps running.
  basis: derived
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.15.1
            args:
            - --logtostderr
            - --controllers=*,-sharding-controller,-hypernode-controller
            - -v=4
            - 2>&1
  expect:
    verdict: deny
    field: spec.template.spec.containers[0].args

- name: unknown-name-in-sidecar-pod
  why: No release has podgroup-controller, so pg-controller silently stays off; the Volcano container is the second one.
  basis: derived
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: proxy
            image: registry.example.com/proxy:1.0
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.15.1
            args:
            - --logtostderr
            - --controllers=job-controller,podgroup-controller
            - -v=4
            - 2>&1
  expect:
    verdict: deny
    field: spec.template.spec.containers[1].args

- name: flag-swallows-next-flag
  why: The next token, -v=4, becomes the value, so no controller runs.
  basis: derived
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.15.1
            args:
            - --logtostderr
            - --controllers
            - -v=4
            - 2>&1
  expect:
    verdict: deny
    field: spec.template.spec.containers[0].args

- name: feature-gate-without-value
  why: A gate needs a boolean value or the process exits.
  basis: upstream
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.15.1
            args:
            - --logtostderr
            - --feature-gates=WorkLoadSupport
            - -v=4
            - 2>&1
  expect:
    verdict: deny
    field: spec.template.spec.containers[0].args

- name: feature-gate-value-not-boolean
  why: The word off is not a Go boolean, so the process exits.
  basis: upstream
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.15.1
            args:
            - --logtostderr
            - --feature-gates=WorkLoadSupport=off
            - -v=4
            - 2>&1
  expect:
    verdict: deny
    field: spec.template.spec.containers[0].args

- name: feature-gate-wrong-case
  why: The gate is spelled WorkLoadSupport, and an unknown gate stops the process.
  basis: upstream
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: volcano-controllers, namespace: volcano-system, labels: {app: volcano-controller}}
    spec:
      replicas: 1
      selector: {matchLabels: {app: volcano-controller}}
      template:
        metadata: {labels: {app: volcano-controller}}
        spec:
          containers:
          - name: volcano-controllers
            image: docker.io/volcanosh/vc-controller-manager:v1.15.1
            args:
            - --logtostderr
            - --feature-gates=WorkloadSupport=false
            - -v=4
            - 2>&1
  expect:
    verdict: deny
    field: spec.template.spec.containers[0].args
