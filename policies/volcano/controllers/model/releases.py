"""What an image tag says about the controllers and gates of a binary."""

import re
from typing import NamedTuple

import msgspec

from policies.volcano.controllers.model import release_data
from policies.volcano.settings import MINOR_RELEASE, Additions, VolcanoSettings

Version = tuple[int, int]

_minor = re.compile(MINOR_RELEASE).fullmatch
_tag = re.compile(rf"{MINOR_RELEASE}\.[0-9]+").fullmatch


class VolcanoRelease(NamedTuple):
    version: Version
    # False for a tag that we cannot place. It is judged like the newest release, but may have more.
    known: bool
    controllers: frozenset[str]
    off_by_default: frozenset[str]
    gates: frozenset[str]

    @property
    def has_flags(self) -> bool:
        return self.version >= release_data.FIRST_WITH_FLAGS

    @property
    def allows_star_in_list(self) -> bool:
        return self.version >= release_data.FIRST_WITH_STAR_IN_LIST

    @property
    def default_list(self) -> list[str]:
        return ["*", *(f"-{name}" for name in sorted(self.off_by_default))]

    def __str__(self) -> str:
        return label(self.version) if self.known else "an unknown release"


def label(version: Version) -> str:
    return f"v{version[0]}.{version[1]}"


def _version(match: re.Match[str] | None) -> Version | None:
    return (int(match[1]), int(match[2])) if match else None


_SHIPPED = msgspec.convert(release_data.ADDITIONS, dict[str, Additions])


class Catalog:
    """All releases, ours and the configured ones. Each mapping gives the first release that has a name."""

    def __init__(self, settings: VolcanoSettings) -> None:
        private = Additions(controllers=settings.controllers, gates=settings.gates)
        steps: list[tuple[Version, Additions]] = [(release_data.FIRST_WITH_FLAGS, private)]
        for key, added in (*_SHIPPED.items(), *settings.releases.items()):
            version = _version(_minor(key))
            if version:
                steps.append((version, added))
        # The newest comes first, so that an older release with the same name overwrites it below.
        steps.sort(key=lambda step: step[0], reverse=True)
        self._versions = {version for version, _ in steps}
        self.controllers = {name: at for at, added in steps for name in (*added.controllers, *added.off_by_default)}
        self._off_by_default = {name: at for at, added in steps for name in added.off_by_default}
        self.gates = {name: at for at, added in steps for name in added.gates}

    def release(self, tag: str, *, renamed: bool) -> VolcanoRelease:
        version = _version(_tag(tag))
        # On an image with another name, a low version is more likely its builder's own numbering.
        if version is None or not (version in self._versions or (version < min(self._versions) and not renamed)):
            version, known = max(self._versions), False
        else:
            known = True
        upto = max(version, release_data.FIRST_WITH_FLAGS)
        controllers, off_by_default, gates = (
            frozenset(name for name, since in names.items() if since <= upto)
            for names in (self.controllers, self._off_by_default, self.gates)
        )
        return VolcanoRelease(version, known, controllers, off_by_default, gates)
