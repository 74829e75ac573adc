"""What a request is about. The API server says so; for a manifest of an undeclared kind it has to be worked out."""

from typing import NamedTuple

from policies.engine.request import Request
from policies.kube.scopes import is_built_in, is_cluster_scoped


class RequestTarget(NamedTuple):
    resource: str
    # Empty for an object of the cluster. None for a manifest that names none, of a kind that may have one.
    namespace: str | None
    # The object is going to have a namespace, but neither its manifest nor the user says which.
    is_assumed: bool = False
    # Where `resource` is a guess, the other plurals that the kind's CRD may have chosen.
    other_plurals: tuple[str, ...] = ()


def is_built_in_and_namespaced(group: str, kind: str) -> bool:
    return is_built_in(group) and not is_cluster_scoped(group, kind)


def target_of(request: Request) -> RequestTarget:
    if (request.group, request.kind) == ("", "Namespace"):
        return RequestTarget("namespaces", "")
    if request.resource:
        return RequestTarget(request.resource, request.namespace, request.namespace_assumed)
    plural = _plural(request.kind)
    if is_built_in_and_namespaced(request.group, request.kind):
        namespace = request.namespace or request.given_namespace
        return RequestTarget(plural, namespace or "default", is_assumed=not namespace)
    if is_built_in(request.group):
        return RequestTarget(plural, "")
    name = request.kind.lower()
    return RequestTarget(plural, request.namespace or None, other_plurals=(name, f"{name}s", f"{name}es"))


def _plural(kind: str) -> str:
    """The plural by the rules of English."""
    name = kind.lower()
    if name.endswith("endpoints"):
        return name
    if name.endswith("y") and not name.endswith(("ay", "ey", "oy", "uy")):
        return f"{name[:-1]}ies"
    return f"{name}es" if name.endswith(("s", "x", "ch", "sh")) else f"{name}s"
