"""What the command line does not know of an object, where a CEL expression or a schema would judge it."""

from collections.abc import Collection
from typing import Any

from msgspec.structs import replace

from policies.engine import Request, Review, Unchecked
from policies.engine.assumptions import placeholder_fields
from policies.engine.views import Json

PARTIAL_OBJECT = Unchecked("it reads the stored object, of which the snapshot holds only a part")

# An expression can loop over these maps, and so read a value without naming its key.
_OPEN_MAPS = (
    "labels",
    "annotations",
    "data",
    "stringData",
    "nodeSelector",
    "matchLabels",
    "limits",
    "requests",
    "tags",
)


def is_partial(review: Review[Any]) -> bool:
    """Whether the judged object itself comes from a snapshot, as in an audit of one."""
    if review.request.origin != "audit" or not review.state.objects:
        return False
    stored = review.state.objects.get(review.request.id)
    return stored is not None and not stored.whole


def placeholder_read_by(words: Collection[str], request: Request, text: Json | None) -> Unchecked | None:
    """A `${VAR}` in the object `text` that an expression with these words may read.

    The engine tries a few values in its place, but none of them would pass a test such as a list of allowed registries.
    """
    for field, placeholder in placeholder_fields(replace(request, object=text)).items():
        names = [step for step in field.split(".") if not step.isdecimal()]
        if any(name in words for name in names if name == names[-1] or name in _OPEN_MAPS):
            return Unchecked(f"the placeholder {placeholder} is filled in later")
    return None
