"""KAITO's own kinds."""

from policies.engine import Kind

WORKSPACE_KIND = Kind("kaito.sh", "Workspace", "workspaces", ("v1beta1", "v1alpha1"), namespaced=True)
