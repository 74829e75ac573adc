"""The set-up that the judging commands share: from their options to an engine, the stored objects and a change."""

import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from policies.engine.batch import Batch, Judged, Stored
from policies.engine.kinds import Kind, ObjectId
from policies.engine.manifest import Manifest
from policies.engine.ordering import with_apply_order
from policies.engine.text import listed
from webhook.cli.errors import note
from webhook.cli.inputs import oddities
from webhook.cli.inputs.alternatives import Alternatives, Location
from webhook.cli.inputs.deletions import perhaps_kept
from webhook.cli.inputs.extensions import load_crds, wanted_parameters
from webhook.cli.inputs.loading import load_engine
from webhook.cli.inputs.reading import Source
from webhook.cli.inputs.repository.contents import Contents
from webhook.cli.inputs.repository.reader import ReadingOptions, read_repository
from webhook.cli.inputs.repository.relevance import Relevance, kinds_with_policies
from webhook.cli.inputs.repository.screening import Screen
from webhook.cli.inputs.state import KnownState
from webhook.cli.inputs.walking import shared_steps
from webhook.cli.options import Options
from webhook.cli.output.spinner import spinning
from webhook.cli.output.terminal import tracked
from webhook.cli.several_clusters import judge_apart

if TYPE_CHECKING:
    from webhook.cluster.snapshot import Wanted


class Edits(NamedTuple):
    """Writes and deletions that come from no file. Each replaces what the inputs say of the same object."""

    written: Sequence[Manifest] = ()
    deleted: Sequence[Manifest] = ()


# It is given every object as it stands once the inputs are applied.
Editor = Callable[[Mapping[ObjectId, Manifest]], Edits]


class _Files(NamedTuple):
    """The manifests of a change, each with the place of its file below the root of the inputs or of the base."""

    inputs: dict[Manifest, Location]
    base: dict[Manifest, Location]
    # Those of the base that may live on in what could not be read or built. The inputs do not delete them.
    unknown_fate: set[Manifest]

    def only(self, wanted: Sequence[Manifest]) -> "_Files":
        inputs = {each: self.inputs[each] for each in wanted if each in self.inputs}
        base = {each: self.base[each] for each in wanted if each in self.base}
        return _Files(inputs, base, self.unknown_fate)


class Setup:
    """Call one of `stored`, `batch` and `check`, once: each reads the files and the cluster."""

    def __init__(self, options: Options) -> None:
        options.refuse_contradictions()
        self.options = options
        self._crds = load_crds(options.crds) if options.crds else None
        self.engine = load_engine(options.config, options.policies, self._crds)
        self.now = time.time()
        # For manifests that name none. Reading the cluster sets it to the context's, unless the user gave one.
        self.namespace = options.namespace or "default"
        self.state = KnownState(self.engine, self._crds.with_defaults if self._crds else None)
        # The place of each manifest that came from a file.
        self.sources: dict[Manifest, Source] = {}
        # Inputs that could not be read. Everything else is judged first, and then the command fails.
        self.errors: list[str] = []
        # What is left out of the change because nothing built it, in words, and the manifests that a build would patch.
        self.unbuilt: list[str] = []
        self._patched: set[Source] = set()

    @property
    def has_state(self) -> bool:
        return bool(self.options.state or self.options.cluster)

    def stored(
        self, *, whole: Collection[Kind] = (), also: Collection[Kind] = (), wanted: Collection["Wanted"] = ()
    ) -> Stored:
        """The objects of `--cluster` and `--state`. `read_cluster` explains the arguments."""
        options = self.options
        if options.cluster:
            its_own = self.state.add_cluster(options.kubeconfig, options.context, whole=whole, also=also, wanted=wanted)
            self.namespace = options.namespace or its_own
        if options.state:
            contents = read_repository(
                options.state, ReadingOptions(relevance=Relevance(self.engine, of_state=True), is_dump=True)
            )
            contents.note_omissions(options.verbose, " of the state")
            self.errors += contents.errors
            self.state.add_files(contents.manifests, self._manifest)
        return self.state.stored()

    def batch(self, *, planning: bool = False, whole: Collection[Kind] = (), editor: Editor | None = None) -> Batch:
        """The change that the paths, `--base` and `--delete` describe, to one cluster.

        `planning` also reads from the cluster what a plan needs: all that may depend on the change.
        """
        files = self._read_change([*whole, *(self.engine.judged_kinds if planning else ())], planning)
        oddities.note_repeats(files.inputs, self.sources)
        return self._batch(files, editor)

    def judge(self, batch: Batch) -> list[Judged]:
        results = list(tracked(batch.judge(), "Judging", len(batch)))
        return with_apply_order(batch, results) if self.options.base or self.has_state else results

    def check(self) -> list[Judged]:
        """The results of `check`. Folders that describe different clusters are judged apart."""
        options = self.options
        # What a base, a state or a build holds may refer to any file, so then all of them are parsed.
        stands_alone = not (options.base or options.render or self.has_state)
        files = self._read_change((), planning=False, screen=Screen.of(self.engine) if stands_alone else None)
        alternatives = Alternatives(self.engine, files.inputs, files.base)
        if alternatives:
            return self._check_apart(files, alternatives)
        oddities.note_repeats(files.inputs, self.sources)
        return self.judge(self._batch(files))

    def _check_apart(self, files: _Files, alternatives: Alternatives) -> list[Judged]:
        names = ["/".join(folder) for folder in sorted(alternatives.folders)]
        shown = listed(names, 4, whole=self.options.verbose)
        note(f"{shown} define the same objects, so they are judged apart, as different clusters")
        memberships = {manifest: alternatives.of(file) for manifest, file in (files.inputs | files.base).items()}
        return judge_apart(
            memberships, lambda manifests: self.judge(self._batch(files.only(manifests))), has_state=self.has_state
        )

    def _read_change(self, whole: Collection[Kind], planning: bool, screen: Screen | None = None) -> _Files:
        options = self.options
        inputs, base = self._read(options.paths, screen), self._read(options.base)
        inputs.note_omissions(options.verbose)
        self.errors += inputs.errors
        self.unbuilt, self._patched = list(inputs.describe_unbuilt(options.verbose)), inputs.patched
        # The change may be the very repair of a broken file, so the base's errors do not fail it.
        for error in base.errors:
            note(f"left out of the base: {error}")
        sources = [*inputs.manifests, *base.manifests] if options.cluster else []
        self.stored(whole=whole, also=self._companions(sources), wanted=self._wanted(sources, planning))
        locate_input, locate_base = _locator(options.paths), _locator(options.base)
        files = _Files(
            inputs={self._manifest(source): locate_input(file) for source, file in inputs.manifests.items()},
            base={self._manifest(source): locate_base(file) for source, file in base.manifests.items()},
            unknown_fate=set(),
        )
        incomplete = set(map(locate_input, inputs.incomplete))
        for manifest, at in files.base.items():
            if at in incomplete or self.sources[manifest].release in inputs.unbuilt_releases:
                files.unknown_fate.add(manifest)
        new_kinds = _kinds_by_place(inputs, locate_input) - _kinds_by_place(base, locate_base)
        kept = perhaps_kept(files.base.keys() - files.unknown_fate, files.inputs, {kind for _, kind in new_kinds})
        if kept:
            self.unbuilt.append(_describe_kept(kept, options.verbose))
            note(f"not judged: {self.unbuilt[-1]}")
        files.unknown_fate.update(kept)
        oddities.note_unjudged(files.inputs, self.engine)
        return files

    def _read(self, paths: Sequence[Path], screen: Screen | None = None) -> Contents:
        options = self.options
        reading = ReadingOptions(
            relevance=Relevance(self.engine),
            exclude=options.exclude,
            render=options.render,
            charts=options.charts,
            namespace=options.namespace,
            stdin_filename=options.stdin_filename,
            kinds=list(self.engine.kinds.values()),
            screen=screen,
        )
        return read_repository(paths, reading)

    def _batch(self, files: _Files, editor: Editor | None = None) -> Batch:
        base = {manifest.identity: manifest for manifest in files.base if manifest.key[1]}
        # Where the base and the state differ, the state is what an update will meet.
        before = base | self.state.manifests
        subjects = list(files.inputs)
        kept = {manifest.identity for manifest in subjects}
        dropped = [each for each in base.values() if not (each.identity in kept or each in files.unknown_fate)]
        change = Edits(deleted=subjects) if self.options.delete else Edits(subjects, dropped)
        if editor:
            change = _edited(before, change, editor)
        stored = msgspec.structs.replace(self.state.stored(), manifests=before.values())
        doubts = {
            each.identity: f"a kustomization may patch {each.identity}; --render builds that"
            for each in subjects
            if self.sources[each] in self._patched
        }
        verbose = self.options.verbose
        with spinning("Indexing the state"):
            return Batch(self.engine, *change, stored, self.now, base=files.base, doubts=doubts, verbose=verbose)

    def _companions(self, sources: Iterable[Source]) -> set[Kind]:
        """Kinds that the inputs need, even from a cluster that does not yet serve the inputs' own kinds."""
        given = {source.document["kind"] for source in sources}
        tables = (table for family in self.engine.families for table in family.tables)
        return {table.kind for table in tables if table.only_with and table.only_with.name in given}

    def _wanted(self, sources: Iterable[Source], planning: bool) -> set["Wanted"]:
        """The objects whose stored versions a verdict or a plan may need."""
        kinds = kinds_with_policies(self.engine)
        any_kind = any(not policy.kinds for policy in self.engine.policies)
        wanted = set()
        for source in sources:
            manifest = Manifest(source.document, self.engine, namespace="")
            namespace, name = manifest.key
            if name and (any_kind or manifest.kind in kinds or (planning and manifest.kind_name != "Secret")):
                namespace = namespace or source.namespace or self.options.namespace or ""
                wanted.add((source.document["apiVersion"], manifest.kind_name, namespace, name))
        return wanted | wanted_parameters(self.engine, {namespace for _, _, namespace, _ in wanted})

    def _manifest(self, source: Source) -> Manifest:
        document = self._crds.with_defaults(source.document) if self._crds else source.document
        given = source.namespace or self.options.namespace
        default = given or self.namespace
        manifest = Manifest(document, self.engine, default, namespace_given=bool(given))
        group, kind, namespace, name = manifest.identity
        # Nothing declares this kind's scope, but a stored namesake in the default namespace shows it.
        if not (manifest.kind or namespace) and (group, kind, default, name) in self.state.manifests:
            metadata = manifest.document["metadata"] | {"namespace": default}
            manifest = Manifest(manifest.document | {"metadata": metadata}, self.engine)
        self.sources[manifest] = source
        return manifest


def _locator(paths: Sequence[Path]) -> Callable[[Path], Location]:
    """Gives a file the same location in the inputs and in the base: its steps from the folder that holds all paths."""
    folders = [(path if path.is_dir() else path.parent).absolute().parts for path in paths]
    skipped = shared_steps(folders)
    here = Path.cwd().parts
    return lambda file: (file.parts if file.is_absolute() else here + file.parts)[skipped:]


def _kinds_by_place(contents: Contents, locate: Callable[[Path], Location]) -> set[tuple[Location, str]]:
    return {(locate(file), kind) for file, kinds in contents.template_kinds.items() for kind in kinds}


def _describe_kept(kept: Collection[Manifest], verbose: bool) -> str:
    names = sorted({str(manifest.identity) for manifest in kept})
    return (
        f"the deletion of {listed(names, 3, whole=verbose)}, because a new template, or a new manifest "
        "with a placeholder or without a namespace, may be the same object; give --render or --namespace"
    )


def _edited(before: Mapping[ObjectId, Manifest], change: Edits, editor: Editor) -> Edits:
    after = {**before, **{manifest.identity: manifest for manifest in change.written}}
    for manifest in change.deleted:
        after.pop(manifest.identity, None)
    edits = editor(after)
    edited = {manifest.identity for manifest in (*edits.written, *edits.deleted)}
    return Edits(
        [*(manifest for manifest in change.written if manifest.identity not in edited), *edits.written],
        [*(manifest for manifest in change.deleted if manifest.identity not in edited), *edits.deleted],
    )
