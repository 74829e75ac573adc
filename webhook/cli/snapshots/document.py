"""The format of a snapshot."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

import msgspec

from policies.engine import Engine, Kind, View
from policies.engine.views import Document
from webhook import __version__
from webhook.cli.errors import CommandError
from webhook.cli.inputs.reading import Source

GROUP, KIND = "kube-usher", "Snapshot"
_API_VERSION = f"{GROUP}/v1"
# It changes when an older usher would misread the document. Keys may be added without that.
FORMAT_VERSION = 1
# In a Node's metadata: positions in `labelSets`.
_SETS = "labelSets"


class Snapshot(View, omit_defaults=False):
    """The objects are not called `items`, or kubectl would take this for a List and apply them, pruned as they are."""

    api_version: str = _API_VERSION
    kind: str = KIND
    format_version: int = FORMAT_VERSION
    written_by: str = __version__
    families: list[str] = []
    # The resources, such as `nodes` or `nodepools.karpenter.sh`, of which it has all that these families read.
    covers: list[str] = []
    # A GPU Node has kilobytes of labels, nearly all of which its neighbours have too. Those are written once.
    label_sets: list[dict[str, str]] = []
    objects: list[Document] = []

    def covered_kinds(self, engine: Engine) -> set[Kind]:
        """A family that was not there when it was taken may read objects and fields which it lacks."""
        later = {table.kind for each in engine.families if each.name not in self.families for table in each.tables}
        return {kind for kind in engine.kinds.values() if kind.resource in self.covers} - later


def write_snapshot(engine: Engine, covered: Collection[Kind], objects: Sequence[Document]) -> bytes:
    """One object on each line, so that two snapshots can be compared with `diff`."""
    nodes = [each["metadata"] for each in objects if (each["apiVersion"], each["kind"]) == ("v1", "Node")]
    head = Snapshot(
        families=[family.name for family in engine.families],
        covers=sorted(kind.resource for kind in covered),
        label_sets=_take_shared_labels(nodes),
    )
    opening = msgspec.json.encode(head).removesuffix(b"]}")
    lines = (msgspec.json.encode(each, order="sorted") for each in objects)
    return opening + b"\n" + b",\n".join(lines) + b"\n]}\n"


def _take_shared_labels(metadata: Sequence[Document]) -> list[dict[str, str]]:
    """Move the labels that the same Nodes carry into one set, and leave its position with each of them."""
    carriers: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for index, each in enumerate(metadata):
        labels = each.get("labels")
        for key, value in sorted(labels.items()) if isinstance(labels, dict) else ():
            if isinstance(value, str):
                carriers[key, value].append(index)
    sets: defaultdict[tuple[int, ...], dict[str, str]] = defaultdict(dict)
    for (key, value), indexes in carriers.items():
        if len(indexes) > 1:
            sets[tuple(indexes)][key] = value
    for position, (members, shared) in enumerate(sets.items()):
        for each in (metadata[index] for index in members):
            each["labels"] = {key: value for key, value in each["labels"].items() if key not in shared}
            each.setdefault(_SETS, []).append(position)
    return list(sets.values())


def is_snapshot(manifest: Document) -> bool:
    return bool(manifest["kind"] == KIND and manifest["apiVersion"].partition("/")[0] == GROUP)


def read_snapshot(source: Source) -> Snapshot:
    """In the result each Node has all its labels again."""
    version = source.document.get("formatVersion")
    if version != FORMAT_VERSION or source.document["apiVersion"] != _API_VERSION:
        raise CommandError(
            f"{source.file}: usher {__version__} cannot read a snapshot of this format version (it reads "
            f"{_API_VERSION}, formatVersion {FORMAT_VERSION}); upgrade usher, or take the snapshot again with this one"
        )
    try:
        snapshot = msgspec.convert(source.document, Snapshot)
        snapshot.objects = list(_with_shared_labels(snapshot))
    except (msgspec.ValidationError, LookupError, TypeError) as error:
        raise CommandError(f"{source.file}: not a valid snapshot ({error}); take it again") from None
    return snapshot


def _with_shared_labels(snapshot: Snapshot) -> Iterator[Document]:
    for document in snapshot.objects:
        metadata = document["metadata"]
        if not (isinstance(document["apiVersion"], str) and document["kind"] and isinstance(metadata, dict)):
            raise TypeError("an object is not a manifest")
        for position in metadata.pop(_SETS, ()):
            metadata["labels"] |= snapshot.label_sets[position]
        yield document
