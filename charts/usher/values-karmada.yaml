# usher for Karmada's own API server. Install the chart twice, with one release name and namespace:
#   on Karmada:          --set remote.part=api    the webhook configurations and RBAC
#   on the host cluster: --set remote.part=host   the Pods, their TLS Secret and their Lease
remote:
  kubeconfigSecret: usher-karmada-kubeconfig
  user: usher

# Other objects there are templates for member clusters, which Karmada's own state says nothing about.
families:
  hypernode: {enabled: false}
  volcano: {enabled: false}
  nodeclass: {enabled: false}
  kaito: {enabled: false}
  fleet: {enabled: false}
