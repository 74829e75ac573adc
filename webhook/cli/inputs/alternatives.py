"""Finds the folders of a repository that describe different clusters.

`clusters/prod` and `clusters/staging` both define the HyperNode `rack-a`. No cluster holds both, so judging them
together would report conflicts that exist nowhere.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise

from policies.engine import Engine, Kind, ObjectId
from policies.engine.manifest import Manifest
from webhook.cli.inputs.repository.relevance import is_custom_resource, kinds_with_policies
from webhook.cli.inputs.walking import shared_steps

# The steps from the root of the inputs, or of the base, to a file or folder.
Location = tuple[str, ...]
# The alternatives that hold a file, from the outermost. It is empty for what all clusters share.
Membership = tuple[Location, ...]

_SHARED_NAMES = frozenset({"base", "bases", "common", "shared"})
# Stands for the other folders beside two alternatives. They may be further clusters, so neither of the two sees them.
_OTHERS = "/"


class Alternatives:
    """Sibling folders that define the same object. Each is judged with what lies outside all of them."""

    def __init__(self, engine: Engine, inputs: Mapping[Manifest, Location], base: Mapping[Manifest, Location]) -> None:
        # Any two applications may each have a Deployment `web`, which says nothing about their clusters.
        telling = set(filter(is_custom_resource, kinds_with_policies(engine)))
        # The two sides are searched apart, because an object that only moves is not defined twice.
        self.folders = _defining_the_same(inputs, telling) | _defining_the_same(base, telling)
        self._names = {folder[-1] for folder in self.folders}
        self._parents = {folder[:-1] for folder in self.folders}
        self._renamed = _renamed(self.folders, set(inputs.values()), set(base.values()))

    def __bool__(self) -> bool:
        return bool(self.folders)

    def of(self, file: Location) -> Membership:
        membership: list[Location] = []
        folder: Location = ()
        for name in file[:-1]:
            parent = folder
            folder = self._renamed.get((*parent, name), (*parent, name))
            # Once `apps/prod` is known to be a cluster's, so is `infra/prod`.
            if folder in self.folders or name in self._names:
                membership.append(folder)
            elif parent in self._parents and name not in _SHARED_NAMES:
                membership.append((*parent, _OTHERS))
        return tuple(membership)


def reaches(other: Membership, cluster: Membership) -> bool:
    """Whether files of the `other` membership are applied to the cluster, as those of `infra/prod` to `apps/prod`."""
    names = {folder[-1] for folder in cluster}
    has_rival = any(theirs != ours and theirs[:-1] == ours[:-1] for theirs in other for ours in cluster)
    return all(folder[-1] in names for folder in other) and not has_rival


def _defining_the_same(files: Mapping[Manifest, Location], kinds: Collection[Kind]) -> set[Location]:
    copies: defaultdict[ObjectId, set[Location]] = defaultdict(set)
    for manifest, file in files.items():
        if manifest.kind in kinds and manifest.key[1]:
            copies[manifest.identity].add(file[:-1])
    folders: set[Location] = set()
    for places in copies.values():
        for first, second in pairwise(sorted(places)):
            shared = shared_steps([first, second])
            if shared < min(len(first), len(second)):
                folders |= {first[: shared + 1], second[: shared + 1]}
    return folders


def _renamed(
    folders: Collection[Location], inputs: Collection[Location], base: Collection[Location]
) -> dict[Location, Location]:
    """Where one alternative goes and one appears beside it, the cluster has a new name and nothing is deleted."""
    gone = [folder for folder in folders if not _holds_any(folder, inputs)]
    added = [folder for folder in folders if not _holds_any(folder, base)]
    renamed = {}
    for parent in {folder[:-1] for folder in gone}:
        old_names = [folder for folder in gone if folder[:-1] == parent]
        new_names = [folder for folder in added if folder[:-1] == parent]
        if len(old_names) == len(new_names) == 1:
            renamed[old_names[0]] = new_names[0]
    return renamed


def _holds_any(folder: Location, files: Iterable[Location]) -> bool:
    return any(file[: len(folder)] == folder for file in files)
