"""One write to judge, whoever asks."""

from typing import Any, Literal

from msgspec import Struct, field

from policies.engine.budget import Budget
from policies.engine.kinds import ObjectId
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
    """`Engine.request` builds one from a manifest."""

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
    user: User = field(default_factory=User)
    dry_run: bool = False
    options: dict[str, Any] | None = None
    # The write makes the object nest past the limit. Its deepest values are then missing from `object`.
    too_deep: bool = False
    # All work that grows with the cluster is paid from this. Only the server sets a limit.
    budget: Budget = field(default_factory=Budget)
    # The manifest names no namespace and the user gave none, so `namespace` is a guess.
    namespace_assumed: bool = False
    old_namespace_assumed: bool = False
    # False if `old_object` comes from a snapshot, which has only the fields that views read.
    old_is_whole: bool = True
    # The user's `--namespace`, for a manifest that names none and whose kind no family declares.
    given_namespace: str = ""
    # The findings are stored in the cluster, as the server's audit does, where the namespace's users read them.
    published: bool = False
    # Lists in messages and explanations are given whole.
    verbose: bool = False

    @property
    def id(self) -> ObjectId:
        return ObjectId(self.group, self.kind, self.namespace, self.name)

    def may_quote(self, namespace: str) -> bool:
        """Whether a message may show labels, taints, properties or fields of an object in that namespace.

        The writer of a namespaced object may have no rights elsewhere. "" stands for cluster-scoped objects.
        """
        confined = bool(self.namespace) and (self.origin == "admission" or self.published)
        return not confined or namespace == self.namespace

    @property
    def by_usher(self) -> bool:
        return self.options is not None and self.options.get("fieldManager") == FIELD_MANAGER
