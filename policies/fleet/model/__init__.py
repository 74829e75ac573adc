"""What KubeFleet does, as of `kubefleet-dev/kubefleet@e160c1cd`. Upstream paths are under its `pkg/`."""
