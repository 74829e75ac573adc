rules:
  "karmada.*": warn
  hypernode.shared-node: deny
  hypernode.invalid-label-selector: warn
  fleet.no-match: off
mutations:
  "*.enabled-annotation": off
families:
  nodeclass: {enabled: false}
  volcano:
    controllers: [quota-controller]
    gates: [QuotaSupport]
    discoverySources: [roce]
    releases:
      v1.16: {controllers: [example-controller], offByDefault: [trial-controller], gates: [ExampleGate]}
  kaito:
    gates: {ourGate: false}
    releases:
      0.13.0: {gates: {newGate: true}, removedGates: [enableMIG]}
      0.10.0-patched: {like: 0.10.0}
overrides:
  groups: [platform-oncall]
previews: true
