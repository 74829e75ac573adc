"""Tells from its text that a file cannot change a verdict. Most of a repository then need not be parsed."""

from collections.abc import Iterable

from policies.builtin import FAMILIES
from policies.engine import Engine
from policies.engine.views import Document
from webhook.cli.inputs.repository.relevance import KIND_LINE, is_custom_resource

# Every object of a built-in kind that a family recognises as its own holds one of these, in some letter case.
# A test checks that against all the case files.
_MARKS = ("volcano", "vc-controller-manager", "hypernode", "kaito", "preset_")
# Nodes are state, and the others lead to more manifests.
_OTHER_KINDS = ("Node", "Kustomization", "HelmRelease", "Application", "ApplicationSet")
# An escape can spell any word.
_ESCAPES = ("\\u00", "\\x", "\\\n")
# Their placements, policies and overrides select objects of any kind.
_SELECTING_GROUPS = ("karmada.io", "kubernetes-fleet.io")


class Screen:
    def __init__(self, engine: Engine) -> None:
        custom = [kind for kind in engine.kinds.values() if is_custom_resource(kind)]
        self._words = {*_MARKS, *_ESCAPES, *(kind.group for kind in custom)}
        # The kind alone is enough, so that a misspelled group is still pointed out. Kubernetes has a Job of its own.
        built_in = {kind.name for kind in engine.kinds.values() if kind not in custom}
        self._kinds = {*_OTHER_KINDS, *(kind.name for kind in custom if kind.name not in built_in)}

    @classmethod
    def of(cls, engine: Engine) -> "Screen | None":
        """None if a user's policy, a CRD or a plugin is loaded, which may judge anything."""
        return cls(engine) if set(engine.families) <= set(FAMILIES) else None

    def is_unrelated(self, text: str) -> bool:
        lowered = text.lower()
        if any(word in lowered for word in self._words):
            return False
        return self._kinds.isdisjoint(kind.removesuffix("List") for kind in KIND_LINE.findall(text))


def selects_any_kind(manifests: Iterable[Document]) -> bool:
    """Beside such a manifest no file is unrelated."""
    return any(manifest["apiVersion"].partition("/")[0].endswith(_SELECTING_GROUPS) for manifest in manifests)
