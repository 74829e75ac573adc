"""CEL as Kubernetes has it. Only `runtime` and `functions` need the optional library."""
