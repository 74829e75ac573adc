"""CEL as Kubernetes has it. Only `runtime` and `libraries` need the optional package."""
