"""The fields of a Workspace that rules read. It has no `spec`."""

from msgspec import field

from policies.engine import Object, View


class WorkspaceResource(View):
    instance_type: str = ""
    preferred_nodes: tuple[str, ...] = ()


class Tuning(View):
    """Only its presence matters."""


class Workspace(Object):
    resource: WorkspaceResource = field(default_factory=WorkspaceResource)
    tuning: Tuning | None = None
