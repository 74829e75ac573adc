"""What a command is given: manifests to judge, and the state from files or from a cluster."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import click

from policies.engine.engine import Engine
from policies.engine.kinds import Kind, ObjectId, display_name
from policies.engine.manifest import Manifest
from policies.engine.text import counted, listed, nearest, printable, quoted
from policies.engine.views import Document
from webhook.cli.errors import CommandError, note
from webhook.cli.inputs.loading import PATH
from webhook.cli.inputs.reading import Source, read_paths

if TYPE_CHECKING:
    from policies.custom.crds import Crds

Command = TypeVar("Command", bound=Callable[..., Any])
# apiVersion, kind, namespace and name.
Wanted = tuple[str, str, str, str]

# Notes of one type beyond this many are only counted.
_MOST_NOTES = 5

state_option = click.option(
    "--state", type=PATH, multiple=True, help="All that the cluster holds, as manifests. May be repeated."
)
cluster_option = click.option("--cluster", is_flag=True, help="Read the state from the cluster. Nothing is written.")


def connection_options(command: Command) -> Command:
    kubeconfig = click.option("--kubeconfig", type=PATH, metavar="FILE", help="Instead of kubectl's own kubeconfig.")
    context = click.option("--context", metavar="NAME", help="Instead of the kubeconfig's current context.")
    return kubeconfig(context(command))


class Connection(NamedTuple):
    kubeconfig: Path | None
    context: str | None


def connection_for(cluster: bool, kubeconfig: Path | None, context: str | None) -> Connection | None:
    if not cluster and (kubeconfig or context):
        raise click.UsageError("--kubeconfig and --context apply only when the cluster is read")
    return Connection(kubeconfig, context) if cluster else None


def refuse_second_stdin(*paths: Path | None) -> None:
    """The second reader would get nothing, and take that for an empty cluster or an empty configuration."""
    if paths.count(Path("-")) > 1:
        raise click.UsageError("standard input (-) can be given only once")


def read(paths: Iterable[Path]) -> list[Source]:
    passed_over: list[str] = []
    sources = read_paths(paths, passed_over)
    if passed_over:
        note(f"passed over {counted(len(passed_over), 'file')} with no manifest: {listed(passed_over, 3)}")
    return sources


def title_of(manifest: Manifest) -> str:
    namespace, name = manifest.key
    return printable(f"{manifest.kind_name} {display_name((namespace, name or '(no name)'))}")


class Inputs:
    """The stored objects, and the file that each manifest came from."""

    def __init__(self, engine: Engine, crds: "Crds | None" = None) -> None:
        self.engine = engine
        self.stored: dict[ObjectId, Manifest] = {}
        self.sources: dict[Manifest, Source] = {}
        self.complete = False
        self.unreadable: Collection[Kind] = ()
        self.namespace = "default"
        self._crds = crds

    def add_cluster(
        self, connection: Connection, whole: Collection[Kind] = (), wanted: Collection[Wanted] = ()
    ) -> None:
        from webhook.cluster.errors import ClusterError
        from webhook.cluster.snapshot import take_snapshot

        try:
            snapshot = take_snapshot(self.engine, *connection, whole=whole, wanted=wanted)
        except ClusterError as error:
            raise CommandError(f"cannot read the cluster: {error}") from None
        self.complete, self.unreadable, self.namespace = True, snapshot.unreadable, snapshot.namespace
        self.stored |= {manifest.identity: manifest for manifest in map(self._manifest, snapshot.documents)}
        for kind, reason in snapshot.unreadable.items():
            note(f"could not read {kind.resource}, so they are left out: {reason}")

    def add_state(self, paths: Sequence[Path]) -> None:
        """Files replace what the cluster says of the same objects."""
        self.complete |= bool(paths)
        self.stored |= {manifest.identity: manifest for manifest in self.manifests(read(paths))}

    def manifests(self, sources: Iterable[Source]) -> list[Manifest]:
        by_manifest = {self._manifest(source.document): source for source in sources}
        self.sources |= by_manifest
        return list(by_manifest)

    def subjects(self, sources: Iterable[Source]) -> list[Manifest]:
        """The manifests to judge. What is odd about them as a set is said here."""
        manifests = self.manifests(sources)
        self._note_repeats(manifests)
        _note_unknown_versions(manifests)
        _note_misspelled_kinds(manifests, self.engine.judged_kinds)
        return manifests

    def wanted_for(self, sources: Iterable[Source]) -> set[Wanted]:
        """The objects whose stored versions a verdict may need. An empty namespace stands for the context's."""
        kinds = self.engine.judged_kinds
        any_kind = any(not policy.kinds for policy in self.engine.policies)
        manifests = (Manifest(source.document, self.engine, namespace="") for source in sources)
        return {
            (manifest.document["apiVersion"], manifest.kind_name, *manifest.key)
            for manifest in manifests
            if manifest.key[1] and (any_kind or manifest.kind in kinds)
        }

    def _manifest(self, document: Document) -> Manifest:
        manifest = Manifest(self._crds.with_defaults(document) if self._crds else document, self.engine, self.namespace)
        group, kind, namespace, name = manifest.identity
        # Nothing declares this kind's scope, but a stored namesake in the default namespace shows it.
        if not (manifest.kind or namespace) and (group, kind, self.namespace, name) in self.stored:
            metadata = manifest.document["metadata"] | {"namespace": self.namespace}
            return Manifest(manifest.document | {"metadata": metadata}, self.engine)
        return manifest

    def _note_repeats(self, manifests: Iterable[Manifest]) -> None:
        copies: dict[ObjectId, list[Manifest]] = {}
        for manifest in manifests:
            if manifest.kind and manifest.key[1]:
                copies.setdefault(manifest.identity, []).append(manifest)
        repeated = [same for same in copies.values() if len(same) > 1]
        for same in repeated[:_MOST_NOTES]:
            first, last = (self.sources[manifest].place() for manifest in (same[0], same[-1]))
            note(
                f"{title_of(same[0])} is given {len(same)} times, first at {first}; "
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
        if meant := _near(name, [kind.name for kind in kinds if kind.group == group]):
            note(f"not judged: the kind {quoted(name)}; did you mean {quoted(meant)}?")
        elif meant := _near(group, [kind.group for kind in kinds if kind.name == name]):
            note(f"not judged: {name} of the group {quoted(group)}; did you mean {quoted(meant)}?")


def _near(word: str, known: Collection[str]) -> str | None:
    # Real kinds come close: ClusterResourcePlacementStatus is 0.89 of ClusterResourcePlacement.
    return nearest(word, known, cutoff=0.9) if known else None
