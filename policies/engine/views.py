"""Typed views: the few fields of an object that rules read."""

from typing import Any

from msgspec import Raw, Struct, field

Document = dict[str, Any]
# An object as JSON text, so that each reader decodes only the fields that it wants.
Json = bytes | Raw


class View(Struct, rename="camel", gc=False, omit_defaults=True):
    """The base of all views. Every field needs a default; unknown fields are ignored and `null` reads as absent."""


class Metadata(View):
    name: str = ""
    namespace: str = ""
    labels: dict[str, str] = {}
    annotations: dict[str, str] = {}
    finalizers: tuple[str, ...] = ()
    deletion_timestamp: str | None = None


class Object(View):
    """The base of the view of a whole object."""

    metadata: Metadata = field(default_factory=Metadata)


def mapping_at(value: Any, *path: str) -> Document:
    """The mapping at `path` in unchecked JSON. Where there is none it gives a new one, so filling it does no harm."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}
