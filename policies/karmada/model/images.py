"""The parts of an image reference, and how an overrider changes them (`util/imageparser/parser.go`)."""

import re
from typing import NamedTuple

from policies.karmada.views.override import ImageOverrider

COMPONENTS = ("Registry", "Repository", "Tag")

_TAG = r"\w[\w.-]{0,127}"
_DIGEST = r"[A-Za-z][A-Za-z0-9]*(?:[-_+.][A-Za-z][A-Za-z0-9]*)*:[0-9a-fA-F]{32,}"
_HOST = r"(?:[A-Za-z0-9][A-Za-z0-9.-]*|\[[0-9a-fA-F:]+\])(?::[0-9]+)?"
_PATH_PART = r"[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*"
_REFERENCE = rf"((?:{_HOST}/)?{_PATH_PART}(?:/{_PATH_PART})*)(?::({_TAG}))?(?:@({_DIGEST}))?"


class Image(NamedTuple):
    registry: str
    repository: str
    # The tag or else the digest, which has a colon.
    version: str

    def __str__(self) -> str:
        name = f"{self.registry}/{self.repository}" if self.registry else self.repository
        return f"{name}{'@' if ':' in self.version else ':'}{self.version}" if self.version else name


def is_tag_or_digest(text: str) -> bool:
    return re.fullmatch(f"{_TAG}|{_DIGEST}", text, re.ASCII) is not None


def parse(reference: str) -> Image | None:
    match = re.fullmatch(_REFERENCE, reference, re.ASCII)
    if match is None:
        return None
    name, tag, digest = match.groups("")
    first, slash, rest = name.partition("/")
    if slash and ("." in first or ":" in first or first == "localhost"):
        return Image(first, rest, tag or digest)
    return Image("", name, tag or digest)


def overridden(image: Image, overrider: ImageOverrider) -> Image:
    def changed(part: str) -> str:
        return {"add": part + overrider.value, "replace": overrider.value}.get(overrider.operator, "")

    if overrider.component == "Registry":
        return image._replace(registry=changed(image.registry))
    if overrider.component == "Repository":
        return image._replace(repository=changed(image.repository))
    version = changed(image.version)
    return image._replace(version=version) if overrider.operator == "remove" or is_tag_or_digest(version) else image
