"""For a plan: the stored objects whose findings rest on KAITO's controllers or on NodeClasses."""

from collections.abc import Iterator

from policies.engine import Kind, ObjectId
from policies.engine.change import Change
from policies.kaito.kinds import WORKSPACE_KIND
from policies.kaito.tables import CONTROLLERS, is_trusted
from policies.karpenter.kinds import CLASS_KINDS, CLASS_USER_KINDS
from policies.kube.deployments import DEPLOYMENT


def dependents(change: Change) -> Iterator[ObjectId]:
    rows = change.rows(CONTROLLERS)
    kinds: set[Kind] = set()
    if any(each.old != each.new and is_trusted(each.key[0], change.config) for each in rows):
        kinds.update((WORKSPACE_KIND, *CLASS_KINDS, *CLASS_USER_KINDS))
    if change.writes_of(*CLASS_KINDS):
        # A Deployment without replicas has no row, and is judged all the same.
        kinds.update((WORKSPACE_KIND, DEPLOYMENT))
    for kind in kinds:
        yield from change.state.objects_of(kind.group, kind.name)
