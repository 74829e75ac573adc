"""`--render`: builds the kustomizations, charts and releases of a repository, as its deployers would."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from policies.engine import Kind, Object, View
from policies.engine.decoding import Walk
from policies.engine.views import Document
from webhook.cli.inputs.outline import Outline
from webhook.cli.inputs.reading import (
    Source,
    UnreadableError,
    documents_in,
    manifests_in,
    name_of,
    read_documents,
    read_text,
)
from webhook.cli.inputs.repository import templates
from webhook.cli.inputs.repository.contents import Contents
from webhook.cli.inputs.repository.deployed_folders import deployed_folders
from webhook.cli.inputs.repository.kustomizations import Kustomization, Kustomizations
from webhook.cli.inputs.repository.programs import BuildError, Built, build_kustomization, build_overlay, build_release
from webhook.cli.inputs.repository.releases import (
    CHART_FILE,
    HelmRun,
    NotRenderableError,
    Surroundings,
    find_from_root,
    is_release,
    releases_of,
    title_of_release,
    title_with_origin,
    uses_chart,
)
from webhook.cli.inputs.walking import KUSTOMIZATION_NAMES, is_file, shared_steps
from webhook.cli.output.terminal import tracked

# An Application may build Applications. One that builds itself under ever new names must still end.
_MOST_LEVELS = 8


class _Build(NamedTuple):
    # As messages name it.
    title: str
    # The file of the repository that brings it in, and the place of findings that have no better one.
    file: Path
    place: Source
    run: Callable[[], list[Built]]
    release: HelmRun | None = None


class _Dependency(View):
    repository: str = ""


class _ChartFile(View):
    name: str = ""
    type: str = ""
    dependencies: tuple[_Dependency, ...] = ()


class Renderer:
    """Adds what it builds to `contents`, and each failed build to its errors."""

    def __init__(
        self, contents: Contents, charts: Mapping[str, Path], namespace: str | None, kinds: Iterable[Kind]
    ) -> None:
        self._contents = contents
        self._given_charts = charts
        self._namespace = namespace or "default"
        self._helm = partial(build_release, default_namespace=self._namespace, kinds=list(kinds))
        # The real paths of charts that something builds with values of its own.
        self._used_charts = {os.path.realpath(chart) for chart in charts.values()}
        self._built_releases: list[HelmRun] = []
        self._failures: list[tuple[str, BuildError]] = []

    def render(
        self,
        kustomizations: Kustomizations,
        roots: Sequence[Kustomization],
        charts: Sequence[Path],
        given: Sequence[Path],
    ) -> None:
        self._build([self._of_kustomization(root, kustomizations) for root in roots])
        self._apply_overlays(kustomizations, given)
        self._build_releases(list(self._contents.manifests))
        described = {chart: _described(chart) for chart in charts}
        for chart, description in described.items():
            local = (each.repository for each in description.dependencies if each.repository.startswith("file://"))
            self._used_charts.update(os.path.realpath(chart / path.removeprefix("file://")) for path in local)
        # What nothing else builds is built with its default values.
        alone = [
            HelmRun(chart=chart, name=description.name or "release")
            for chart, description in described.items()
            if description.type != "library" and os.path.realpath(chart) not in self._used_charts
        ]
        self._build_releases(self._build([self._of_chart(release) for release in alone]))
        # Such a chart may hold Applications that build another of them. That one's build with defaults is dropped.
        superseded = {
            name_of(each.chart / CHART_FILE) for each in alone if os.path.realpath(each.chart) in self._used_charts
        }
        contents = self._contents
        contents.manifests = {
            each: file for each, file in contents.manifests.items() if each.built_by not in superseded
        }
        contents.errors += (
            f"cannot build {title}: {error}" for title, error in self._failures if title not in superseded
        )

    def _of_kustomization(self, root: Kustomization, kustomizations: Kustomizations) -> _Build:
        charts = {chart for each in kustomizations.reached_from(root) for chart in each.charts}
        self._used_charts |= charts
        run = partial(build_kustomization, root.file.parent, with_helm=bool(charts))
        return _Build(name_of(root.file), root.file, _start_of(root.file), run)

    def _apply_overlays(self, kustomizations: Kustomizations, given: Sequence[Path]) -> None:
        """A folder that its deployer patches is built again with those patches, and is judged only so."""
        manifests = self._contents.manifests
        real_files = {file: file.resolve() for file in set(manifests.values())}
        builds: list[_Build] = []
        patched: set[Path] = set()
        unpatched: set[Path] = set()
        for source, folder, overlay in self._deployed_within(given):
            real_folder = folder.resolve()
            files = [file for file, real in real_files.items() if real.is_relative_to(real_folder)]
            kustomization = kustomizations.of(folder)
            if kustomization:
                real_kustomization = kustomization.file.resolve()
                files = [file for file in files if real_files[file] == real_kustomization]
            (patched if overlay else unpatched).update(files)
            if not overlay:
                continue
            # Flux applies all that a folder without a kustomization holds, and builds the kustomizations in it.
            resources = [folder] if kustomization else sorted(_as_resource(file, kustomizations) for file in files)
            run = partial(build_overlay, folder, resources, overlay, with_helm=kustomizations.use_helm(resources))
            if resources:
                builds.append(_Build(title_with_origin(source), manifests[source], source, run))
        replaced = patched - unpatched
        self._contents.manifests = {source: file for source, file in manifests.items() if file not in replaced}
        self._build(builds)

    def _deployed_within(self, given: Sequence[Path]) -> Iterator[tuple[Source, Path, Document]]:
        """Each deployer, with a folder among the given ones that it applies, and its overlay."""
        real_given = [Path(os.path.realpath(path)) for path in given]
        for source, file in self._contents.manifests.items():
            if uses_chart(source.document, file):
                continue
            for path, overlay in deployed_folders(source.document):
                folder = find_from_root(file, path)
                if not folder or not any(map(folder.resolve().is_relative_to, real_given)):
                    continue
                # Flux's own Kustomization applies the folder that it lies in, and patches only Flux.
                if not file.resolve().is_relative_to(folder.resolve()):
                    yield source, folder, overlay

    def _of_chart(self, release: HelmRun) -> _Build:
        file = release.chart / CHART_FILE
        return _Build(name_of(file), file, _start_of(file), partial(self._helm, release), release)

    def _build_releases(self, sources: Sequence[Source]) -> None:
        for _ in range(_MOST_LEVELS):
            releases = [source for source in sources if is_release(source.document)]
            if not releases:
                return
            holders = [each for each in self._contents.manifests if each.document["kind"] in ("ConfigMap", "Secret")]
            sources = self._build([build for source in releases for build in self._of_release(source, holders)])

    def _of_release(self, source: Source, holders: Sequence[Source]) -> Iterator[_Build]:
        file = self._contents.manifests[source]
        title = title_with_origin(source)
        surroundings = Surroundings(file, self._given_charts, _Nearest(holders, file, self._contents.manifests))
        releases = list(releases_of(source, surroundings))
        self._used_charts.update(map(os.path.realpath, surroundings.used_charts))
        for release in releases:
            if isinstance(release, NotRenderableError):
                self._contents.not_rendered[title] = str(release)
                self._contents.unbuilt_releases.add(title_of_release(source))
            # An Application that manages itself builds itself again.
            elif source.built_by is None or release not in self._built_releases:
                self._built_releases.append(release)
                yield _Build(title, file, source, partial(self._helm, release), release)

    def _build(self, builds: Sequence[_Build]) -> list[Source]:
        added: list[Source] = []
        pool = ThreadPoolExecutor(os.cpu_count())
        try:
            running = [(build, pool.submit(build.run)) for build in builds]
            for build, output in tracked(running, "Rendering"):
                try:
                    sources = [self._source(each, build) for each in output.result()]
                except BuildError as error:
                    self._failures.append((build.title, error))
                    self._contents.incomplete.add(build.file)
                    continue
                self._contents.manifests |= dict.fromkeys(sources, build.file)
                added += sources
        finally:
            pool.shutdown(cancel_futures=True)
        return added

    def _source(self, built: Built, build: _Build) -> Source:
        document, origin = built
        if origin and is_file(origin):
            source = Source(document, name_of(origin), partial(_outline_in, origin, document))
        else:
            source = Source(document, build.place.file, lambda: Outline(build.place.line_of()))
        source.built_by = build.title
        if build.place.document:
            source.release = title_of_release(build.place)
        if build.release:
            source.namespace = build.release.namespace
            metadata = document.get("metadata")
            # Helm had to be told some namespace, but it is still only assumed.
            if not source.namespace and isinstance(metadata, dict) and metadata.get("namespace") == self._namespace:
                del metadata["namespace"]
        return source


class _Nearest(Iterable[Document]):
    """The documents, starting with those whose file shares the most folders with `file`."""

    def __init__(self, sources: Sequence[Source], file: Path, files: Mapping[Source, Path]) -> None:
        self._sources, self._file, self._files = sources, file, files

    def __iter__(self) -> Iterator[Document]:
        return (source.document for source in sorted(self._sources, key=self._nearness, reverse=True))

    def _nearness(self, source: Source) -> int:
        return shared_steps([self._files[source].parts, self._file.parts])


def _as_resource(file: Path, kustomizations: Kustomizations) -> Path:
    """A kustomization is listed by its folder."""
    return file.parent if file.name in KUSTOMIZATION_NAMES and kustomizations.of(file.parent) else file


def _described(chart: Path) -> _ChartFile:
    """A broken Chart.yaml reads as empty, because Helm reports it during the build."""
    with suppress(UnreadableError):
        for source in read_documents(chart / CHART_FILE):
            return Walk().convert(source.document, _ChartFile)
    return _ChartFile()


def _start_of(file: Path) -> Source:
    return Source({}, name_of(file), lambda: Outline(1))


def _outline_in(file: Path, built: Document) -> Outline:
    """The outline of the document in `file` from which `built` was most likely made."""
    name = _name_of_object(built)
    # Building adds prefixes and suffixes, so the longest name that is a part of the built one fits best.
    candidates = [source for source in _written_in(file) if source.document["kind"] == built["kind"]]
    fitting = [source for source in candidates if _name_of_object(source.document) in name] or candidates[:1]
    best = max(fitting, key=lambda source: len(_name_of_object(source.document)), default=None)
    return best.outline if best else Outline(1)


def _written_in(file: Path) -> list[Source]:
    with suppress(UnreadableError):
        documents = documents_in(name_of(file), templates.masked(read_text(file)))
        return [manifest for document in documents for manifest in manifests_in(document, required=False)]
    return []


def _name_of_object(document: Document) -> str:
    return Walk().convert(document, Object).metadata.name
