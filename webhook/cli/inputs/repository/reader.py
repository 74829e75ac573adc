"""Decides for each file of a repository whether it is judged, passed over or an error."""

import json
import os
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from pathlib import Path

from msgspec import Struct

from policies.engine import Kind
from webhook.cli.inputs import reading
from webhook.cli.inputs.reading import Source, UnreadableError
from webhook.cli.inputs.repository import releases, templates
from webhook.cli.inputs.repository.contents import Contents, Omission
from webhook.cli.inputs.repository.deployed_folders import deployed_folders
from webhook.cli.inputs.repository.kustomizations import Kustomization, Kustomizations
from webhook.cli.inputs.repository.releases import CHART_FILE
from webhook.cli.inputs.repository.relevance import KIND_LINE, Relevance
from webhook.cli.inputs.repository.screening import Screen, selects_any_kind
from webhook.cli.inputs.walking import KUSTOMIZATION_NAMES, Exclusions, files_in, folders_above
from webhook.cli.output.terminal import tracked

_USE_RENDER = "--render builds that"


class ReadingOptions(Struct, frozen=True, kw_only=True):
    relevance: Relevance
    exclude: Sequence[str] = ()
    render: bool = False
    charts: Mapping[str, Path] = {}
    namespace: str | None = None
    stdin_filename: str | None = None
    # Charts are told that the cluster serves these.
    kinds: Collection[Kind] = ()
    # What a cluster holds is not a template, whatever its values look like, and its releases have been built.
    is_dump: bool = False
    # With one, unrelated files are not parsed.
    screen: Screen | None = None


def read_repository(paths: Sequence[Path], options: ReadingOptions) -> Contents:
    """A file that is named must be a manifest, or this raises. What is wrong in a folder is left in the result."""
    return _Reader(paths, options).read()


class _Reader:
    def __init__(self, paths: Sequence[Path], options: ReadingOptions) -> None:
        self._options = options
        self._paths = paths
        self._contents = Contents()
        self._unrelated: dict[Path, str] = {}
        self._real_folder = cache(os.path.realpath)
        self._charts_of = cache(_charts_that_build)
        self._files = list(files_in(paths, Exclusions(options.exclude)))
        self._given_charts = {file.parent for file, _ in self._files if file.name == CHART_FILE}
        self._charts = [file.parent for file in self._files_named(CHART_FILE)]
        folders = [file.parent for file in self._files_named(*KUSTOMIZATION_NAMES)]
        # A patch may be given without the kustomization that lists it.
        above = [folder for path in paths if str(path) != "-" for folder in folders_above(path)]
        self._kustomizations = Kustomizations(dict.fromkeys([*folders, *above]))
        found = [each for each in map(self._kustomizations.of, dict.fromkeys(folders)) if each]
        self._kustomization_files = {each.file for each in found}
        self._roots = self._kustomizations.outermost(found)
        built = self._built_kustomizations()
        # The real paths of the files that reach the cluster through a build, and of the folders that are built.
        self._built_files = {path for each in built for path in each.resources}
        self._built_folders = {os.path.realpath(each.file.parent) for each in built}

    def _files_named(self, *names: str) -> list[Path]:
        """What lies in a chart, such as a subchart, is that chart's business."""
        return [file for file, _ in self._files if file.name in names and not self._lies_in_given_chart(file)]

    def _lies_in_given_chart(self, file: Path) -> bool:
        return not self._given_charts.isdisjoint(self._charts_of(file.parent))

    def _built_kustomizations(self) -> list[Kustomization]:
        roots = self._roots if self._options.render else ()
        return [each for root in roots for each in self._kustomizations.reached_from(root)]

    def read(self) -> Contents:
        for path, named in tracked(self._files, "Reading"):
            if not self._is_left_to_builds(path, named):
                self._read_file(path, named)
        self._settle_unrelated()
        if self._options.render:
            from webhook.cli.inputs.repository.rendering import Renderer

            renderer = Renderer(self._contents, self._options.charts, self._options.namespace, self._options.kinds)
            renderer.render(self._kustomizations, self._roots, self._charts, self._paths)
        elif not self._options.is_dump:
            self._record_unbuilt()
            self._record_patched()
        if not self._options.is_dump:
            self._record_folders_not_given()
        return self._contents

    def _is_left_to_builds(self, path: Path, named: bool) -> bool:
        """Whether the file is only an input of kustomize or Helm."""
        render = self._options.render
        is_kustomization = path.name in KUSTOMIZATION_NAMES and path in self._kustomization_files
        if (is_kustomization or path.name == CHART_FILE) and (render or not named):
            return True
        if not (render or self._kustomizations.fragments):
            return False
        folder = self._real_folder(path.parent)
        real = os.path.realpath(path) if path.is_symlink() else f"{folder}{os.sep}{path.name}"
        if real in self._built_files or (render and self._lies_in_given_chart(path)):
            return True
        if real in self._kustomizations.fragments:
            if folder not in self._built_folders:
                self._pass_over(path, Omission.PATCH, "a kustomization lists it as a patch or as data")
            return True
        if folder in self._built_folders and not named:
            self._pass_over(path, Omission.UNLISTED, "the kustomization beside it does not list it")
            return True
        return False

    def _read_file(self, path: Path, named: bool) -> None:
        if named:
            file = (str(path) == "-" and self._options.stdin_filename) or reading.name_of(path)
            for document in reading.documents_in(file, reading.read_text(path)):
                self._contents.manifests |= dict.fromkeys(reading.manifests_in(document, required=True), path)
            return
        try:
            text = reading.read_text(path)
        except UnreadableError as error:
            self._pass_over(path, Omission.UNREADABLE, error.reason)
            return
        if not reading.may_hold_manifests(text):
            self._pass_over(path, Omission.NO_MANIFEST, "it holds no manifest")
        elif templates.is_ytt(text) or (templates.has_actions(text) and self._charts_of(path.parent)):
            self._pass_over_template(path, text)
        elif self._options.screen and self._options.screen.is_unrelated(text):
            self._unrelated[path] = text
        else:
            self._read_found(path, text)

    def _settle_unrelated(self) -> None:
        are_needed = selects_any_kind(source.document for source in self._contents.manifests)
        for path, text in self._unrelated.items():
            if are_needed:
                self._read_found(path, text)
            else:
                self._pass_over(path, Omission.UNRELATED, "it names nothing that usher judges or reads")

    def _read_found(self, path: Path, text: str) -> None:
        try:
            documents = reading.documents_in(reading.name_of(path), text)
        except UnreadableError as error:
            self._handle_unparsable(path, text, error)
            return
        relevance = self._options.relevance
        manifests: list[Source] = []
        for document in documents:
            try:
                manifests.extend(reading.manifests_in(document, required=False))
            except UnreadableError as error:
                self._contents.incomplete.add(path)
                if relevance.names_judged_kind(text) or relevance.names_judged_group(text):
                    self._contents.near_misses.append(error.message)
        if not manifests:
            self._pass_over(path, Omission.NO_MANIFEST, "it holds no manifest")
        elif templates.has_actions(text) and any(map(self._is_templated, manifests)):
            self._pass_over_template(path, text)
        elif any("sops" in each.document and relevance.is_judged(each.document["kind"], text) for each in manifests):
            self._pass_over(path, Omission.ENCRYPTED, "it is encrypted with SOPS")
        else:
            self._contents.manifests |= dict.fromkeys(manifests, path)

    def _is_templated(self, source: Source) -> bool:
        """Other kinds may well hold an action as a value, for a program of their own to fill in."""
        if self._options.is_dump:
            return False
        if self._options.relevance.is_judged(source.document["kind"], json.dumps(source.document)):
            return templates.has_templated_value(source.document)
        return templates.has_templated_identity(source.document)

    def _handle_unparsable(self, path: Path, text: str, error: UnreadableError) -> None:
        if templates.explains_error(text, error.line or 1):
            self._pass_over_template(path, text)
        elif self._options.relevance.names_judged_kind(text):
            self._contents.errors.append(error.message)
            self._contents.incomplete.add(path)
        else:
            self._pass_over(path, Omission.UNREADABLE, f"line {error.line}: {error.reason}")

    def _pass_over_template(self, path: Path, text: str) -> None:
        self._contents.template_kinds[path] = set(KIND_LINE.findall(text))
        self._pass_over(path, Omission.TEMPLATE, "it is a template")

    def _pass_over(self, path: Path, reason: Omission, detail: str) -> None:
        self._contents.passed_over[reading.name_of(path)] = reason, detail
        if reason in (Omission.TEMPLATE, Omission.ENCRYPTED, Omission.UNREADABLE):
            self._contents.incomplete.add(path)

    def _record_unbuilt(self) -> None:
        files = [*(root.file for root in self._roots), *(chart / CHART_FILE for chart in self._charts)]
        manifests = self._contents.manifests
        with_charts = [source for source, file in manifests.items() if releases.uses_chart(source.document, file)]
        with_overlays = [
            source for source in manifests if any(folder.overlay for folder in deployed_folders(source.document))
        ]
        titles = map(releases.title_with_origin, [*with_charts, *with_overlays])
        self._contents.not_rendered |= dict.fromkeys([*map(reading.name_of, files), *titles], _USE_RENDER)

    def _record_patched(self) -> None:
        patched = {pair for root in self._roots for pair in self._kustomizations.patched_by(root)}
        kinds = {kind for _, kind in patched}
        for source, file in self._contents.manifests.items():
            if source.document["kind"] in kinds and (os.path.realpath(file), source.document["kind"]) in patched:
                self._contents.patched.add(source)

    def _record_folders_not_given(self) -> None:
        """A cluster's own folder often holds nothing but pointers to the folders with the manifests."""
        given = [Path(os.path.realpath(path)) for path in self._paths]
        for source, file in self._contents.manifests.items():
            folders = deployed_folders(source.document)
            if not folders or releases.uses_chart(source.document, file):
                continue
            for folder, _ in folders:
                found = releases.find_from_root(file, folder)
                if not (found and any(map(found.resolve().is_relative_to, given))):
                    title = f"{releases.title_of_release(source)} ({folder})"
                    self._contents.not_rendered[title] = "add those folders to the paths"


def _charts_that_build(folder: Path) -> list[Path]:
    """The charts among whose templates or subcharts the folder lies."""
    if "templates" not in folder.parts and "charts" not in folder.parts:
        return []
    inner = (each for each in (folder, *folder.parents) if each.name in ("templates", "charts"))
    return [each.parent for each in inner if (each.parent / CHART_FILE).is_file()]
