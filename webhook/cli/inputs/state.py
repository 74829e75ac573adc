"""What the cluster holds before a change, from `--cluster`, from snapshots and from plain manifests."""

from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from policies.engine import Engine, Kind, ObjectId
from policies.engine.batch import Stored
from policies.engine.manifest import Manifest
from policies.engine.text import quoted
from policies.engine.views import Document
from webhook import __version__
from webhook.cli.errors import CommandError, note
from webhook.cli.inputs.reading import Source, read_paths
from webhook.cli.snapshots.document import is_snapshot, read_snapshot

if TYPE_CHECKING:
    from webhook.cluster.snapshot import Wanted


class KnownState:
    """The stored objects, and which kinds they are all of. Later additions replace earlier ones of the same object."""

    def __init__(self, engine: Engine, with_defaults: Callable[[Document], Document] | None = None) -> None:
        self._engine = engine
        self._with_defaults = with_defaults or (lambda document: document)
        self.manifests: dict[ObjectId, Manifest] = {}
        # The kinds that the cluster would not list.
        self.forbidden: set[Kind] = set()
        self._covered: set[Kind] = set()
        self._has_cluster = self._has_snapshot = False
        # The kinds that plain manifests hold. None if there are no such files.
        self._in_plain_files: set[Kind] | None = None

    @property
    def is_given(self) -> bool:
        return self._has_cluster or self._has_snapshot or self._in_plain_files is not None

    @property
    def is_plain(self) -> bool:
        """Plain manifests do not say which kinds they cover, so they count as all of every kind."""
        return self.is_given and not (self._has_cluster or self._has_snapshot)

    @property
    def uncovered(self) -> set[Kind]:
        return set() if self.is_plain else set(self._engine.kinds.values()) - self._covered

    def absent_from_plain_files(self, kinds: Iterable[Kind]) -> set[Kind]:
        """The kinds that are taken to have no objects, though the user may just not have dumped them."""
        return set(kinds) - (self._in_plain_files or set()) if self.is_plain else set()

    def stored(self) -> Stored:
        return Stored(
            manifests=self.manifests.values(),
            complete=self.is_given,
            unreadable=self.uncovered,
            every_object=self.is_plain,
        )

    def add_cluster(
        self,
        kubeconfig: Path | None,
        context: str | None,
        *,
        whole: Collection[Kind],
        also: Collection[Kind],
        wanted: Collection["Wanted"],
    ) -> str:
        """Returns the namespace of the kubeconfig's context."""
        from webhook.cluster.errors import ClusterError
        from webhook.cluster.snapshot import read_cluster

        try:
            reading = read_cluster(self._engine, kubeconfig, context, whole=whole, also=also, wanted=wanted)
        except ClusterError as error:
            raise CommandError(f"cannot read the cluster: {error}") from None
        if reading.context:
            note(f"read the cluster of the context {quoted(reading.context)}")
        for kind, reason in reading.unreadable.items():
            note(f"could not read {kind.resource}, so they are left out: {reason}")
        self._has_cluster = True
        self._covered |= reading.covered
        self.forbidden.update(reading.unreadable)
        self._add(reading.metadata, whole=False)
        self._add(reading.documents, whole=True)
        return reading.namespace

    def add_files(self, sources: Iterable[Source], manifest_of: Callable[[Source], Manifest]) -> None:
        self._in_plain_files = set()
        for source in sources:
            if is_snapshot(source.document):
                self._add_snapshot(source)
                continue
            manifest = manifest_of(source)
            self.manifests[manifest.identity] = manifest
            if manifest.kind:
                self._in_plain_files.add(manifest.kind)
        # Beside a cluster, files only replace single objects.
        if not self._has_cluster:
            self._covered |= self._in_plain_files

    def _add_snapshot(self, source: Source) -> None:
        snapshot = read_snapshot(source)
        if snapshot.written_by != __version__:
            note(
                f"{source.file} was taken by usher {snapshot.written_by}, and may lack fields that {__version__} reads"
            )
        self._has_snapshot = True
        self._covered |= snapshot.covered_kinds(self._engine)
        self._add(snapshot.objects, whole=False)

    def _add(self, documents: Iterable[Document], *, whole: bool) -> None:
        for document in documents:
            manifest = Manifest(self._with_defaults(document), self._engine, whole=whole)
            self.manifests[manifest.identity] = manifest


def read_state(engine: Engine, paths: Iterable[Path]) -> Stored:
    """For a server without a cluster. Any file that does not parse is an error."""
    known = KnownState(engine)
    known.add_files(read_paths(paths), lambda source: Manifest(source.document, engine))
    return known.stored()
