"""Notes on what is odd about a set of manifests, and would otherwise pass in silence."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from policies.engine.engine import Engine
from policies.engine.kinds import Kind, ObjectId
from policies.engine.manifest import Manifest
from policies.engine.text import counted, listed, nearest, quoted
from webhook.cli.errors import note
from webhook.cli.inputs.reading import Source
from webhook.cli.inputs.repository.relevance import is_custom_resource, kinds_with_policies

# Notes of one type beyond this many are only counted.
_MOST_NOTES = 5


def note_unjudged(manifests: Collection[Manifest], engine: Engine) -> None:
    _note_unknown_versions(manifests)
    _note_misspelled_kinds(manifests, kinds_with_policies(engine))


def note_repeats(manifests: Iterable[Manifest], sources: Mapping[Manifest, Source]) -> None:
    copies: dict[ObjectId, list[Manifest]] = {}
    for manifest in manifests:
        # Many applications have a ConfigMap `config`, and leave its namespace to their deployer.
        if manifest.kind and manifest.key[1] and (is_custom_resource(manifest.kind) or not manifest.namespace_assumed):
            copies.setdefault(manifest.identity, []).append(manifest)
    repeated = [same for same in copies.values() if len(same) > 1]
    for same in repeated[:_MOST_NOTES]:
        first, last = sources[same[0]].place(), sources[same[-1]].place()
        note(
            f"{same[0].identity} is given {len(same)} times, first at {first}; "
            f"each is judged, and the other objects see the last, at {last}"
        )
    if len(repeated) > _MOST_NOTES:
        note(f"{len(repeated)} objects in all are given more than once")


def _note_unknown_versions(manifests: Iterable[Manifest]) -> None:
    unknown = Counter(
        (manifest.kind, manifest.version)
        for manifest in manifests
        if manifest.kind and manifest.version not in manifest.kind.versions
    )
    for (kind, version), number in unknown.most_common(_MOST_NOTES):
        objects = counted(number, f"{kind.name} object")
        note(f"not judged: {objects} of version {version}, because usher knows only {listed(kind.versions)}")


def _note_misspelled_kinds(manifests: Iterable[Manifest], kinds: Collection[Kind]) -> None:
    """A kind that no policy judges passes in silence, which a typo must not."""
    unknown = dict.fromkeys((manifest.group, manifest.kind_name) for manifest in manifests if manifest.kind is None)
    for group, name in unknown:
        meant_kind = _near(name, [kind.name for kind in kinds if kind.group == group])
        meant_group = _near(group, [kind.group for kind in kinds if kind.name == name])
        if meant_kind:
            note(f"not judged: the kind {quoted(name)}; did you mean {quoted(meant_kind)}?")
        elif meant_group:
            note(f"not judged: {name} of the group {quoted(group)}; did you mean {quoted(meant_group)}?")


def _near(word: str, known: Collection[str]) -> str | None:
    # Real kinds come close: ClusterResourcePlacementStatus is 0.89 of ClusterResourcePlacement.
    return nearest(word, known, cutoff=0.9) if known else None
