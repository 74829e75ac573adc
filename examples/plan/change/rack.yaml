# The change names a Node instead of the rack's label, and forgets the other one.
apiVersion: topology.volcano.sh/v1alpha1
kind: HyperNode
metadata: {name: rack-c}
spec:
  tier: 1
  members: [{type: Node, selector: {exactMatch: {name: gpu-c1}}}]
