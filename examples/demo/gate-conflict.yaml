# Volcano exits at start when a controller is named twice.
apiVersion: apps/v1
kind: Deployment
metadata: {name: volcano-controllers, namespace: default}
spec:
  selector:
    matchLabels: {app: volcano-controller}
  template:
    metadata:
      labels: {app: volcano-controller}
    spec:
      containers:
      - name: volcano-controllers
        image: volcanosh/vc-controller-manager:v1.14.0
        args: ["--controllers=*,+gc-controller,-gc-controller"]
