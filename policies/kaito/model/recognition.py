"""Which containers are KAITO controllers. No label has to mention KAITO, and `workspace` is a common word."""

from policies.kube.deployments import Container

WORKSPACE = "workspace"
RAGENGINE = "ragengine"

# A renamed mirror is known by its container's name, `_WEBHOOK_VARIABLE` and this variable.
_REGISTRY_VARIABLE = {WORKSPACE: "PRESET_REGISTRY_NAME", RAGENGINE: "PRESET_RAG_REGISTRY_NAME"}
_WEBHOOK_VARIABLE = "WEBHOOK_SERVICE"


def role_and_tag(container: Container) -> tuple[str, str] | None:
    """The tag of a renamed mirror says nothing of its release, so it is left empty."""
    if "kaito/" in container.image:
        folder, _, role = container.repository.rpartition("/")
        if role in _REGISTRY_VARIABLE and folder.rpartition("/")[2] == "kaito":
            return role, container.tag
    registry = _REGISTRY_VARIABLE.get(container.name)
    if registry:
        names = {variable.name for variable in container.env}
        if registry in names and _WEBHOOK_VARIABLE in names:
            return container.name, ""
    return None


def _cel_has_variable(name: str) -> str:
    return f"c.env.exists(e, has(e.name) && e.name == '{name}')"


_CEL_ROLES = " || ".join(
    f"c.name == '{role}' && {_cel_has_variable(name)}" for role, name in _REGISTRY_VARIABLE.items()
)

# The same test for the API server, so that other Deployments never wait for usher.
MATCH_CONDITION = (
    "has(object.spec) && has(object.spec.template) && has(object.spec.template.spec)"
    " && has(object.spec.template.spec.containers) && object.spec.template.spec.containers.exists(c,"
    f" has(c.image) && c.image.matches('(^|/)kaito/({'|'.join(_REGISTRY_VARIABLE)})(:[^/]*)?(@|$)')"
    f" || has(c.name) && has(c.env) && ({_CEL_ROLES}) && {_cel_has_variable(_WEBHOOK_VARIABLE)})"
)
