"""The set-up that the judging commands share: from their options to an engine, the stored objects and a change."""

import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from policies.engine.batch import Batch, Judged, Stored
from policies.engine.kinds import Kind, ObjectId
from policies.engine.manifest import Manifest
from policies.engine.ordering import with_apply_order
from policies.engine.views import Document
from webhook.cli.errors import CommandError, note
from webhook.cli.inputs import oddities
from webhook.cli.inputs.extensions import load_crds
from webhook.cli.inputs.loading import load_engine
from webhook.cli.inputs.objects import read
from webhook.cli.inputs.reading import Source
from webhook.cli.options import Options
from webhook.cli.output.terminal import tracked

# apiVersion, kind, namespace and name. An empty namespace stands for the default one.
Wanted = tuple[str, str, str, str]


class Edits(NamedTuple):
    """Writes and deletions that come from no file. Each replaces what the inputs say of the same object."""

    written: Sequence[Manifest] = ()
    deleted: Sequence[Manifest] = ()


# It is given every object as it stands once the inputs are applied.
Editor = Callable[[Mapping[ObjectId, Manifest]], Edits]


class Setup:
    """Call either `stored` or `batch`, once: each reads the files and the cluster."""

    def __init__(self, options: Options) -> None:
        options.refuse_contradictions()
        self.options = options
        self._crds = load_crds(options.crds) if options.crds else None
        self.engine = load_engine(options.config, options.policies, self._crds)
        self.now = time.time()
        # For manifests that name none. Reading the cluster sets it to the context's, unless the user gave one.
        self.namespace = options.namespace or "default"
        # The place of each manifest that came from a file.
        self.sources: dict[Manifest, Source] = {}
        # Inputs that could not be read. Everything else is judged first, and then the command fails.
        self.errors: list[str] = []
        self._stored: dict[ObjectId, Manifest] = {}
        self._unreadable: Collection[Kind] = ()

    @property
    def has_state(self) -> bool:
        return bool(self.options.state or self.options.cluster)

    def stored(self, *, whole: Collection[Kind] = (), wanted: Collection[Wanted] = ()) -> Stored:
        """The objects of `--cluster` and `--state`. Files replace what the cluster says of the same objects.

        Of the cluster it reads the kinds of all tables, every object of the `whole` kinds, and the `wanted` objects.
        """
        if self.options.cluster:
            self._read_cluster(whole, wanted)
        self._stored |= {manifest.identity: manifest for manifest in self._manifests(self._read(self.options.state))}
        return Stored(
            manifests=self._stored.values(),
            complete=self.has_state,
            unreadable=self._unreadable,
            every_object=bool(self.options.state) and not self.options.cluster,
        )

    def batch(self, *, planning: bool = False, whole: Collection[Kind] = (), editor: Editor | None = None) -> Batch:
        """The change that the paths, `--base` and `--delete` describe.

        `planning` also reads from the cluster what a plan needs: all that may depend on the change.
        """
        inputs, earlier = self._read(self.options.paths), self._read(self.options.base)
        stored = self.stored(
            whole=[*whole, *(self.engine.judged_kinds if planning else ())],
            wanted=self._wanted([*inputs, *earlier], planning) if self.options.cluster else (),
        )
        base = {manifest.identity: manifest for manifest in self._manifests(earlier) if manifest.key[1]}
        # Where the base and the state differ, the state is what an update will meet.
        self._stored = base | self._stored
        stored.manifests = self._stored.values()
        subjects = self._manifests(inputs)
        oddities.note_oddities(subjects, self.sources, self.engine)
        kept = {manifest.identity for manifest in subjects}
        dropped = [manifest for identity, manifest in base.items() if identity not in kept]
        change = Edits(deleted=subjects) if self.options.delete else Edits(subjects, dropped)
        if editor:
            change = self._edited(change, editor)
        return Batch(self.engine, *change, stored, self.now, base=base.values(), verbose=self.options.verbose)

    def judge(self, batch: Batch) -> list[Judged]:
        """The results of `check`."""
        results = list(tracked(batch.judge(), "Judging", len(batch)))
        return with_apply_order(batch, results) if self.options.base or self.has_state else results

    def _read(self, paths: Sequence[Path]) -> list[Source]:
        return read(paths)

    def _read_cluster(self, whole: Collection[Kind], wanted: Collection[Wanted]) -> None:
        from webhook.cluster.errors import ClusterError
        from webhook.cluster.snapshot import take_snapshot

        try:
            reading = take_snapshot(
                self.engine, self.options.kubeconfig, self.options.context, whole=whole, wanted=wanted
            )
        except ClusterError as error:
            raise CommandError(f"cannot read the cluster: {error}") from None
        self._unreadable, self.namespace = reading.unreadable, self.options.namespace or reading.namespace
        self._stored |= {manifest.identity: manifest for manifest in map(self._manifest, reading.documents)}
        for kind, reason in reading.unreadable.items():
            note(f"could not read {kind.resource}, so they are left out: {reason}")

    def _wanted(self, sources: Iterable[Source], planning: bool) -> set[Wanted]:
        """The objects whose stored versions a verdict or a plan may need."""
        kinds = self.engine.judged_kinds
        any_kind = any(not policy.kinds for policy in self.engine.policies)
        manifests = (Manifest(source.document, self.engine, namespace="") for source in sources)
        return {
            (each.document["apiVersion"], each.kind_name, each.key[0] or self.options.namespace or "", each.key[1])
            for each in manifests
            if each.key[1] and (any_kind or each.kind in kinds or (planning and each.kind_name != "Secret"))
        }

    def _manifests(self, sources: Iterable[Source]) -> list[Manifest]:
        by_manifest = {self._manifest(source.document): source for source in sources}
        self.sources |= by_manifest
        return list(by_manifest)

    def _manifest(self, document: Document) -> Manifest:
        document = self._crds.with_defaults(document) if self._crds else document
        manifest = Manifest(document, self.engine, self.namespace, namespace_given=bool(self.options.namespace))
        group, kind, namespace, name = manifest.identity
        # Nothing declares this kind's scope, but a stored namesake in the default namespace shows it.
        if not (manifest.kind or namespace) and (group, kind, self.namespace, name) in self._stored:
            metadata = manifest.document["metadata"] | {"namespace": self.namespace}
            return Manifest(manifest.document | {"metadata": metadata}, self.engine)
        return manifest

    def _edited(self, change: Edits, editor: Editor) -> Edits:
        after = self._stored | {manifest.identity: manifest for manifest in change.written}
        for manifest in change.deleted:
            after.pop(manifest.identity, None)
        edits = editor(after)
        edited = {manifest.identity for manifest in (*edits.written, *edits.deleted)}
        return Edits(
            [*(manifest for manifest in change.written if manifest.identity not in edited), *edits.written],
            [*(manifest for manifest in change.deleted if manifest.identity not in edited), *edits.deleted],
        )
