# Model-labelled cases. docs/development.md says how they were checked.

- name: discovery-disabled-entries-are-ignored
  why: 'The label source is sound, and entries that are not enabled need neither an implementation nor an endpoint.'
  basis: upstream
  object:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: volcano-controller-configmap, namespace: volcano-system}
    data:
      volcano-controller.conf: |
        networkTopologyDiscovery:
        - source: roce
          enabled: false
        - source: ufm
        - source: label
          enabled: true
          config:
            networkTopologyTypes:
              racks:
              - nodeLabel: example.com/spine
              - nodeLabel: example.com/rack
              - nodeLabel: kubernetes.io/hostname
  expect: {verdict: allow}

- name: discovery-enabled-is-a-string
  why: 'A quoted true is no boolean, so the controller cannot load the configuration.'
  basis: derived
  object:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: volcano-controller-configmap, namespace: volcano-system}
    data:
      volcano-controller.conf: |
        networkTopologyDiscovery:
        - source: ufm
          enabled: "true"
          interval: 10m
          credentials:
            secretRef: {name: fabric-login, namespace: volcano-system}
          config:
            endpoint: https://fabric.example.com:8443
  expect: {verdict: deny, field: data}

- name: discovery-ufm-without-endpoint
  why: 'An enabled ufm source without an endpoint panics the controller; the release need not be named volcano.'
  basis: derived
  object:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: batch-controller-configmap, namespace: batch}
    data:
      volcano-controller.conf: |
        networkTopologyDiscovery:
        - source: ufm
          enabled: true
          interval: 10m
          credentials:
            secretRef: {name: fabric-login, namespace: volcano-system}
          config:
            insecureSkipVerify: false
  expect: {verdict: deny, field: data}

- name: discovery-label-type-name-too-long
  why: 'The controller skips a type whose name is over 20 bytes, and a sound type beside it does not excuse that.'
  basis: derived
  object:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: volcano-controller-configmap, namespace: volcano-system}
    data:
      volcano-controller.conf: |
        networkTopologyDiscovery:
        - source: label
          enabled: true
          config:
            networkTopologyTypes:
              racks:
              - nodeLabel: example.com/spine
              - nodeLabel: example.com/rack
              - nodeLabel: kubernetes.io/hostname
              accelerator-fabric-east:
              - nodeLabel: example.com/pod
              - nodeLabel: kubernetes.io/hostname
  expect: {verdict: deny, field: data}

- name: discovery-interval-bare-number
  why: 'A bare 600 is read as nanoseconds, not seconds.'
  basis: derived
  object:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: volcano-controller-configmap, namespace: volcano-system}
    data:
      volcano-controller.conf: |
        networkTopologyDiscovery:
        - source: ufm
          enabled: true
          interval: 600
          credentials:
            secretRef: {name: fabric-login, namespace: volcano-system}
          config:
            endpoint: https://fabric.example.com:8443
  expect: {verdict: warn, field: data}
