# No write may take more than two Nodes from one HyperNode.
guard: {nodesLost: 2}
