apiVersion: v1
kind: Node
metadata:
  name: gpu-a3
  labels: {example.com/rack: a}
