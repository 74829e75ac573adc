"""The Namespace kind, which KubeFleet's rules and users' policies both watch."""

from policies.engine import Kind

NAMESPACE = Kind("", "Namespace", "namespaces", ("v1",))
