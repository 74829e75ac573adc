"""What kustomizations say about the files around them. The fields follow kustomize's api/types/kustomization.go."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from policies.engine import View
from policies.engine.decoding import Walk
from webhook.cli.inputs.reading import UnreadableError, documents_in, read_documents
from webhook.cli.inputs.walking import KUSTOMIZATION_NAMES, is_file, is_folder

_GROUP = "kustomize.config.k8s.io"


class _FileReference(View):
    path: str = ""
    paths: tuple[str, ...] = ()


class _Target(View):
    kind: str = ""


class _Patch(_FileReference):
    patch: str = ""
    target: _Target = field(default_factory=_Target)


class _Generator(View):
    files: tuple[str, ...] = ()


class _HelmChart(View):
    name: str = ""


class _HelmGlobals(View):
    chart_home: str = "charts"


class _Fields(View):
    api_version: str = _GROUP
    kind: str = "Kustomization"
    resources: tuple[str, ...] = ()
    bases: tuple[str, ...] = ()
    components: tuple[str, ...] = ()
    transformers: tuple[str, ...] = ()
    patches: tuple[_Patch | str, ...] = ()
    patches_strategic_merge: tuple[str, ...] = ()
    patches_json6902: tuple[_Patch, ...] = ()
    config_map_generator: tuple[_Generator, ...] = ()
    secret_generator: tuple[_Generator, ...] = ()
    helm_charts: tuple[_HelmChart, ...] = ()
    helm_globals: _HelmGlobals = field(default_factory=_HelmGlobals)


class Kustomization(Struct, frozen=True, eq=False):
    """Apart from `file`, the paths are real ones, so that two ways to one file compare equal."""

    file: Path
    is_component: bool
    # Files and folders.
    resources: frozenset[str]
    # Patches, and the files that generators wrap in a ConfigMap or Secret. Neither is applied as it stands.
    fragments: frozenset[str]
    charts: frozenset[str]
    patched_kinds: frozenset[str]


class Kustomizations:
    """The kustomizations in some folders, and all that these refer to."""

    def __init__(self, folders: Iterable[Path]) -> None:
        # By real path. None for a folder without one.
        self._by_folder: dict[str, Kustomization | None] = {}
        pending = list(folders)[::-1]
        while pending:
            folder = pending.pop()
            real = os.path.realpath(folder)
            if real not in self._by_folder:
                self._by_folder[real] = kustomization = _load(folder)
                referred = kustomization.resources if kustomization else ()
                # They come last, so that a folder keeps the spelling under which it was given.
                pending[:0] = [Path(path) for path in sorted(referred) if is_folder(path)]
        every = [each for each in self._by_folder.values() if each]
        resources = {path for each in every for path in each.resources}
        self.fragments = {path for each in every for path in each.fragments} - resources

    def of(self, folder: Path | str) -> Kustomization | None:
        return self._by_folder.get(os.path.realpath(folder))

    def reached_from(self, root: Kustomization) -> list[Kustomization]:
        """It, and every base and component below it."""
        reached = [root]
        for kustomization in reached:
            below = (self._by_folder.get(path) for path in sorted(kustomization.resources))
            reached += [each for each in below if each and each not in reached]
        return reached

    def patched_by(self, root: Kustomization) -> Iterator[tuple[str, str]]:
        """Each file that it builds, with each kind that a patch in that build is for."""
        reached = self.reached_from(root)
        kinds = {kind for each in reached for kind in each.patched_kinds}
        return product((path for each in reached for path in each.resources), kinds)

    def use_helm(self, folders: Iterable[Path]) -> bool:
        roots = filter(None, map(self.of, folders))
        return any(each.charts for root in roots for each in self.reached_from(root))

    def outermost(self, found: list[Kustomization]) -> list[Kustomization]:
        """Those that a deployer would build: a base or a component is only a part of them."""
        deployable = [each for each in found if not each.is_component]
        below = {root: set(self.reached_from(root)[1:]) for root in deployable}
        # Two that include each other are both kept, so that the build reports the circle.
        parts = {part for root in deployable for part in below[root] if root not in below.get(part, ())}
        return [each for each in deployable if each not in parts]


def _load(folder: Path) -> Kustomization | None:
    file = next((folder / name for name in KUSTOMIZATION_NAMES if is_file(folder / name)), None)
    if file is None:
        return None
    documents = _documents(file)
    fields = Walk().convert(documents[0] if documents else {}, _Fields)
    # Flux has a Kustomization too, which people often save under the same name.
    if not fields.api_version.startswith(_GROUP):
        return None

    def real(paths: Iterable[str]) -> frozenset[str]:
        # Some of these lists also take inline YAML.
        return frozenset(os.path.realpath(folder / path) for path in paths if _is_path(path))

    return Kustomization(
        file=file,
        is_component=fields.kind == "Component",
        resources=real([*fields.resources, *fields.bases, *fields.components, *fields.transformers]),
        fragments=real(_fragments(fields, folder)),
        charts=real(f"{fields.helm_globals.chart_home}/{chart.name}" for chart in fields.helm_charts),
        patched_kinds=frozenset(_patched_kinds(fields, folder)),
    )


def _is_path(text: str) -> bool:
    return bool(text) and text.isprintable()


def _fragments(fields: _Fields, folder: Path) -> Iterator[str]:
    yield from fields.patches_strategic_merge
    for patch in (*fields.patches, *fields.patches_json6902):
        yield patch if isinstance(patch, str) else patch.path
    for generator in (*fields.config_map_generator, *fields.secret_generator):
        yield from (entry.rpartition("=")[2] for entry in generator.files)
    for transformer in fields.transformers:
        for document in _documents_of(transformer, folder):
            reference = Walk().convert(document, _FileReference)
            yield from (reference.path, *reference.paths)


def _patched_kinds(fields: _Fields, folder: Path) -> Iterator[str]:
    for patch in (*fields.patches, *fields.patches_json6902, *fields.patches_strategic_merge):
        if isinstance(patch, _Patch) and patch.target.kind:
            yield patch.target.kind
            continue
        documents = _documents_of(patch if isinstance(patch, str) else patch.path or patch.patch, folder)
        yield from (Walk().convert(document, _Target).kind for document in documents)


def _documents_of(entry: str, folder: Path) -> list[Any]:
    """A patch or a transformer is given inline, as a file, or as a folder of such files."""
    if not _is_path(entry):
        with suppress(UnreadableError):
            return [source.document for source in documents_in("", entry)]
        return []
    path = folder / entry
    files = sorted(path.glob("*.y*ml")) if is_folder(path) else [path]
    return [document for file in files for document in _documents(file)]


def _documents(file: Path) -> list[Any]:
    """A broken file lists nothing. Building it says why."""
    with suppress(UnreadableError):
        return [source.document for source in read_documents(file)] if is_file(file) else []
    return []
