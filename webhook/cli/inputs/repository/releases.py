"""What a Flux HelmRelease or an Argo CD Application asks Helm for."""

import base64
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from msgspec import Struct, field

from policies.engine import Object, View
from policies.engine.decoding import Walk
from policies.engine.text import quoted
from policies.engine.views import Document
from webhook.cli.inputs.reading import Source
from webhook.cli.inputs.walking import exists, folders_above

CHART_FILE = "Chart.yaml"
_FLUX = ("helm.toolkit.fluxcd.io", "HelmRelease")
ARGO_APPLICATION = ("argoproj.io", "Application")
_ARGO_SET = ("argoproj.io", "ApplicationSet")


class HelmRun(Struct, kw_only=True):
    """One run of `helm template`."""

    chart: Path
    name: str
    # None if only the deployer knows it.
    namespace: str | None = None
    # Files, YAML text and mappings, in rising precedence.
    values: Sequence[Path | str | Document] = ()
    # Pairs such as `--set` and `a.b=1`, which beat the values.
    flags: Sequence[tuple[str, str]] = ()
    # Values by their path, which beat the values too and must not appear on a command line.
    secrets: Mapping[str, str] = {}
    # The `patches` and `images` of kustomizations to apply afterwards, one after another.
    post_renderers: Sequence[Document] = ()


class NotRenderableError(Exception):
    """Something is missing that only the cluster or the network has. The text says what the user can do."""


def is_release(manifest: Document) -> bool:
    return group_and_kind(manifest) in (_FLUX, ARGO_APPLICATION, _ARGO_SET)


def uses_chart(manifest: Document, file: Path) -> bool:
    if group_and_kind(manifest) != ARGO_APPLICATION:
        return is_release(manifest)
    return any(_is_chart(source, file) for source in Walk().convert(manifest, _Application).sources)


def find_from_root(file: Path, path: str, holding: str = "") -> Path | None:
    """A path from the root of the file's repository. The root is not known, so the nearest folder is tried first."""
    candidates = (folder / path.lstrip("/") for folder in folders_above(file))
    return next((each for each in candidates if exists(each / holding)), None)


def group_and_kind(manifest: Document) -> tuple[str, str]:
    return manifest["apiVersion"].partition("/")[0], manifest["kind"]


def title_of_release(source: Source) -> str:
    return f"{source.document['kind']} {Walk().convert(source.document, Object).metadata.name}"


def title_with_origin(source: Source) -> str:
    return f"{title_of_release(source)} ({source.built_by or source.file})"


class Surroundings(Struct):
    """What a release may refer to."""

    # The file from whose repository its paths start.
    file: Path
    # The charts of `--chart`.
    charts: Mapping[str, Path]
    # ConfigMaps and Secrets, the nearest first.
    neighbours: Iterable[Document]
    # The charts that were asked for, also by a release that then turned out to lack its values.
    used_charts: list[Path] = []

    def chart(self, names: Sequence[str], path: str = "") -> Path:
        given = (self.charts[name] for name in names if name in self.charts)
        chart = next(given, None) or (find_from_root(self.file, path, CHART_FILE) if path else None)
        if chart is None:
            raise NotRenderableError("give a local copy of each chart with --chart NAME=PATH")
        self.used_charts.append(chart)
        return chart


def releases_of(source: Source, surroundings: Surroundings) -> Iterator[HelmRun | NotRenderableError]:
    """An Application may have several sources, of which some can be built and others cannot."""
    kind = group_and_kind(source.document)
    if kind == _FLUX:
        release = Walk().convert(source.document, _HelmRelease)
        try:
            yield _flux_release(release, source.namespace, surroundings)
        except NotRenderableError as error:
            yield error
    elif kind == ARGO_APPLICATION:
        application = Walk().convert(source.document, _Application)
        for each in application.sources:
            try:
                yield from _argo_releases(application, each, surroundings)
            except NotRenderableError as error:
                yield error
    else:
        yield NotRenderableError("usher does not expand an ApplicationSet, so check the folders that it points to")


# Flux. This follows helm-controller's api/v2/helmrelease_types.go.


class _Reference(View):
    kind: str = ""
    name: str = ""


class _ValuesReference(_Reference):
    values_key: str = "values.yaml"
    target_path: str = ""
    optional: bool = False


class _ChartSpec(View):
    chart: str = ""
    source_ref: _Reference = field(default_factory=_Reference)
    values_files: tuple[str, ...] = ()
    ignore_missing_values_files: bool = False


class _ChartTemplate(View):
    spec: _ChartSpec = field(default_factory=_ChartSpec)


class _PostRenderer(View):
    kustomize: dict[str, Any] = {}


class _HelmReleaseSpec(View):
    chart: _ChartTemplate = field(default_factory=_ChartTemplate)
    chart_ref: _Reference = field(default_factory=_Reference)
    release_name: str = ""
    target_namespace: str = ""
    values: dict[str, Any] = {}
    values_from: tuple[_ValuesReference, ...] = ()
    post_renderers: tuple[_PostRenderer, ...] = ()


class _HelmRelease(Object):
    spec: _HelmReleaseSpec = field(default_factory=_HelmReleaseSpec)


class _DataObject(Object):
    kind: str = ""
    data: dict[str, str] = {}
    string_data: dict[str, str] = {}
    sops: dict[str, Any] | None = None


def _flux_release(release: _HelmRelease, deployed_to: str | None, surroundings: Surroundings) -> HelmRun:
    spec, wanted = release.spec, release.spec.chart.spec
    names = [wanted.chart, PurePosixPath(wanted.chart).name, spec.chart_ref.name, release.metadata.name]
    is_path = wanted.source_ref.kind in ("GitRepository", "Bucket")
    chart = surroundings.chart(names, wanted.chart if is_path else "")
    values: list[Path | str | Document] = []
    for name in wanted.values_files:
        file = (find_from_root(surroundings.file, name) if is_path else None) or chart / name
        if exists(file) or not wanted.ignore_missing_values_files:
            values.append(file)
    flags, secrets = [], {}
    for reference in spec.values_from:
        text = _referred_values(reference, release.metadata.namespace, surroundings.neighbours)
        if text is None:
            continue
        if not reference.target_path:
            values.append(text)
        elif reference.kind == "Secret":
            secrets[reference.target_path] = text
        else:
            flags.append(("--set", f"{reference.target_path}={text}"))
    default_name = "-".join(filter(None, [spec.target_namespace, release.metadata.name]))
    return HelmRun(
        chart=chart,
        name=spec.release_name or default_name,
        namespace=spec.target_namespace or release.metadata.namespace or deployed_to,
        values=[*values, spec.values],
        flags=flags,
        secrets=secrets,
        post_renderers=[renderer.kustomize for renderer in spec.post_renderers if renderer.kustomize],
    )


def _referred_values(reference: _ValuesReference, namespace: str, neighbours: Iterable[Document]) -> str | None:
    """Rendering without some of its values would judge what nobody deploys."""
    for document in neighbours:
        holder = Walk().convert(document, _DataObject)
        in_namespace = not namespace or holder.metadata.namespace in ("", namespace)
        if (holder.kind, holder.metadata.name) == (reference.kind, reference.name) and in_namespace:
            if holder.sops is not None:
                raise NotRenderableError(f"its values in the {reference.kind} {quoted(reference.name)} are encrypted")
            text = _entry(holder, reference.values_key)
            if text is not None:
                return text
            break
    if reference.optional:
        return None
    raise NotRenderableError(
        f"the inputs lack the key {quoted(reference.values_key)} of the {reference.kind} {quoted(reference.name)}"
    )


def _entry(holder: _DataObject, key: str) -> str | None:
    if holder.kind != "Secret" or key not in holder.data or key in holder.string_data:
        return (holder.data | holder.string_data).get(key)
    try:
        return base64.b64decode(holder.data[key]).decode(errors="replace")
    except ValueError:
        raise NotRenderableError(f"the Secret {quoted(holder.metadata.name)} is not valid base64") from None


# Argo CD. This follows pkg/apis/application/v1alpha1/types.go.


class _Parameter(View):
    name: str = ""
    value: str = ""
    force_string: bool = False
    path: str = ""


class _HelmOptions(View):
    release_name: str = ""
    namespace: str = ""
    value_files: tuple[str, ...] = ()
    ignore_missing_value_files: bool = False
    values: str = ""
    values_object: dict[str, Any] | None = None
    parameters: tuple[_Parameter, ...] = ()
    file_parameters: tuple[_Parameter, ...] = ()


class _ApplicationSource(View):
    chart: str = ""
    path: str = ""
    helm: _HelmOptions | None = None


class _Destination(View):
    namespace: str = ""


class _ApplicationSpec(View):
    source: _ApplicationSource | None = None
    sources: tuple[_ApplicationSource, ...] = ()
    destination: _Destination = field(default_factory=_Destination)


class _Application(Object):
    spec: _ApplicationSpec = field(default_factory=_ApplicationSpec)

    @property
    def sources(self) -> Sequence[_ApplicationSource]:
        return self.spec.sources or ([self.spec.source] if self.spec.source else [])


def _is_chart(source: _ApplicationSource, file: Path) -> bool:
    return bool(source.chart or source.helm or (source.path and find_from_root(file, source.path, CHART_FILE)))


def _argo_releases(application: _Application, source: _ApplicationSource, surroundings: Surroundings) -> list[HelmRun]:
    """A source that is a plain folder or a kustomization has none. It is read where it lies, like any other folder."""
    names = [source.chart, source.path, PurePosixPath(source.path).name]
    if _is_chart(source, surroundings.file) or not surroundings.charts.keys().isdisjoint(names):
        chart = surroundings.chart([*names, application.metadata.name], source.path)
        return [_argo_release(application, source.helm or _HelmOptions(), chart, surroundings)]
    return []


def _argo_release(application: _Application, helm: _HelmOptions, chart: Path, surroundings: Surroundings) -> HelmRun:
    files = [_argo_file(name, chart, surroundings) for name in helm.value_files]
    present = [file for file in files if exists(file) or not helm.ignore_missing_value_files]
    flags = [
        ("--set-string" if each.force_string else "--set", f"{each.name}={_escaped(each.value)}")
        for each in helm.parameters
    ]
    flags += [
        ("--set-file", f"{each.name}={_argo_file(each.path, chart, surroundings)}") for each in helm.file_parameters
    ]
    return HelmRun(
        chart=chart,
        name=helm.release_name or application.metadata.name,
        namespace=helm.namespace or application.spec.destination.namespace or None,
        values=[*present, helm.values if helm.values_object is None else helm.values_object],
        flags=flags,
    )


def _argo_file(name: str, chart: Path, surroundings: Surroundings) -> Path:
    """`$values/a.yaml` starts at the root of another source, which is most often this repository."""
    if "://" in name:
        raise NotRenderableError("it takes values from a URL, which usher does not fetch")
    if not name.startswith(("$", "/")):
        return chart / name
    from_root = name.partition("/")[2]
    return find_from_root(surroundings.file, from_root) or chart / from_root


def _escaped(value: str) -> str:
    """Argo CD keeps Helm from splitting a value at its commas, unless the value is a list in braces."""
    if value.startswith("{") and value.endswith("}"):
        return value
    return value.replace("\\,", ",").replace(",", "\\,")
