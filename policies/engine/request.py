"""One write to judge, whoever asks."""

from typing import Any, Literal

from msgspec import Struct

from policies.engine.views import Json, View

Operation = Literal["CREATE", "UPDATE", "DELETE", "CONNECT"]
# The audit presents a stored object as a CREATE: nobody is writing it, and it has no earlier version.
Origin = Literal["admission", "check", "audit"]

# usher's controllers write under this field manager, which is how its mutators know their writes.
FIELD_MANAGER = "kube-usher"


class User(View):
    """The writer. It is empty outside admission."""

    username: str = ""
    uid: str = ""
    groups: tuple[str, ...] = ()
    extra: dict[str, tuple[str, ...]] = {}


class Request(Struct, kw_only=True, gc=False):
    group: str
    version: str
    kind: str
    operation: Operation
    origin: Origin
    time: float  # seconds since the epoch; policies have no clock of their own
    object: Json | None = None
    old_object: Json | None = None
    namespace: str = ""
    name: str = ""
    resource: str = ""  # the plural; outside admission it is empty for a kind that nothing declares
    subresource: str = ""
    uid: str = ""
    user: User
    dry_run: bool = False
    options: dict[str, Any] | None = None
    # The write makes the object nest past the limit. Its deepest values are then missing from `object`.
    too_deep: bool = False

    @property
    def by_usher(self) -> bool:
        return self.options is not None and self.options.get("fieldManager") == FIELD_MANAGER
