"""Which release an image is, by the built-in history and the `families.kaito` section of the configuration."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from policies.kaito.model import history
from policies.kaito.model.history import NEWEST
from policies.kaito.settings import KaitoSettings, ReleaseSettings

_ORDER = {name: position for position, name in enumerate(history.RELEASES)}


class Release(NamedTuple):
    # Empty if the release is unknown. All else is then as in the newest one.
    name: str
    # The built-in release whose flags and clouds it has.
    like: str
    # With their defaults.
    gates: Mapping[str, bool]

    @property
    def is_unknown(self) -> bool:
        return not self.name

    def is_at_least(self, release: str) -> bool:
        return _ORDER[self.like] >= _ORDER[release]

    def __str__(self) -> str:
        return f"KAITO {self.name}" if self.name else f"KAITO {self.like} (assumed for this image)"


def release_of(tag: str, settings: KaitoSettings) -> Release | None:
    """None is a release from before all that the rules judge."""
    name = tag.removeprefix("v")
    custom = settings.releases.get(name) or settings.releases.get(f"v{name}")
    if custom is None and name.startswith(history.UNJUDGED_PREFIXES):
        return None
    known = name in _ORDER or custom is not None
    custom = custom or ReleaseSettings()
    like = custom.like.removeprefix("v") or (name if name in _ORDER else NEWEST)
    gates = _gates_of(like) | settings.gates | custom.gates
    for gate in custom.removed_gates:
        gates.pop(gate, None)
    return Release(name if known else "", like, gates)


def fate_of(gate: str, release: Release) -> str | None:
    """When a gate that a release lacks was added or removed."""
    spans = [(first, last) for name, first, last, _ in history.GATES if name == gate]
    if not spans:
        return None
    first, last = spans[0][0], spans[-1][1]
    if not release.is_at_least(first):
        return f"it came in {first}"
    return f"it was removed after {last}" if last else None


@cache
def _gates_of(release: str) -> dict[str, bool]:
    return {
        name: default
        for name, first, last, default in history.GATES
        if _ORDER[first] <= _ORDER[release] <= _ORDER[last or NEWEST]
    }
