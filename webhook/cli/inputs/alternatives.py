"""Finds the folders of a repository that describe different clusters.

`clusters/prod` and `clusters/staging` both define the HyperNode `rack-a`. No cluster holds both, so judging them
together would report conflicts that exist nowhere.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise

from policies.engine import Engine, ObjectId
from policies.engine.manifest import Manifest
from webhook.cli.inputs.repository.relevance import is_custom_resource
from webhook.cli.inputs.walking import shared_steps

# The steps from the root of the inputs, or of the base, to a file or folder.
Location = tuple[str, ...]


class Alternatives:
    """Sibling folders that define the same object. Each is judged with what lies outside all of them."""

    def __init__(self, engine: Engine, sides: Iterable[Mapping[Manifest, Location]]) -> None:
        """The sides are the inputs and the base. An object that only moves between them is not defined twice."""
        # Any two applications may each have a Deployment `web`, which says nothing about their clusters.
        telling = {kind for policy in engine.policies for kind in policy.kinds if is_custom_resource(kind)}
        copies: defaultdict[tuple[int, ObjectId], set[Location]] = defaultdict(set)
        for side, files in enumerate(sides):
            for manifest, file in files.items():
                if manifest.kind in telling and manifest.key[1]:
                    copies[side, manifest.identity].add(file[:-1])
        self.folders: set[Location] = set()
        for places in copies.values():
            for first, second in pairwise(sorted(places)):
                shared = shared_steps([first, second])
                if shared < min(len(first), len(second)):
                    self.folders |= {first[: shared + 1], second[: shared + 1]}

    def __bool__(self) -> bool:
        return bool(self.folders)

    def of(self, folder: Location) -> tuple[Location, ...]:
        """The alternatives that hold a folder, from the outermost. It is empty for what all of them share."""
        return tuple(folder[:end] for end in range(1, len(folder) + 1) if folder[:end] in self.folders)

    @staticmethod
    def together(own: Iterable[Location], other: Iterable[Location]) -> bool:
        """Whether what is in the `other` alternatives reaches the same cluster, as `apps/prod` and `infra/prod` do."""
        return {folder[-1] for folder in other} <= {folder[-1] for folder in own} and all(
            theirs == ours or theirs[:-1] != ours[:-1] for theirs in other for ours in own
        )
